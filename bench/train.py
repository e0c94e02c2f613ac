"""Runs amble and its peers side by side on one network, and prints time, peak memory and quality.

All learn 128 dimensions from walks of 80 nodes with a window of 10. amble's time is its whole process,
without smoothing. gensim's is train() alone, on amble's walks; the other peers' is from file to file.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from common import AMBLE, amble_json, measure, micro_f1, spread, write_power_law_network

WALK_LENGTH = 80


@dataclass
class Result:
    seconds: float
    tokens: int
    megabytes: float
    scores: list[float]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a folder with edges.tsv[.gz] and nodes.tsv")
    parser.add_argument("--generated", type=int, default=10_000, help="without one: the nodes to generate")
    parser.add_argument(
        "--peers", nargs="*", default=["gensim"], choices=["gensim", "pecanpy", "fastnode2vec"]
    )
    parser.add_argument("--loss", default="ns", choices=["ns", "hs"])
    parser.add_argument("--p", type=float, default=1)
    parser.add_argument("--q", type=float, default=1)
    parser.add_argument("--num-walks", type=int, default=10)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=3, help="amble's runs; a peer runs once")
    parser.add_argument("--most-walks", type=int, help="stop gensim after so many walks, and compare rates")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the vectors")
    return parser.parse_args()


class Contest:
    def __init__(self, given: argparse.Namespace, folder: Path) -> None:
        self.given = given
        self.folder = folder
        if given.data:
            self.edges, self.nodes = next(given.data.glob("edges.tsv*")), given.data / "nodes.tsv"
        else:
            self.edges, self.nodes = write_power_law_network(folder, given.generated)
        self.walking = ["--num-walks", given.num_walks, "--p", given.p, "--q", given.q]
        self.training = ["--loss", given.loss, "--threads", given.threads]
        self.method = ["--method", "node2vec", "--walk-length", WALK_LENGTH]

    def run_amble(self, seed: int) -> Result:
        vectors = self.folder / f"amble-{seed}.emb"
        options = [*self.method, *self.walking, *self.training, "--smooth", 0, "--seed", seed]
        run = measure(AMBLE, "train", self.edges, "-o", vectors, *options)
        tokens = amble_json("info", self.edges)["nodes"] * self.given.num_walks * WALK_LENGTH
        return Result(run.seconds, tokens, run.megabytes, micro_f1(vectors, self.nodes))

    def run_peer(self, peer: str) -> Result:
        source, vectors = self.folder / f"{peer}.txt", self.folder / f"{peer}.emb"
        options = [*self.walking, *self.training, "--seed", 1]
        if peer == "gensim":
            measure(AMBLE, "walk", self.edges, "-o", source, *self.method, *self.walking)
            options += ["--most-walks", self.given.most_walks] if self.given.most_walks else []
        else:
            ends = pl.read_csv(self.edges, separator="\t", columns=[0, 1], infer_schema=False)
            ends.write_csv(source, separator="\t", include_header=False)
        run = measure(sys.executable, Path(__file__).with_name("peers.py"), peer, source, vectors, *options)
        seconds, tokens = run.output.split()[-2:]
        scores = micro_f1(vectors, self.nodes) if vectors.exists() else []
        return Result(float(seconds), int(tokens), run.megabytes, scores)


def rate(results: list[Result]) -> float:
    return results[0].tokens / statistics.mean(result.seconds for result in results)


def show(name: str, results: list[Result], ours: list[Result]) -> None:
    seconds = statistics.mean(result.seconds for result in results)
    scores = " / ".join(spread(share) for share in zip(*(result.scores for result in results), strict=True))
    megabytes = max(result.megabytes for result in results)
    ratio = rate(ours) / rate(results)
    print(f"{name:13}{seconds:8.2f}{rate(results) / 1e6:12.3f}{ratio:11.1f}x{megabytes:9.0f}  {scores}")


def main() -> None:
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        contest = Contest(given, folder)
        print(f"{'':13} seconds  M tokens/s  amble is    peak MB  micro-F1 at 10% / 50% of the labels")
        ours = [contest.run_amble(seed) for seed in range(1, given.seeds + 1)]
        show("amble", ours, ours)
        for peer in given.peers:
            show(peer, [contest.run_peer(peer)], ours)


if __name__ == "__main__":
    main()
