"""Trains one peer in a process of its own, for train.py, and prints the seconds and tokens that count."""

import argparse
import itertools
import time
from collections import Counter
from pathlib import Path
from typing import Any

from gensim.models import Word2Vec

SKIP_GRAM = {"vector_size": 128, "window": 10, "min_count": 0, "sg": 1, "epochs": 1}


def run_gensim(given: argparse.Namespace) -> tuple[float, int]:
    """Only train() is timed, on walks that are ready in memory. The vocabulary is that of all the walks."""
    counts: Counter[str] = Counter()
    with given.input.open() as file:
        for line in file:
            counts.update(line.split())
    with given.input.open() as file:
        walks = [line.split() for line in itertools.islice(file, given.most_walks)]
    loss = {"hs": 1, "negative": 0} if given.loss == "hs" else {}
    model = Word2Vec(workers=given.threads, seed=given.seed, **SKIP_GRAM, **loss)
    model.build_vocab_from_freq(counts)
    start = time.perf_counter()
    model.train(walks, total_examples=len(walks), epochs=1)
    seconds = time.perf_counter() - start
    if given.most_walks is None:
        model.wv.save_word2vec_format(given.output)
    return seconds, sum(map(len, walks))


def pecanpy_model(given: argparse.Namespace) -> Any:
    from pecanpy import pecanpy

    graph = pecanpy.SparseOTF(p=given.p, q=given.q, workers=given.threads, random_state=given.seed)
    graph.read_edg(str(given.input), weighted=False, directed=False)
    walks = graph.simulate_walks(given.num_walks, 79)
    return Word2Vec(walks, workers=given.threads, seed=given.seed, **SKIP_GRAM)


def fastnode2vec_model(given: argparse.Namespace) -> Any:
    from fastnode2vec import Graph, Node2Vec

    edges = [tuple(line.split()) for line in given.input.read_text().splitlines()]
    graph = Graph(edges, directed=False, weighted=False, verbose=False)
    model = Node2Vec(graph, 128, 80, 10, p=given.p, q=given.q, workers=given.threads, seed=given.seed)
    model.train(epochs=given.num_walks, verbose=False)
    return model


def run_node2vec_tool(given: argparse.Namespace) -> tuple[float, int]:
    """Timed from file to file."""
    start = time.perf_counter()
    model = (pecanpy_model if given.peer == "pecanpy" else fastnode2vec_model)(given)
    model.wv.save_word2vec_format(given.output)
    return time.perf_counter() - start, len(model.wv) * given.num_walks * 80


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer")
    parser.add_argument("input", type=Path)
    parser.add_argument("output")
    parser.add_argument("--loss")
    for name in ("--threads", "--seed", "--num-walks", "--most-walks"):
        parser.add_argument(name, type=int)
    for name in ("--p", "--q"):
        parser.add_argument(name, type=float)
    given = parser.parse_args()
    print(*(run_gensim if given.peer == "gensim" else run_node2vec_tool)(given))


if __name__ == "__main__":
    main()
