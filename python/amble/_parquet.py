"""Parquet files as Arrow tables, through pyarrow."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from amble._errors import InputError
from amble._pandas_index import level_names


def arrow() -> Any:
    try:
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError as error:
        raise InputError("Parquet needs pyarrow. Run: pip install pyarrow") from error
    return pyarrow


def is_parquet(path: str) -> bool:
    """Also of a folder of parts."""
    return path.lower().rstrip("/").endswith(".parquet") or any(Path(path).glob("*.parquet"))


def read(path: str | os.PathLike[str]) -> Any:
    """A file, or a folder of parts."""
    pa = arrow()
    if not Path(path).exists():
        raise InputError(f"{path}: no such file")
    try:
        # An absolute path cannot be taken for an address, such as s3://.
        return pa.parquet.read_table(Path(path).absolute(), page_checksum_verification=True)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from error


def is_text(column: Any) -> bool:
    types = arrow().types
    kind = column.type.value_type if types.is_dictionary(column.type) else column.type
    return bool(types.is_string(kind) or types.is_large_string(kind) or str(kind) == "string_view")


def split_index(table: Any) -> tuple[list[tuple[str | None, Any]], Any]:
    """The levels of the index that pandas stored in an Arrow table, each with its name, and the rest."""
    levels: list[tuple[str | None, Any]] = []
    for level in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(level, dict):  # A RangeIndex, which no longer fits a table that was cut or joined
            numbers = np.arange(level["start"], level["stop"], level["step"])
            if len(numbers) == table.num_rows:
                levels.append((level["name"], arrow().chunked_array([numbers])))
        elif level in table.column_names:
            levels.append((None if re.fullmatch(r"__index_level_\d+__", level) else level, table[level]))
            table = table.drop_columns([level])
    # Tools that rewrite the file keep these columns, and lose the metadata.
    for name in [name for name in table.column_names if name.startswith("__index_level_")]:
        levels.append((None, table[name]))
        table = table.drop_columns([name])
    return levels, table


def with_index_first(table: Any) -> Any:
    """An Arrow table in the columns that its DataFrame would be read in."""
    levels, table = split_index(table)
    holds_text = any(is_text(column) for _, column in levels)
    names = level_names([name for name, _ in levels], table.column_names, holds_text=holds_text)
    for name, (_, column) in zip(reversed(names), reversed(levels), strict=True):
        if name is not None:
            table = table.add_column(0, str(name), column)
    return table
