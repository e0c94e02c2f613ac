"""Paths and tables of any library, as input for the C++ readers."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble import _core
from amble._containers import Columns, Role, dict_columns, is_view, row_columns, view_columns
from amble._errors import InputError
from amble._ids import Ids, spell, unwrapped
from amble._pandas_index import level_names
from amble._parquet import is_parquet, read, with_index_first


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
        self._ids = ids
        self._threads = threads
        self._name = name or f"the {role} table"
        self.native: str | _core.Table
        if isinstance(data, str | os.PathLike):
            self.native = existing(data)
            if not is_parquet(self.native):
                return
            self._name, data = self.native, read(self.native)
        self.columns = self._columns(data, role)
        self.native = _core.make_table(self._name, self.columns)

    def add_constant(self, name: str, value: object) -> None:
        """Adds a column that is the same in every row, unless the table has one of that name."""
        if not self.columns or not isinstance(value, str):
            raise InputError(
                f"{self._name}: a dict must go from the name of a {name} to a table in memory. "
                "Give files as a list."
            )
        if not any(column.name for column in self.columns):
            for column, role in zip(self.columns, ("source", "target", "weight"), strict=False):
                column.name = role
        if all(column.name.lower() != name for column in self.columns):
            self.columns.append(self._column(np.full(len(self.columns[0]), value, object)))
            self.columns[-1].name = name
        self.native = _core.make_table(self._name, self.columns)

    def _columns(self, data: Any, role: Role) -> list[_core.Column]:
        if is_instance(data, "pandas", "Series"):
            data = data.to_frame("weight") if role == "edge" else data.to_frame("label").rename_axis("node")
        if is_instance(data, "pandas", "DataFrame"):
            return self._named(_pandas_columns(data, role))
        if is_instance(data, "pyarrow", "Table"):
            data = with_index_first(data)
        if hasattr(data, "__arrow_c_stream__"):
            return _core.arrow_columns(data.__arrow_c_stream__())
        if is_view(data):
            return self._named(view_columns(data, role))
        if isinstance(data, Mapping):
            return self._named(dict_columns(data, role))
        if hasattr(data, "__array__"):
            return self._named(_array_columns(as_array(data), role))
        if isinstance(data, Iterable) and not isinstance(data, bytes):
            return self._named(row_columns(list(data), role))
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
        if is_instance(values, "pandas", "Series"):
            values = _with_ranges_as_text(values)
        if hasattr(values, "__arrow_c_stream__") and not isinstance(getattr(values, "dtype", None), np.dtype):
            try:
                return _core.arrow_columns(values.__arrow_c_stream__())[0]
            except (ImportError, TypeError, ValueError):
                values = values.to_numpy(object)  # pandas without pyarrow, or categories of mixed types
        array = as_array(values) if hasattr(values, "__array__") else np.fromiter(values, object)
        if array.ndim != 1:
            raise InputError(f"{self._name}: a column has the shape {array.shape}, and not one dimension")
        if array.dtype.kind in "Mm":
            if np.datetime_data(array.dtype)[0] in ("Y", "M", "W", "D", "h", "m") and array.dtype.kind == "M":
                array = array.astype(
                    "datetime64[s]"
                )  # The readers would not know a count of days for a time.
            column = _core.number_column(np.where(np.isnat(array), np.nan, array.astype(np.int64)))
            column.origin = "times"
            return column
        if array.dtype.kind in "iufb":
            column = _core.number_column(_widened(array))
            column.origin = array.dtype.name if array.dtype in (np.float16, np.float32) else ""
            return column
        if array.dtype.kind == "S":
            array = np.char.decode(array)
        return _core.object_column(np.asarray(array, object), self._spell, self._threads)

    def _spell(self, cell: object) -> str:
        cell = unwrapped(cell)
        if isinstance(cell, list | set | np.ndarray):  # A node's labels
            return ",".join(spell(item)[0] for item in cell)
        text = spell(cell)[0] if self._ids is None else self._ids.text_of(cell)
        self.objects.setdefault(text, cell)
        return text


def as_array(values: Any) -> NDArray[Any]:
    """Also of a tensor that is on a GPU or has a gradient."""
    if not hasattr(values, "detach"):
        return np.asarray(values)
    tensor = values.detach().cpu()
    return np.asarray(tensor.float() if str(tensor.dtype) == "torch.bfloat16" else tensor)


def _with_ranges_as_text(series: Any) -> Any:
    """pandas' intervals, as of pd.cut, and periods would reach Arrow as structs and bare numbers."""
    categories = getattr(series.dtype, "categories", None)
    if not str((series if categories is None else categories).dtype).startswith(("interval", "period")):
        return series
    # A comma would make two labels of an interval.
    return series.astype("category").cat.rename_categories(lambda span: str(span).replace(", ", ".."))


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype in (np.int32, np.int64, np.uint64, np.float64):
        return np.require(array, requirements="A")
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


def _pandas_columns(frame: Any, role: Role) -> Columns:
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
    holds_text = frame.index.nlevels == 1 and len(frame) > 0 and isinstance(frame.index[0], str)
    names = level_names(frame.index.names, list(frame.columns), holds_text=holds_text)
    levels: Columns = [
        (name, frame.index.get_level_values(level).to_series())
        for level, name in enumerate(names)
        if name is not None
    ]
    return levels + list(frame.items())


def _array_columns(array: NDArray[Any], role: Role) -> Columns:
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
