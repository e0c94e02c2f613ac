"""What a user would write with NumPy and SciPy for the uses of vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from common import read_table
from tools.job import Job, K
from tools.polars import read_graph

BLOCK = 512


def units_of(vectors: Any) -> Any:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None].clip(1e-30)


def best(scores: Any, k: int) -> Any:
    return np.argpartition(scores, -k, axis=1)[:, -k:].copy()


def search(job: Job, units: Any, nearest: Callable[[Any], Any]) -> None:
    """For the first node, for every node, or for `most_queries` that are evenly spread."""
    count = 1 if job.settings.get("one") else job.settings.get("most_queries", len(units))
    rows = np.arange(count) * (len(units) // count)
    queries = units[rows]
    found = job.timed(lambda: nearest(queries), 1 if count == 1 else count / len(units))
    job.save_rows(rows.tolist(), found, job.ids())


def similar(job: Job) -> None:
    """The vectors are in memory and of unit length before the clock starts."""
    units = units_of(job.vectors())

    def nearest(queries: Any) -> Any:
        starts = range(0, len(queries), BLOCK)
        return np.concatenate([best(queries[first : first + BLOCK] @ units.T, K + 1) for first in starts])

    search(job, units, nearest)


def predict(job: Job) -> None:
    """By the resource-allocation index, which needs no vectors."""
    ids, links = read_graph(job)

    def work() -> Any:
        shared = (sp.diags_array(1 / links.sum(axis=1).clip(1)) @ links).tocsr()
        found = []
        for first in range(0, len(ids), BLOCK):
            known = links[first : first + BLOCK]
            scores = (known @ shared).toarray()
            scores[known.nonzero()] = -1
            np.fill_diagonal(scores[:, first:], -1)
            found.append(best(scores, K))
        return np.concatenate(found)

    job.save_rows(range(len(ids)), job.timed(work), list(ids))


def update(job: Job) -> None:
    """From file to file. A new node gets the mean of its old neighbours."""

    def work() -> None:
        ids, vectors, links = job.ids(), job.vectors(), read_table(job.files["new"])
        ends = pl.concat([links["source"], links["target"]])
        new = ends.filter(~ends.is_in(ids)).unique().to_list()
        rows = ends.cast(pl.Enum(ids + new)).to_physical().to_numpy().astype(np.int64)
        others = np.roll(rows, len(links))
        kept = (rows >= len(ids)) & (others < len(ids))
        marks = np.ones(kept.sum(), np.float32)
        ties = sp.csr_array((marks, (rows[kept] - len(ids), others[kept])), (len(new), len(ids)))
        job.save_vectors(ids + new, np.vstack([vectors, ties @ vectors / ties.sum(axis=1).clip(1)[:, None]]))

    job.timed(work)
