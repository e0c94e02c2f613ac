"""Tries an installed package, conda's or a wheel: its module and its command each tell two cliques apart."""

import gzip
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import amble

CLIQUES = [[f"{letter}{number}" for number in range(8)] for letter in "aé"]
LINKS = [("a0", "é0"), *(pair for clique in CLIQUES for pair in itertools.combinations(clique, 2))]


def command(*words: object) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([sys.executable, "-m", "amble", *map(str, words)], capture_output=True, check=False)


def check(folder: Path) -> None:
    edges, saved = folder / "edges.csv.gz", folder / "model.amble"
    edges.write_bytes(
        gzip.compress("".join(f"{a},{b}\n" for a, b in [("source", "target"), *LINKS]).encode())
    )
    trained = command("train", edges, "-o", saved)
    assert trained.returncode == 0, trained.stderr
    for model in amble.train(edges, threads=2), amble.load(saved):
        assert all(node in CLIQUES[1] for node, _ in model.similar("é3", k=3))

    # An error has to find its way out through the threads' library.
    edges.write_bytes(gzip.compress(b"source,target,weight\na,b,1\nb,c,heavy\n"))
    assert command("train", edges, "-o", saved, "--threads", 2).returncode == 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
    print(f"amble {amble.__version__} trains")
