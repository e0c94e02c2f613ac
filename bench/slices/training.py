"""Every method, shape of network and width of vector, against the peers that train."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cells import Cell, Entry

BLOG = "blogcatalog"
BIASED = {"p": 0.25, "q": 4}
# Few enough walks that gensim can finish them, and be scored, in every cell.
SHORT = {"num_walks": 3, "walk_length": 40}
WORK = ("dimensions", "num_walks", "walk_length", "window", "p", "q", "loss", "words")


def train(network: str, method: str, **settings: Any) -> Entry:
    return Entry("amble", "train", network, {"method": method, **settings})


def peer(ours: Entry, tool: str, **settings: Any) -> Entry:
    """With only those of amble's settings that decide the work, so that cells can share the result."""
    work = {name: value for name, value in ours.settings.items() if name in WORK}
    return replace(ours, settings=work).by(tool, **settings)


def gensim(ours: Entry, **settings: Any) -> Entry:
    return peer(ours, "gensim", **settings)


def quick_peers(ours: Entry) -> list[Entry]:
    """Those that take seconds."""
    plain = replace(ours, settings={"dimensions": ours.settings.get("dimensions", 128)})
    peers = [
        plain.by("sklearn", variant="SVD, 15 steps", steps=15),
        plain.by("sklearn", variant="SVD, 5 steps", steps=5),
        plain.by("cleora", variant="5 steps", steps=5),
        plain.by("cleora", variant="20 steps", steps=20),
        plain.by("prone"),
    ]
    return peers + [plain.by("sklearn", variant="text SVD")] * (ours.network in ("cora", "texts"))


def walking_peers(ours: Entry) -> list[Entry]:
    """The other implementations of DeepWalk and node2vec."""
    return [
        gensim(ours, variant="2 walks", num_walks=2),
        gensim(ours),
        peer(ours, "pecanpy"),
        peer(ours, "fastnode2vec"),
        peer(ours, "grape", variant="skip-gram", epochs=3, rate=0.025),
        peer(ours, "pyg", num_walks=20, walk_length=20, rate=0.01),
        peer(ours, "networkit", num_walks=3),
    ]


def methods() -> Iterator[Cell]:
    """A named method meets its other implementations, if any, and `auto` meets every peer."""
    blog = train(BLOG, "auto")
    line = peer(blog, "grape", variant="LINE", epochs=10, rate=0.05)
    spectral = [
        *quick_peers(blog),
        peer(blog, "cleora", variant="40 steps", steps=40),
        peer(blog, "sklearn", variant="SVD, 9 steps", steps=9),
        peer(blog, "sklearn", variant="SVD, 30 steps", steps=30),
    ]
    every = [*spectral, *walking_peers(blog), line, peer(blog, "biggraph", epochs=10, rate=0.003)]
    for method, peers in {
        "auto": every,
        "spectral": spectral,
        "deepwalk": walking_peers(blog),
        "node2vec": walking_peers(blog),
        "line": [line],
    }.items():
        yield Cell(f"{method}, BlogCatalog", train(BLOG, method), peers)
    yield Cell("auto, BlogCatalog, Python", blog.by("python"), every)
    for network in ("cora", "yelp"):
        ours = train(network, "auto")
        yield Cell(f"auto, {network.title()}", ours, [*quick_peers(ours), gensim(ours)])


def shapes() -> Iterator[Cell]:
    for network in ("20k", "weighted", "directed", "typed", "hubs", "islands", "texts"):
        walks = train(network, "deepwalk", smooth=0, **SHORT)
        yield Cell(f"deepwalk, {network}, same walks", walks, [gensim(walks)])
        ours = train(network, "auto")
        yield Cell(f"auto, {network}", ours, [*quick_peers(ours), gensim(walks)])


def dimensions() -> Iterator[Cell]:
    for width in (16, 64, 100, 128, 200, 512):
        walks = train(BLOG, "deepwalk", smooth=0, dimensions=width, **SHORT)
        yield Cell(f"deepwalk, {width} dimensions", walks, [gensim(walks)])
        yield Cell(f"deepwalk, {width} dimensions, AVX2", replace(walks, simd="avx2"), [gensim(walks)])
        spectral = train(BLOG, "spectral", dimensions=width)
        yield Cell(f"spectral, {width} dimensions", spectral, quick_peers(spectral))
