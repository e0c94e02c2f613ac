"""The graphs of PyTorch Geometric, read without importing it."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble._errors import InputError
from amble._indexed import Indexed, Links
from amble._tables import as_array

# In order of preference. from_networkx() stores the second.
_WEIGHTS = ("edge_weight", "weight", "edge_attr")


def sparse_entries(matrix: Any) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The rows and columns, as an array of shape (2, entries), and the values of a sparse tensor."""
    if hasattr(matrix, "coo"):  # torch_sparse
        rows, columns, values = matrix.coo()
        return np.stack([as_array(rows), as_array(columns)]), None if values is None else as_array(values)
    entries = matrix.detach().to_sparse_coo().coalesce()
    return as_array(entries.indices()), as_array(entries.values())


def _ends(store: Any) -> tuple[NDArray[Any], dict[str, Any]]:
    """The links' ends, and the values of an adjacency matrix under its name."""
    if getattr(store, "edge_index", None) is not None:
        ends = as_array(store.edge_index)
        if ends.ndim != 2 or len(ends) != 2:
            raise InputError(f"edge_index has the shape {ends.shape}, and not (2, links)")
        return ends, {}
    for name, step in (("adj_t", -1), ("adj", 1)):
        if getattr(store, name, None) is not None:
            ends, values = sparse_entries(getattr(store, name))
            return ends[::step], {} if values is None or (values == 1).all() else {name: values}
    raise InputError("the data has no links: neither edge_index nor adj_t")


def _weights(candidates: dict[str, Any], count: int, guesses: list[str]) -> NDArray[Any] | None:
    for name, values in candidates.items():
        array = as_array(values)
        if array.ndim == 0 or len(array) != count:
            raise InputError(
                f"{name} has {array.size if array.ndim < 2 else len(array)} values for {count} links"
            )
        if array.size == count and array.dtype.kind in "biuf":
            if name == "edge_attr":
                guesses.append("The one column of edge_attr holds the weights")
            return array.reshape(-1)
        guesses.append(f"{name} is not used: a weight is one number for each link")
    return None


def _store_links(
    store: Any, guesses: list[str], counts: tuple[int, int], firsts: tuple[int, int] = (0, 0)
) -> Links:
    ends, in_matrix = _ends(store)
    for end, count in zip(ends, counts, strict=True):
        if len(outside := np.flatnonzero((end < 0) | (end >= count))):
            raise InputError(
                f"edge_index, link {outside[0]}: there is no node {end[outside[0]]} among {count}"
            )
    candidates = in_matrix | {name: getattr(store, name, None) for name in _WEIGHTS}
    if (
        candidates["weight"] is not None
        and np.shape(candidates["weight"])[:1] == (counts[0],) != ends.shape[1:]
    ):
        del candidates["weight"]  # Of the nodes
    given = {name: values for name, values in candidates.items() if values is not None}
    return Links(ends[0] + firsts[0], ends[1] + firsts[1], _weights(given, ends.shape[1], guesses))


def _attribute(store: Any, name: str, count: int, unit: str = "nodes") -> list[Any] | None:
    values = getattr(store, name, None)
    if values is None:
        return None
    items: list[Any] = values if isinstance(values, list) else as_array(values).reshape(-1).tolist()
    if len(items) != count:
        raise InputError(f"{name} has {len(items)} values for {count} {unit}")
    return items


def _features(store: Any) -> Any:
    """x, with a row for each node; None if it holds nothing."""
    x = getattr(store, "x", None)
    if x is None or 0 in getattr(x, "shape", ()):
        return None
    return x if len(getattr(x, "shape", (0, 0))) == 2 else x.reshape(len(x), -1)


def from_geometric(data: Any) -> Indexed:
    """Of a Data."""
    guesses: list[str] = []
    count = data.num_nodes or 0
    links = _store_links(data, guesses, (count, count))
    relations = _attribute(data, "edge_type", len(links.sources), "links")
    return Indexed(
        [links] if relations is None else links.by_relation(relations),
        directed=None if relations is None else False,
        counts={"": count},
        types=_attribute(data, "node_type", count),
        texts=_attribute(data, "text", count),
        features=_features(data),
        guesses=guesses,
    )


def from_hetero(data: Any) -> Indexed:
    """Of a HeteroData. The library finds the reversed copies of relations that such graphs store."""
    counts = {name: data[name].num_nodes for name in data.node_types}
    for name in [*counts, *(end for kind in data.edge_types for end in (kind[0], kind[2]))]:
        if counts.get(name) is None:
            raise InputError(f"the number of {name!r} nodes is unknown. Set data[{name!r}].num_nodes.")
    firsts = dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
    uses = Counter(name for _, name, _ in data.edge_types)
    features = {name: x for name in counts if (x := _features(data[name])) is not None}
    graph = Indexed([], directed=False, counts=counts, features=features)
    for source, name, target in data.edge_types:
        guesses: list[str] = []
        sizes, starts = (counts[source], counts[target]), (firsts[source], firsts[target])
        links = _store_links(data[source, name, target], guesses, sizes, starts)
        links.relation = name if uses[name] == 1 else f"{source}-{name}-{target}"
        graph.links.append(links)
        graph.guesses += [f"{links.relation}: {guess}" for guess in guesses]
    texts = {name: _attribute(data[name], "text", count) for name, count in counts.items()}
    if any(texts.values()):
        graph.types = [name for name, count in counts.items() for _ in range(count)]
        graph.texts = [text for name, count in counts.items() for text in texts[name] or [""] * count]
    return graph
