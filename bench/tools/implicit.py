"""implicit's alternating least squares, with the settings of recommend.py."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from implicit.als import AlternatingLeastSquares

from tools.job import Job, K
from tools.polars import read_graph


def learn_links(job: Job) -> None:
    """Like amble's time, this one leaves out the ranking by which it is scored."""

    def work() -> Any:
        ids, links = read_graph(job)
        matrix = sp.csr_matrix(links)
        als = AlternatingLeastSquares(
            128, regularization=30, alpha=20, num_threads=job.threads, random_state=1
        )
        als.fit(matrix, show_progress=False)
        return ids, matrix, als

    ids, matrix, als = job.timed(work)
    known = matrix + sp.eye(len(ids), format="csr")
    job.save_rows(range(len(ids)), als.recommend(np.arange(len(ids)), known, N=K)[0], list(ids))
