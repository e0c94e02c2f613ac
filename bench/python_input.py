"""Times the Python package's ways in: tables and matrices against a file, NetworkX, the import and Ctrl-C.

Usage: python bench/python_input.py [--edges N]
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse as sp

import amble


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def against_file(table: pl.DataFrame, forms: dict[str, Callable[[], object]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.tsv"
        table.write_csv(path, separator="\t")
        baseline = best_seconds(partial(amble.Graph, path))
    print(f"  {'file':28}{baseline:6.2f} s")
    for name, make in forms.items():
        seconds = best_seconds(partial(amble.Graph, make()))
        print(f"  {name:28}{seconds:6.2f} s  {seconds / baseline:.2f} of the file's", flush=True)


def time_tables(edges: int) -> None:
    nodes = edges // 10
    ends = np.random.default_rng(1).integers(nodes, size=(2, edges), dtype=np.int32)
    numbers = pl.DataFrame({"source": ends[0], "target": ends[1]})
    half = sp.csr_array((np.ones(edges), tuple(ends)), (nodes, nodes))
    print(f"{edges:,} links between {nodes:,} integers")
    against_file(
        numbers,
        {
            "pandas": numbers.to_pandas,
            "Polars": lambda: numbers,
            "SciPy, symmetric CSR": lambda: half + half.T,
        },
    )
    texts = numbers.select(pl.format("user{}", name).alias(name) for name in numbers.columns)
    names = np.array([f"user{node}" for node in range(nodes)], object)
    print("The same between texts")
    against_file(
        texts,
        {
            "pandas": texts.to_pandas,
            "pandas, object columns": lambda: pd.DataFrame(
                {"source": names[ends[0]], "target": names[ends[1]]}, dtype=object
            ),
            "Polars": lambda: texts,
        },
    )


def time_networkx(edges: int) -> None:
    random = np.random.default_rng(1)
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        zip(
            *random.integers(edges // 10, size=(2, edges)).tolist(),
            random.random(edges).tolist(),
            strict=True,
        )
    )
    ours, theirs = (
        best_seconds(partial(convert, graph)) for convert in (amble.Graph, nx.to_scipy_sparse_array)
    )
    print(f"NetworkX, {edges:,} weighted links: {ours:.2f} s; to_scipy_sparse_array {theirs:.2f} s")


def time_import() -> None:
    numpy, ours = (
        best_seconds(partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True), 5)
        for name in ("numpy", "amble")
    )
    print(f"import amble: {ours - numpy:.3f} s more than import numpy")


def time_interrupt() -> None:
    graph = amble.Graph(np.random.default_rng(1).integers(100_000, size=(1_000_000, 2)))
    delay = 1.0
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT]).start()
    start = time.perf_counter()
    try:
        amble.train(graph, num_walks=1000, quiet=True)
    except KeyboardInterrupt:
        print(f"Ctrl-C stopped training after {time.perf_counter() - start - delay:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=10_000_000)
    size = parser.parse_args().edges
    time_import()
    time_interrupt()
    time_tables(size)
    time_networkx(size // 20)
