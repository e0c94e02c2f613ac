"""pycleora. The setting `steps` is its number of iterations."""

from typing import Any

import pycleora

from tools.job import Job

COLUMNS = "complex::reflexive::node"


def lines(job: Job, name: str) -> list[str]:
    return [" ".join(line.split()[:2]) for line in job.files[name].read_text().splitlines()]


def read_graph(job: Job) -> Any:
    """Its own reader takes a link's ends with a space between them. Writing that file is not timed."""
    path = job.folder / "links.txt"
    path.write_text("\n".join(lines(job, "plain")))
    return job.timed(lambda: pycleora.SparseMatrix.from_files([str(path)], COLUMNS, num_workers=job.threads))


def train(job: Job) -> None:
    graph = read_graph(job)
    steps = job.settings["steps"]
    vectors = job.timed(lambda: pycleora.embed(graph, job.dimensions, steps, num_workers=job.threads))
    job.save_vectors(graph.entity_ids, vectors)


def update(job: Job) -> None:
    """Goes on from amble's vectors."""
    old, new = lines(job, "plain"), lines(job, "new")[1:]
    graph = pycleora.SparseMatrix.from_iterator(iter(old), COLUMNS)
    rows = {node: row for row, node in enumerate(job.ids())}
    vectors = job.vectors()[[rows[node] for node in graph.entity_ids]]
    grown, placed = job.timed(
        lambda: pycleora.embed_inductive(graph, vectors, old, new, COLUMNS, 1, num_workers=job.threads)
    )
    job.save_vectors(grown.entity_ids, placed)
