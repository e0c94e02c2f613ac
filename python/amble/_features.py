"""Arrays, sparse matrices, tables and files as the features of nodes."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble import _core
from amble._errors import InputError
from amble._geometric import sparse_entries
from amble._ids import Ids
from amble._libraries import is_matrix
from amble._tables import Source, as_array, is_instance


def _floats(values: Any, name: str) -> NDArray[np.float32]:
    try:
        array = as_array(np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else values)  # type: ignore[no-untyped-call, unused-ignore]
        if array.dtype.kind in "biufO":
            # What is too large becomes infinite, and is reported with its place.
            with np.errstate(over="ignore"):
                return np.ascontiguousarray(array, np.float32)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be rows of real numbers, all equally long. Give categories in a table.")


def _matrix(data: Any, name: str) -> _core.FeatureMatrix:
    if is_matrix(data):
        entries = data.tocoo()
        places, values, shape = (entries.row, entries.col), entries.data, entries.shape
    elif hasattr(data, "coo") or "sparse" in str(getattr(data, "layout", "")):
        ends, values = sparse_entries(data)
        places, shape = tuple(ends), data.sizes() if hasattr(data, "coo") else data.shape
        values = np.ones(ends.shape[1]) if values is None else values
    else:
        values = _floats(data, name)
        values = values[:, None] if values.ndim == 1 else values
        places, shape = None, values.shape
    if len(shape) != 2:
        raise InputError(f"{name} has the shape {tuple(shape)}. Give it a row for each node.")
    if places is None:
        return _core.dense_features(name, values)
    rows, columns = (np.ascontiguousarray(place, np.int64) for place in places)
    return _core.sparse_features(name, shape[0], shape[1], rows, columns, _floats(values, name))


def _indexed_by_node(frame: Any, nodes: Any) -> Any:
    """An index without a name holds the ids, unless it only numbers the rows or is the node table's."""
    tables = nodes.values() if isinstance(nodes, Mapping) else nodes if isinstance(nodes, list) else [nodes]
    if (
        list(frame.index.names) != [None]
        or {"node", "id"} & {str(name).lower() for name in frame.columns}
        or frame.index.equals(sys.modules["pandas"].RangeIndex(len(frame)))
    ):
        return frame
    if any(is_instance(table, "pandas", "DataFrame") and table.index.equals(frame.index) for table in tables):
        return frame.reset_index(drop=True)
    return frame.rename_axis("node")


def _is_table(data: Any) -> bool:
    return (
        isinstance(data, str | os.PathLike | Mapping)
        or hasattr(data, "columns")
        or (hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"))
        or bool(getattr(getattr(data, "dtype", None), "names", None))
    )


def _is_source(data: Any) -> bool:
    """Whether it holds more than a row or a column does."""
    return _is_table(data) or len(getattr(data, "shape", ())) == 2


def _named_sources(features: Any) -> list[tuple[str, str, Any]]:
    """A name, a type and the data of each."""
    if features is None:
        return []
    if isinstance(features, Mapping) and all(map(_is_source, features.values())):
        return [(f"features[{key!r}]", str(key), data) for key, data in features.items()]
    if isinstance(features, list | tuple) and (not features or any(map(_is_source, features))):
        return [(f"features[{index}]", "", data) for index, data in enumerate(features)]
    return [("features", "", features)]


def feature_inputs(
    features: object, columns: str | Sequence[str] | None, nodes: object = None, ids: Ids | None = None
) -> _core.FeatureInputs:
    """The arguments features and feature_columns, for one call of the bindings."""
    names = [name.strip() for name in columns.split(",")] if isinstance(columns, str) else columns
    inputs = _core.FeatureInputs([] if names is None else [str(name) for name in names])
    for name, node_type, given in _named_sources(features):
        data = given.to_frame() if is_instance(given, "pandas", "Series") else given
        if _is_table(data):
            table = _indexed_by_node(data, nodes) if is_instance(data, "pandas", "DataFrame") else data
            inputs.add_tables([Source(table, "node", name, ids).native], node_type)
        else:
            inputs.add_matrix(_matrix(data, name), node_type)
    return inputs
