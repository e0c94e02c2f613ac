"""Paths and tables of any library, as input for the C++ readers."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from amble import _core
from amble._errors import InputError
from amble._ids import NUMBER, Ids, spell

Role = Literal["edge", "node"]


def is_instance(value: object, module: str, name: str) -> bool:
    """isinstance() that imports nothing: a module that is not loaded has made no objects."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def existing(path: str | os.PathLike[str]) -> str:
    """Raises FileNotFoundError, as open() would."""
    name = os.path.expanduser(path)  # noqa: PTH111
    if name != "-":
        os.stat(name)  # noqa: PTH116
    return name


class Source:
    """A table for the library. `native` is what the bindings take."""

    def __init__(
        self, data: object, role: Role, name: str = "", ids: Ids | None = None, threads: int = 1
    ) -> None:
        """With `ids`, objects in the table are spelt as that graph spells them."""
        self.columns: list[_core.Column] = []
        # The cells that were neither plain text nor numbers, by their text.
        self.objects: dict[str, object] = {}
        # The columns of dates and times, which the library gets as numbers.
        self.times: list[_core.Column] = []
        self._ids = ids
        self._threads = threads
        self.native: str | _core.Table
        if isinstance(data, str | os.PathLike):
            self.native = existing(data)
            if not self.native.lower().endswith(".parquet"):
                return
            from amble import _parquet

            name, data = self.native, _parquet.read(self.native)
        self.columns = self._columns(data, role)
        self.native = _core.make_table(name or f"the {role} table", self.columns)

    def _columns(self, data: Any, role: Role) -> list[_core.Column]:
        if is_instance(data, "pandas", "Series"):
            data = data.to_frame("weight") if role == "edge" else data.to_frame("label").rename_axis("node")
        if is_instance(data, "pandas", "DataFrame"):
            return self._named(_pandas_columns(data, role))
        if hasattr(data, "__arrow_c_stream__"):
            return _core.arrow_columns(data.__arrow_c_stream__())
        if isinstance(data, Mapping):
            return self._named(list(data.items()))
        if hasattr(data, "__array__"):
            return self._named(_array_columns(as_array(data), role))
        if isinstance(data, Iterable) and not isinstance(data, bytes):
            return self._named(_row_columns(list(data), role))
        raise TypeError(
            f"amble cannot read {role}s from a {type(data).__name__}. Give it a path, a table or a graph."
        )

    def _named(self, named: Sequence[tuple[object, Any]]) -> list[_core.Column]:
        unnamed = all(isinstance(name, int) for name, _ in named)
        columns = [self._column(values) for _, values in named]
        for column, (name, _) in zip(columns, named, strict=True):
            column.name = "" if unnamed else str(name)
        return columns

    def _column(self, values: Any) -> _core.Column:
        if hasattr(values, "__arrow_c_stream__") and not isinstance(getattr(values, "dtype", None), np.dtype):
            try:
                return _core.arrow_columns(values.__arrow_c_stream__())[0]
            except (ImportError, TypeError, ValueError):
                values = values.to_numpy(object)  # pandas without pyarrow, or categories of mixed types
        array = as_array(values) if hasattr(values, "__array__") else np.fromiter(values, object)
        if array.dtype.kind in "Mm":
            self.times.append(_core.number_column(np.where(np.isnat(array), np.nan, array.astype(np.int64))))
            return self.times[-1]
        if array.dtype.kind in "iufb":
            return _core.number_column(_widened(array))
        if array.dtype.kind == "S":
            array = np.char.decode(array)
        return _core.object_column(np.asarray(array, object), self._spell, self._threads)

    def _spell(self, cell: object) -> str:
        if isinstance(cell, list | set | np.ndarray):  # A node's labels
            return ",".join(spell(item)[0] for item in cell)
        text = spell(cell)[0] if self._ids is None else self._ids.text_of(cell)
        self.objects.setdefault(text, cell)
        return text


def as_array(values: Any) -> NDArray[Any]:
    """Also of a tensor that is on a GPU or has a gradient."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype in (np.int32, np.int64, np.uint64, np.float64):
        return np.require(array, requirements="A")
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


def _pandas_columns(frame: Any, role: Role) -> list[tuple[object, Any]]:
    """The index counts where it can hold the ids: named, and with a level for each end of a link."""
    numbered = len(frame) <= 3 and is_instance(frame.columns, "pandas", "RangeIndex")
    if (
        role == "edge"
        and len(frame) == frame.shape[1] > 1
        and frame.index.equals(frame.columns)
        and not numbered
    ):
        raise InputError(
            "the table is an adjacency matrix, not a list of links. "
            "Pass Graph.from_scipy(scipy.sparse.csr_array(table), ids=table.index)."
        )
    names = list(frame.index.names)
    holds_ids = None not in names and (role == "node" or len(names) > 1)
    levels = [(name, frame.index.get_level_values(name)) for name in names if holds_ids and name not in frame]
    return levels + list(frame.items())


def _array_columns(array: NDArray[Any], role: Role) -> list[tuple[object, Any]]:
    if array.dtype.names:
        return [(name, array[name]) for name in array.dtype.names]
    if role == "node" and array.ndim == 1:
        return [("node", array)]
    if array.ndim == 2 and array.shape[0] == 2 and array.shape[1] not in (2, 3):
        return list(enumerate(array))
    if array.ndim == 2 and array.shape[1] in (2, 3):
        return list(enumerate(array.T))
    raise InputError(
        f"an array of shape {array.shape} is not a list of {role}s, which has 2 or 3 columns. "
        "Pass an adjacency matrix as scipy.sparse.csr_array(matrix)."
    )


def _row_columns(rows: list[Any], role: Role) -> list[tuple[object, Any]]:
    if rows and isinstance(rows[0], Mapping):
        return [
            (name, [row.get(name) for row in rows]) for name in dict.fromkeys(k for row in rows for k in row)
        ]
    if role == "node":
        return [("node", rows)]
    for number, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) < 2 or len(row) != len(rows[0]):
            raise InputError(f"the edge table, row {number}: {row!r} is not a link like the others")
    return list(enumerate(zip(*rows, strict=True)))


def ids_of(network: _core.Network, edges: Source | None, nodes: Source | None) -> Ids:
    """The graph's ids as the objects that its tables held."""
    sources = [source for source in (edges, edges, nodes) if source is not None]
    places = zip(sources, network.id_columns(), strict=False)
    columns = [source.columns[index] for source, index in places if source.columns]
    for column in columns:
        if any(source and column in source.times for source in (edges, nodes)):
            raise InputError(
                f"the column {column.name!r} holds times, not ids. Use columns=, or cast it to text."
            )
    objects = (edges.objects if edges else {}) | (nodes.objects if nodes else {})
    if not objects and not any(column.holds_numbers for column in columns):
        return Ids(network)
    if not objects and not any(column.holds_text for column in columns):
        return Ids(network, [NUMBER])
    for column in columns:
        if column.holds_numbers:
            objects.update((spell(number)[0], number) for number in column.distinct_numbers())
    given = [objects.get(text, text) for text in network.ids()]
    return Ids(network, [spell(node)[1] for node in given], given)
