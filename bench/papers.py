"""Reruns the experiments of the DWLTI and RHGAN papers, and writes their tables and figures.

DATA holds cora/ and citeseer/ with their .cites and .content files, and yelp/ with yelp_triple.dat and
yelp_business_category.txt; docs/papers.md says where to get them. Results are kept as they come, so a run
that was stopped goes on where it was.
"""

import argparse
import gzip
import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

import papers_report
from common import AMBLE, amble_json, measure, micro_f1, nmi
from papers_report import PASSES, SHARES, Result

Experiment = tuple[str, Callable[[], Result]]

LINE = "--method line --edge-samples"
CITATION_METHODS = {
    "DeepWalk": "--method deepwalk --dimensions 200",
    "LINE 1st": f"{LINE} 10000000 --dimensions 200 --order 1",
    "LINE 2nd": f"{LINE} 10000000 --dimensions 200 --order 2",
}
YELP_METHODS = {
    "DeepWalk": "--method deepwalk --num-walks 10 --walk-length 100 --window 5",
    "LINE 1st": f"{LINE} 10000000 --order 1",
    "LINE 2nd": f"{LINE} 10000000 --order 2",
    "GraphGAN": "--method graphgan --d-passes 1 --g-passes 1",
    "HeGAN": "--method hegan",
    "RHGAN": "--method rhgan",
}


def find(folder: Path, pattern: str) -> Path:
    found = sorted(folder.rglob(pattern))
    if not found:
        raise SystemExit(f"{folder} has no {pattern}; see docs/papers.md")
    return found[0]


class Laboratory:
    def __init__(self, given: argparse.Namespace) -> None:
        self.given = given
        self.model: Path = given.out / "model.amble"

    def train(self, edges: Path, options: str, seed: int, *more: object) -> float:
        settings = ["--preset", "paper", "--seed", seed, "--threads", self.given.threads, *options.split()]
        return measure(AMBLE, "train", edges, "-o", self.model, *settings, *more).cpu_seconds

    def partial_text(self, content: Path, share: float, seed: int) -> Path:
        """A node table in which a random share of the papers keep their words."""
        with (gzip.open if content.suffix == ".gz" else open)(content, "rt") as file:
            papers = [line.split() for line in file]
        kept = set(random.Random(seed).sample(range(len(papers)), round(share * len(papers))))
        rows = ["node\ttext"]
        for index, (paper, *bag, _label) in enumerate(papers):
            words = [f"w{word}" for word, count in enumerate(bag) if index in kept and float(count)]
            rows.append(f"{paper}\t{' '.join(words)}")
        path: Path = self.given.out / "nodes.tsv"
        path.write_text("\n".join(rows) + "\n")
        return path

    def classify(self, name: str, options: str, text_share: float, seed: int) -> Result:
        folder = self.given.data / name
        content = find(folder, "*.content*")
        self.train(
            find(folder, "*.cites"), options, seed, "--nodes", self.partial_text(content, text_share, seed)
        )
        return {"accuracy": micro_f1(self.model, content, SHARES)}

    def train_yelp(self, options: str, seed: int) -> float:
        triples = find(self.given.data / "yelp", "yelp_triple.dat")
        return self.train(triples, f"{options} --dimensions 64 --columns source,target,relation", seed)

    def yelp_nmi(self, vectors: Path) -> float:
        return nmi(vectors, find(self.given.data / "yelp", "yelp_business_category.txt"))

    def cluster(self, options: str, seed: int) -> Result:
        seconds = self.train_yelp(options, seed)
        return {"seconds": [seconds], "nmi": [self.yelp_nmi(self.model)]}

    def both_players(self, epochs: int) -> Result:
        """Adam's rate is constant, so a shorter run is the beginning of a longer one."""
        result = self.cluster(f"--method rhgan --epochs {epochs}", 1)
        vectors = self.given.out / "discriminator.npy"
        measure(AMBLE, "export", self.model, "-o", vectors)
        np.save(vectors, load_file(self.model)["tables/discriminator"])
        history = amble_json("info", self.model)["history"]
        for player in ("discriminator", "generator"):
            result[f"{player} loss"] = [record["loss"] for record in history if record["name"] == player]
        return result | {"discriminator nmi": [self.yelp_nmi(vectors)]}

    def experiments(self) -> Iterator[Experiment]:
        for seed in range(1, self.given.seeds + 1):
            for name in ("cora", "citeseer"):
                for method, options in CITATION_METHODS.items():
                    yield f"{name}/{method}/{seed}", partial(self.classify, name, options, 0, seed)
                for share in (0.2, 0.5, 1):
                    options = "--method dwlti"
                    yield (
                        f"{name}/DWLTI, {share:.0%} text/{seed}",
                        partial(self.classify, name, options, share, seed),
                    )
            for method, options in YELP_METHODS.items():
                yield f"yelp/{method}/{seed}", partial(self.cluster, options, seed)
            yield f"yelp/starting vectors/{seed}", partial(self.cluster, "--method rhgan --epochs 0", seed)
        for length in range(1, 13):
            options = f"--method rhgan --path-length {length} --epochs {self.given.length_epochs}"
            yield f"length/{length}/{self.given.length_epochs}", partial(self.cluster, options, 1)
        for d_passes in PASSES:
            for g_passes in PASSES:
                epochs = self.given.grid_epochs
                options = f"--method rhgan --d-passes {d_passes} --g-passes {g_passes} --epochs {epochs}"
                yield (
                    f"passes/{d_passes},{g_passes}/{epochs}",
                    partial(self.cluster, options, 1),
                )
        for epochs in (0, 2, 5, 10, 15, 20, 30, 40, 50):
            yield f"epochs/{epochs}/1", partial(self.both_players, epochs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path("build/papers"))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--length-epochs", type=int, default=20, help="epochs for each path length")
    parser.add_argument(
        "--grid-epochs", type=int, default=2, help="epochs for each cell of the grid of passes"
    )
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    kept = given.out / "results.json"
    known: dict[str, Result] = json.loads(kept.read_text()) if kept.exists() else {}
    results = {}
    for name, experiment in Laboratory(given).experiments():
        if name not in known:
            print(name, flush=True)
            known[name] = experiment()
            kept.write_text(json.dumps(known, indent=1))
        results[name] = known[name]
    papers_report.write(results, given.out)


if __name__ == "__main__":
    main()
