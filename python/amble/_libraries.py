"""The graphs of SciPy and NetworkX, read without importing them, and dicts of neighbours."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble._containers import is_adjacency, is_collection, is_weighted_neighbour
from amble._errors import InputError
from amble._geometric import from_geometric, from_hetero
from amble._indexed import Indexed, Links
from amble._sources import is_tables
from amble._tables import is_instance

# A few times the precision of the float32 in which amble holds weights.
_ROUNDING = 1e-6


def is_matrix(data: object) -> bool:
    return hasattr(data, "tocoo")


def _canonical(matrix: Any) -> Any:
    """As compressed rows that store each entry once and no zero. The caller's matrix is not changed."""
    rows = matrix.tocsr()
    if not rows.has_canonical_format or not rows.data.all():
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows


def _square_links(matrix: Any, entries: Any) -> Links:
    """Mirrored entries that differ only by rounding, as those of np.corrcoef do, become equal."""
    links = Links(entries.row, entries.col, entries.data)
    if matrix.dtype.kind != "f" or links.is_symmetric() or not Links(entries.row, entries.col).is_symmetric():
        return links
    mirrored = matrix.T.tocsr().data
    if not np.allclose(entries.data, mirrored, rtol=_ROUNDING, atol=0):
        return links
    return Links(entries.row, entries.col, np.maximum(entries.data, mirrored))


def from_scipy(matrix: Any, *, bipartite: bool | None = None) -> Indexed:
    matrix = _canonical(matrix)
    entries = matrix.tocoo(copy=False)
    rows, columns = entries.shape
    if np.iscomplexobj(entries.data):
        raise InputError("the matrix is complex, and weights are real. Pass abs(matrix) or matrix.real.")
    if rows != columns and bipartite is False:
        raise InputError(f"a matrix of shape {entries.shape} is bipartite")
    if rows == columns and not bipartite:
        return Indexed([_square_links(matrix, entries)], counts={"": rows})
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


def _weight_of(link: Any) -> float:
    """Of a number, of a link's attributes, or of a multigraph's dict of those."""
    if not isinstance(link, Mapping):
        return _number(link)
    if link and all(isinstance(parallel, Mapping) for parallel in link.values()):
        return sum(map(_weight_of, link.values()))
    return _number(link.get("weight", 1))


def from_adjacency(data: Mapping[Any, Any], *, directed: bool) -> Indexed:
    """Of a dict from each node to its neighbours. As in NetworkX, a link may be listed from both ends."""
    rows = {node: row for row, node in enumerate(data)}
    weights: dict[tuple[int, int], Any] = {}
    for source, (node, items) in enumerate(data.items()):
        if not is_collection(items) and not isinstance(items, tuple | frozenset):
            raise InputError(f"the neighbours of {node!r} must be a list, not {items!r}")
        pairs = (
            items.items()
            if isinstance(items, Mapping)
            else (
                item if is_weighted_neighbour(item, data) else (item, 1)
                for item in (items.tolist() if hasattr(items, "tolist") else items)
            )
        )
        for neighbour, value in pairs:
            target = rows.setdefault(neighbour, len(rows))
            weight = _weight_of(value)
            if not directed and target < source and weights.get((target, source)) == weight:
                continue
            weights[source, target] = weight
    ends = np.array(list(weights), np.int64).reshape(-1, 2)
    return Indexed(
        [Links(ends[:, 0], ends[:, 1], _numbers(list(weights.values())))], directed=False, nodes=list(rows)
    )


def as_indexed(data: Any, options: Mapping[str, Any]) -> Indexed | None:
    """None for anything that is read as a table."""
    if is_matrix(data):
        return from_scipy(data, bipartite=options.get("bipartite"))
    if is_instance(data, "networkx", "Graph"):
        return from_networkx(data)
    if hasattr(type(data), "edge_types"):
        return from_hetero(data)
    if hasattr(type(data), "edge_index") and hasattr(type(data), "num_nodes"):
        return from_geometric(data)
    if not is_tables(data, "edge") and is_adjacency(data):
        return from_adjacency(data, directed=bool(options.get("directed")))
    return None
