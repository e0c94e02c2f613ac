"""PyTorch-BigGraph, with the settings of its LiveJournal example. Its slow importer is bypassed."""

import os

import h5py
import numpy as np
import torch
from torchbiggraph.config import parse_config
from torchbiggraph.train import train as run

from tools.job import Job
from tools.polars import read_graph


def train(job: Job) -> None:
    ids, matrix = read_graph(job)
    sources, targets = matrix.nonzero()
    once = np.random.default_rng(1).permutation(np.flatnonzero(job.directed | (sources < targets)))
    (job.folder / "entity_count_node_0.txt").write_text(str(len(ids)))
    with h5py.File(job.folder / "edges_0_0.h5", "w") as file:
        file.attrs["format_version"] = 1
        for name, values in {"lhs": sources[once], "rhs": targets[once], "rel": 0 * once}.items():
            file[name] = values.astype(np.int64)
    epochs = job.settings["epochs"]
    config = {
        "entity_path": str(job.folder),
        "edge_paths": [str(job.folder)],
        "checkpoint_path": str(job.folder / "model"),
        "entities": {"node": {"num_partitions": 1}},
        "relations": [{"name": "link", "lhs": "node", "rhs": "node"}],
        "dimension": job.dimensions,
        "global_emb": False,
        "num_epochs": epochs,
        "lr": job.settings["rate"],
        "workers": job.threads,
        "hogwild_delay": 0,
        "eval_fraction": 0,
    }
    torch.set_num_threads(job.threads)
    job.timed(lambda: run(parse_config(config)), once=True)
    job.result["cpu_seconds"] += os.times().children_user + os.times().children_system
    with h5py.File(job.folder / "model" / f"embeddings_node_0.v{epochs}.h5") as file:
        job.save_vectors(ids, file["embeddings"][:])
