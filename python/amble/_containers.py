"""Python's own lists and dicts, and NetworkX's views, as the columns of a table."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from itertools import chain, islice
from typing import Any, Literal

import numpy as np

from amble._errors import InputError

Role = Literal["edge", "node"]
Columns = list[tuple[object, Any]]

# Keys that show a dict to hold columns, whatever its values look like.
_COLUMN_NAMES = {"source", "target", "src", "dst", "from", "to", "head", "tail", "user", "item", "weight"}
_NODE_COLUMN_NAMES = {"node", "id", "type", "text", "label"}
# How many keys, and items of each, are looked at to tell what a dict holds.
_SAMPLE = 100


def is_view(data: object) -> bool:
    """Such as G.edges and G.nodes(data=True)."""
    return type(data).__module__ == "networkx.classes.reportviews"


def is_directed_view(data: object) -> bool:
    return is_view(data) and type(data).__name__.startswith(("Out", "In"))


def is_collection(value: object) -> bool:
    """Not a text or a tuple, which are ids."""
    if isinstance(value, str | bytes | tuple | frozenset) or getattr(value, "ndim", 1) == 0:
        return False
    return isinstance(value, Collection) or hasattr(value, "__array__")


def _names_columns(data: Mapping[Any, Any], names: Set[str]) -> bool:
    """A node may be called "source", but few networks have only a handful of nodes."""
    known = sum(
        isinstance(key, str) and (key.lower() in names or key.lower().endswith("_id")) for key in data
    )
    return known >= 2 or (known == 1 and len(data) <= 3)


def _is_key(item: object, data: Mapping[Any, Any]) -> bool:
    return isinstance(item, Hashable) and item in data


def is_weighted_neighbour(item: object, data: Mapping[Any, Any]) -> bool:
    """As in {"a": [("b", 0.5)], "b": []}."""
    return isinstance(item, tuple) and len(item) == 2 and _is_key(item[0], data) and not _is_key(item, data)


def is_adjacency(data: object) -> bool:
    """Whether it is a dict from each node to its neighbours, rather than from names to columns."""
    if not isinstance(data, Mapping) or is_view(data) or not data:
        return False
    lists = list(islice(data.values(), _SAMPLE))
    if not all(is_collection(items) or isinstance(items, tuple | frozenset) for items in lists):
        return False
    if {"source", "target"} == set(islice(data, 3)):
        return False
    cells = [item for items in lists for item in islice(items, _SAMPLE)]
    keys = sum(_is_key(item, data) or is_weighted_neighbour(item, data) for item in cells)
    if keys > 0 and 2 * keys >= len(cells):
        return True
    if _names_columns(data, _COLUMN_NAMES):
        return False
    # Unlike a column's number, its name is seldom among its own cells.
    if isinstance(next(iter(data)), str) and keys > 0 and 10 * keys >= len(cells):
        return True
    if isinstance(lists[0], Mapping):  # DataFrame.to_dict() gives every column the same keys.
        return any(not isinstance(items, Mapping) or items.keys() != lists[0].keys() for items in lists)
    named = all(isinstance(key, str) for key in data) or list(data) in ([0, 1], [0, 1, 2])
    return not named or isinstance(lists[0], Set) or len(set(map(len, data.values()))) > 1


def dict_columns(data: Mapping[Any, Any], role: Role) -> Columns:
    values = list(islice(data.values(), _SAMPLE))
    if role == "edge" and data and all(isinstance(key, tuple) for key in data):  # As of a Counter of pairs
        return row_columns([(*key, value) for key, value in data.items()], role)
    holds_attributes = bool(values) and all(isinstance(value, Mapping) for value in values)
    if role == "node" and holds_attributes and not _names_columns(data, _NODE_COLUMN_NAMES):
        return row_columns(list(data.items()), role)
    for name, column in data.items():
        if isinstance(column, str | bytes) or not (isinstance(column, Iterable) or is_collection(column)):
            raise InputError(f"the {role} table: {name!r} must name a column of values, not {column!r}")
    if holds_attributes:
        return [(name, [column.get(row) for row in values[0]]) for name, column in data.items()]
    return list(data.items())


def view_columns(view: Any, role: Role) -> Columns:
    if ("Edge" if role == "edge" else "Node") not in type(view).__name__:
        raise InputError(f"the {role}s cannot be read from NetworkX's {type(view).__name__}")
    rows = list(view(data=True) if callable(view) else view)
    if role == "node":
        if rows and not isinstance(rows[0][1], Mapping):  # G.nodes(data="label"), which hides the name
            raise InputError("the nodes' values have no name. Pass G.nodes(data=True).")
        return row_columns(rows, role)
    if getattr(view, "keys", None) is True:  # A multigraph's keys only number its parallel links.
        rows = [(*row[:2], *row[3:]) for row in rows]
    if rows and len(rows[0]) == 3 and isinstance(rows[0][2], Mapping):
        return row_columns(rows, role)
    columns: Columns = [(name, [row[end] for row in rows]) for end, name in enumerate(("source", "target"))]
    if rows and len(rows[0]) == 3:  # G.edges(data=NAME)
        values = [row[2] for row in rows]
        if any(isinstance(value, str) for value in values):
            return [*columns, ("relation", values)]
        columns.append(("weight", [1 if value is None else value for value in values]))
    return columns


def _attribute_columns(rows: list[Mapping[Any, Any]], defaults: Mapping[Any, object]) -> Columns:
    names = dict.fromkeys(chain.from_iterable(rows))
    return [(name, [row.get(name, defaults.get(str(name).lower())) for row in rows]) for name in names]


def row_columns(rows: list[Any], role: Role) -> Columns:
    if rows and isinstance(rows[0], Mapping):
        return _attribute_columns(rows, {})
    ids = ("source", "target") if role == "edge" else ("node",)
    first = rows[0] if rows and isinstance(rows[0], tuple | list) else ()
    described = len(first) > len(ids) and isinstance(first[-1], Mapping)
    if role == "node" and not described:
        return [("node", rows)]
    if rows and hasattr(rows[0], "detach"):  # Tensors
        rows = [row.tolist() for row in rows]
    for number, row in enumerate(rows):
        alike = isinstance(row, tuple | list | np.ndarray) and len(row) == len(rows[0]) > 1
        if not alike or (described and not isinstance(row[-1], Mapping)):
            raise InputError(f"the {role} table, row {number}: {row!r} is not like the others")
    if not described:
        return list(enumerate(zip(*rows, strict=True)))
    # NetworkX's rows, with data=True. Where a link has no weight, it means 1.
    attributes = _attribute_columns([row[-1] for row in rows], {"weight": 1})
    columns: Columns = [(name, [row[at] for row in rows]) for at, name in enumerate(ids)]
    return columns + [(name, values) for name, values in attributes if str(name).lower() not in ids]
