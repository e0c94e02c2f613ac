"""Labels in any of the forms that scores and reports take."""

from collections.abc import Mapping
from typing import Any

from amble import _core
from amble._containers import is_view
from amble._ids import Ids
from amble._sources import is_tables, natives, sources_of
from amble._tables import is_instance


def labels_input(nodes: Any, ids: Ids) -> list[str | _core.Table]:
    if is_instance(nodes, "networkx", "Graph"):
        nodes = dict(nodes.nodes("label"))
    elif is_view(nodes):
        nodes = nodes if isinstance(nodes, Mapping) else dict(nodes)
    if not is_tables(nodes, "node"):
        if isinstance(nodes, Mapping) and "label" not in nodes:
            labels = [value.get("label") if isinstance(value, Mapping) else value for value in nodes.values()]
            nodes = {"node": list(map(ids.text_of, nodes)), "label": labels}
        elif isinstance(nodes, list) or (
            getattr(nodes, "ndim", 0) == 1 and not is_instance(nodes, "pandas", "Series")
        ):
            nodes = {"node": ids.texts, "label": nodes}
    return natives(sources_of(nodes, "node", "the labels", ids))
