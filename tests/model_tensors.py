"""Reads a .amble file as docs/output.md describes it."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]


def tensors_of(path: str | Path) -> Tensors:
    content = Path(path).read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    tensors = {}
    for name, entry in json.loads(content[8:start]).items():
        if name != "__metadata__":
            dtype = entry["dtype"][0].lower() + str(int(entry["dtype"][1:]) // 8)
            begin, end = entry["data_offsets"]
            tensors[name] = np.frombuffer(content[start + begin : start + end], dtype).reshape(entry["shape"])
    return tensors


def strings_of(tensors: Tensors, name: str) -> list[str]:
    text = tensors[f"{name}.bytes"].tobytes()
    return [text[begin:end].decode() for begin, end in pairwise(tensors[f"{name}.offsets"])]


def features_of(path: str | Path) -> list[dict[str, dict[str, float | None]]]:
    """For each source, the entries of the nodes that it holds. A gap is None."""
    tensors = tensors_of(path)
    sources = []
    for index in range(len(strings_of(tensors, "graph.features.text_models"))):
        prefix = f"graph.features.{index}"
        names = strings_of(tensors, f"{prefix}.columns")
        held, offsets, columns, values = (
            tensors[f"{prefix}.{part}"] for part in ("held", "offsets", "indices", "values")
        )
        entries = [
            (names[column], None if np.isnan(value) else float(value))
            for column, value in zip(columns, values, strict=True)
        ]
        ids = strings_of(tensors, "graph.ids")
        sources.append(
            {
                node: dict(entries[offsets[row] : offsets[row + 1]])
                for row, node in enumerate(ids)
                if held[row]
            }
        )
    return sources
