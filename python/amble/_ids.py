"""The library's ids are text. This maps them to the caller's objects, and back."""

import ast
import math
from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble import _core
from amble._errors import InputError

# How an id's text becomes an object again. Model files hold these numbers, and never pickled code.
TEXT, NUMBER, LITERAL, TYPED = range(4)
# Making Python objects of all ids, and a dict of those, takes longer than so many scans of their texts.
_SCANS_BEFORE_INDEXING = 64


def unwrapped(node: Any) -> Any:
    """A tensor or an array of one number, as that number; also inside a tuple."""
    if type(node) is tuple:
        return tuple(map(unwrapped, node))
    return node.item() if getattr(node, "ndim", None) == 0 and not isinstance(node, np.generic) else node


def check_exact(ids: NDArray[Any], where: str) -> None:
    """Refuses floats so large that their type cannot tell one whole number from the next."""
    if len(rounded := ids[np.abs(ids) >= 2.0 ** (np.finfo(ids.dtype).nmant + 1)]):
        raise InputError(
            f"{where} holds {ids.dtype} ids, and {rounded[0]:.0f} is too large for that type to keep its "
            "digits. Read the ids again as integers or text."
        )


def _literal(node: object) -> object:
    """`node` in built-in types that ast.literal_eval can restore. Raises TypeError if it has others."""
    if isinstance(node, np.generic):
        node = node.item()
    if isinstance(node, tuple):
        return tuple(map(_literal, node))
    if node is None or type(node) in (str, bytes, int, float, bool):
        return node
    raise TypeError


def spell(node: object) -> tuple[str, int]:
    """An id's text, which is empty for a missing value, and its kind."""
    if isinstance(node, str):
        return str.__str__(node), TEXT
    if node is None or type(node).__name__ in ("NAType", "NaTType"):
        return "", TEXT
    if isinstance(node, int | np.integer) and not isinstance(node, bool):
        return str(int(node)), NUMBER
    if isinstance(node, float | np.floating):
        return "" if math.isnan(node) else repr(float(node)).removesuffix(".0"), NUMBER
    if isinstance(node, Decimal):
        text = "" if node.is_nan() else f"{node:f}"
        return text.rstrip("0").rstrip(".") if "." in text else text, NUMBER
    node = unwrapped(node)
    if type(node) in (int, float):
        return spell(node)
    try:
        return repr(_literal(node)), LITERAL
    except TypeError:
        return str(node), TEXT


def spell_all(nodes: Sequence[Hashable]) -> tuple[list[str], list[int]]:
    """Distinct texts for distinct nodes, and their kinds."""
    types = set(map(type, nodes))
    if types <= {str} or types == {int}:
        texts, kinds = list(map(str, nodes)), [NUMBER] if int in types else []
    else:
        texts, kinds = map(list, zip(*map(spell, nodes), strict=True))
        counts = Counter(texts)
        for row, node in enumerate(nodes):
            if counts[texts[row]] > 1 and isinstance(node, str):  # "1" beside 1
                texts[row], kinds[row] = repr(texts[row]), LITERAL
    if "" in texts:
        raise InputError(f"the node in row {texts.index('')} has no id")
    if len(set(texts)) < len(texts):
        repeated = Counter(texts).most_common(1)[0][0]
        raise InputError(f"several nodes have the id {repeated!r} when written as text. Give each its own.")
    return texts, kinds


def _restore(text: str, kind: int) -> Any:
    try:
        if kind == NUMBER:
            number = float(text) if "." in text or "e" in text else int(text)
            return number if spell(number)[0] == text else text
        if kind == LITERAL:
            return ast.literal_eval(text)
        if kind == TYPED:
            node_type, _, index = text.rpartition(":")
            return node_type, int(index)
    except (ValueError, SyntaxError):
        pass  # Such as "user:1", which bipartite=True made of the number 1.
    return text


def _without(items: list[Any], rows: Sequence[int]) -> list[Any]:
    gone = set(rows)
    return [item for row, item in enumerate(items) if row not in gone] if gone else items


class Ids:
    """A graph's ids. `kinds` has one for each node, one for all, or none when all are text."""

    def __init__(
        self, network: _core.Network, kinds: Sequence[int] = (), objects: list[Any] | None = None
    ) -> None:
        self.network = network
        self._scans = 0
        self.kinds = list(kinds)
        # The caller's own objects, where the kinds alone might not bring them back.
        self.given = objects

    @cached_property
    def texts(self) -> list[str]:
        return self.network.ids()

    @cached_property
    def objects(self) -> list[Any]:
        if self.given is not None:
            return self.given
        if not self.kinds:
            return self.texts
        return list(map(_restore, self.texts, self.each_kind))

    def __getitem__(self, row: int) -> Any:
        """One of `objects`, without making the others."""
        kind = self.kinds[0] if len(self.kinds) == 1 else self.kinds[row] if row < len(self.kinds) else TEXT
        return _restore(_core.id_at(self.network, row), kind)

    @property
    def by_row(self) -> "Ids | list[Any]":
        """For naming a few nodes."""
        return self.objects if self.given is not None or "objects" in vars(self) else self

    def _is_its_text(self, node: object) -> bool:
        """Whether str(node) is all that is needed to find it."""
        return type(node) in (str, int) and self.given is None and self.kinds in ([], [NUMBER])

    @cached_property
    def each_kind(self) -> list[int]:
        """Nodes that the command added to a model have none of their own, and are text."""
        if len(self.kinds) == 1:
            return self.kinds * len(self.texts)
        return self.kinds + [TEXT] * (len(self.texts) - len(self.kinds))

    def updated(
        self, more: "Ids", removed: Sequence[int], added: Sequence[int]
    ) -> tuple[list[int], list[Any] | None]:
        """The kinds and the given objects, once the `removed` rows are gone and the `added` of `more` follow.

        It avoids a pass over the old nodes where it can, as that would take longer than a small update.
        """
        new_kinds, new_objects = [more.each_kind[row] for row in added], [more.objects[row] for row in added]
        restored = (_restore(more.texts[row], more.each_kind[row]) for row in added)
        plain = self.given is None and all(
            type(one) is type(other) and one == other
            for one, other in zip(restored, new_objects, strict=True)
        )
        given = None if plain else _without(self.objects, removed) + new_objects
        if len(self.kinds) < 2 and set(new_kinds) <= set(self.kinds or [TEXT]):
            return self.kinds, given
        kinds = _without(self.each_kind, removed) + new_kinds
        return kinds[:1] if len(set(kinds)) == 1 else kinds, given

    @cached_property
    def shown(self) -> list[Any]:
        """A copy for the caller, so that sorting it cannot mislead later look-ups."""
        return list(self.objects)

    @cached_property
    def _rows(self) -> dict[Any, int]:
        return {node: row for row, node in enumerate(self.objects)}

    @cached_property
    def _rows_by_text(self) -> dict[str, int]:
        return (
            self._rows if self.objects is self.texts else {text: row for row, text in enumerate(self.texts)}
        )

    def row(self, node: object) -> int | None:
        """Also by the id's text, so that 7 finds the "7" of a file."""
        node = unwrapped(node)
        if self._scans < _SCANS_BEFORE_INDEXING and self._is_its_text(node):
            self._scans += 1
            return _core.scan_for_id(self.network, str(node).encode(errors="surrogatepass"))
        row = self._rows.get(node) if isinstance(node, Hashable) else None
        return self._rows_by_text.get(spell(node)[0]) if row is None else row

    def row_of_text(self, text: str) -> int | None:
        return self._rows_by_text.get(text)

    def texts_of(self, nodes: Sequence[object]) -> list[str]:
        """`text_of` for each, and quick for the usual kinds."""
        if all(map(self._is_its_text, nodes)):
            return list(map(str, nodes))
        rows, texts = self._rows, self.texts
        return [texts[rows[n]] if type(n) in (str, int) and n in rows else self.text_of(n) for n in nodes]

    def text_of(self, node: object) -> str:
        """What the library calls the node, whether or not the graph has it."""
        row = None if self._is_its_text(node) else self.row(node)
        return spell(node)[0] if row is None else self.texts[row]
