"""Scores `auto` on networks with features, by the linear probe that self-supervised graph networks report.

Each network is a folder with edges.tsv[.gz], nodes.tsv, perhaps features.npz or features.npy, and perhaps
splits.tsv. NAME:0.2 keeps the features of only a fifth of the nodes. With --dgi, PyTorch Geometric's
Deep Graph Infomax is trained and scored beside it. Both run on one thread.
"""

import argparse
import shlex
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

from common import AMBLE, measure, read_table, spread

Vectors = NDArray[np.float32]
RANDOM_SPLITS = 5


def splits_of(network: Path, labelled: pl.DataFrame) -> list[NDArray[np.str_]]:
    """The published ones, or else random ones with a tenth each for training and validation."""
    if (network / "splits.tsv").exists():
        table = labelled.select("node").join(
            read_table(network / "splits.tsv"), on="node", maintain_order="left"
        )
        return [column.to_numpy().astype(str) for column in table.drop("node")]
    orders = (np.random.RandomState(seed).permutation(len(labelled)) % 10 for seed in range(RANDOM_SPLITS))
    return [np.select([order == 0, order == 1], ["train", "valid"], "test") for order in orders]


def probe(network: Path, nodes: pl.DataFrame, vectors: Vectors) -> float:
    """Test accuracy, or AUC for two classes, of the logistic regression that validates best."""
    has_label = nodes["label"].is_not_null()
    x, y = normalize(vectors[has_label.to_numpy()]), nodes["label"].drop_nulls().to_numpy().astype(str)

    def quality(model: Any, rows: NDArray[np.bool_]) -> float:
        if len(model.classes_) > 2:
            return float(model.score(x[rows], y[rows]))
        return float(roc_auc_score(y[rows], model.decision_function(x[rows])))

    scores = []
    for split in splits_of(network, nodes.filter(has_label)):
        taught, checked = split == "train", split == "valid"
        models = [
            LogisticRegression(C=10.0**power, max_iter=300).fit(x[taught], y[taught])
            for power in range(-1, 3)
        ]
        checks = [quality(model, checked) for model in models]
        scores.append(quality(models[checks.index(max(checks))], split == "test"))
    return float(np.mean(scores))


def thinned(features: Path, share: float, seed: int, path: Path) -> Path:
    matrix = scipy.sparse.load_npz(features).tocsr()
    kept = np.random.default_rng(seed).permutation(matrix.shape[0]) < share * matrix.shape[0]
    matrix = matrix.multiply(kept[:, None]).tocsr()
    matrix.eliminate_zeros()
    scipy.sparse.save_npz(path, matrix)
    return path


def by_amble(
    network: Path, nodes: pl.DataFrame, options: list[object], scratch: Path
) -> tuple[Vectors, float]:
    edges, output = next(network.glob("edges.tsv*")), scratch / "vectors.npy"
    done = measure(
        AMBLE, "train", edges, "--nodes", network / "nodes.tsv", "-o", output, "--threads", 1, *options
    )
    rows = {node: row for row, node in enumerate(output.with_suffix(".ids.txt").read_text().splitlines())}
    return np.load(output)[[rows[node] for node in nodes["node"]]], done.cpu_seconds


def by_dgi(network: Path, nodes: pl.DataFrame, features: Path) -> tuple[Vectors, float]:
    """As in its paper: one layer of 512, Adam at 0.001, and here 300 epochs."""
    import torch
    from torch_geometric.nn import DeepGraphInfomax, GCNConv, Sequential
    from torch_geometric.utils import to_torch_csr_tensor, to_undirected

    torch.set_num_threads(1)
    torch.manual_seed(1)
    x = torch.tensor(scipy.sparse.load_npz(features).toarray(), dtype=torch.float32)
    rows = {node: row for row, node in enumerate(nodes["node"])}
    edges = read_table(next(network.glob("edges.tsv*")))
    ends = torch.tensor([[rows[node] for node in edges[end]] for end in ("source", "target")])
    links = to_torch_csr_tensor(to_undirected(ends), size=(len(rows), len(rows)))
    layers = [(GCNConv(x.shape[1], 512, cached=True), "x, links -> x"), torch.nn.PReLU(512)]
    model = DeepGraphInfomax(
        512,
        Sequential("x, links", layers),
        summary=lambda hidden, *_: hidden.mean(dim=0).sigmoid(),
        corruption=lambda x, links: (x[torch.randperm(len(x))], links),
    )
    optimiser = torch.optim.Adam(model.parameters(), lr=0.001)
    start = time.process_time()
    for _ in range(300):
        optimiser.zero_grad()
        model.loss(*model(x, links)).backward()
        optimiser.step()
    return model(x, links)[0].detach().numpy(), time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--train", default="", help="further options of amble train, as one word")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--dgi", action="store_true")
    given = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| network | method | score | CPU seconds |")
    for named in given.networks:
        name, _, share = named.partition(":")
        network = given.data / name
        nodes, features = read_table(network / "nodes.tsv"), next(network.glob("features.np[yz]"), None)
        scores, times = [], []
        for seed in range(1, given.seeds + 1):
            with tempfile.TemporaryDirectory() as folder:
                scratch = Path(folder)
                options: list[object] = ["--seed", seed, *shlex.split(given.train)]
                if features:
                    kept = thinned(features, float(share), seed, scratch / "kept.npz") if share else features
                    options += ["--features", kept]
                vectors, seconds = by_amble(network, nodes, options, scratch)
            scores.append(probe(network, nodes, vectors))
            times.append(seconds)
        print(f"| {named} | auto {given.train} | {spread(scores)} | {np.median(times):.2f} |", flush=True)
        if given.dgi and features:
            vectors, seconds = by_dgi(network, nodes, features)
            print(f"| {named} | DGI | {probe(network, nodes, vectors):.3f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
