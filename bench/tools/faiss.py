"""Faiss. An index's depth of search is the least that gives amble's recall; finding it is not timed."""

from typing import Any

import faiss

from tools.job import Job, K
from tools.numpy import search, units_of

RECALL = 0.975


def inverted_file(units: Any) -> Any:
    index = faiss.index_factory(
        units.shape[1], f"IVF{int(len(units) ** 0.5)},Flat", faiss.METRIC_INNER_PRODUCT
    )
    index.cp.max_points_per_centroid = 64
    index.train(units)
    index.add(units)
    return index


def deepen(index: Any, units: Any) -> None:
    queries = units[:: len(units) // 128]
    bars = faiss.knn(queries, units, K + 1, faiss.METRIC_INNER_PRODUCT)[0][:, -1:] - 1e-6
    while (index.search(queries, K + 1)[0][:, 1:] >= bars).mean() < RECALL and index.nprobe < index.nlist:
        index.nprobe += index.nprobe // 8 + 1


def similar(job: Job) -> None:
    units = units_of(job.vectors())
    if job.variant == "IVF":
        index = job.timed(lambda: inverted_file(units))
        deepen(index, units)
    else:
        index = faiss.IndexFlatIP(units.shape[1])
        index.add(units)
    search(job, units, lambda queries: index.search(queries, K + 1)[1])


def cluster(job: Job) -> None:
    from tools.sklearn import score_clusterings

    def clusters_of(rows: Any, k: int, seed: int) -> Any:
        means = faiss.Kmeans(rows.shape[1], k, nredo=10, seed=seed)
        means.train(rows)
        return means.assign(rows)[1]

    score_clusterings(job, clusters_of)
