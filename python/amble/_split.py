from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

from amble import _core
from amble._call import calling, with_options
from amble._graph import Graph, as_graph, wrap_graph
from amble._tables import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import SplitOptions


class Split(NamedTuple):
    """A link is (source, target), or (source, target, relation) in a network with relations."""

    train: Graph
    test: list[tuple[Any, ...]]
    negative: list[tuple[Any, ...]]


@with_options
def split(edges: object, nodes: object = None, **options: Unpack[SplitOptions]) -> Split:
    """Holds out links at random, and draws as many non-links, for amble.eval.link.

    A pair leaves in both directions, and no node loses its last link. To cut by time, use split_to_files.
    """
    with calling("SplitOptions", options) as call:
        graph = as_graph(edges, nodes, call, options)
        train, *held = _core.split(call, graph._network)
    ids = graph._ids.objects
    test, negative = (
        [(ids[a], ids[b], name) if name else (ids[a], ids[b]) for a, b, name in links] for links in held
    )
    return Split(wrap_graph(train, graph._ids), test, negative)


@with_options
def split_to_files(
    edges: object,
    folder: str | os.PathLike[str],
    nodes: str | os.PathLike[str] | None = None,
    **options: Unpack[SplitOptions],
) -> dict[str, int]:
    """Splits a file or a table as `amble split` does, and returns how many rows each file has."""
    with calling("SplitOptions", options) as call:
        return _core.split_to_files(call, Source(edges, "edge").native, folder, nodes)
