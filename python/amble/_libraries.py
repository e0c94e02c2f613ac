"""The graphs of SciPy, NetworkX and PyTorch Geometric, read without importing them."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble._errors import InputError
from amble._indexed import Indexed, Links
from amble._tables import as_array, is_instance


def from_scipy(matrix: Any, *, bipartite: bool | None = None) -> Indexed:
    entries = matrix.tocoo(copy=False)
    rows, columns = entries.shape
    if np.iscomplexobj(entries.data):
        raise InputError("the matrix is complex, and weights are real. Pass abs(matrix) or matrix.real.")
    if rows != columns and bipartite is False:
        raise InputError(f"a matrix of shape {entries.shape} is bipartite")
    if rows == columns and not bipartite:
        return Indexed([Links(entries.row, entries.col, entries.data)], counts={"": rows})
    links = Links(entries.row, entries.col.astype(np.int64) + rows, entries.data)
    return Indexed([links], directed=False, counts={"row": rows, "column": columns})


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return np.nan


def _numbers(values: list[Any]) -> NDArray[np.float64]:
    try:
        return np.fromiter(values, np.float64, len(values))
    except (TypeError, ValueError):
        return np.fromiter(map(_number, values), np.float64, len(values))


def _spelt_as(name: str | None, keys: set[Any]) -> str | None:
    """The attribute of that name, in any letter case."""
    if name is None or name in keys:
        return name
    return min((key for key in keys if isinstance(key, str) and key.lower() == name.lower()), default=name)


def from_networkx(
    graph: Any,
    weight: str | None = "weight",
    relation: str | None = "relation",
    node_type: str | None = "type",
    text: str | None = "text",
) -> Indexed:
    nodes = list(graph)
    rows = {node: row for row, node in enumerate(nodes)}
    starts, adjacency = zip(*graph.adjacency(), strict=True) if nodes else ((), ())
    sources = np.repeat(
        np.fromiter(map(rows.__getitem__, starts), np.int64), [len(ends) for ends in adjacency]
    )
    targets = np.fromiter(map(rows.__getitem__, chain.from_iterable(adjacency)), np.int64, len(sources))
    links = Links(sources, targets)
    data = np.fromiter(chain.from_iterable(ends.values() for ends in adjacency), object, len(sources))
    if not graph.is_directed():  # Each link was listed from both ends.
        links, data = links[sources <= targets], data[sources <= targets]
    if graph.is_multigraph():
        links = links[np.repeat(np.arange(len(data)), [len(parallel) for parallel in data])]
        data = np.fromiter(chain.from_iterable(parallel.values() for parallel in data), object)

    link_keys, node_keys = set().union(*data), set().union(*graph.nodes.values())
    weight, relation = _spelt_as(weight, link_keys), _spelt_as(relation, link_keys)
    node_type, text = _spelt_as(node_type, node_keys), _spelt_as(text, node_keys)
    if weight in link_keys:  # Where a link has no weight at all, NetworkX means 1.
        links = Links(links.sources, links.targets, _numbers([link.get(weight, 1) for link in data]))
    unused = sorted(map(str, (link_keys - {weight, relation}) | (node_keys - {node_type, text, "label"})))
    return Indexed(
        links.by_relation([link.get(relation) for link in data]) if relation in link_keys else [links],
        directed=graph.is_directed(),
        nodes=nodes,
        types=[value for _, value in graph.nodes(node_type)] if node_type in node_keys else None,
        texts=[value for _, value in graph.nodes(text)] if text in node_keys else None,
        guesses=[f"Attributes not used: {', '.join(unused)} (see Graph.from_networkx)"] if unused else [],
    )


def _store_links(store: Any, counts: tuple[int, int], firsts: tuple[int, int] = (0, 0)) -> Links:
    ends = as_array(store.edge_index)
    for end, count in zip(ends, counts, strict=True):
        if len(outside := np.flatnonzero((end < 0) | (end >= count))):
            raise InputError(
                f"edge_index, link {outside[0]}: there is no node {end[outside[0]]} among {count}"
            )
    weights = getattr(store, "edge_weight", None)
    if weights is not None and len(weights := as_array(weights).reshape(-1)) != ends.shape[1]:
        raise InputError(f"edge_weight has {len(weights)} values for {ends.shape[1]} links")
    return Links(ends[0] + firsts[0], ends[1] + firsts[1], weights)


def _attribute(store: Any, name: str) -> list[Any] | None:
    values = getattr(store, name, None)
    return values if values is None or isinstance(values, list) else as_array(values).tolist()


def from_geometric(data: Any) -> Indexed:
    """Of a Data."""
    links = _store_links(data, (data.num_nodes, data.num_nodes))
    relations = _attribute(data, "edge_type")
    return Indexed(
        [links] if relations is None else links.by_relation(relations),
        directed=None if relations is None else False,
        counts={"": data.num_nodes},
        types=_attribute(data, "node_type"),
        texts=_attribute(data, "text"),
    )


def from_hetero(data: Any) -> Indexed:
    """Of a HeteroData. The library finds the reversed copies of relations that such graphs store."""
    counts = {name: data[name].num_nodes for name in data.node_types}
    for name in [*counts, *(end for kind in data.edge_types for end in (kind[0], kind[2]))]:
        if counts.get(name) is None:
            raise InputError(f"the number of {name!r} nodes is unknown. Set data[{name!r}].num_nodes.")
    firsts = dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
    uses = Counter(name for _, name, _ in data.edge_types)
    graph = Indexed([], directed=False, counts=counts)
    for source, name, target in data.edge_types:
        links = _store_links(
            data[source, name, target], (counts[source], counts[target]), (firsts[source], firsts[target])
        )
        links.relation = name if uses[name] == 1 else f"{source}-{name}-{target}"
        graph.links.append(links)
    texts = {name: _attribute(data[name], "text") for name in counts}
    if any(texts.values()):
        graph.types = [name for name, count in counts.items() for _ in range(count)]
        graph.texts = [text for name, count in counts.items() for text in texts[name] or [""] * count]
    return graph


def as_indexed(data: object, *, bipartite: bool | None) -> Indexed | None:
    """None for anything that is read as a table."""
    if hasattr(data, "tocoo"):
        return from_scipy(data, bipartite=bipartite)
    if is_instance(data, "networkx", "Graph"):
        return from_networkx(data)
    if hasattr(type(data), "edge_types"):
        return from_hetero(data)
    return from_geometric(data) if hasattr(data, "edge_index") and hasattr(data, "num_nodes") else None
