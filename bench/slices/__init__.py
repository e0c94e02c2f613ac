"""The matrix's cells, in named slices. Each varies one thing from a base cell."""

from collections.abc import Callable, Iterator

from cells import Cell
from slices import targets, tasks, training, uses

SLICES: dict[str, Callable[[], Iterator[Cell]]] = {
    "headline": targets.headline,
    "softmax": targets.softmax,
    "million": targets.million,
    "ten-million": targets.ten_million,
    "tiny": targets.tiny,
    "threads": targets.threads,
    "methods": training.methods,
    "shapes": training.shapes,
    "dimensions": training.dimensions,
    "tasks": tasks.tasks,
    "read": uses.read,
    "write": uses.write,
    "walk": uses.walk,
    "eval": uses.evaluate,
    "similar": uses.similar,
    "predict": uses.predict,
    "update": uses.update,
    "groups": tasks.groups,
    "links": tasks.links,
    "current": tasks.current,
}
