"""What Model.update is to remove, as tables that the library reads."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from amble import _core
from amble._ids import Ids, unwrapped
from amble._sources import is_tables
from amble._tables import Source


def _is_link(item: object, ids: Ids) -> bool:
    if not isinstance(item, tuple | list) or len(item) not in (2, 3):
        return False
    # An id may be a tuple itself, such as a grid's (0, 1).
    return isinstance(item, list) or ids.row(item) is None


def _tables_of_items(items: list[Any], ids: Ids) -> list[dict[str, list[str]]]:
    nodes = [ids.text_of(item) for item in items if not _is_link(item, ids)]
    links = [item for item in items if _is_link(item, ids)]
    ends = {
        "source": [ids.text_of(link[0]) for link in links],
        "target": [ids.text_of(link[1]) for link in links],
        "relation": [link[2] if isinstance(link[-1], str) and len(link) == 3 else "" for link in links],
    }
    return [table for table, rows in (({"node": nodes}, nodes), (ends, links)) if rows]


def removal_tables(remove: Any, ids: Ids) -> list[str | _core.Table]:
    """From a path, a table, a list of those, or a list of nodes and links."""
    if remove is None:
        return []
    if isinstance(remove, str | os.PathLike | Mapping) or hasattr(remove, "columns"):
        tables = [remove]
    elif is_tables(remove, "node") and not any(
        isinstance(item, str) and ids.row(item) is not None for item in remove
    ):
        tables = list(remove)
    elif isinstance(remove, Iterable):
        items = remove.tolist() if hasattr(remove, "tolist") else list(map(unwrapped, remove))
        # A Series' name may be the type of its ids.
        name = getattr(remove, "name", None)
        tables = (
            [{name: list(map(ids.text_of, items))}] if isinstance(name, str) else _tables_of_items(items, ids)
        )
    else:
        raise TypeError(f"remove is a list, a table or a path. For one node, give [{remove!r}].")
    return [Source(table, "edge", "remove", ids).native for table in tables]
