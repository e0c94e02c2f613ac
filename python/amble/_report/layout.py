"""Places for the map's points, from their unit vectors. They do not depend on the threads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from openTSNE import TSNE
from openTSNE.affinity import PrecomputedAffinities
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

# Below this, threads spend longer waiting for each other than working.
FEWEST_FOR_THREADS = 2000


def principal_plane(directions: NDArray[np.float32]) -> NDArray[Any]:
    centred = directions - directions.mean(axis=0)
    plane = np.zeros((len(directions), 2))
    with threadpool_limits(1):
        axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
        plane[:, : axes.shape[1]] = centred @ axes
    return plane


def positions(
    directions: NDArray[np.float32], links: Mapping[str, Sequence[int]], seed: int, threads: int
) -> NDArray[Any]:
    """t-SNE on the links from each point to its nearest, from a start on the principal plane."""
    count = len(directions)
    plane = principal_plane(directions)
    # t-SNE starts small, and points that start together would never part.
    jitter = np.random.default_rng(seed).normal(scale=1e-6, size=plane.shape)
    start: NDArray[Any] = plane * (1e-4 / (plane[:, 0].std() or 1)) + jitter
    if count < 3:
        return start
    nearest = csr_matrix(
        (np.ones(len(links["sources"])), (links["sources"], links["targets"])), (count, count)
    )
    jobs = 1 if count < FEWEST_FOR_THREADS else threads or -1
    tsne = TSNE(early_exaggeration_iter=125, n_iter=375, n_jobs=jobs, random_state=seed)
    with threadpool_limits(1, "blas"):
        return np.array(tsne.fit(affinities=PrecomputedAffinities(nearest + nearest.T), initialization=start))
