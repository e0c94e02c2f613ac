from __future__ import annotations

from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._graph import as_graph
from amble._sources import natives, sources_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Unpack

    from amble._options import CompareOptions


@with_options
def compare(
    edges: object,
    nodes: object = None,
    *,
    features: object = None,
    feature_columns: str | Sequence[str] | None = None,
    quiet: bool = False,
    **options: Unpack[CompareOptions],
) -> list[dict[str, Any]]:
    """Runs the methods that suit the network, and returns a row of time and scores for each.

    The arguments are as for train. Held-out links give link_auc, and a label column of `nodes` the rest.
    """
    with calling("CompareOptions", options, quiet=quiet) as call:
        graph = as_graph(edges, nodes, call, options, features, feature_columns)
        return _core.compare(call, graph._network, natives(sources_of(nodes, "node")))
