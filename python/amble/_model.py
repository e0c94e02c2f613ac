from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from amble import _core
from amble._call import calling, with_options
from amble._errors import InputError
from amble._features import feature_inputs
from amble._graph import Graph, as_graph, wrap_graph
from amble._ids import Ids, spell_all, unwrapped
from amble._labels import label_objects, labels_input
from amble._libraries import as_indexed
from amble._predicting import Predicting
from amble._removal import removal_tables
from amble._sources import ids_of, natives, paths_in, sources_of
from amble._tables import as_array, existing, is_instance

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from amble._options import (
        ClassifyNodesOptions,
        ClusterNodesOptions,
        ExportOptions,
        FileOptions,
        ReportOptions,
        SimilarOptions,
        UpdateOptions,
    )

# The copy takes about as long to make as this many searches without it.
_SEARCHES_BEFORE_COPYING = 3


class Model(Predicting):
    """A vector for each node. It never changes, and can be used from many threads."""

    __module__ = "amble"
    _ids: Ids
    _searches = 0
    _search_copy: _core.SearchCopy | None = None

    def __init__(self, ids: Sequence[Hashable], vectors: ArrayLike) -> None:
        """Takes a copy of vectors from elsewhere, to score, search or save them."""
        nodes = ids.tolist() if hasattr(ids, "tolist") else list(map(unwrapped, ids))
        array = np.ascontiguousarray(as_array(vectors), np.float32)
        if array.ndim != 2 or len(array) != len(nodes) or array.size == 0:
            raise InputError(
                f"{len(nodes)} ids need as many rows of numbers, not an array of shape {array.shape}"
            )
        if not (finite := np.isfinite(array).all(axis=1)).all():
            row = int(np.argmin(finite))
            raise InputError(f"row {row}: the vector of {nodes[row]!r} holds a value that is not finite")
        texts, kinds = spell_all(nodes)
        self._held = _core.make_model(texts, array, kinds)
        self._ids = Ids(self._held.network(), kinds, nodes)

    @property
    def ids(self) -> list[Any]:
        """The node of each row, as the object that was given; text for a file."""
        return self._ids.shown

    @property
    def titles(self) -> dict[Any, str]:
        """The title of each node that has one."""
        titles = _core.titles(self._ids.network)
        return {node: title for node, title in zip(self._ids.objects, titles, strict=False) if title}

    @property
    def vectors(self) -> NDArray[np.float32]:
        """One row for each node: a read-only view of the model's own memory."""
        return self._model.vectors()

    @property
    def graph(self) -> Graph:
        """The network that it was trained on."""
        return wrap_graph(self._model.network(), self._ids)

    @property
    def options(self) -> dict[str, Any]:
        """Every option that the method used, with its value."""
        return self._held.options()

    @property
    def history(self) -> list[dict[str, Any]]:
        """The losses during training: a name, an epoch and a loss for each stretch."""
        return self._held.history()

    def __len__(self) -> int:
        return len(self._ids.network)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ids.objects)

    def __contains__(self, node: object) -> bool:
        return self._ids.row(node) is not None

    def __getitem__(self, nodes: object) -> NDArray[np.float32]:
        """A node's vector, or a row for each node of a list or an array. An unknown node is a KeyError.

        Booleans, one for each of `ids`, select rows.
        """
        nodes = unwrapped(nodes)
        if isinstance(nodes, Iterable) and not isinstance(nodes, str | bytes | tuple | frozenset):
            return self.vectors[self._rows(nodes)]
        row, held = self._row(nodes), self._for_one_question()
        vector: NDArray[np.float32] = (
            held.vector(row) if isinstance(held, _core.OpenModel) else self.vectors[row]
        )
        return vector

    def _row(self, node: object, *, or_title: bool = False) -> int:
        row = self._ids.row(node)
        try:
            if row is None and or_title and isinstance(node, str):
                return _core.find_by_id_or_title(self._ids.network, [node])[0]
            return _core.find_nodes(self._ids.network, [self._ids.text_of(node)])[0] if row is None else row
        except InputError as error:
            raise KeyError(str(error)) from None

    def _rows(self, nodes: Iterable[object] | None, *, or_title: bool = False) -> list[int]:
        if nodes is None:
            return list(range(len(self)))
        if isinstance(nodes, str):
            raise TypeError(f"nodes is a list. For one node, give [{nodes!r}].")
        items = nodes.tolist() if hasattr(nodes, "tolist") else list(map(unwrapped, nodes))
        is_mask = items and all(isinstance(item, bool | np.bool_) for item in items)
        if not is_mask or any(isinstance(node, bool) for node in self):
            return [self._row(item, or_title=or_title) for item in items]
        if len(items) != len(self):
            raise IndexError(f"the mask has {len(items)} values for {len(self)} nodes")
        # As in pandas, a Series whose index is the nodes selects by them, in whatever order it has them.
        index: Any = getattr(nodes, "index", None)
        if is_instance(index, "pandas", "Index") and not is_instance(index, "pandas", "RangeIndex"):
            rows = list(map(self._ids.row, index))
            if None not in rows:
                return sorted(row for row, kept in zip(rows, items, strict=True) if kept and row is not None)
        return [row for row, kept in enumerate(items) if kept]

    def _copy_for_search(self, call: _core.Call) -> _core.SearchCopy | None:
        self._searches += 1
        if self._searches == _SEARCHES_BEFORE_COPYING + 1:
            with suppress(InputError):  # It does not fit in memory, and searches work without it.
                self._search_copy = _core.search_copy(call, self._model)
        return self._search_copy

    def _similar_to_node(self, call: _core.Call, row: int) -> list[tuple[Any, float]]:
        held, ids = self._for_one_question(), self._ids.by_row
        if isinstance(held, _core.OpenModel):
            return _core.similar_in_file(call, held, [row], ids)[0]
        return _core.similar(call, held, [row], ids, self._copy_for_search(call))[0]

    def _similar_to_vector(self, call: _core.Call, vector: list[float]) -> list[tuple[Any, float]]:
        held, ids = self._for_one_question(), self._ids.by_row
        if isinstance(held, _core.OpenModel):
            return _core.similar_to_vector_in_file(call, held, vector, ids)
        return _core.similar_to_vector(call, held, vector, ids, self._copy_for_search(call))

    @with_options
    def similar(
        self,
        node: object = None,
        k: int = 10,
        *,
        text: str | None = None,
        vector: ArrayLike | None = None,
        **options: Unpack[SimilarOptions],
    ) -> list[tuple[Any, float]]:
        """The k nodes nearest to `node`, a `text` or any `vector`: best first, each with its cosine.

        A title may stand for its node.
        """
        if sum(given is not None for given in (node, text, vector)) != 1:
            raise TypeError("similar takes a node or a text or a vector")
        with calling("SimilarOptions", {"k": k, **options}) as call:
            if vector is not None:
                return self._similar_to_vector(call, _one_vector(vector))
            if text is not None:
                return _core.similar_to_text(call, self._model, text, self._ids.by_row)
            return self._similar_to_node(call, self._row(node, or_title=True))

    @with_options
    def similar_many(
        self,
        nodes: Iterable[object] | None = None,
        k: int = 10,
        *,
        quiet: bool = False,
        **options: Unpack[SimilarOptions],
    ) -> dict[Any, list[tuple[Any, float]]]:
        """What `similar` gives for each of `nodes`, or of all nodes; far quicker than a loop."""
        rows, ids = self._rows(nodes, or_title=True), self._ids.objects
        with calling("SimilarOptions", {"k": k, **options}, quiet=quiet) as call:
            found = _core.similar(call, self._model, rows, ids, self._copy_for_search(call))
        return {ids[row]: nearest for row, nearest in zip(rows, found, strict=True)}

    @with_options
    def save_similar(
        self,
        path: str | os.PathLike[str],
        nodes: Iterable[object] | None = None,
        k: int = 10,
        *,
        quiet: bool = False,
        **options: Unpack[SimilarOptions],
    ) -> None:
        """Writes what `similar_many` finds as a .csv or .tsv table."""
        with calling("SimilarOptions", {"k": k, **options}, quiet=quiet) as call:
            _core.save_similar(call, self._model, self._rows(nodes, or_title=True), Path(path).expanduser())

    @with_options
    def classify(
        self, nodes: object, *, quiet: bool = False, **options: Unpack[ClassifyNodesOptions]
    ) -> list[tuple[Any, Any, float]]:
        """Each node without a label, with its likeliest label and the chance that this is right.

        If some given node has several labels, a node is listed again for each other one that it likely has.

        Args:
            nodes: The known labels, as for amble.eval.classify.
            quiet: Shows no progress or notes.
        """
        with calling("ClassifyNodesOptions", options, quiet=quiet) as call:
            rows = _core.classify_nodes(call, self._model, labels_input(nodes, self._ids), self._ids.objects)
        given = label_objects(nodes)
        return [(node, given.get(label, label), confidence) for node, label, confidence in rows]

    @with_options
    def cluster(
        self, k: int | None = None, *, quiet: bool = False, **options: Unpack[ClusterNodesOptions]
    ) -> dict[Any, int | None]:
        """Each node's cluster, from 0 for the largest on; None for a zero vector.

        Args:
            k: How many clusters to find; by default, as many as stand apart best.
            quiet: Shows no progress or notes.
        """
        with calling("ClusterNodesOptions", {"k": k, **options}, quiet=quiet) as call:
            return _core.cluster_nodes(call, self._model, self._ids.objects)

    @with_options
    def update(
        self,
        edges: object = None,
        nodes: object = None,
        *,
        features: object = None,
        feature_columns: str | Sequence[str] | None = None,
        remove: object = None,
        quiet: bool = False,
        **options: Unpack[UpdateOptions],
    ) -> Model:
        """A new model with more or fewer nodes, links, text and features. Without refine, old vectors stay.

        Args:
            edges: The new links, as anything that `train` takes.
            nodes: A path or a table with the new nodes' types and text.
            features: Their features, as for `train`. Columns are matched with the model's by name.
            feature_columns: The columns of `nodes` that are features; by default, the model's.
            remove: What to take out afterwards: a list of nodes, of (source, target) or of (source, target,
                relation); or a table or a path that lists nodes or links.
            quiet: Shows no progress or notes.
        """
        with calling("UpdateOptions", options, quiet=quiet) as call:
            if remove is not None and edges is None and nodes is None and features is None:
                empty = _core.empty_network()
                change = wrap_graph(empty, Ids(empty))
            elif isinstance(edges, Graph) or as_indexed(edges, options) is not None:
                change = as_graph(edges, nodes, call, options, features, feature_columns)
            else:
                links = sources_of(edges, "edge", ids=self._ids)
                listed = sources_of(nodes, "node", ids=self._ids)
                inputs = feature_inputs(features, feature_columns, nodes, self._ids)
                inputs.add_text_model(call)
                network = _core.read_change(call, self._model, natives(links), natives(listed), inputs)
                change = wrap_graph(network, ids_of(network, links, listed))
            tables = removal_tables(remove, self._ids)
            updated, removed, added = _core.update(call, self._model, change._network, tables)
        kinds, given = self._ids.updated(change._ids, removed, added)
        updated.set_id_kinds(kinds)
        return wrap_model(updated, given)

    @with_options
    def save(
        self, path: str | os.PathLike[str], *, quiet: bool = False, **options: Unpack[ExportOptions]
    ) -> None:
        """Writes the format that the extension names: .amble, .csv, .tsv, .npy, .emb, .bin or .parquet."""
        with calling("ExportOptions", options, quiet=quiet) as call:
            self._model.save(call, os.path.expanduser(path))  # noqa: PTH111

    @with_options
    def report(
        self,
        path: str | os.PathLike[str],
        nodes: object = None,
        *,
        quiet: bool = False,
        **options: Unpack[ReportOptions],
    ) -> None:
        """Writes one web page with a map of the nodes, scores and losses. Needs the extra `report`.

        Args:
            path: The .html file.
            nodes: Labels to colour and score by, as for amble.eval.classify.
            quiet: Shows no progress or notes.
        """
        from amble import _report

        output = Path(path).expanduser()
        labels = labels_input(nodes, self._ids)
        _core.check_report_path(output, paths_in(labels))
        _report.check_installed()
        with calling(
            "ReportOptions", {**options, "title": options.get("title") or output.stem}, quiet=quiet
        ) as call:
            content = _core.report_content(call, self._model, labels)
            page = _report.render(self._model, content)
        _core.save_bytes(np.frombuffer(page.encode(), np.uint8), output)

    def query_vectors(self, relation: str = "") -> NDArray[np.float32]:
        """For task="links": a row for each node, whose dot products with `vectors` rank its links.

        "R^-1" asks for the relation R from its far end, and "^-1" for the links that lead to the node.
        """
        return self._model.query_vectors(relation).vectors()

    def to_pandas(self) -> Any:
        """A DataFrame with the nodes as its index and a column for each dimension."""
        import pandas as pd

        return pd.DataFrame(
            self.vectors, pd.Index(self._ids.objects, name="node", tupleize_cols=False), copy=True
        )

    def to_gensim(self) -> Any:
        """A copy as gensim's KeyedVectors. gensim takes an integer for a row number, so the keys are text."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.add_vectors(self._ids.texts, self.vectors)
        return keyed

    def __repr__(self) -> str:
        rows, columns = len(self), self._held.dimensions()
        method = f", by {self.options['method']}" if "method" in self.options else ""
        return f"<amble.Model of {rows:,} nodes in {columns} dimensions{method}>"

    def __deepcopy__(self, memo: object) -> Model:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._model.to_bytes(), self._ids.given)


def _one_vector(vector: ArrayLike) -> list[float]:
    array = as_array(vector)
    if array.dtype.kind not in "iuf" or array.size != max(array.shape, default=0):
        raise InputError(f"a vector is one row of numbers, not {array.dtype} in the shape {array.shape}")
    numbers: list[float] = array.ravel().astype(np.float64).tolist()
    return numbers


def wrap_model(native: _core.Model | _core.OpenModel, given: list[Any] | None = None) -> Model:
    model = Model.__new__(Model)
    model._held, model._ids = native, Ids(native.network(), native.id_kinds(), given)
    return model


def _unpickle(content: bytes, given: list[Any] | None) -> Model:
    return wrap_model(_core.Model.from_bytes(content), given)


@with_options
def load(path: str | os.PathLike[str], *, quiet: bool = False, **options: Unpack[FileOptions]) -> Model:
    """Reads a model, or vectors in any format of Model.save from any tool.

    A large .amble file stays open, and is read only as far as the first few single questions need it.
    """
    with calling("FileOptions", options, quiet=quiet) as call:
        opened = _core.open_model(call, existing(path))
        model = wrap_model(opened.whole(call) if opened.is_whole() else opened)
    model._load_options = options
    return model


def as_model(model: Model | str | os.PathLike[str]) -> Model:
    return model if isinstance(model, Model) else load(model, quiet=True)


def given_model(name: str, vectors: Any) -> Model:
    """The argument `name` as a Model."""
    if isinstance(vectors, tuple) and len(vectors) == 2:
        return Model(*vectors)
    if not isinstance(vectors, Model | str | os.PathLike):
        raise TypeError(f"{name} is a path, a Model or a pair (ids, vectors), not a {type(vectors).__name__}")
    return as_model(vectors)
