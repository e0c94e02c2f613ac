"""Fills page.html. The user's text reaches it only as JSON, which the scripts show as text."""

import json
import shlex
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray
from plotly.offline import get_plotlyjs

from amble import _core

SCRIPTS = ("common.js", "heading.js", "groups.js", "map.js", "panel.js", "sections.js")
SHOWN_AS_GIVEN = ("title", "nodes", "dimensions", "placeable", "degree_counts", "history", "labels")


def _flags(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}={shlex.quote(str(item))}" for item in (value if isinstance(value, list) else [value])]


def _recipe(content: dict[str, Any]) -> dict[str, str] | None:
    """The training run, as a command and in Python. A model does not keep the names of its files."""
    if "method" not in content["options"]:
        return None
    network = content["network"]
    options = ({"directed": True} if network["directed"] else {}) | content["options"]
    has_nodes = bool(network["types"] or network["words"])
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    keywords = [f"{name}={value!r}" for name, value in options.items()]
    return {
        "method": options["method"],
        "command": " ".join(["amble train EDGES", *["--nodes NODES"] * has_nodes, "-o model.amble", *flags]),
        "python": f"amble.train({', '.join(['edges', *['nodes'] * has_nodes, *keywords])})",
    }


def _data(content: dict[str, Any], positions: NDArray[Any]) -> dict[str, Any]:
    centred = positions - (positions.min(axis=0) + positions.max(axis=0)) / 2
    x, y = (centred / (np.abs(centred).max() or 1)).round(5).T.tolist()
    points = {name: content["points"][name] for name in ("degrees", "clusters", "types", "texts")}
    # As pairs, since JavaScript would reorder an object's keys that look like numbers.
    named = {name: list(content["network"][name].items()) for name in ("types", "relations")}
    return {name: content.get(name) for name in SHOWN_AS_GIVEN} | {
        "version": _core.version,
        "network": content["network"] | named,
        "recipe": _recipe(content),
        "points": points | {"x": x, "y": y},
        "neighbours": content["neighbours"]
        | {"cosines": np.round(content["neighbours"]["cosines"], 3).tolist()},
    }


def _asset(name: str) -> str:
    return files("amble._report").joinpath(name).read_text("utf-8")


def html(content: dict[str, Any], positions: NDArray[Any]) -> str:
    data = json.dumps(_data(content, positions), separators=(",", ":"), allow_nan=False)
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        # Without "<", no text can end the element or open a comment in it.
        data=data.replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        scripts="\n".join(map(_asset, SCRIPTS)),
    )
