"""Everything but training, through the command and through Python."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cells import Cell, Entry
from slices.training import BIASED, BLOG


def command(task: str, network: str, **settings: Any) -> Entry:
    return Entry("amble", task, network, settings)


def python(task: str, network: str, **settings: Any) -> Entry:
    return Entry("python", task, network, settings)


def against(name: str, ours: Entry, *tools: str, margin: float = 0.005) -> Cell:
    return Cell(name, ours, [ours.by(tool) for tool in tools], margin=margin)


def small(name: str, ours: Entry, *tools: str, margin: float = 0.005) -> Iterator[Cell]:
    """For work of milliseconds, much of it a process start: command against script, call against call."""
    cell = against(name, ours, *tools, margin=margin)
    yield replace(cell, name=f"{name}, whole processes", figure="process_seconds")
    yield replace(cell, name=f"{name}, Python", ours=ours.by("python"))


def read() -> Iterator[Cell]:
    readers = ("polars", "pandas", "networkit", "grape")
    yield from small(f"read {BLOG}", command("read", BLOG), *readers)
    for network in ("1m", "1m-named", "1m-weighted"):
        yield against(f"read {network}", command("read", network), *readers)
    for network in ("1m", "1m-named"):
        for form in ("pandas", "polars"):
            yield against(f"{network} from {form}", python("read", network, form=form), form)
    yield against("1m from SciPy", python("read", "1m", form="scipy"), "networkit")
    yield against("100k from NetworkX", python("read", "100k", form="networkx"), "networkx")


def write() -> Iterator[Cell]:
    for task in ("write", "load"):
        for network, width in ((BLOG, 128), ("100k", 128), ("100k", 16), (BLOG, 512), ("1m", 128)):
            ours = command(task, network, format=".emb", dimensions=width)
            yield against(f"{task} text, {network}, {width} dimensions", ours, "gensim", "polars")
        yield against(f"{task} CSV, 100k, Python", python(task, "100k", format=".csv"), "polars")


def walk() -> Iterator[Cell]:
    cases: dict[str, tuple[str, dict[str, Any]]] = {
        BLOG: (BLOG, {}),
        f"{BLOG}, node2vec": (BLOG, BIASED),
        "weighted": ("weighted", {"num_walks": 2}),
        "hubs, node2vec": ("hubs", {"num_walks": 2, **BIASED}),
        "1m": ("1m", {"num_walks": 1, "walk_length": 20}),
    }
    for name, (network, settings) in cases.items():
        # PyTorch Geometric's walks ignore weights.
        tools = ["grape"] + ["pyg"] * (network != "weighted")
        yield against(f"walks to a file, {name}", command("walk", network, **settings), *tools)
        ours = python("walk", network, form="graph", array=True, **settings)
        yield against(f"walks as an array, {name}", ours, *tools)
    yield against(f"walks as lists, {BLOG}", python("walk", BLOG, form="graph"), "pecanpy")


def evaluate() -> Iterator[Cell]:
    """Scores differ by chance here, since the tools divide the nodes differently."""
    tools = {"classify": ["sklearn"], "cluster": ["sklearn", "faiss"], "link": ["sklearn"]}
    for task, network in itertools.product(tools, ("cora", "yelp")):
        if (task, network) != ("link", "yelp"):
            yield from small(f"{task} {network}", command(task, network), *tools[task], margin=0.02)
    for task, network, width in (
        *(("classify", BLOG, width) for width in (16, 128, 512)),
        *((task, "20k", 128) for task in ("classify", "cluster")),
        ("link", BLOG, 128),
    ):
        ours = command(task, network, dimensions=width)
        yield against(f"{task} {network}, {width} dimensions", ours, *tools[task], margin=0.02)


def similar() -> Iterator[Cell]:
    def exact(ours: Entry, **settings: Any) -> list[Entry]:
        return [ours.by("numpy", **settings), ours.by("faiss", variant="flat", **settings)]

    for network in (BLOG, "1m"):
        one = command("similar", network, one=True)
        yield Cell(f"one query, {network}, Python", one.by("python"), [one.by("gensim"), *exact(one)])
    yield Cell("one query, 1m, from a file", one, [one.by("gensim", variant="cold")])
    for width in (16, 128, 512):
        ours = command("similar", BLOG, dimensions=width)
        yield Cell(f"all, {BLOG}, {width} dimensions", ours, exact(ours))
    ours = python("similar", BLOG)
    yield Cell(f"all, {BLOG}, Python", ours, exact(ours))
    ours = command("similar", "100k", exact=True)
    yield Cell("all, exact, 100k", ours, exact(ours, most_queries=1024))
    for network in ("100k", "1m"):
        ours = command("similar", network)
        yield Cell(
            f"all, {network}", ours, [ours.by("faiss", variant="IVF", most_queries=1024)], margin=0.015
        )


def predict() -> Iterator[Cell]:
    for network in ("cora", BLOG, "20k"):
        yield against(f"predict all, {network}", command("predict", network), "numpy")
    yield against(f"predict all, {BLOG}, Python", python("predict", BLOG), "numpy")


def update() -> Iterator[Cell]:
    """Scored on the 1,000 new nodes alone, which leaves more to chance."""
    for network in (BLOG, "100k", "1m"):
        tools = ["numpy"] + ["cleora"] * (network != "1m")
        yield against(f"add 1,000 nodes, {network}", command("update", network), *tools, margin=0.02)
    yield against("add 1,000 nodes, 100k, Python", python("update", "100k"), "numpy", "cleora", margin=0.02)
