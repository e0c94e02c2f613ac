"""Scores amble classify and amble cluster on the networks in a folder, over several seeds.

Each network is a folder with edges.tsv[.gz] and nodes.tsv, and perhaps features.npz or features.npy. With a
splits.tsv, classify gets the train labels of its first split and is scored on the test nodes; otherwise it
gets a random tenth. NAME:TYPE clusters only that type.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

from common import AMBLE, amble_json, measure, spread

COLUMNS = ["accuracy", "mean confidence", "calibration error", "NMI", "clusters", "NMI with -k"]
BINS = 15


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=3, index_col="node")


def classify(network: Path, model: Path, truth: pd.Series, seed: int) -> dict[str, float]:
    """Where a node has several labels, its likeliest is right if it is one of them."""
    if (network / "splits.tsv").exists():
        parts = read(network / "splits.tsv").iloc[:, 0]
        train, test = parts.index[parts == "train"], parts.index[parts == "test"]
    else:
        train = truth.sample(frac=0.1, random_state=seed).index
        test = truth.index.difference(train)
    known, output = model.with_name("known.tsv"), model.with_name("labels.tsv")
    truth[train].to_csv(known, sep="\t")
    amble_json("classify", model, "--nodes", known, "--seed", seed, "-o", output)
    found = read(output).groupby("node").first().loc[test]
    right = np.array(
        [label in own.split(",") for label, own in zip(found["label"], truth[test], strict=True)]
    )
    confidence = found["confidence"].to_numpy(float)
    gaps = np.bincount(np.minimum(confidence * BINS, BINS - 1).astype(int), confidence - right)
    return {
        "accuracy": right.mean(),
        "mean confidence": confidence.mean(),
        "calibration error": np.abs(gaps).sum() / len(test),
    }


def cluster(model: Path, truth: pd.Series, options: list[object]) -> tuple[float, int]:
    output = model.with_name("clusters.tsv")
    count = amble_json("cluster", model, *options, "-o", output)["clusters"]
    return normalized_mutual_info_score(truth, read(output)["cluster"][truth.index]), count


def score(network: Path, node_type: str, seed: int, model: Path) -> dict[str, float]:
    features = [word for path in network.glob("features.np[yz]") for word in ("--features", path)]
    edges, nodes = next(network.glob("edges.tsv*")), network / "nodes.tsv"
    measure(AMBLE, "train", edges, "--nodes", nodes, *features, "--seed", seed, "-o", model)
    truth = read(nodes).query("label != ''")["label"]
    scores = classify(network, model, truth, seed)
    if not truth.str.contains(",").any():
        options: list[object] = ["--seed", seed, *(["--type", node_type] if node_type else [])]
        scores["NMI"], scores["clusters"] = cluster(model, truth, options)
        scores["NMI with -k"], _ = cluster(model, truth, [*options, "-k", truth.nunique()])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    print(f"| network | {' | '.join(COLUMNS)} |")
    for network in given.networks:
        name, _, node_type = network.partition(":")
        runs = defaultdict(list)
        for seed in range(1, given.seeds + 1):
            with tempfile.TemporaryDirectory() as scratch:
                scores = score(given.data / name, node_type, seed, Path(scratch) / "model.amble")
            for column, value in scores.items():
                runs[column].append(value)
        cells = [spread(runs[column]) if column in runs else "" for column in COLUMNS]
        print(f"| {network} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
