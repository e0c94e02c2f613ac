"""Polars, with SciPy for the graph. Peers that have no reader or writer of their own use these."""

from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from tools.job import Job


def adjacency(sources: Any, targets: Any, weights: Any, nodes: int, directed: bool) -> Any:
    weights = np.ones(len(sources), np.float32) if weights is None else weights.astype(np.float32)
    half = sp.csr_array((weights, (sources.astype(np.int32), targets.astype(np.int32))), (nodes, nodes))
    return half if directed else half + half.T


def read_links(job: Job) -> Any:
    return pl.read_csv(job.files["plain"], separator="\t", has_header=False)


def graph_of(table: Any, directed: bool) -> tuple[Any, Any]:
    """The ids and the matrix. Numbers that fill a range serve as row numbers as they are."""
    ends = pl.concat([table[:, 0], table[:, 1]])
    if ends.dtype.is_integer() and ends.max() < len(ends):
        ids, codes = np.arange(ends.max() + 1), ends.to_numpy()
    else:
        categories = pl.Categories.random()
        ends = ends.cast(pl.String).cast(pl.Categorical(categories))
        ids, codes = categories.to_series(), ends.to_physical().to_numpy()
    weights = table[:, 2].to_numpy() if table.width == 3 else None
    return ids, adjacency(codes[: len(table)], codes[len(table) :], weights, len(ids), directed)


def read_graph(job: Job) -> tuple[Any, Any]:
    return graph_of(read_links(job), job.directed)


def write_walks(job: Job, ids: Any, walks: Any) -> None:
    pl.from_numpy(np.asarray(ids)[walks]).write_csv(
        job.folder / "walks.txt", separator="\t", include_header=False
    )


def read(job: Job) -> None:
    if "form" in job.settings:
        table = read_links(job)
        job.timed(lambda: graph_of(table, job.directed))
    else:
        job.timed(lambda: read_graph(job))


def write(job: Job) -> None:
    table = pl.from_numpy(job.vectors()).insert_column(0, pl.Series("node", job.ids()))
    job.timed(lambda: table.write_csv(job.folder / "written.csv"))


def load(job: Job) -> None:
    schema = {"node": pl.String} | {str(column): pl.Float32 for column in range(job.dimensions)}
    separator = "," if job.settings["format"] == ".csv" else " "

    def work() -> Any:
        table = pl.read_csv(
            job.files["text"], has_header=False, skip_rows=1, separator=separator, schema=schema
        )
        return table["node"], table.drop("node").to_numpy()

    job.timed(work)
