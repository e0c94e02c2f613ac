"""The cells that have a target of their own."""

from collections.abc import Iterator
from dataclasses import replace

from cells import Cell, Entry
from slices.training import BIASED, BLOG, gensim, quick_peers, train

DEEPWALK = train(BLOG, "deepwalk", smooth=0)
NODE2VEC = train(BLOG, "node2vec", smooth=0, **BIASED)
# Reaches gensim's micro-F1 on BlogCatalog with some room.
QUICKEST = train(BLOG, "spectral", dimensions=32)
# Those that the tuned preset trains, of a row for each node.
TABLES = 1


def headline() -> Iterator[Cell]:
    for name, ours in (("deepwalk", DEEPWALK), ("node2vec", NODE2VEC)):
        yield Cell(f"{name}, BlogCatalog", ours, [gensim(ours)], 55)
        yield Cell(f"{name}, BlogCatalog, AVX2", replace(ours, simd="avx2"), [gensim(ours)], 36)
    yield Cell("deepwalk, BlogCatalog, Python", DEEPWALK.by("python"), [gensim(DEEPWALK)], 55)
    yield Cell("to gensim's F1 on BlogCatalog", QUICKEST, [gensim(DEEPWALK)], 100, margin=0.002)


def softmax() -> Iterator[Cell]:
    tuned = DEEPWALK.having(loss="hs")
    yield Cell("deepwalk, hs, BlogCatalog", tuned, [gensim(tuned)], 10)
    paper = train(BLOG, "deepwalk", preset="paper", loss="hs", num_walks=80, walk_length=40)
    yield Cell("deepwalk, paper, BlogCatalog", paper, [gensim(paper)], margin=0.003)
    long = tuned.having(num_walks=80, walk_length=40)
    yield Cell("deepwalk, hs, the paper's walks, BlogCatalog", long, [gensim(paper)], 10)
    dwlti = replace(paper, network="cora").having(method="dwlti", dimensions=200, words=11)
    yield Cell("dwlti, paper, Cora", dwlti, [gensim(dwlti)])


def against_tables(name: str, ours: Entry, tables: int) -> Cell:
    return Cell(name, ours, [Entry("bound", "", ours.network, {"tables": tables})], 1 / 1.15, "megabytes")


def million() -> Iterator[Cell]:
    deepwalk = train("1m", "deepwalk", smooth=0, num_walks=1)
    node2vec = deepwalk.having(method="node2vec", **BIASED)
    for name, ours in (("deepwalk", deepwalk), ("node2vec", node2vec)):
        peers = [gensim(ours, most_walks=10_000)]
        yield Cell(f"{name}, 1M nodes", ours, peers, 40)
        yield Cell(f"{name}, 1M nodes, AVX2", replace(ours, simd="avx2"), peers, 20)
    yield against_tables("memory of deepwalk, 1M nodes", deepwalk, TABLES)
    yield against_tables("memory of node2vec, 1M nodes", node2vec, TABLES)
    half = deepwalk.having(precision="half")
    yield Cell("memory at half precision, 1M nodes", half, [deepwalk], 1 / 0.6, "megabytes")
    smoothed = train("1m", "deepwalk", num_walks=1, walk_length=20)
    yield against_tables("memory of deepwalk with smoothing, 1M nodes", smoothed, TABLES)
    spectral = train("1m", "spectral")
    yield Cell("spectral, 1M nodes", spectral, quick_peers(spectral)[1:2])


def ten_million() -> Iterator[Cell]:
    ours = train("10m", "deepwalk", smooth=0, num_walks=1, walk_length=10, dimensions=32)
    yield Cell("deepwalk, 10M nodes, 32 dimensions", ours, [gensim(ours, most_walks=50_000)])
    # So short a walk shows the rate and the memory, and learns nothing. This one has a score.
    yield Cell("spectral, 10M nodes, 32 dimensions", train("10m", "spectral", dimensions=32), [])
    read = Entry("amble", "read", "10m")
    yield Cell("read, 10M nodes", read, [read.by("polars")])


def tiny() -> Iterator[Cell]:
    limit = Entry("bound", "", "karate", {"seconds": 0.05})
    for method in ("auto", "spectral", "deepwalk", "node2vec", "line", "graphgan"):
        yield Cell(f"{method}, karate, under 50 ms", train("karate", method), [limit], 1)
    ours = train("karate", "deepwalk")
    peers = [gensim(ours), ours.by("networkit")]
    yield Cell("deepwalk, karate, whole process", ours, peers, figure="process_seconds", margin=1)
    yield Cell("deepwalk, karate, Python", ours.by("python"), peers, margin=1)


def threads() -> Iterator[Cell]:
    """Needs two cores to itself."""
    two = replace(DEEPWALK, threads=2)
    yield Cell("deepwalk, BlogCatalog, two threads", two, [gensim(two)], 40)
    for method in ("deepwalk", "auto", "line", "spectral"):
        one = train(BLOG, method)
        yield Cell(f"{method}, two threads against one", replace(one, threads=2), [one], 1)
        busy = replace(one, busy=True)
        yield Cell(f"{method}, the same with a busy process", replace(busy, threads=2), [busy], 1)
