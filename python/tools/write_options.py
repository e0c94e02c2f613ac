"""Prints python/amble/_options.py from the C++ declarations of the installed package."""

import textwrap

from amble._call import DECLARED, Declaration

HEADER = '''\
"""The keyword arguments of each function, for editors. Written by python/tools/write_options.py."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypedDict


class HasVectors(Protocol):
    """An amble.Model."""

    @property
    def vectors(self) -> Any: ...
'''
BY_KIND = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "text": "str",
    "texts": "str | Sequence[str]",
    "numbers": "float | Sequence[float]",
}
BY_NAME = {
    "text_model": "str | PathLike[str]",
    "checkpoint": "str | PathLike[str]",
    "init": "str | PathLike[str] | HasVectors | tuple[Any, Any]",
    "align": "str | PathLike[str] | HasVectors | tuple[Any, Any]",
    "columns": "str | Sequence[str]",
    "node_columns": "str | Sequence[str]",
    "metapath": "str | Sequence[str] | Sequence[Sequence[str]]",
}
# Arguments that a function names itself.
POSITIONAL = {"k"}


def annotation(option: Declaration) -> str:
    if not option.choices:
        return BY_NAME.get(option.name, BY_KIND[option.kind])
    words = [f'"{choice}"' for choice in option.choices] + [
        choice for choice in option.choices if choice.isdigit()
    ]
    return f"Literal[{', '.join(words)}]"


def field(option: Declaration) -> str:
    text = option.describe().replace("\\", "\\\\").replace('"', "'")
    docstring = textwrap.fill(f'"""{text}"""', 110, initial_indent="    ", subsequent_indent="    ")
    return f"    {option.name}: {annotation(option)} | None\n{docstring}\n"


def module_text() -> str:
    """Each class extends the largest earlier one that it contains."""
    text = HEADER
    written: dict[str, list[Declaration]] = {"TypedDict": []}
    for name, options in sorted(DECLARED.items(), key=lambda item: len(item[1])):
        contained = [base for base, fields in written.items() if all(option in options for option in fields)]
        base = max(contained, key=lambda base: len(written[base]))
        own = [option for option in options if option not in written[base] and option.name not in POSITIONAL]
        text += f"\n\nclass {name}({base}, total=False):\n" + "".join(map(field, own))
        written[name] = options
    return text


if __name__ == "__main__":
    print(module_text(), end="")
