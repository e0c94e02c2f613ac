"""Features, the tasks of `auto`, and what is done with a model besides searching it."""

from collections.abc import Iterator
from dataclasses import replace

from cells import Cell, Entry
from generate import GENERATED
from slices.training import train
from slices.uses import command

# Scores on small networks differ by this much from seed to seed.
MARGIN = 0.01


def both_ways(name: str, ours: Entry, *peers: Entry) -> Iterator[Cell]:
    """The command against a script, where starting the process is much of the work, and call against call."""
    cell = Cell(f"{name}, {ours.network}", ours, list(peers), margin=MARGIN)
    # A basket's peer has its vectors in memory before its clock starts.
    if ours.network in GENERATED and ours.task != "basket":
        yield cell
    else:
        yield replace(cell, name=f"{cell.name}, whole processes", figure="process_seconds")
    yield replace(cell, name=f"{cell.name}, Python", ours=ours.by("python"))


def tasks() -> Iterator[Cell]:
    for network in ("photo", "100k-features"):
        ours = train(network, "auto")
        yield from both_ways("features", ours, ours.by("sklearn", variant="feature SVD"))
    for network in ("airports-usa", "100k"):
        ours = train(network, "auto", task="roles")
        yield from both_ways("roles", ours, ours.by("numpy", variant="ReFeX"))
    for network in ("cora", "20k"):
        ours = command("learn_links", network)
        yield from both_ways("task links", ours, ours.by("implicit", variant="ALS"))
    for network in ("yelp", "100k"):
        ours = train(network, "auto", align=True)
        yield from both_ways("align", ours, ours.by("sklearn", variant="SVD and Procrustes", steps=5))


def groups() -> Iterator[Cell]:
    for network in ("cora", "100k"):
        ours = command("label", network)
        yield from both_ways("classify", ours, ours.by("sklearn", variant="logistic regression"))
        ours = command("group", network)
        yield from both_ways("cluster", ours, ours.by("networkit", variant="Louvain"))
        ours = command("group", network, k=7 if network == "cora" else 20)
        yield from both_ways("cluster -k", ours, ours.by("sklearn", variant="k-means"))


def links() -> Iterator[Cell]:
    for network in ("cora", "20k"):
        ours = command("score", network)
        yield from both_ways("score", ours, *(ours.by("numpy", variant=by) for by in ("cosine", "shared")))
        ours = command("rank", network)
        yield from both_ways("eval rank", ours, ours.by("numpy", variant="cosine"))
    for network in ("cora", "100k"):
        ours = command("basket", network)
        yield from both_ways("basket", ours, ours.by("numpy", variant="cosine"))


def current() -> Iterator[Cell]:
    for network in ("yelp", "100k"):
        for task in ("remove", "drift"):
            ours = command(task, network)
            yield from both_ways(task, ours, ours.by("numpy"))
