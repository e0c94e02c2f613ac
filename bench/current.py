"""Measures how well a model is kept current.

  align    add a tenth more links, shuffle the rows and retrain with --align
  drift    rewire 5% of the nodes to another label's nodes, retrain, and rank them by drift
  update   hold out a tenth of the nodes and add them back; compare with retraining and the neighbours' mean
  chain    add --share of the nodes in one update, and in 50
  speed    add 1,000 nodes to a model of --nodes in memory; needs the Python package

A data set is a folder with edges.tsv and nodes.tsv, which may be gzipped. FOLDER+ also uses its text or its
features.npz. Example: python bench/current.py update data/cora data/cora+ data/blogcatalog
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC

from common import AMBLE, measure, read_table, write_table
from generate import power_law

Array = NDArray[Any]
Scores = dict[str, float]
SMALL_UPDATES = 50
NEW_NODES = 1000


@dataclass
class Network:
    """Masks and vectors have a row for each row of `nodes`. Links to other nodes are left out."""

    nodes: pl.DataFrame
    ends: Array
    features: Any
    folder: Path
    training: list[str]

    def __post_init__(self) -> None:
        labels: list[list[str]] = [cell.split(",") if cell else [] for cell in self.nodes["label"]]
        self.truth = MultiLabelBinarizer().fit_transform(labels)
        self.labelled = self.truth.any(axis=1)

    def inputs(self, ends: Array, rows: Array) -> list[object]:
        """The words of a command that reads these links and these rows of the node table."""
        ids = self.nodes["node"]
        links = pl.DataFrame({"source": ids.gather(ends[:, 0]), "target": ids.gather(ends[:, 1])})
        words: list[object] = [write_table(links, self.folder / "edges.tsv"), "--nodes"]
        words.append(write_table(self.nodes[rows], self.folder / "nodes.tsv"))
        if self.features is None:
            return words
        sp.save_npz(self.folder / "features.npz", self.features[rows], compressed=False)
        return [*words, "--features", self.folder / "features.npz"]

    def run(self, *words: object, to: str) -> Path:
        measure(AMBLE, *words, "--quiet", "-o", self.folder / to)
        return self.folder / to

    def train(self, ends: Array, rows: Array, *more: object, to: str) -> Path:
        return self.run("train", *self.inputs(ends, rows), *self.training, *more, to=to)

    def vectors(self, path: Path) -> Array:
        """Of unit length, and zero for the nodes that the file lacks."""
        path = path if path.suffix == ".npy" else self.run("export", path, to="export.npy")
        rows = {node: row for row, node in enumerate(path.with_suffix(".ids.txt").read_text().splitlines())}
        found = np.array([rows.get(node, -1) for node in self.nodes["node"]])
        return np.asarray(normalize(np.load(path)[found]) * (found >= 0)[:, None])

    def scorer(self, vectors: Array, known: Array) -> Callable[[Array, Array], float]:
        """Learns from the `known`. Accuracy, or with several labels a node the micro-F1 of the top k."""
        several = self.truth.sum(axis=1).max() > 1
        plain = LogisticRegression(C=10, solver="liblinear") if several else LinearSVC()
        known = known & self.labelled
        classifier = OneVsRestClassifier(plain).fit(vectors[known], self.truth[known])

        def score(points: Array, asked: Array) -> float:
            truth = self.truth[asked]
            ranks = (-classifier.decision_function(points[asked])).argsort(axis=1).argsort(axis=1)
            return float((truth * (ranks < truth.sum(axis=1, keepdims=True))).sum() / truth.sum())

        return score


def read_network(name: str, folder: Path, training: list[str]) -> Network:
    data, content = Path(name.removesuffix("+")), name.endswith("+")
    edges, nodes = (read_table(next(data.glob(f"{table}.tsv*"))) for table in ("edges", "nodes"))
    rows = {node: row for row, node in enumerate(nodes["node"])}
    ends = np.array([[rows.get(node, -1) for node in edges[end]] for end in ("source", "target")]).T
    has_features = content and (data / "features.npz").exists()
    features = sp.load_npz(data / "features.npz").tocsr() if has_features else None
    nodes = nodes if content else nodes.drop("text", strict=False)
    return Network(nodes, ends[ends.min(axis=1) >= 0], features, folder, training)


def measure_align(network: Network, repeat: int) -> Scores:
    random, count = np.random.default_rng(repeat), len(network.nodes)
    ends, rows = random.permutation(network.ends), random.permutation(count)
    old = network.train(ends[: round(len(ends) / 1.1)], np.arange(count), to="old.amble")
    ends = random.permutation(ends)
    before = network.vectors(old)
    after = network.vectors(network.train(ends, rows, "--align", old, to="new.npy"))
    plain = network.vectors(network.train(ends, rows, to="new.npy"))
    known = random.random(count) < 0.5
    old_score = network.scorer(before, known)
    return {
        "median cosine": float(np.median((before * after).sum(axis=1)[before.any(axis=1)])),
        "unaligned": network.scorer(plain, known)(plain, ~known),
        "aligned": network.scorer(after, known)(after, ~known),
        "old classifier on old": old_score(before, ~known),
        "on new": old_score(after, ~known),
    }


def measure_drift(network: Network, repeat: int) -> Scores:
    """Each link of a moved node gets a random node of its new label as its other end."""
    random, count = np.random.default_rng(repeat), len(network.nodes)
    old = network.train(network.ends, np.arange(count), to="old.amble")
    moved = (random.random(count) < 0.05) & network.labelled & np.isin(np.arange(count), network.ends)
    ends = network.ends.copy()
    for node in np.flatnonzero(moved):
        label = random.choice(np.flatnonzero(network.truth[node] == 0))
        own = (ends == node).any(axis=1)
        ends[own, 0] = node
        ends[own, 1] = random.choice(np.flatnonzero((network.truth[:, label] == 1) & ~moved), own.sum())
    new = network.train(random.permutation(ends), random.permutation(count), to="new.amble")
    drifts = read_table(network.run("drift", old, new, to="drift.tsv"))
    truth = drifts["node"].is_in(network.nodes["node"].filter(moved).to_list())
    return {"AUC": roc_auc_score(truth, drifts["drift"].cast(float))}


def neighbour_means(ends: Array, vectors: Array) -> Array:
    both = np.concatenate([ends, ends[:, ::-1]]).T
    return np.asarray(normalize(sp.csr_array((np.ones(both.shape[1]), both), (len(vectors),) * 2) @ vectors))


def measure_update(network: Network, repeat: int) -> Scores:
    count, ends = len(network.nodes), network.ends
    held = np.random.default_rng(0).permutation(count) % 10 == repeat % 10
    is_new = held[ends].any(axis=1)
    whole = network.vectors(network.train(ends, np.arange(count), "--seed", repeat, to="whole.npy"))
    old = network.train(ends[~is_new], np.flatnonzero(~held), "--seed", repeat, to="old.amble")
    change = network.inputs(ends[is_new], np.flatnonzero(held))
    updated = network.vectors(network.run("update", old, *change, to="updated.npy"))
    retrained, kept = network.scorer(whole, ~held), network.scorer(updated, ~held)
    placed = held & updated.any(axis=1)
    return {
        "retrained": retrained(whole, held),
        "updated": kept(updated, held),
        "neighbours' mean": kept(neighbour_means(ends, network.vectors(old)), held),
        "retrained, reachable": retrained(whole, placed),
        "updated, reachable": kept(updated, placed),
    }


def measure_chain(network: Network, repeat: int, share: float) -> Scores:
    """A link arrives with the later of its ends."""
    random, count, ends = np.random.default_rng(repeat), len(network.nodes), network.ends
    held = random.random(count) < share
    days = held * random.integers(1, SMALL_UPDATES + 1, count)
    link_days = days[ends].max(axis=1)
    old = network.train(ends[link_days == 0], np.flatnonzero(~held), to="old.amble")
    change = network.inputs(ends[link_days > 0], np.flatnonzero(held))
    large = network.vectors(network.run("update", old, *change, to="large.npy"))
    score = network.scorer(large, ~held)
    scores = {"one update": score(large, held)}
    for options in ([], ["--refine"]):
        model = old
        for day in np.unique(days[held]):
            change = network.inputs(ends[link_days == day], np.flatnonzero(days == day))
            model = network.run("update", model, *change, *options, to=f"day{day}.amble")
        small = network.vectors(model)
        scores[" ".join([f"{SMALL_UPDATES} updates", *options])] = score(small, held)
    return scores | {"nodes left at zero that one update places": (large.any(1) & ~small.any(1)).sum()}


def measure_speed(nodes: int, threads: int) -> Scores:
    """The best of five runs on a generated network, and the accuracy of the new nodes."""
    import amble

    edges, labels = power_law(nodes)
    new, known = labels[:NEW_NODES], labels[NEW_NODES:]
    is_new = edges["source"].is_in(new["node"].to_list()) | edges["target"].is_in(new["node"].to_list())
    model, change = amble.train(edges.filter(~is_new), quiet=True, threads=threads), edges.filter(is_new)
    times = []
    for _ in range(5):
        start = time.perf_counter(), time.process_time()
        updated = model.update(change, quiet=True, threads=threads)
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    classifier = LinearSVC().fit(normalize(updated[known["node"]]), known["label"])
    links = pl.concat([change, change.select(source="target", target="source")])
    sums = {node: np.zeros(model.vectors.shape[1]) for node in new["node"]}
    for node, other in links.iter_rows():
        if node in sums and other in model:
            sums[node] += model[other]
    return {
        "seconds": min(times)[0],
        "CPU seconds": min(cpu for _, cpu in times),
        "updated": classifier.score(normalize(updated[new["node"]]), new["label"]),
        "neighbours' mean": classifier.score(normalize(list(sums.values())), new["label"]),
    }


def show(name: str, runs: list[Scores]) -> None:
    print(
        f"{name:14}", *(f"{key} {np.mean([run[key] for run in runs]):.3f}  " for key in runs[0]), flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="Other options go to amble train.",
    )
    parser.add_argument("what", choices=["align", "drift", "update", "chain", "speed"])
    parser.add_argument("data", nargs="*")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--share", type=float, default=0.1)
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=1, help="for speed")
    arguments, training = parser.parse_known_args()
    if arguments.what == "speed":
        show("generated", [measure_speed(arguments.nodes, arguments.threads)])
    measures: dict[str, Callable[[Network, int], Scores]] = {
        "align": measure_align,
        "drift": measure_drift,
        "update": measure_update,
        "chain": lambda network, repeat: measure_chain(network, repeat, arguments.share),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.data:
            network = read_network(name, Path(folder), training)
            show(Path(name).name, [measures[arguments.what](network, at) for at in range(arguments.repeats)])


if __name__ == "__main__":
    main()
