from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._graph import Graph, as_graph
from amble._model import Model, wrap_model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from amble._options import TrainOptions, WalkOptions


@with_options
def train(
    edges: object, nodes: object = None, *, quiet: bool = False, **options: Unpack[TrainOptions]
) -> Model:
    """Learns a vector for each node. The result is the same bytes on any number of threads.

    Args:
        edges: A Graph, or anything that Graph takes: a path, a table, a matrix, a NetworkX graph.
        nodes: A path or a table with the column node and any of type, text and label.
        quiet: Shows no summary, progress or notes.
    """
    with calling("TrainOptions", options, quiet=quiet) as call:
        if checkpoint := options.get("checkpoint"):
            inputs = (edges, nodes, options.get("init"))
            _core.check_output(checkpoint, [path for path in inputs if isinstance(path, str | os.PathLike)])
        graph = as_graph(edges, nodes, call, options)
        return wrap_model(_core.train(call, graph._network, graph._ids.kinds), graph._ids.given)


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
