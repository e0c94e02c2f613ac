"""GRAPE, through its engine Ensmallen."""

import sys
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from tools.job import Job
from tools.polars import read_links, write_walks

# Its catalogue of data sets takes 2.6 GB to import, which would hide the peak memory of the work.
sys.modules["ensmallen.datasets"] = ModuleType("datasets")
from ensmallen import Graph, models  # noqa: E402


def reader(job: Job) -> Any:
    """It reads numbers as they are only if it is told how many there are. Counting them is not timed."""
    return partial(
        Graph.from_csv,
        number_of_nodes=int(read_links(job)[:, :2].max().max_horizontal()[0]) + 1 if job.numbered else None,
        directed=job.directed,
        edge_path=str(job.files["plain"]),
        edge_list_separator="\t",
        edge_list_header=False,
        sources_column_number=0,
        destinations_column_number=1,
        weights_column_number=2 if job.weighted else None,
        edge_list_numeric_node_ids=job.numbered,
        edge_list_is_correct=True,
        verbose=False,
    )


def quick_graph(read_graph: Any) -> Any:
    """With the plain arrays that GRAPE offers for speed, beside its compressed ones."""
    graph = read_graph()
    graph.enable()
    return graph


def read(job: Job) -> None:
    job.timed(reader(job))


def walking(job: Job) -> dict[str, Any]:
    """It looks at 100 of a hub's neighbours, as by default, which is quicker than exact walks."""
    return {
        "walk_length": job.walk_length,
        "iterations": job.num_walks,
        "return_weight": 1 / job.p,
        "explore_weight": 1 / job.q,
        "max_neighbours": 100,
    }


def walk(job: Job) -> None:
    if "form" in job.settings:
        graph = quick_graph(reader(job))
        job.timed(lambda: graph.complete_walks(**walking(job)))
    else:
        graph = job.timed(partial(quick_graph, reader(job)))
        ids = np.array(graph.get_node_names(), np.int32)
        job.timed(lambda: write_walks(job, ids, graph.complete_walks(**walking(job))))


def train(job: Job) -> None:
    shared = {
        "embedding_size": job.dimensions,
        "verbose": False,
        "learning_rate": job.settings["rate"],
        "epochs": job.settings["epochs"],
    }
    if job.variant == "LINE":
        model = models.FirstOrderLINE(**shared)
    else:
        # Its window is not shrunk at random, so half of gensim's has as many pairs.
        model = models.SkipGram(
            window_size=job.window // 2, number_of_negative_samples=5, **shared, **walking(job)
        )
    graph = job.timed(partial(quick_graph, reader(job)))
    tables = job.timed(lambda: model.fit_transform(graph))
    job.save_vectors(graph.get_node_names(), tables if job.variant == "LINE" else tables[0])
