"""ProNE (Zhang et al., IJCAI 2019) as nodevectors has it, on a graph that Polars reads."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from nodevectors import ProNE

from tools.job import Job
from tools.polars import read_graph


def train(job: Job) -> None:
    """The two steps of ProNE.fit, without its copies of the graph and of the vectors."""
    method = ProNE(job.dimensions)
    np.random.seed(1)  # Its SVD draws from this generator.

    def work() -> Any:
        ids, links = read_graph(job)
        matrix = sp.csr_matrix(links + links.T if job.directed else links)
        start = method.pre_factorization(matrix, job.dimensions, method.exponent)
        steps = job.settings.get("steps", method.step)
        return ids, method.chebyshev_gaussian(matrix, start, job.dimensions, steps, method.mu, method.theta)

    job.save_vectors(*job.timed(work))
