"""Parquet for the bindings, which call check_installed, read_table, load and save."""

from pathlib import Path
from typing import Any

import numpy as np

from amble import _core
from amble._errors import InputError
from amble._ids import NUMBER, check_exact
from amble._model import Model, wrap_model
from amble._parquet import arrow, is_text, read, split_index, with_index_first
from amble._tables import Source


def check_installed() -> None:
    arrow()


def read_table(path: Path) -> str | _core.Table:
    return Source(with_index_first(read(path)), "edge", str(path)).native


def _take_ids(pa: Any, table: Any) -> tuple[Any, Any]:
    """The column of ids, and the table of vectors that remains."""
    levels, table = split_index(table)
    names = [name.lower() for name in table.column_names]
    named_index = [column for name, column in levels if name is not None or is_text(column)]
    if "node" not in names and len(named_index) == 1:
        return named_index[0], table
    places = [names.index(name) for name in ("node", "id") if name in names]
    places += [place for place, column in enumerate(table.columns) if is_text(column)]
    first = table.columns[0].type if names else pa.float32()
    # A first column of the dimensions' own type is one of them, unless nothing else can be the ids.
    if len(names) > 1 and (first != table.columns[-1].type or (pa.types.is_integer(first) and not levels)):
        places.append(0)
    if places:
        return table.column(places[0]), table.remove_column(places[0])
    if len(levels) != 1:
        raise InputError("no column holds the ids. Add one named node.")
    return levels[0][1], table


def _vectors(pa: Any, columns: list[Any]) -> Any:
    """Of one column of lists, or of a column for each dimension."""
    if len(columns) == 1 and hasattr(columns[0].type, "value_type"):
        lengths = pa.compute.list_value_length(columns[0]).fill_null(0).to_numpy()
        if len(odd := np.flatnonzero(lengths != lengths[0])):
            raise InputError(
                f"row {odd[0]}: the vector has {lengths[odd[0]]} numbers, and the first {lengths[0]}"
            )
        return (
            pa.compute.list_flatten(columns[0])
            .cast("float32", safe=False)
            .to_numpy()
            .reshape(len(lengths), -1)
        )
    return np.column_stack([column.cast("float32", safe=False).to_numpy() for column in columns])


def load(path: Path) -> _core.Model:
    pa, table = arrow(), read(path)
    try:
        ids, table = _take_ids(pa, table)
        if table.num_columns == 0 or table.num_rows == 0:
            raise InputError("needs rows with the columns node and vector")
        if pa.types.is_floating(ids.type):
            check_exact(ids.to_numpy(), "the column of ids")
        named = [table[name] for name in table.column_names if name.lower() == "vector"]
        return Model(ids.to_pylist(), _vectors(pa, named[:1] or table.columns))._model
    except (InputError, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from error


def save(native: _core.Model, types: list[str], path: Path) -> None:
    pa, model = arrow(), wrap_model(native)
    whole = model._ids.kinds == [NUMBER] and all(type(node) is int and abs(node) < 2**63 for node in model)
    vectors = pa.FixedSizeListArray.from_arrays(pa.array(model.vectors.reshape(-1)), model.vectors.shape[1])
    table = pa.table({"node": model.ids if whole else model._ids.texts, "vector": vectors})
    if types:
        table = table.add_column(1, "type", pa.array(types))
    # Encoded in memory, so that the library writes the file whole or not at all.
    sink = pa.BufferOutputStream()
    pa.parquet.write_table(table, sink, compression="none", use_dictionary=False, write_page_checksum=True)
    _core.save_bytes(np.frombuffer(sink.getvalue(), np.uint8), path)
