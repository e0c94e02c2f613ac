"""pandas, with pyarrow's parser, and SciPy for the graph."""

from typing import Any

import pandas as pd

from tools.job import Job
from tools.polars import adjacency


def read_links(job: Job) -> Any:
    return pd.read_csv(job.files["plain"], sep="\t", header=None, engine="pyarrow")


def graph_of(table: Any, directed: bool) -> Any:
    codes, ids = pd.factorize(pd.concat([table[0], table[1]], ignore_index=True))
    weights = table[2].to_numpy() if table.shape[1] == 3 else None
    return adjacency(codes[: len(table)], codes[len(table) :], weights, len(ids), directed)


def read(job: Job) -> None:
    if "form" in job.settings:
        table = read_links(job)
        job.timed(lambda: graph_of(table, job.directed))
    else:
        job.timed(lambda: graph_of(read_links(job), job.directed))
