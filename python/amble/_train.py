from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._graph import Graph, as_graph
from amble._model import Model, given_model, wrap_model
from amble._sources import paths_in

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from amble._options import TrainOptions, WalkOptions


def _in_memory(name: str, vectors: object) -> _core.Model | None:
    if vectors is None or isinstance(vectors, str | os.PathLike):
        return None
    return given_model(name, vectors)._model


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

    `init` and `align` are each a path, a Model, or a pair of ids and an array with a row for each.
    """
    models = {name: _in_memory(name, options.get(name)) for name in ("init", "align")}
    keywords = {**options, **{name: None for name, model in models.items() if model is not None}}
    with calling("TrainOptions", keywords, quiet=quiet) as call:
        if checkpoint := options.get("checkpoint"):
            _core.check_output(checkpoint, paths_in(edges, nodes, features, *map(keywords.get, models)))
        graph = as_graph(edges, nodes, call, options, features, feature_columns)
        trained = _core.train(call, graph._network, graph._ids.kinds, models["init"], models["align"])
        return wrap_model(trained, graph._ids.given)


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
