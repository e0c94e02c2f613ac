from typing import Any

import networkit as nk
import scipy.sparse as sp

from tools.job import Job


def read_graph(job: Job) -> Any:
    reader = nk.graphio.EdgeListReader("\t", 0, continuous=job.numbered, directed=job.directed)
    return reader.read(str(job.files["plain"]))


def from_scipy(matrix: Any) -> Any:
    return nk.GraphFromCoo(sp.coo_matrix(sp.triu(matrix)), n=matrix.shape[0])


def read(job: Job) -> None:
    if job.settings.get("form") == "scipy":
        from tools import polars

        matrix = polars.read_graph(job)[1]
        job.timed(lambda: from_scipy(matrix))
    else:
        job.timed(lambda: read_graph(job))


def train(job: Job) -> None:
    def work() -> Any:
        model = nk.embedding.Node2Vec(
            read_graph(job), job.p, job.q, job.walk_length, job.num_walks, job.dimensions
        )
        model.run()
        return model.getFeatures()

    vectors = job.timed(work)
    job.save_vectors(range(len(vectors)), vectors)


def group(job: Job) -> None:
    """The Louvain method, from file to file. It needs no vectors."""
    from tools import polars

    def work() -> None:
        ids, matrix = polars.read_graph(job)
        groups = nk.community.PLM(from_scipy(matrix), refine=True).run().getPartition().getVector()
        job.save_column("groups.tsv", ids, groups)

    job.timed(work)
