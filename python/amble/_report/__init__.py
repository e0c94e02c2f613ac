"""The report's page, from the content that frontend/report.cpp gathers. The bindings call both functions."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from amble import _core
from amble._errors import InputError


def check_installed() -> None:
    if missing := [name for name in ("plotly", "openTSNE") if find_spec(name) is None]:
        raise InputError(f"a report needs amble's extra 'report'. Run: pip install {' '.join(missing)}")


def render(model: _core.Model, content: dict[str, Any]) -> str:
    from amble._report import layout, page

    vectors = model.vectors()[content["points"]["rows"]].astype(np.float64)
    directions = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    positions = layout.positions(directions, content["layout_links"], content["seed"], content["threads"])
    return page.html(content, positions)
