"""What a user would write with NumPy and SciPy for the uses of vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from common import read_table, write_table
from tools.job import Job, K
from tools.polars import adjacency, read_graph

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


def train(job: Job) -> None:
    """Roles by ReFeX (Henderson et al., KDD 2011): local counts, and twice the neighbours' sums and means."""

    def work() -> Any:
        ids, links = read_graph(job)
        degrees = links.sum(axis=1)
        # Each triangle is counted from its node of the lowest degree, or hubs would fill the product.
        order = np.argsort(degrees)
        upward = sp.triu(links[order][:, order], 1, "csr")
        closed, middles = (upward @ upward) * upward, (upward.T @ upward) * upward
        triangles = np.empty_like(degrees)
        triangles[order] = closed.sum(axis=0) + closed.sum(axis=1) + middles.sum(axis=1)
        levels = [np.stack([degrees, triangles, links @ degrees], axis=1)]
        for _ in range(2):
            sums = links @ levels[-1]
            levels.append(np.hstack([sums, sums / degrees.clip(1)[:, None]]))
        rows = np.log1p(np.hstack(levels))
        return ids, (rows - rows.mean(axis=0)) / rows.std(axis=0).clip(1e-9)

    job.save_vectors(*job.timed(work))


def rows_of(table: pl.DataFrame, ids: list[str]) -> Any:
    return table.select(pl.col("source", "target").cast(pl.Enum(ids)).to_physical()).to_numpy().T


def links_in(job: Job, name: str, ids: list[str]) -> Any:
    sources, targets = rows_of(read_table(job.files[name]), ids)
    return adjacency(sources, targets, None, len(ids), directed=False)


def score(job: Job) -> None:
    """From file to file: by the cosine, or by the resource-allocation index of the "shared" neighbours."""

    def work() -> None:
        ids, pairs = job.ids(), read_table(job.files["pairs"])
        sources, targets = rows_of(pairs, ids)
        if job.variant == "cosine":
            units = units_of(job.vectors())
            scores = np.einsum("ij,ij->i", units[sources], units[targets])
        else:
            links = links_in(job, "train", ids)
            scores = (links[sources] * links[targets]) @ (1 / links.sum(axis=1).clip(1))
        write_table(pairs.with_columns(score=scores), job.folder / "scores.tsv")

    job.timed(work)


def rank(job: Job) -> None:
    """From the files to the cosine's recall and mean reciprocal rank, for each end of a test link."""

    def work() -> tuple[float, float]:
        ids, units = job.ids(), units_of(job.vectors())
        known = links_in(job, "train", ids) + sp.eye_array(len(ids), format="csr")
        wanted = links_in(job, "test", ids)
        asking = np.flatnonzero(wanted.sum(axis=1))
        ranks = []
        for first in range(0, len(asking), BLOCK):
            some = asking[first : first + BLOCK]
            scores = units[some] @ units.T
            scores[known[some].nonzero()] = -np.inf
            ranks += [
                np.count_nonzero(scores[row] >= scores[row, end])
                for row, end in zip(*wanted[some].nonzero(), strict=True)
            ]
        found = sp.csr_array((np.array(ranks) <= K, wanted.indices, wanted.indptr), wanted.shape).sum(axis=1)
        return float(np.mean(found[asking] / wanted.sum(axis=1)[asking])), float(np.mean(1 / np.array(ranks)))

    job.result["quality"] = job.timed(work)[0]


def basket(job: Job) -> None:
    """The nearest to the mean of the first nodes. The vectors are of unit length before the clock starts."""
    units = units_of(job.vectors())
    job.timed(lambda: best((units @ units[:K].mean(axis=0))[None], 2 * K))


def remove(job: Job) -> None:
    """From file to file. The links go too, as they do in a model."""

    def work() -> None:
        gone, ids = read_table(job.files["gone"])["node"].to_list(), pl.Series(job.ids())
        kept = ~ids.is_in(gone)
        np.save(job.folder / "left.npy", job.vectors()[kept.to_numpy()])
        write_table(ids.filter(kept).to_frame(), job.folder / "left.ids.txt", header=False)
        links = read_table(job.files["edges"])
        write_table(
            links.filter(~pl.any_horizontal(pl.col("source", "target").is_in(gone))), job.folder / "left.tsv"
        )

    job.timed(work)


def turned_towards(job: Job, ids: Any, vectors: Any) -> tuple[Any, Any]:
    """The model's vectors of these ids, and the given ones after orthogonal Procrustes."""
    earlier = job.vectors()[pl.Series(ids).cast(pl.String).cast(pl.Enum(job.ids())).to_physical().to_numpy()]
    left, _, right = np.linalg.svd(vectors.T @ earlier)
    return earlier, vectors @ (left @ right)


def drift(job: Job) -> None:
    """From file to file."""

    def work() -> None:
        ids = job.files["later_array"].with_suffix(".ids.txt").read_text().splitlines()
        earlier, later = turned_towards(job, ids, np.load(job.files["later_array"]))
        drifts = 1 - np.einsum("ij,ij->i", units_of(earlier), units_of(later))
        table = pl.DataFrame({"node": ids, "drift": drifts})
        write_table(table.sort("drift", descending=True), job.folder / "drift.tsv")

    job.timed(work)
