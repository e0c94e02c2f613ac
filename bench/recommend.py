"""Trains with no options and ranks for every source, on one thread, beside implicit's ALS.

Each split is a folder with train.tsv[.gz] and test.tsv[.gz], without relations. NAME:directed reads one as
directed, and adds the AUC with which `amble score` tells each test link from its reverse.
amble's time is that of its two commands, from file to file, and ALS's that of fitting and ranking in memory.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse
from implicit.als import AlternatingLeastSquares
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from common import AMBLE, measure, read_table, write_table
from links import RECALLED, Offers, answers_in, recall_and_ndcg


def by_amble(edges: Path, model: Path, sources: pl.Series, options: list[str]) -> tuple[float, Offers]:
    queries = write_table(sources.to_frame(), model.with_name("queries.tsv"))
    found = model.with_name("offers.tsv")
    seconds = measure(AMBLE, "train", edges, *options, "--threads", 1, "-o", model).seconds
    asking = ("predict", model, "--queries", queries, "-k", RECALLED, "--threads", 1, "-o", found)
    seconds += measure(AMBLE, *asking).seconds
    offers = read_table(found).group_by("source").agg("target")
    return seconds, {(source, ""): targets for source, targets in offers.iter_rows()}


def by_als(links: pl.DataFrame) -> tuple[float, Offers]:
    (users, rows), (items, columns) = (
        np.unique(links[end].to_numpy(), return_inverse=True) for end in ("source", "target")
    )
    matrix = scipy.sparse.csr_matrix((np.ones(len(rows), dtype=np.float32), (rows, columns)))
    with threadpool_limits(1):
        start = time.perf_counter()
        als = AlternatingLeastSquares(factors=128, regularization=30, alpha=20, num_threads=1, random_state=1)
        als.fit(matrix, show_progress=False)
        best, _ = als.recommend(np.arange(len(users)), matrix, N=RECALLED)
        seconds = time.perf_counter() - start
    return seconds, {(user, ""): list(items[row]) for user, row in zip(users, best, strict=True)}


def direction_auc(model: Path, train: pl.DataFrame, test: pl.DataFrame) -> float:
    """Over the test links whose reverse is no link, and whose ends are both known."""
    reverses = pl.concat([train, test]).select(source="target", target="source")
    one_way = test.join(reverses, on=["source", "target"], how="anti")
    pairs = pl.concat([one_way, one_way.select(source="target", target="source")])
    found = model.with_name("scores.tsv")
    measure(AMBLE, "score", model, write_table(pairs, model.with_name("pairs.tsv")), "-o", found)
    scores = read_table(found)["score"].cast(pl.Float64, strict=False).to_numpy()
    known = ~np.isnan(scores)
    return float(roc_auc_score((np.arange(len(pairs)) < len(one_way))[known], scores[known]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("splits", nargs="+")
    given = parser.parse_args()
    for entry in given.splits:
        name, _, directed = entry.partition(":")
        edges, test = (next((given.data / name).glob(f"{part}.tsv*")) for part in ("train", "test"))
        links, wanted = read_table(edges), answers_in(given.data / name, "test")
        sources = links["source"].unique(maintain_order=True)
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "model.amble"
            runs = {"amble": by_amble(edges, model, sources, ["--directed"] if directed else [])}
            runs["ALS"] = by_als(links)
            for tool, (seconds, offers) in runs.items():
                print(
                    f"| {name} | {tool} | {seconds:.1f} s | {recall_and_ndcg(offers, wanted)} |", flush=True
                )
            if directed:
                print(
                    f"| {name} | u→v against v→u | AUC {direction_auc(model, links, read_table(test)):.4f} |"
                )


if __name__ == "__main__":
    main()
