"""Labels in any of the forms that scores and reports take."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

from amble import _core
from amble._containers import is_view
from amble._ids import Ids, spell
from amble._sources import is_tables, natives, sources_of
from amble._tables import as_array, is_instance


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


def label_objects(nodes: Any) -> dict[str, Any]:
    """The labels that were given as other objects than text, such as numbers, by their text."""
    if is_instance(nodes, "networkx", "Graph"):
        nodes = dict(nodes.nodes("label"))
    if "label" in getattr(nodes, "columns", nodes if isinstance(nodes, Mapping) else ()):
        nodes = nodes["label"]
    if isinstance(nodes, Mapping):
        nodes = [value.get("label") if isinstance(value, Mapping) else value for value in nodes.values()]
    if not isinstance(nodes, list):
        nodes = as_array(nodes).tolist() if len(getattr(nodes, "shape", ())) == 1 else []
    labels = (
        one for cell in nodes for one in (cell if isinstance(cell, list | set | np.ndarray) else [cell])
    )
    return {spell(label)[0]: label for label in labels if isinstance(label, Number | tuple)}
