"""Times `amble eval classify` and `amble eval cluster` against the same protocols in scikit-learn.

amble's side is a whole process; scikit-learn's leaves out its imports and reading the files. Both may use
every core. Usage: python bench/evaluate.py VECTORS.emb NODES.tsv
"""

import argparse
import csv
import json
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.model_selection import ShuffleSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

SHARES = (0.1, 0.5)
SPLITS = 3
CLUSTERINGS = 5

Rows = NDArray[np.float64]
Marks = NDArray[np.bool_]


def micro_f1(units: Rows, marks: Marks, seen: NDArray[np.intp], unseen: NDArray[np.intp]) -> float:
    counts = marks.sum(axis=1)
    if counts.max() == 1:
        labels = marks.argmax(axis=1)
        return float(LinearSVC().fit(units[seen], labels[seen]).score(units[unseen], labels[unseen]))
    model = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear"), n_jobs=-1)
    chances = model.fit(units[seen], marks[seen]).predict_proba(units[unseen])
    bars = np.take_along_axis(np.sort(chances), -counts[unseen, None], axis=1)
    return float(f1_score(marks[unseen], chances >= bars, average="micro"))


def classify(rows: Rows, marks: Marks) -> list[float]:
    units = normalize(rows)
    divisions = (ShuffleSplit(SPLITS, train_size=share, random_state=1).split(units) for share in SHARES)
    return [float(np.mean([micro_f1(units, marks, *split) for split in splits])) for splits in divisions]


def cluster(rows: Rows, marks: Marks) -> list[float]:
    runs = (KMeans(marks.shape[1], n_init=10, random_state=seed).fit(rows) for seed in range(CLUSTERINGS))
    return [float(np.mean([normalized_mutual_info_score(marks.argmax(axis=1), run.labels_) for run in runs]))]


def compare(
    command: list[str],
    rows: Rows,
    marks: Marks,
    peer: Callable[[Rows, Marks], list[float]],
) -> None:
    start = time.perf_counter()
    result: dict[str, Any] = json.loads(subprocess.check_output(command))
    middle = time.perf_counter()
    theirs = peer(rows, marks)
    ours, peers = middle - start, time.perf_counter() - middle
    print(f"{peer.__name__}: amble {ours:.2f} s, scikit-learn {peers:.2f} s, {peers / ours:.1f}x")
    key = "nmi" if "nmi" in result else "micro_f1"
    for row, score in zip(result.get("scores", [result]), theirs, strict=True):
        print(f"  {key} {row[key]:.4f} ± {row[key + '_sd']:.4f}, scikit-learn {score:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="word2vec text")
    parser.add_argument("nodes", help="a tab-separated table with the columns node and label")
    parser.add_argument("--amble", default=str(Path(__file__).parent.parent / "build" / "amble"))
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", message="Label not")
    table = pd.read_csv(arguments.nodes, sep="\t", dtype=str, na_filter=False, quoting=csv.QUOTE_NONE)
    table = table[table["label"] != ""]
    rows = KeyedVectors.load_word2vec_format(arguments.vectors)[list(table["node"])].astype(np.float64)
    marks = table["label"].str.get_dummies(",").to_numpy(dtype=bool)
    for peer in (classify, cluster) if marks.sum(axis=1).max() == 1 else (classify,):
        command = [
            arguments.amble,
            "eval",
            peer.__name__,
            arguments.vectors,
            "--nodes",
            arguments.nodes,
        ]
        compare([*command, "--json", "--quiet"], rows, marks, peer)


if __name__ == "__main__":
    main()
