"""PyTorch Geometric on the CPU, with the optimiser and the batches of its own example."""

from typing import Any

import numpy as np
import torch
from torch_geometric.nn import Node2Vec

from tools.job import Job
from tools.polars import read_graph, write_walks


def walk(job: Job) -> None:
    import torch_cluster  # noqa: F401

    def walks(matrix: Any) -> Any:
        offsets, targets = (
            torch.from_numpy(array.astype(np.int64)) for array in (matrix.indptr, matrix.indices)
        )
        starts = torch.arange(matrix.shape[0]).repeat(job.num_walks)
        return torch.ops.torch_cluster.random_walk(
            offsets, targets, starts, job.walk_length - 1, job.p, job.q
        )[0]

    if "form" in job.settings:
        matrix = read_graph(job)[1]
        job.timed(lambda: walks(matrix))
    else:
        ids, matrix = job.timed(lambda: read_graph(job))
        job.timed(lambda: write_walks(job, ids, walks(matrix).numpy()))


def train(job: Job) -> None:
    def work() -> Any:
        ids, matrix = read_graph(job)
        links = torch.from_numpy(np.stack(matrix.nonzero()).astype(np.int64))
        model = Node2Vec(links, job.dimensions, job.walk_length, job.window, p=job.p, q=job.q, sparse=True)
        # Its own start, of unit variance, takes many epochs to forget.
        torch.nn.init.normal_(model.embedding.weight, std=0.01)
        optimizer = torch.optim.SparseAdam(list(model.parameters()), lr=job.settings["rate"])
        for _ in range(job.num_walks):
            for positive, negative in model.loader(batch_size=128, shuffle=True):
                optimizer.zero_grad()
                model.loss(positive, negative).backward()
                optimizer.step()
        return ids, model.embedding.weight.detach().numpy()

    job.save_vectors(*job.timed(work))
