"""Scores update and predict.

  update    hold out 10% of the labelled nodes, add them back, and compare with training on everything
  predict   recall@10 of held-out links, against ranking by popularity

A data set is a folder with edges.tsv and perhaps nodes.tsv, which may be gzipped. predict uses its train.tsv
and test.tsv if it has them. Example: python bench/using.py update data/cora data/blogcatalog
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC

from common import AMBLE, Measured, measure, read_table, spread, write_table

K = 10


def amble(*words: object) -> Measured:
    return measure(AMBLE, *words, "--quiet")


def table_in(data: Path, name: str) -> Path | None:
    return next(data.glob(f"{name}.tsv*"), None)


def touching(edges: pl.DataFrame, ids: list[str]) -> pl.Series:
    return edges["source"].is_in(ids) | edges["target"].is_in(ids)


def score_on(held: NDArray[Any], vectors: Path, labelled: pl.DataFrame) -> float:
    """Learns from the other labelled nodes. Accuracy, or with several labels a node micro-F1 of the top k."""
    rows = {node: row for row, node in enumerate(vectors.with_suffix(".ids.txt").read_text().splitlines())}
    points = normalize(np.load(vectors)[[rows[node] for node in labelled["node"]]])
    truth = MultiLabelBinarizer().fit_transform(labelled["label"].str.split(",").to_list())
    counts = truth[held].sum(axis=1, keepdims=True)
    classifier = LinearSVC() if counts.max() == 1 else LogisticRegression(C=10, solver="liblinear")
    margins = OneVsRestClassifier(classifier).fit(points[~held], truth[~held]).decision_function(points[held])
    return float((truth[held] * ((-margins).argsort(axis=1).argsort(axis=1) < counts)).sum() / counts.sum())


def measure_update(data: Path, folder: Path, training: list[str], repeats: int) -> None:
    edge_file, node_file = next(data.glob("edges.tsv*")), next(data.glob("nodes.tsv*"))
    edges, nodes = read_table(edge_file), read_table(node_file)
    labelled = nodes.drop_nulls("label")
    old, whole, updated = folder / "old.amble", folder / "whole.npy", folder / "updated.npy"
    amble("train", edge_file, "--nodes", node_file, *training, "-o", whole)
    scores: dict[str, list[float]] = {"retrained": [], "updated": [], "refined": []}
    for repeat in range(repeats):
        held = np.random.default_rng(0).permutation(len(labelled)) % 10 == repeat
        ids = labelled["node"].filter(held).to_list()

        def part(new: bool, ids: list[str] = ids) -> list[object]:
            links = write_table(edges.filter(touching(edges, ids) == new), folder / "edges.tsv")
            return [
                links,
                "--nodes",
                write_table(nodes.filter(nodes["node"].is_in(ids) == new), folder / "nodes.tsv"),
            ]

        amble("train", *part(False), *training, "-o", old)
        scores["retrained"].append(score_on(held, whole, labelled))
        for name, options in (("updated", []), ("refined", ["--refine"])):
            amble("update", old, *part(True), *options, "-o", updated)
            scores[name].append(score_on(held, updated, labelled))
    print(f"{data.name:12}", *(f"{name} {spread(values)}  " for name, values in scores.items()))


def neighbours_in(links: pl.DataFrame, ends: tuple[str, str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for node, other in links.select(ends).iter_rows():
        found.setdefault(node, set()).add(other)
    return found


def recall(truth: dict[str, set[str]], listed: dict[str, set[str]]) -> float:
    return float(np.mean([len(want & listed.get(node, set())) / len(want) for node, want in truth.items()]))


def measure_predict(data: Path, folder: Path, training: list[str]) -> None:
    """Asks from each end in turn. Popularity gets the right relation; predict has to choose it too."""
    nodes = ["--nodes", path] if (path := table_in(data, "nodes")) else []
    parts = data if table_in(data, "test") else folder
    if parts == folder:
        amble("split", table_in(data, "edges"), *nodes, "-o", folder)
    amble("train", parts / "train.tsv", *nodes, *training, "-o", folder / "model.amble")
    seconds = amble("predict", folder / "model.amble", "--all", "-k", K, "-o", folder / "found.tsv").seconds
    found = neighbours_in(read_table(folder / "found.tsv"), ("source", "target"))
    train, test = read_table(parts / "train.tsv"), read_table(parts / "test.tsv")
    if "relation" in test.columns:
        train = train.filter(train["relation"].is_in(test["relation"].unique().to_list()))
    directions = [("source", "target"), ("target", "source")]
    if set(train["source"]) & set(train["target"]):
        both = [pl.concat(t.select(source=a, target=b) for a, b in directions) for t in (train, test)]
        (train, test), directions = both, directions[:1]
    for ends in directions:
        known = neighbours_in(train, ends)
        truth = {node: others for node, others in neighbours_in(test, ends).items() if node in known}
        ranking = train[ends[1]].value_counts().sort("count", ends[1], descending=True)[ends[1]].to_list()
        popular = {
            node: set(
                [n for n in ranking[: len(known[node]) + K + 1] if n != node and n not in known[node]][:K]
            )
            for node in truth
        }
        print(
            f"{data.name:12} from {ends[0]}s: predict {recall(truth, found):.3f}   "
            f"popularity {recall(truth, popular):.3f}   all nodes in {seconds:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["update", "predict"])
    parser.add_argument("data", nargs="*", type=Path)
    parser.add_argument(
        "--repeats", type=int, default=3, choices=range(1, 11), help="tenths to hold out in turn"
    )
    parser.epilog = "Other options go to amble train."
    arguments, training = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        for data in arguments.data:
            if arguments.what == "update":
                measure_update(data, Path(name), training, arguments.repeats)
            else:
                measure_predict(data, Path(name), training)


if __name__ == "__main__":
    main()
