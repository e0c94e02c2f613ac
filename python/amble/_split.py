from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

from amble import _core
from amble._call import calling, with_options
from amble._containers import is_directed_view
from amble._graph import Graph, as_graph, wrap_graph
from amble._libraries import as_indexed
from amble._sources import natives, sources_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Unpack

    from amble._options import SplitOptions


class Split(NamedTuple):
    """A link is (source, target), or (source, target, relation) in a network with relations."""

    train: Graph
    test: list[tuple[Any, ...]]
    negative: list[tuple[Any, ...]]


@with_options
def split(
    edges: object,
    nodes: object = None,
    *,
    features: object = None,
    feature_columns: str | Sequence[str] | None = None,
    quiet: bool = False,
    **options: Unpack[SplitOptions],
) -> Split:
    """Holds out links at random, and draws as many non-links, for amble.eval.link.

    A pair leaves in both directions, and no node loses its last link. With `time`, which names a
    column of a table, the latest pairs are held out, and nothing from their time on is trained on.
    """
    with calling("SplitOptions", options, quiet=quiet) as call:
        graph = as_graph(edges, nodes, call, options, features, feature_columns)
        timed = (
            options.get("time") is not None
            and not isinstance(edges, Graph)
            and not as_indexed(edges, options)
        )
        tables = sources_of(edges, "edge", ids=graph._ids) if timed else []
        train, *held = _core.split(call, graph._network, natives(tables))
    ids = graph._ids.objects
    test, negative = (
        [(ids[a], ids[b], name) if name else (ids[a], ids[b]) for a, b, name in links] for links in held
    )
    return Split(wrap_graph(train, graph._ids), test, negative)


@with_options
def split_to_files(
    edges: object,
    folder: str | os.PathLike[str],
    nodes: object = None,
    *,
    quiet: bool = False,
    **options: Unpack[SplitOptions],
) -> dict[str, int]:
    """Splits a file or a table as `amble split` does, and returns how many rows each file has."""
    with calling("SplitOptions", options, quiet=quiet) as call:
        if is_directed_view(edges):
            call.assume("directed", True)
        links, listed = sources_of(edges, "edge"), sources_of(nodes, "node")
        return _core.split_to_files(call, natives(links), folder, natives(listed))
