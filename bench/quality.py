"""Scores methods on the networks in a folder, by labels and by held-out links, over several seeds.

Each network is a folder with edges.tsv[.gz] and nodes.tsv. If it has train.tsv, test.tsv and test_neg.tsv,
that split is used; otherwise amble makes one. NAME:0.2 keeps the text of only a fifth of the nodes.
"""

import argparse
import csv
import random
import shlex
import tempfile
from collections import defaultdict
from pathlib import Path

from common import AMBLE, amble_json, measure, micro_f1, nmi, spread

COLUMNS = ["seconds", "10% of labels", "50% of labels", "NMI", "AUC, cosine", "AUC, relations"]


def read_nodes(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def with_less_text(rows: list[dict[str, str]], share: float, seed: int, path: Path) -> Path:
    kept = set(random.Random(seed).sample(range(len(rows)), round(share * len(rows))))
    lines = [row if index in kept else row | {"text": ""} for index, row in enumerate(rows)]
    path.write_text("".join("\t".join(line) + "\n" for line in [rows[0], *(row.values() for row in lines)]))
    return path


def score(network: Path, text_share: float, options: list[str], seed: int, scratch: Path) -> dict[str, float]:
    edges, nodes, model = next(network.glob("edges.tsv*")), network / "nodes.tsv", scratch / "model.amble"
    rows = read_nodes(nodes)
    given = with_less_text(rows, text_share, seed, scratch / "nodes.tsv") if text_share < 1 else nodes
    training = ["--nodes", given, "-o", model, "--seed", seed, *options]
    scores = {}
    if "label" in rows[0]:
        scores["seconds"] = measure(AMBLE, "train", edges, *training).seconds
        scores["10% of labels"], scores["50% of labels"] = micro_f1(model, nodes)
        if not any("," in row["label"] for row in rows):
            scores["NMI"] = nmi(model, nodes)
    parts = network if (network / "train.tsv").exists() else scratch / "split"
    if parts != network:
        measure(AMBLE, "split", edges, "--nodes", nodes, "-o", parts)
    scores.setdefault("seconds", measure(AMBLE, "train", parts / "train.tsv", *training).seconds)
    links = amble_json(
        "eval", "link", model, "--test", parts / "test.tsv", "--negative", parts / "test_neg.tsv"
    )
    return scores | {f"AUC, {row['scorer']}": row["auc"] for row in links["scores"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("networks", nargs="+")
    parser.add_argument(
        "--train", action="append", help="options of amble train, as one word; may be repeated"
    )
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    print(f"| network | options | {' | '.join(COLUMNS)} |")
    for network in given.networks:
        name, _, share = network.partition(":")
        for options in given.train or [""]:
            runs = defaultdict(list)
            for seed in range(1, given.seeds + 1):
                with tempfile.TemporaryDirectory() as scratch:
                    scores = score(
                        given.data / name, float(share or 1), shlex.split(options), seed, Path(scratch)
                    )
                for column, value in scores.items():
                    runs[column].append(value)
            cells = [spread(runs[column]) if column in runs else "" for column in COLUMNS]
            print(f"| {network} | {options} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
