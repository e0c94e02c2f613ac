"""Graphs whose nodes already have an order, and whose links are arrays of positions in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble import _core
from amble._errors import InputError
from amble._ids import NUMBER, TYPED, Ids, spell, spell_all


@dataclass
class Links:
    """Links of one relation, between nodes given by their rows."""

    sources: NDArray[Any]
    targets: NDArray[Any]
    weights: NDArray[Any] | None = None
    relation: str = ""

    def __post_init__(self) -> None:
        index = np.int32 if self.sources.dtype == self.targets.dtype == np.int32 else np.int64
        self.sources = np.ascontiguousarray(self.sources, index)
        self.targets = np.ascontiguousarray(self.targets, index)
        if self.weights is not None:
            self.weights = (
                None if (self.weights == 1).all() else np.ascontiguousarray(self.weights, np.float64)
            )

    def __getitem__(self, rows: NDArray[Any]) -> "Links":
        return Links(
            self.sources[rows], self.targets[rows], None if self.weights is None else self.weights[rows]
        )

    def is_symmetric(self) -> bool:
        return _core.is_symmetric(self.sources, self.targets, self.weights)

    def by_relation(self, relations: Sequence[object] | NDArray[Any]) -> list["Links"]:
        """In order of first appearance, as from a file."""
        codes = {name: code for code, name in enumerate(dict.fromkeys(relations))}
        coded = np.fromiter(map(codes.__getitem__, relations), np.int64, len(relations))
        groups = np.split(np.argsort(coded, kind="stable"), np.cumsum(np.bincount(coded))[:-1])
        parts = [self[rows] for rows in groups]
        for part, name in zip(parts, codes, strict=False):
            part.relation = spell(name)[0]
        return parts


@dataclass
class Indexed:
    """A graph as its library holds it."""

    links: list[Links]
    # None when the links themselves must say: they are undirected if each is stored both ways.
    directed: bool | None = None
    # Either the nodes' objects, or how many numbered nodes each type has.
    nodes: list[Any] | None = None
    counts: dict[str, int] = field(default_factory=dict)
    types: Sequence[object] | None = None
    texts: Sequence[object] | None = None
    # As the argument of that name takes them.
    features: object = None
    guesses: list[str] = field(default_factory=list)

    def build(self, call: _core.Call, options: Mapping[str, object]) -> tuple[_core.Network, Ids]:
        asked = options.get("directed")
        mirrored = self.directed is None and not asked and all(links.is_symmetric() for links in self.links)
        directed = (
            bool(asked) if asked is not None else not mirrored if self.directed is None else self.directed
        )
        if directed and asked is None and self.directed is None:
            self.guesses.append(
                "The links are not stored both ways alike, and so are directed (or give directed=False)"
            )
        builder = _core.GraphBuilder(call, directed)
        kinds = self._add_nodes(builder)
        for links in self.links:
            self._check_weights(links, negatives=options.get("min_weight") is not None)
            builder.add_links(links.sources, links.targets, links.weights, links.relation, mirrored)
        network = builder.build(call, self.guesses)
        return network, Ids(network, kinds, self.nodes)

    def _add_nodes(self, builder: _core.GraphBuilder) -> list[int]:
        described = self.types is not None or self.texts is not None
        if self.nodes is not None:
            ids, kinds = spell_all(self.nodes)
            if not described:
                builder.add_nodes(ids)
                return kinds
        else:
            kinds = [NUMBER if "" in self.counts else TYPED]
            if not described:
                for name, count in self.counts.items():
                    builder.add_numbered_nodes(count, name)
                return kinds
            ids = [
                f"{name}:{i}" if name else str(i) for name, count in self.counts.items() for i in range(count)
            ]
        columns = [[""] * len(ids) if column is None else column for column in (self.types, self.texts)]
        for name, column in zip(("types", "texts"), columns, strict=True):
            if len(column) != len(ids):
                raise InputError(f"there are {len(column)} {name} for {len(ids)} nodes")
        for node, node_type, text in zip(ids, *columns, strict=True):
            builder.add_node(node, spell(node_type)[0], spell(text)[0])
        return kinds

    def _check_weights(self, links: Links, *, negatives: bool) -> None:
        weights = links.weights
        if weights is None or (np.isfinite(weights.sum()) and (negatives or weights.min() >= 0)):
            return
        row = int(np.argmin(np.isfinite(weights) & (negatives | (weights >= 0))))
        ends = [int(links.sources[row]), int(links.targets[row])]
        source, target = ends if self.nodes is None else [self.nodes[end] for end in ends]
        fault = "is missing or no number" if np.isnan(weights[row]) else f"is {weights[row]}"
        remedy = (
            "Give min_weight=0 to drop such links." if weights[row] < 0 else "Give it one, or drop the link."
        )
        raise InputError(f"the link from {source!r} to {target!r} (row {row}): its weight {fault}. {remedy}")
