from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._graph import Graph, as_graph
from amble._model import Model, wrap_model
from amble._sources import paths_in

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from amble._options import TrainOptions, WalkOptions


def _start_in_memory(init: object) -> _core.Model | None:
    if init is None or isinstance(init, str | os.PathLike):
        return None
    if isinstance(init, tuple) and len(init) == 2:
        init = Model(*init)
    if not isinstance(init, Model):
        raise TypeError(f"init is a path, a Model or a pair (ids, vectors), not a {type(init).__name__}")
    return init._model


@with_options
def train(
    edges: object,
    nodes: object = None,
    *,
    features: object = None,
    feature_columns: str | Sequence[str] | None = None,
    quiet: bool = False,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learns a vector for each node. The result is the same bytes on any number of threads.

    Args:
        edges: A Graph, or anything that Graph takes: a path, a table, a matrix, a NetworkX graph.
        nodes: A path or a table with the column node and any of type, text and label.
        features: Numbers that describe the nodes, as for Graph: an array, a sparse matrix, a table, a path.
        feature_columns: The columns of `nodes` that are features.
        quiet: Shows no summary, progress or notes.

    `init` is a path, a Model, or a pair of ids and an array with a row for each.
    """
    start = _start_in_memory(options.get("init"))
    keywords = options if start is None else {**options, "init": None}
    with calling("TrainOptions", keywords, quiet=quiet) as call:
        if checkpoint := options.get("checkpoint"):
            _core.check_output(checkpoint, paths_in(edges, nodes, features, keywords.get("init")))
        graph = as_graph(edges, nodes, call, options, features, feature_columns)
        return wrap_model(_core.train(call, graph._network, graph._ids.kinds, start), graph._ids.given)


@with_options
def walk(
    edges: object, nodes: object = None, *, quiet: bool = True, **options: Unpack[WalkOptions]
) -> list[list[Any]]:
    """The random walks that training learns from, each as a list of nodes. The arguments are as for train."""
    with calling("WalkOptions", options, quiet=quiet) as call:
        graph = as_graph(edges, nodes, call, options)
        return graph._network.walks(call, graph._ids.objects)


@with_options
def walk_array(graph: Graph, *, quiet: bool = True, **options: Unpack[WalkOptions]) -> NDArray[np.int32]:
    """The walks of `walk`, a row each: positions in graph.ids, and -1 after a dead end."""
    if not isinstance(graph, Graph):
        raise TypeError("walk_array takes an amble.Graph, whose ids say what the numbers mean")
    with calling("WalkOptions", options, quiet=quiet) as call:
        return as_graph(graph, None, call, options)._network.walk_array(call)
