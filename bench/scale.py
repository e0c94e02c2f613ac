"""Measures `auto` on large networks, from edge file to .npy: beside another build or peers, and on ranks.

A network is a generated one, or a folder of --data with edges.tsv[.gz] and nodes.tsv. All runs on one thread
a process. Ranks need `./run build mpi`.
"""

import argparse
import filecmp
import tempfile
from pathlib import Path

import numpy as np

from cells import Entry
from cluster import MPI_AMBLE, MPIRUN
from common import AMBLE, measure, micro_f1
from inputs import Network
from runner import Runner

PEERS = {
    "pycleora, 10 steps": ("cleora", {"steps": 10}),
    "pycleora, 40 steps": ("cleora", {"steps": 40}),
    "ProNE": ("prone", {}),
    "scikit-learn's SVD, 5 steps": ("sklearn", {"steps": 5}),
    "scikit-learn's SVD, 15 steps": ("sklearn", {"steps": 15}),
}


def show(network: Network, name: str, seconds: float, megabytes: float, f1: float) -> None:
    print(f"| {network.name} | {name} | {seconds:.2f} | {megabytes:.0f} | {f1:.4f} |", flush=True)


def train(program: Path, ranks: int, network: Network, output: Path) -> tuple[float, float]:
    """The seconds, and the megabytes of the largest process."""
    output.unlink(missing_ok=True)
    start = [*MPIRUN, "-n", ranks] if ranks > 1 else []
    with tempfile.NamedTemporaryFile("r") as peaks:
        timed = ["/usr/bin/time", "-f", "%M", "--append", "-o", peaks.name]
        run = measure(*start, *timed, program, "train", *network.reading(), "-o", output, "--threads", 1)
        return run.seconds, max(map(int, peaks.read().split())) * 1024 / 1e6


def labelled_f1(vectors: Path, network: Network) -> float:
    """Of the labelled rows alone, so that the scoring needs little memory."""
    with network.nodes.open() as file:
        labelled = {line.split("\t", 1)[0] for line in file}
    ids = vectors.with_suffix(".ids.txt").read_text().splitlines()
    rows = [row for row, node in enumerate(ids) if node in labelled]
    few = vectors.with_name("labelled.npy")
    np.save(few, np.load(vectors, mmap_mode="r")[rows])
    few.with_suffix(".ids.txt").write_text("".join(f"{ids[row]}\n" for row in rows))
    return micro_f1(few, network.nodes, [0.5])[0]


def compare_builds(network: Network, builds: dict[str, tuple[Path, int]], repeats: int, folder: Path) -> None:
    """They take turns, so that all meet the same noise, and each counts with its best run."""
    output, earlier = folder / "vectors.npy", folder / "earlier.npy"
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in builds}
    for repeat in range(repeats):
        for name, (program, ranks) in builds.items():
            runs[name].append(train(program, ranks, network, output))
            if repeat + 1 < repeats:
                continue
            show(network, name, *min(runs[name]), labelled_f1(output, network))
            if ranks > 1:
                output.rename(earlier)
                train(program, ranks, network, output)
                print(f"The same bytes again: {filecmp.cmp(output, earlier, shallow=False)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--work", type=Path, default=AMBLE.parent / "bench")
    parser.add_argument("--against", type=Path, help="another build of the command")
    parser.add_argument("--ranks", type=int, nargs="+", default=[])
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has them")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    builds = {"amble": (AMBLE, 1)} | {f"{ranks} ranks": (MPI_AMBLE, ranks) for ranks in given.ranks}
    if given.against:
        builds["the other build"] = (given.against, 1)
    print("| Network | Tool | Seconds | Peak MB | Micro-F1 |")
    for name in given.networks:
        network = Network(name, given.data, given.work.resolve())
        with tempfile.TemporaryDirectory(dir=given.work) as folder:
            compare_builds(network, builds, given.repeats, Path(folder))
        for label, (tool, settings) in PEERS.items() if given.peers else ():
            runner = Runner(given.data, given.work.resolve(), {tool: given.peers}, cap=3600)
            result = runner.run(Entry(tool, "train", name, settings))
            if "failed" in result:
                print(f"{label} failed: {result['failed']}")
            else:
                show(network, label, result["seconds"], result["megabytes"], result["quality"])


if __name__ == "__main__":
    main()
