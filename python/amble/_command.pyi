"""The module of python/src/command."""

from collections.abc import Sequence

def run(arguments: Sequence[str], /) -> int: ...
