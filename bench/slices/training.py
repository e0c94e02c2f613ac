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
    ]
    return peers + [plain.by("sklearn", variant="text SVD")] * (ours.network in ("cora", "texts"))


def blog_peers() -> list[Entry]:
    blog = train(BLOG, "deepwalk")
    return [
        *quick_peers(blog),
        peer(blog, "cleora", variant="40 steps", steps=40),
        peer(blog, "sklearn", variant="SVD, 9 steps", steps=9),
        peer(blog, "sklearn", variant="SVD, 30 steps", steps=30),
        gensim(blog, variant="2 walks", num_walks=2),
        gensim(blog),
        peer(blog, "pecanpy"),
        peer(blog, "fastnode2vec"),
        peer(blog, "grape", variant="LINE", epochs=10, rate=0.05),
        peer(blog, "grape", variant="skip-gram", epochs=3, rate=0.025),
        peer(blog, "pyg", num_walks=20, walk_length=20, rate=0.01),
        peer(blog, "networkit", num_walks=3),
        peer(blog, "biggraph", epochs=10, rate=0.003),
    ]


def methods() -> Iterator[Cell]:
    for method in ("auto", "spectral", "deepwalk", "node2vec", "line", "graphgan"):
        yield Cell(f"{method}, BlogCatalog", train(BLOG, method), blog_peers())
    yield Cell("auto, BlogCatalog, Python", train(BLOG, "auto").by("python"), blog_peers())
    for network, names in {
        "cora": ("auto", "spectral", "dwlti"),
        "yelp": ("auto", "metapath2vec", "hegan", "rhgan"),
    }.items():
        peers = [*quick_peers(train(network, "auto")), gensim(train(network, "deepwalk"))]
        for method in names:
            yield Cell(f"{method}, {network.title()}", train(network, method), peers)


def shapes() -> Iterator[Cell]:
    for network in ("20k", "weighted", "directed", "typed", "hubs", "islands", "texts"):
        walks = train(network, "deepwalk", smooth=0, **SHORT)
        yield Cell(f"deepwalk, {network}, same walks", walks, [gensim(walks)])
        for method in ("auto", "spectral"):
            ours = train(network, method)
            yield Cell(f"{method}, {network}", ours, [*quick_peers(ours), gensim(walks)])


def dimensions() -> Iterator[Cell]:
    for width in (16, 64, 100, 128, 200, 512):
        walks = train(BLOG, "deepwalk", smooth=0, dimensions=width, **SHORT)
        yield Cell(f"deepwalk, {width} dimensions", walks, [gensim(walks)])
        yield Cell(f"deepwalk, {width} dimensions, AVX2", replace(walks, simd="avx2"), [gensim(walks)])
        spectral = train(BLOG, "spectral", dimensions=width)
        yield Cell(f"spectral, {width} dimensions", spectral, [*quick_peers(spectral), gensim(walks)])
