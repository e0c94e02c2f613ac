from typing import Any

from fastnode2vec import Graph, Node2Vec

from tools.job import Job


def train(job: Job) -> None:
    def work(edges: list[tuple[str, ...]]) -> Any:
        graph = Graph(edges, directed=job.directed, weighted=False, verbose=False)
        model = Node2Vec(graph, job.dimensions, job.walk_length, job.window, job.p, job.q, job.threads)
        model.train(epochs=job.num_walks, verbose=False)
        return model.wv

    work([("a", "b"), ("b", "c")])  # Compiles it.
    vectors = job.timed(
        lambda: work([tuple(line.split()) for line in job.files["plain"].read_text().splitlines()])
    )
    job.save_vectors(vectors.index_to_key, vectors.vectors)
