"""Times reading an edge table into a graph: `amble info` against pandas, factorize and a SciPy CSR.

Each side is a whole process, less the peer's imports. Usage: python bench/read.py [--edges N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from common import AMBLE, measure

PEER = """
import sys, time
import numpy as np, pandas as pd, scipy.sparse as sp
start = time.perf_counter()
table = pd.read_csv(sys.argv[1], sep="\\t")
rows = len(table)
codes, ids = pd.factorize(pd.concat([table.source, table.target], ignore_index=True))
del table
half = sp.csr_array((np.ones(rows, np.float32), (codes[:rows], codes[rows:])), (len(ids), len(ids)))
graph = half + half.T
print(time.perf_counter() - start)
"""
ROWS_AT_ONCE = 2_000_000
EDGES_PER_NODE = 10


def write_edges(path: Path, edges: int) -> None:
    """Writes links from any node to a popular one, between ids like "user123456"."""
    nodes = edges // EDGES_PER_NODE
    random = np.random.default_rng(1)
    numbers = random.permutation(nodes)
    with path.open("wb") as file:
        for done in range(0, edges, ROWS_AT_ONCE):
            rows = min(ROWS_AT_ONCE, edges - done)
            ends = {
                "source": random.integers(nodes, size=rows),
                "target": numbers[(nodes * random.random(rows) ** 3).astype(np.int64)],
            }
            table = pl.DataFrame(ends).select(pl.format("user{}", name).alias(name) for name in ends)
            table.write_csv(file, separator="\t", include_header=done == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=10_000_000)
    parser.add_argument("--amble", default=AMBLE)
    parser.add_argument("--file", type=Path, help="keep the table here, and use it if it exists")
    parser.add_argument("--no-peer", action="store_true", help="time only amble")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = arguments.file or Path(folder) / "edges.tsv"
        if not path.exists():
            write_edges(path, arguments.edges)
        ours = measure(arguments.amble, "info", path)
        print(f"{ours.output}amble   {ours.seconds:6.2f} s {ours.megabytes:6.0f} MB")
        if arguments.no_peer:
            return
        peer = measure(sys.executable, "-c", PEER, path)
        seconds = float(peer.output)
        print(f"pandas  {seconds:6.2f} s {peer.megabytes:6.0f} MB")
        print(
            f"{seconds / ours.seconds:.1f}x as fast, in {ours.megabytes / peer.megabytes:.0%} of the memory"
        )


if __name__ == "__main__":
    main()
