"""What every function shares: options from the C++ declarations, and progress."""

import inspect
import numbers
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

import numpy as np

from amble import _core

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


class Reporter:
    """Notes go to standard error, and so does a bar if that is a terminal or a notebook."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""
        self._shows_bar = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def note(self, text: str) -> None:
        write = print if self._bar is None else self._bar.write
        write(text.rstrip("\n"), file=sys.stderr)

    def progress(self, stage: str, unit: str, done: int, total: int, loss: float | None) -> None:
        if not self._shows_bar:
            return
        if stage != self._stage:
            self.close()
            self._stage = stage
            self._bar = _new_bar(desc=stage, unit=f" {unit}", initial=done, unit_scale=True, delay=0.2)
        self._bar.total = total or None
        if loss is not None:
            self._bar.set_postfix_str(f"loss {loss:.4f}", refresh=False)
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar, self._stage = None, ""


def _new_bar(**settings: Any) -> Any:
    with warnings.catch_warnings():
        # Without ipywidgets tqdm draws its text bar, which serves as well.
        warnings.filterwarnings("ignore", message="IProgress not found")
        from tqdm.auto import tqdm
    return tqdm(**settings)


@contextmanager
def calling(keyword_set: str, options: Mapping[str, object], *, quiet: bool = True) -> Iterator[_core.Call]:
    """Checks the options, and gives what the bindings take them from."""
    reporter = Reporter()
    keywords = {name: _keyword(name, value) for name, value in options.items()}
    try:
        yield _core.Call(keyword_set, keywords, None if quiet else reporter)
    finally:
        reporter.close()
