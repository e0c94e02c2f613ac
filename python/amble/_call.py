"""What every function shares: options from the C++ declarations, and progress."""

import inspect
import numbers
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

import numpy as np

from amble import _core
from amble._reporter import Reporter

Function = TypeVar("Function", bound=Callable[..., Any])


class Declaration(NamedTuple):
    name: str
    kind: str
    help: str
    default: object
    choices: list[str]

    def describe(self) -> str:
        choices = f" One of {', '.join(self.choices)}." if self.choices else ""
        default = "" if self.default is None else f" Default: {self.default!r}."
        return f"{self.help}.{choices}{default}"


DECLARED = {name: [Declaration(*row) for row in rows] for name, rows in _core.declared_keywords().items()}


def with_options(function: Function) -> Function:
    """Spells out `**options: Unpack[X]` in the signature and the docstring, for help() and notebooks."""
    keyword_set = re.findall(r"\w+", function.__annotations__["options"])[-1]
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    lines = [inspect.cleandoc(function.__doc__ or ""), "", "Options:"]
    for option in DECLARED[keyword_set]:
        if option.name not in signature.parameters:
            parameters.append(
                inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
            )
        lines.append(f"    {option.name}: {option.describe()}")
    function.__dict__["__signature__"] = signature.replace(parameters=parameters)
    function.__doc__ = "\n".join(lines)
    return function


def _plain(value: object) -> object:
    """The value in built-in types, which are all that the bindings take."""
    if isinstance(value, np.timedelta64):
        return value.astype("timedelta64[us]").item()  # In nanoseconds it would be a bare number.
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return [_plain(item) for item in value]
    return value


def _keyword(name: str, value: object) -> object:
    value = _plain(value)
    if name == "half_life" and isinstance(value, timedelta | float):
        return f"{value.total_seconds():.15g}s" if isinstance(value, timedelta) else str(value)
    if not isinstance(value, list) or any(isinstance(item, numbers.Number) for item in value):
        return value
    # What the command line separates by commas may be a list: columns, and the steps of a metapath.
    items = [",".join(map(str, item)) if isinstance(item, list) else str(item) for item in value]
    one_list = name.endswith("columns") or (name == "metapath" and not any("," in item for item in items))
    return ",".join(items) if one_list else items


@contextmanager
def calling(keyword_set: str, options: Mapping[str, object], *, quiet: bool = True) -> Iterator[_core.Call]:
    """Checks the options, and gives what the bindings take them from."""
    reporter = Reporter()
    keywords = {name: _keyword(name, value) for name, value in options.items()}
    try:
        yield _core.Call(keyword_set, keywords, None if quiet else reporter)
    finally:
        reporter.close()
