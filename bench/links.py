"""Trains --task links on the standard splits in a folder, and scores the test links.

Each split is a folder with train.tsv[.gz] and test.tsv[.gz], and a valid.tsv if its links have relations.
NAME:directed reads one as directed. Links are ranked by the dot products of the exported vectors, as a vector
database would, and by `amble predict`. Without relations the scores are recall@20 and NDCG@20 over every
source of a test link, as in the LightGCN paper. With them they are the MRR and Hits@10 from both ends, with
all other true answers filtered out; an answer beyond the first 200, or one unknown to training, scores 0.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from common import AMBLE, measure, read_table, write_table

# A source, and a relation or "".
Question = tuple[str, str]
Answers = dict[Question, set[str]]
Offers = dict[Question, list[str]]

RECALLED = 20
COMPLETED = 200
ROWS_AT_ONCE = 512


def answers_in(split: Path, *parts: str) -> Answers:
    answers = defaultdict(set)
    for part in parts:
        for link in read_table(next(split.glob(f"{part}.tsv*"))).iter_rows(named=True):
            answers[link["source"], link.get("relation", "")].add(link["target"])
            if "relation" in link:
                answers[link["target"], link["relation"] + "^-1"].add(link["source"])
    return answers


def exported(model: Path, scratch: Path, *options: str) -> NDArray[np.float32]:
    measure(AMBLE, "export", model, *options, "-o", scratch / "vectors.npy")
    vectors: NDArray[np.float32] = np.load(scratch / "vectors.npy")
    return vectors


def by_dot_product(model: Path, asked: list[Question], known: Answers, count: int, scratch: Path) -> Offers:
    """Offers only nodes that answer some question in training, so no user is offered a user."""
    vectors = exported(model, scratch)
    ids = (scratch / "vectors.ids.txt").read_text().splitlines()
    rows = {node: row for row, node in enumerate(ids)}
    offered = sorted(set().union(*known.values()))
    columns = {node: column for column, node in enumerate(offered)}
    targets = vectors[[rows[node] for node in offered]]
    offers = {}
    for relation in {relation for _, relation in asked}:
        queries = exported(model, scratch, "--side", "query", *(["--relation", relation] if relation else []))
        sources = [source for source, own in asked if own == relation]
        for first in range(0, len(sources), ROWS_AT_ONCE):
            some = sources[first : first + ROWS_AT_ONCE]
            for source, costs in zip(some, -queries[[rows[node] for node in some]] @ targets.T, strict=True):
                taken = known.get((source, relation), set()) | {source}
                costs[[columns[node] for node in taken if node in columns]] = np.inf
                best = np.argpartition(costs, count)[:count]
                offers[source, relation] = [offered[column] for column in best[costs[best].argsort()]]
    return offers


def by_predict(model: Path, asked: list[Question], count: int, scratch: Path) -> Offers:
    table = pl.DataFrame(asked, schema=["source", "relation"], orient="row")
    queries = write_table(table if asked[0][1] else table.select("source"), scratch / "queries.tsv")
    measure(AMBLE, "predict", model, "--queries", queries, "-k", count, "-o", scratch / "offers.tsv")
    offers = defaultdict(list)
    for link in read_table(scratch / "offers.tsv").iter_rows(named=True):
        offers[link["source"], link.get("relation") or ""].append(link["target"])
    return offers


def recall_and_ndcg(offers: Offers, test: Answers) -> str:
    gains = 1 / np.log2(np.arange(RECALLED) + 2)
    scores = []
    for question, wanted in test.items():
        hits = [place for place, node in enumerate(offers.get(question, [])) if node in wanted]
        scores.append((len(hits) / len(wanted), gains[hits].sum() / gains[: len(wanted)].sum()))
    return "recall {:.4f}, NDCG {:.4f}".format(*np.mean(scores, axis=0))


def mrr_and_hits(offers: Offers, test: Answers, true: Answers) -> str:
    ranks = []
    for question, wanted in test.items():
        listed = offers.get(question, [])
        wrong_before = np.cumsum([node not in true[question] for node in listed])
        ranks += [wrong_before[listed.index(node)] + 1 if node in listed else np.inf for node in wanted]
    return f"MRR {np.mean(1 / np.array(ranks)):.4f}, Hits@10 {np.mean(np.array(ranks) <= 10):.4f}"


def scores(split: Path, model: Path, rankers: list[str], scratch: Path) -> list[str]:
    known, test = answers_in(split, "train"), answers_in(split, "test")
    nodes = {source for source, _ in known}.union(*known.values())
    asked = [question for question in test if question[0] in nodes]
    has_relations = bool(asked[0][1])
    count = COMPLETED if has_relations else RECALLED
    found = [
        by_dot_product(model, asked, known, count, scratch)
        if ranker == "dot"
        else by_predict(model, asked, count, scratch)
        for ranker in rankers
    ]
    if not has_relations:
        return [recall_and_ndcg(offers, test) for offers in found]
    true = answers_in(split, "train", "valid", "test")
    return [mrr_and_hits(offers, test, true) for offers in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("splits", nargs="+")
    parser.add_argument("--rankers", nargs="+", choices=["dot", "predict"], default=["dot", "predict"])
    parser.add_argument("--models", type=Path, help="a folder that keeps the models for the next run")
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()
    print(f"| split | training | {' | '.join(given.rankers)} |")
    for entry in given.splits:
        name, _, directed = entry.partition(":")
        with tempfile.TemporaryDirectory() as folder:
            model, cost = (given.models or Path(folder)) / f"{name}.amble", "kept"
            if not model.exists():
                edges = next((given.data / name).glob("train.tsv*"))
                options = [
                    "--task",
                    "links",
                    "--threads",
                    given.threads,
                    *(["--directed"] if directed else []),
                ]
                run = measure(AMBLE, "train", edges, *options, "-o", model)
                cost = f"{run.seconds:.0f} s, {run.cpu_seconds:.0f} s of CPU, {run.megabytes:.0f} MB"
            cells = scores(given.data / name, model, given.rankers, Path(folder))
        print(f"| {name} | {cost} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
