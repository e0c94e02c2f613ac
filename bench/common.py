"""What the benchmarks share: running and measuring a command, amble's scores, and a generated network."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

AMBLE = Path(__file__).parent.parent / "build" / "amble"


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def measure(*command: object) -> Measured:
    """Runs a whole process. GNU time starts it, since a child of ours would inherit our peak memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        words = ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *map(str, command)]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(words[5:])} failed:\n{done.stderr}")
        user, system, kilobytes = map(float, usage.read().split())
        return Measured(seconds, user + system, kilobytes * 1024 / 1e6, done.stdout)


def amble_json(*words: object) -> Any:
    return json.loads(measure(AMBLE, *words, "--json", "--quiet").output)


def micro_f1(vectors: Path, nodes: Path, shares: Sequence[float] = (0.1, 0.5)) -> list[float]:
    """With one label a node, this is the accuracy."""
    result = amble_json("eval", "classify", vectors, "--nodes", nodes, "--train", ",".join(map(str, shares)))
    return [score["micro_f1"] for score in result["scores"]]


def nmi(vectors: Path, nodes: Path) -> float:
    return float(amble_json("eval", "cluster", vectors, "--nodes", nodes)["nmi"])


def spread(values: Sequence[float]) -> str:
    """The mean, and the standard deviation if there are several."""
    mean = f"{statistics.mean(values):.3f}"
    return f"{mean} ± {statistics.stdev(values):.3f}" if len(values) > 1 else mean


def write_power_law_network(folder: Path, nodes: int, communities: int = 20) -> tuple[Path, Path]:
    """Writes five links a node, to targets of power-law popularity; four in five stay in their community.

    Returns the edge table, and a node table that labels 20,000 of the nodes with their community.
    """
    random = np.random.default_rng(1)
    sources = np.tile(np.arange(nodes), 5)
    targets = (nodes * random.random(len(sources)) ** 3).astype(np.int64)
    within = random.random(len(sources)) < 0.8
    targets = np.where(within, targets - targets % communities + sources % communities, targets) % nodes
    ids = random.permutation(nodes)
    labelled = random.permutation(nodes)[:20_000]
    edges, labels = folder / "edges.tsv", folder / "nodes.tsv"
    pl.DataFrame({"source": ids[sources], "target": ids[targets]}).write_csv(edges, separator="\t")
    pl.DataFrame({"node": ids[labelled], "label": labelled % communities}).write_csv(labels, separator="\t")
    return edges, labels
