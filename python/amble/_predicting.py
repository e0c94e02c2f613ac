"""The methods of a Model that ask its link predictor."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._holding import Holding
from amble._ids import Ids, unwrapped
from amble._sources import natives, pair_sources, paths_in
from amble._tables import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import PredictOptions, ScoreOptions

# A target, a score and a relation; with explain=True also the nodes that speak for it.
Link = tuple[Any, ...]
_Tables = list[str | _core.Table]


def _items(nodes: Any, name: str) -> list[Any]:
    if isinstance(nodes, str):
        raise TypeError(f"{name} is a list. For one node, give [{nodes!r}].")
    return nodes.tolist() if hasattr(nodes, "tolist") else list(nodes)


def _table(data: Any, name: str, ids: Ids, second: str = "") -> _Tables:
    """None gives none. In a list, an item of two that is no node has a source and a `second` column."""
    if data is None:
        return []
    is_table = isinstance(data, str | os.PathLike | Mapping) or hasattr(data, "columns")
    if not is_table:
        items = _items(data, name)
        if second and items and isinstance(items[0], tuple | list) and ids.row(items[0]) is None:
            if any(not isinstance(item, tuple | list) or len(item) < 2 for item in items):
                raise TypeError(f"{name} mixes nodes and pairs")
            data = {"source": [item[0] for item in items], second: [item[1] for item in items]}
        else:
            data = {"node": ids.texts_of(items)}
    return [Source(data, "edge", name, ids).native]


class Predicting(Holding):
    _ids: Ids
    # With what it serves.
    _kept_serving: tuple[object, _core.Serving] | None = None

    if TYPE_CHECKING:

        def _row(self, node: object, *, or_title: bool = False) -> int: ...
        def _rows(self, nodes: Iterable[object] | None, *, or_title: bool = False) -> list[int]: ...

    def _serving(self, call: _core.Call, *, one_question: bool = False) -> _core.Serving:
        """Made once for the open file and once for the whole model, by the first thread that asks."""
        held = self._for_one_question() if one_question else self._model
        if (kept := self._kept_serving) is not None and kept[0] is held:
            return kept[1]
        with vars(self).setdefault("_serving_lock", threading.Lock()):
            # Another thread may have read the whole model meanwhile.
            held = self._held
            if self._kept_serving is None or self._kept_serving[0] is not held:
                self._kept_serving = held, _core.serving(call, held)
            return self._kept_serving[1]

    def _asker(self, serving: _core.Serving, node: object) -> int:
        row = self._ids.row(node)
        if row is None and isinstance(node := unwrapped(node), str):
            row = serving.find(node)
        return self._row(node, or_title=True) if row is None else row

    def _askers(self, call: _core.Call, nodes: Any, queries: object, *, skip_missing: bool) -> list[int]:
        if queries is not None and nodes is not None:
            raise TypeError("give nodes or queries, not both")
        if queries is not None:
            return []
        if nodes is not None and skip_missing:
            return self._serving(call).find_all(call, self._ids.texts_of(_items(nodes, "nodes")))
        return self._rows(nodes, or_title=True)

    def _lists(self, queries: object, among: object, exclude: object) -> tuple[_Tables, _Tables, _Tables]:
        return (
            _table(queries, "queries", self._ids, "relation"),
            _table(among, "among", self._ids),
            _table(exclude, "exclude", self._ids, "target"),
        )

    @with_options
    def predict(
        self,
        node: object = None,
        k: int = 10,
        *,
        basket: Iterable[object] | None = None,
        among: object = None,
        exclude: object = None,
        quiet: bool = False,
        **options: Unpack[PredictOptions],
    ) -> list[Link]:
        """The k likeliest links from `node` that the network lacks: each a target, a score and a relation.

        With explain=True, each also has a list of the nodes that speak most for it.

        Args:
            node: Who asks. Leave it out for someone whom the model has never seen.
            k: How many links to list.
            basket: Nodes that they link to, besides those in the network.
            among: The only nodes to offer: a list, a table or a path.
            exclude: Nodes not to offer, or pairs of a source and a target: a list, a table or a path.
            quiet: Shows no progress, and no notes of unknown ids.
        """
        if node is None and basket is None:
            raise TypeError("predict takes a node, a basket or both")
        with calling("PredictOptions", {"k": k, **options}, quiet=quiet) as call:
            serving = self._serving(call, one_question=True)
            rows = [] if node is None else [self._asker(serving, node)]
            names = None if basket is None else self._ids.texts_of(_items(basket, "basket"))
            request = (rows, names, *self._lists(None, among, exclude))
            return _core.predict(call, serving, request, self._ids.by_row)[0][2]

    @with_options
    def predict_many(
        self,
        nodes: Iterable[object] | None = None,
        k: int = 10,
        *,
        queries: object = None,
        among: object = None,
        exclude: object = None,
        skip_missing: bool = False,
        quiet: bool = False,
        **options: Unpack[PredictOptions],
    ) -> dict[Any, list[Link]]:
        """What `predict` gives for each of `nodes`, or of all nodes, on all threads.

        Args:
            nodes: Who asks.
            k: How many links to list for each.
            queries: In place of nodes: a table or a path with source and optionally relation, or a list of
                such pairs. The keys are then (source, relation), and unknown ones are left out with a note.
            among: As for `predict`.
            exclude: As for `predict`.
            skip_missing: Leaves out unknown nodes with a note, where they would be a KeyError.
            quiet: Shows no progress or notes.
        """
        with calling("PredictOptions", {"k": k, **options}, quiet=quiet) as call:
            rows = self._askers(call, nodes, queries, skip_missing=skip_missing)
            request = (rows, None, *self._lists(queries, among, exclude))
            found = _core.predict(call, self._serving(call), request, self._ids.objects)
        return {node if queries is None else (node, relation): links for node, relation, links in found}

    @with_options
    def save_predicted(
        self,
        path: str | os.PathLike[str],
        nodes: Iterable[object] | None = None,
        k: int = 10,
        *,
        queries: object = None,
        among: object = None,
        exclude: object = None,
        skip_missing: bool = False,
        quiet: bool = False,
        **options: Unpack[PredictOptions],
    ) -> None:
        """Writes what `predict_many` finds as a .csv or .tsv table, without holding it all in memory."""
        output = Path(path).expanduser()
        with calling("PredictOptions", {"k": k, **options}, quiet=quiet) as call:
            rows = self._askers(call, nodes, queries, skip_missing=skip_missing)
            lists = self._lists(queries, among, exclude)
            _core.check_save_ranking(output, paths_in(*lists))
            _core.save_predicted(call, self._serving(call), (rows, None, *lists), output)

    @with_options
    def score(
        self, pairs: object = None, *, quiet: bool = False, **options: Unpack[ScoreOptions]
    ) -> list[tuple[Any, Any, float, str | None]]:
        """Each pair's source, target, score and relation, in order. A link is scored as if it were hidden.

        Args:
            pairs: A list of (source, target) or (source, target, relation), a table or a path. By default,
                the network's own links. A pair with an unknown id scores NaN.
            quiet: Shows no progress or notes.
        """
        sources = pair_sources(pairs, "the pairs", self._ids)
        given = {text: cell for source in sources for text, cell in source.objects.items()}

        def node_of(text: str) -> object:
            row = self._ids.row_of_text(text)
            return given.get(text, text) if row is None else self._ids.objects[row]

        with calling("ScoreOptions", options, quiet=quiet) as call:
            return _core.score(call, self._serving(call), natives(sources), node_of)

    @with_options
    def save_scores(
        self,
        path: str | os.PathLike[str],
        pairs: object = None,
        *,
        quiet: bool = False,
        **options: Unpack[ScoreOptions],
    ) -> None:
        """Writes what `score` finds as a .csv or .tsv table."""
        output, tables = Path(path).expanduser(), natives(pair_sources(pairs, "the pairs", self._ids))
        _core.check_save_ranking(output, paths_in(tables))
        with calling("ScoreOptions", options, quiet=quiet) as call:
            _core.save_scores(call, self._serving(call), tables, output)
