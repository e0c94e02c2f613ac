"""What the benchmarks share: running and measuring a command, amble's scores, and a generated network."""

import json
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

AMBLE = Path(__file__).parent.parent / "build" / "amble"


class FailedError(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: object) -> Measured:
    """Runs a whole process. GNU time starts it, since a child of ours would inherit our peak memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        words = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *map(str, command)]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise FailedError(f"{' '.join(words[5:])} failed:\n{done.stderr}", done.returncode)
        return Measured(
            seconds, children_cpu_seconds() - cpu_start, int(usage.read()) * 1024 / 1e6, done.stdout
        )


def amble_json(*words: object) -> Any:
    return json.loads(measure(AMBLE, *words, "--json", "--quiet").output)


def flags(options: dict[str, Any]) -> list[object]:
    """Python's keywords as the command's options."""
    words: list[object] = []
    for name, value in options.items():
        flag = "--" + ("no-" if value is False else "") + name.replace("_", "-")
        words += [flag] if isinstance(value, bool) else [flag, value]
    return words


def read_table(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)


def write_table(table: pl.DataFrame, path: Path, header: bool = True) -> Path:
    table.write_csv(path, separator="\t", quote_style="never", include_header=header)
    return path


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


def power_law_links(
    nodes: int, within: float, skew: float = 3, communities: int = 20, each: int = 5
) -> NDArray[np.int64]:
    """Sources and targets of `each` links a node, to targets of power-law popularity.

    Node i is of community i % communities, and the share `within` of the links stay in theirs.
    """
    random = np.random.default_rng(1)
    sources = np.tile(np.arange(nodes), each)
    targets = (nodes * random.random(len(sources)) ** skew).astype(np.int64)
    stays = random.random(len(sources)) < within
    targets = np.where(stays, targets - targets % communities + sources % communities, targets) % nodes
    return np.stack([sources, targets])


def write_power_law_network(folder: Path, nodes: int, communities: int = 20) -> tuple[Path, Path]:
    """Returns the edge table, and a node table that labels 20,000 of the nodes with their community."""
    sources, targets = power_law_links(nodes, 0.8, communities=communities)
    random = np.random.default_rng(2)
    ids = random.permutation(nodes)
    labelled = random.permutation(nodes)[:20_000]
    edges, labels = folder / "edges.tsv", folder / "nodes.tsv"
    pl.DataFrame({"source": ids[sources], "target": ids[targets]}).write_csv(edges, separator="\t")
    pl.DataFrame({"node": ids[labelled], "label": labelled % communities}).write_csv(labels, separator="\t")
    return edges, labels
