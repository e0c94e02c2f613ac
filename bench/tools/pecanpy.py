"""PecanPy. It compiles its walker in every call, so that is a part of its time."""

from typing import Any

from gensim.models import Word2Vec
from pecanpy import pecanpy

from tools.gensim import options
from tools.job import Job


def read_graph(job: Job) -> Any:
    plain = job.p == job.q == 1 and not job.weighted
    graph = (pecanpy.FirstOrderUnweighted if plain else pecanpy.SparseOTF)(job.p, job.q, job.threads)
    graph.read_edg(str(job.files["plain"]), weighted=job.weighted, directed=job.directed)
    return graph


def walk(job: Job) -> None:
    graph = read_graph(job)
    job.timed(lambda: graph.simulate_walks(job.num_walks, job.walk_length - 1))


def train(job: Job) -> None:
    def work() -> Any:
        walks = read_graph(job).simulate_walks(job.num_walks, job.walk_length - 1)
        return Word2Vec(walks, sg=1, window=job.window, **options(job)).wv

    vectors = job.timed(work)
    job.save_vectors(vectors.index_to_key, vectors.vectors)
