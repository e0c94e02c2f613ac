"""Scores predict: recall@10 of held-out links, against ranking by popularity.

A data set is a folder with edges.tsv and perhaps nodes.tsv, which may be gzipped, or with train.tsv and
test.tsv. Example: python bench/using.py predict data/cora data/blogcatalog
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from common import AMBLE, Measured, measure, read_table

K = 10


def amble(*words: object) -> Measured:
    return measure(AMBLE, *words, "--quiet")


def table_in(data: Path, name: str) -> Path | None:
    return next(data.glob(f"{name}.tsv*"), None)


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
    parser.add_argument("what", choices=["predict"])
    parser.add_argument("data", nargs="*", type=Path)
    parser.epilog = "Other options go to amble train."
    arguments, training = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        for data in arguments.data:
            measure_predict(data, Path(name), training)


if __name__ == "__main__":
    main()
