"""Parquet, through pyarrow. The bindings call arrow, read_table, load and save."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from amble import _core
from amble._errors import InputError
from amble._ids import NUMBER
from amble._model import Model, wrap_model
from amble._tables import Source


def arrow() -> Any:
    try:
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError as error:
        raise InputError("Parquet needs pyarrow. Run: pip install pyarrow") from error
    return pyarrow


def read(path: str | os.PathLike[str]) -> Any:
    """A file, or a folder of parts."""
    pa = arrow()
    if not Path(path).exists():
        raise InputError(f"{path}: no such file")
    try:
        # An absolute path cannot be taken for an address, such as s3://.
        table = pa.parquet.read_table(Path(path).absolute(), page_checksum_verification=True)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from error
    return table.drop_columns([name for name in table.column_names if name.startswith("__index_level_")])


def read_table(path: Path) -> str | _core.Table:
    return Source(read(path), "edge", str(path)).native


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
    if table.num_columns < 2 or table.num_rows == 0:
        raise InputError(f"{path}: needs rows with the columns node and vector")
    names = [name.lower() for name in table.column_names]
    columns = list(table.columns)
    ids = columns.pop(names.index("node") if "node" in names else 0).to_pylist()
    if "vector" in names:
        columns = [table.column(names.index("vector"))]
    try:
        return Model(ids, _vectors(pa, columns))._model
    except (InputError, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from error


def save(native: _core.Model, path: Path) -> None:
    pa, model = arrow(), wrap_model(native)
    whole = model._ids.kinds == [NUMBER] and all(type(node) is int and abs(node) < 2**63 for node in model)
    vectors = pa.FixedSizeListArray.from_arrays(pa.array(model.vectors.reshape(-1)), model.vectors.shape[1])
    table = pa.table({"node": model.ids if whole else model._ids.texts, "vector": vectors})
    # Encoded in memory, so that the library writes the file whole or not at all.
    sink = pa.BufferOutputStream()
    pa.parquet.write_table(table, sink, compression="none", use_dictionary=False, write_page_checksum=True)
    _core.save_bytes(np.frombuffer(sink.getvalue(), np.uint8), path)
