"""One table or several as the edges or the nodes, and the ids that were read from them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from amble import _core
from amble._containers import Role, is_collection, is_view
from amble._errors import InputError
from amble._ids import NUMBER, Ids, check_exact, spell
from amble._tables import Source


def _is_table(value: Any, role: Role) -> bool:
    if isinstance(value, str):  # In a list of nodes, it may also be an id or a label.
        return role == "edge" or ("." in value and os.path.exists(os.path.expanduser(value)))  # noqa: PTH110, PTH111
    if isinstance(value, Mapping) and not is_view(value):
        return bool(value) and all(is_collection(v) and not isinstance(v, Mapping) for v in value.values())
    if isinstance(value, os.PathLike) or is_view(value):
        return True
    return getattr(value, "ndim", 0) == 2 or (
        hasattr(value, "__arrow_c_stream__") and hasattr(value, "schema")
    )


def is_tables(data: object, role: Role) -> bool:
    """Whether it is a list or a dict of tables or paths."""
    if isinstance(data, Mapping) and not is_view(data):
        return bool(data) and all(not isinstance(v, str) and _is_table(v, role) for v in data.values())
    return isinstance(data, list | tuple) and bool(data) and all(_is_table(item, role) for item in data)


def sources_of(
    data: Any, role: Role, name: str = "", ids: Ids | None = None, threads: int = 1
) -> list[Source]:
    """None gives none. A dict's keys are the relations of edges, and the types of nodes."""
    if data is None:
        return []
    if not is_tables(data, role):
        return [Source(data, role, name, ids, threads)]
    sources = []
    for key, table in data.items() if isinstance(data, Mapping) else enumerate(data):
        sources.append(Source(table, role, f"{name or role + 's'}[{key!r}]", ids, threads))
        if isinstance(data, Mapping):
            sources[-1].add_constant("relation" if role == "edge" else "type", key)
    return sources


def pair_sources(pairs: Any, name: str, ids: Ids) -> list[Source]:
    """As `sources_of` for edges, but the third of three items in a list's rows may be a relation."""
    first = pairs[0] if isinstance(pairs, list) and pairs else None
    if isinstance(first, tuple | list) and len(first) == 3 and isinstance(first[2], str | None):
        pairs = dict(zip(("source", "target", "relation"), zip(*pairs, strict=True), strict=True))
    elif isinstance(pairs, list) and not pairs:
        pairs = {"source": [], "target": []}
    return sources_of(pairs, "edge", name, ids)


def natives(sources: Sequence[Source]) -> list[str | _core.Table]:
    return [source.native for source in sources]


def paths_in(*inputs: Any) -> list[str | os.PathLike[str]]:
    """The files among a function's arguments."""
    items = [item for data in inputs for item in (data if isinstance(data, list | tuple) else [data])]
    return [item for item in items if isinstance(item, str | os.PathLike)]


def _check_id_column(column: _core.Column) -> None:
    if column.origin in ("times", "lists"):
        raise InputError(
            f"the column {column.name!r} holds {column.origin}, not ids. Cast it to text, or use columns=."
        )
    if column.origin:
        check_exact(np.array(column.distinct_numbers(), column.origin), f"the column {column.name!r}")


def ids_of(network: _core.Network, edges: Sequence[Source], nodes: Sequence[Source]) -> Ids:
    """The graph's ids as the objects that its tables held."""
    sources = [source for source in edges for _ in range(2)] + list(nodes)
    places = zip(sources, network.id_columns(), strict=False)
    columns = [source.columns[index] for source, index in places if source.columns]
    for column in columns:
        _check_id_column(column)
    objects = {text: cell for source in (*edges, *nodes) for text, cell in source.objects.items()}
    if not objects and not any(column.holds_numbers for column in columns):
        return Ids(network)
    if not objects and not any(column.holds_text for column in columns):
        return Ids(network, [NUMBER])
    for column in columns:
        if column.holds_numbers:
            objects.update((spell(number)[0], number) for number in column.distinct_numbers())
    given = [objects.get(text, text) for text in network.ids()]
    return Ids(network, [spell(node)[1] for node in given], given)
