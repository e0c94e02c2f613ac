"""Times writing and reading word2vec text against gensim, and one `amble similar` query on a model.

amble's side is a whole process, which also reads its input and flushes its output to the disk; gensim's is
the one call. Usage: python bench/write.py [--nodes N] [--peer-nodes N]
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

DIMENSIONS = 128


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument(
        "--peer-nodes",
        type=int,
        help="time gensim on this many, and scale its times up",
    )
    parser.add_argument("--amble", default=str(Path(__file__).parent.parent / "build" / "amble"))
    arguments = parser.parse_args()
    peer_nodes = arguments.peer_nodes or arguments.nodes

    def amble(*words: str | Path) -> float:
        command = [arguments.amble, *words, "--quiet"]
        return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    def report(name: str, ours: float, theirs: float) -> None:
        theirs *= arguments.nodes / peer_nodes
        print(f"{name:8} amble {ours:6.2f} s   gensim {theirs:6.1f} s   {theirs / ours:.1f}x")

    vectors = np.random.default_rng(1).standard_normal((arguments.nodes, DIMENSIONS), dtype=np.float32) / 4
    ids = [f"user{number}" for number in range(arguments.nodes)]
    peer = KeyedVectors(DIMENSIONS)
    peer.add_vectors(ids[:peer_nodes], vectors[:peer_nodes])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        array, model, ours, theirs = (folder / file for file in ("v.npy", "v.amble", "v.emb", "peer.emb"))
        np.save(array, vectors)
        (folder / "v.ids.txt").write_text("\n".join(ids))
        amble("export", array, "-o", model)
        array.unlink()
        report(
            "write",
            amble("export", model, "-o", ours),
            seconds(lambda: peer.save_word2vec_format(theirs)),
        )
        report(
            "read",
            amble("similar", ours, ids[0]),
            seconds(lambda: peer.load_word2vec_format(theirs)),
        )
        print(f"similar  amble {amble('similar', model, ids[0]):6.2f} s")


if __name__ == "__main__":
    main()
