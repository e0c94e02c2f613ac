"""Measures training on several ranks and in half precision: memory, speed, quality and the bytes sent.

DATA has the folders blogcatalog and cora, each with edges.tsv[.gz] and nodes.tsv. The large networks are
generated. It needs `./run build mpi`.
"""

import argparse
import filecmp
import re
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import polars as pl

from common import AMBLE, amble_json, measure, micro_f1, write_power_law_network

MPI_AMBLE = AMBLE.parent / "mpi" / "amble"
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]
DEEPWALK = ("--method", "deepwalk")
BRIEF = ("--num-walks", 1, "--walk-length", 20)
CAP_MEGABYTES = 1100

Words = Sequence[object]


def command(ranks: int, edges: Path, output: Path, options: Words, wrapper: Words = ()) -> list[str]:
    start = [*wrapper, AMBLE] if ranks == 1 else [*MPIRUN, "-n", ranks, *wrapper, MPI_AMBLE]
    return list(map(str, [*start, "train", edges, "-o", output, "--quiet", *options]))


@cache
def generated(scratch: Path, nodes: int) -> Path:
    """Without repeated links, which would give the network weights."""
    folder = scratch / str(nodes)
    folder.mkdir()
    edges, _ = write_power_law_network(folder, nodes)
    ends = [pl.min_horizontal("source", "target"), pl.max_horizontal("source", "target").alias("target")]
    pl.read_csv(edges, separator="\t").select(ends).unique(maintain_order=True).write_csv(
        edges, separator="\t"
    )
    return edges


def peak(ranks: int, edges: Path, output: Path, *options: object) -> float:
    """Of the largest rank, in megabytes. It does not grow with the number of walks, so there are few."""
    with tempfile.NamedTemporaryFile("r") as peaks:
        timed = ["/usr/bin/time", "-f", "%M", "--append", "-o", peaks.name]
        measure(*command(ranks, edges, output, options, timed))
        return max(map(int, peaks.read().split())) * 1024 / 1e6


def memory(_: Path, scratch: Path) -> None:
    edges, output = generated(scratch, 2_000_000), scratch / "v.npy"
    print("| 2M nodes | One process | Each of 4 ranks | Share |")
    for options in ((*DEEPWALK, *BRIEF), ("--method", "line", "--order", 2, "--edge-samples", 2_000_000)):
        one, four = (peak(ranks, edges, output, *options) for ranks in (1, 4))
        print(
            f"| {' '.join(map(str, options))} | {one:.0f} MB | {four:.0f} MB | {four / one:.3f} |", flush=True
        )
    capped = ["prlimit", f"--as={CAP_MEGABYTES * 10**6}"]
    for ranks in (1, 4):
        words = command(
            ranks, edges, output, (*DEEPWALK, "--num-walks", 1, "--walk-length", 2, "--threads", 1), capped
        )
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        print(f"{ranks} under a cap of {CAP_MEGABYTES} MB: status {done.returncode}. {done.stderr.strip()}")


def half(_: Path, scratch: Path) -> None:
    edges = generated(scratch, 1_000_000)
    print("| 1M nodes | Full | Half | Share |")
    for name in ("v.npy", "v.emb", "v.amble"):
        full, narrow = (
            peak(1, edges, scratch / name, *DEEPWALK, *BRIEF, "--precision", precision)
            for precision in ("full", "half")
        )
        print(f"| {name} | {full:.0f} MB | {narrow:.0f} MB | {narrow / full:.3f} |", flush=True)
        (scratch / name).unlink()


def speed(_: Path, scratch: Path) -> None:
    edges = generated(scratch, 2_000_000)
    print("| 2M nodes, one thread each | One process | 2 ranks | Speed-up |")
    for dimensions, walks, length in ((128, 1, 80), (128, 3, 80), (512, 1, 20)):
        options = (
            *DEEPWALK,
            "--dimensions",
            dimensions,
            "--num-walks",
            walks,
            "--walk-length",
            length,
            "--threads",
            1,
        )
        one, two = (measure(*command(ranks, edges, scratch / "v.npy", options)).seconds for ranks in (1, 2))
        print(
            f"| {dimensions}, {walks} of {length} | {one:.1f} s | {two:.1f} s | {one / two:.2f} |", flush=True
        )


def quality(data: Path, scratch: Path) -> None:
    print("| Network | Ranks | Precision | 10% of labels | 50% of labels | Same bytes again |")
    for name in ("cora", "blogcatalog"):
        edges, nodes = next((data / name).glob("edges.tsv*")), data / name / "nodes.tsv"
        for ranks, precision in ((1, "full"), (1, "half"), (2, "full"), (4, "full")):
            options = (*DEEPWALK, "--precision", precision)
            scores = []
            for seed in (3, 2, 1):
                measure(*command(ranks, edges, scratch / "a.npy", (*options, "--seed", seed)))
                scores.append(micro_f1(scratch / "a.npy", nodes))
            measure(*command(ranks, edges, scratch / "b.npy", (*options, "--seed", 1, "--threads", 2)))
            same = filecmp.cmp(scratch / "a.npy", scratch / "b.npy", shallow=False)
            means = " | ".join(f"{statistics.mean(column):.3f}" for column in zip(*scores, strict=True))
            print(f"| {name} | {ranks} | {precision} | {means} | {'yes' if same else 'NO'} |", flush=True)


def scores_sent(ranks: int, edges: Path, output: Path, options: Words) -> int:
    """The most bytes that a rank sends, by Open MPI's own count. All else is in collective calls."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"enable": 2, "enable_output": 3, "filename": f"{folder}/sent"}
        counted = ["env", *(f"OMPI_MCA_pml_monitoring_{name}={value}" for name, value in settings.items())]
        measure(*command(ranks, edges, output, options, counted))
        lines = r"^E\t\d+\t\d+\t(\d+) bytes"
        return max(
            sum(map(int, re.findall(lines, path.read_text(), re.M))) for path in Path(folder).iterdir()
        )


def traffic(data: Path, scratch: Path) -> None:
    edges = next((data / "blogcatalog").glob("edges.tsv*"))
    tokens = 80 * amble_json("info", edges)["nodes"]
    walks = ("--num-walks", 1, "--walk-length", 80)
    print("| Bytes that a rank sends for each token or sample | 2 ranks | 4 ranks | 8 ranks |")
    for options in (
        (*DEEPWALK, *walks),
        (*DEEPWALK, "--loss", "hs", *walks),
        ("--method", "line", "--edge-samples", tokens // 2),
    ):
        sent = (scores_sent(ranks, edges, scratch / "v.npy", options) / tokens for ranks in (2, 4, 8))
        print(
            f"| {' '.join(map(str, options))} | {' | '.join(f'{count:.0f}' for count in sent)} |", flush=True
        )


def main() -> None:
    parts = {part.__name__: part for part in (memory, half, speed, quality, traffic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only:
            parts[name](given.data, Path(scratch))


if __name__ == "__main__":
    main()
