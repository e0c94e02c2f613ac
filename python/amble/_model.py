from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from amble import _core
from amble._call import calling, with_options
from amble._errors import InputError
from amble._graph import Graph, wrap_graph
from amble._ids import Ids, spell_all
from amble._tables import as_array, existing

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from amble._options import FileOptions, SimilarOptions


class Model:
    """A vector for each node. It never changes, and can be used from many threads."""

    __module__ = "amble"
    _model: _core.Model
    _ids: Ids

    def __init__(self, ids: Sequence[Hashable], vectors: ArrayLike) -> None:
        """Takes a copy of vectors from elsewhere, to score, search or save them."""
        nodes = ids.tolist() if hasattr(ids, "tolist") else list(ids)
        array = np.ascontiguousarray(as_array(vectors), np.float32)
        if array.ndim != 2 or len(array) != len(nodes) or array.size == 0:
            raise InputError(
                f"{len(nodes)} ids need as many rows of numbers, not an array of shape {array.shape}"
            )
        if not (finite := np.isfinite(array).all(axis=1)).all():
            row = int(np.argmin(finite))
            raise InputError(f"row {row}: the vector of {nodes[row]!r} holds a value that is not finite")
        texts, kinds = spell_all(nodes)
        self._model = _core.make_model(texts, array, kinds)
        self._ids = Ids(self._model.network(), kinds, nodes)

    @property
    def ids(self) -> list[Any]:
        """The node of each row, as the object that was given; text for a file."""
        return self._ids.shown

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
        return self._model.options()

    @property
    def history(self) -> list[dict[str, Any]]:
        """The losses during training: a name, an epoch and a loss for each stretch."""
        return self._model.history()

    def __len__(self) -> int:
        return len(self.vectors)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ids.objects)

    def __contains__(self, node: object) -> bool:
        return self._ids.row(node) is not None

    def __getitem__(self, nodes: object) -> NDArray[np.float32]:
        """A node's vector, or a row for each node of a list or an array. An unknown node is a KeyError."""
        if isinstance(nodes, Iterable) and not isinstance(nodes, str | bytes | tuple | frozenset):
            items: Any = nodes
            return self.vectors[list(map(self._row, items.tolist() if hasattr(items, "tolist") else items))]
        vector: NDArray[np.float32] = self.vectors[self._row(nodes)]
        return vector

    def _row(self, node: object) -> int:
        row = self._ids.row(node)
        try:
            return self._model.find([self._ids.text_of(node)])[0] if row is None else row
        except InputError as error:
            raise KeyError(str(error)) from None

    @with_options
    def similar(
        self, node: object, k: int = 10, **options: Unpack[SimilarOptions]
    ) -> list[tuple[Any, float]]:
        """The k nodes nearest to `node` by cosine, best first, each with its cosine."""
        with calling("SimilarOptions", {"k": k, **options}) as call:
            (found,) = self._model.similar(call, [self._row(node)])
        return [(self._ids.objects[row], score) for row, score in found]

    @with_options
    def save(self, path: str | os.PathLike[str], **options: Unpack[FileOptions]) -> None:
        """Writes the format that the extension names: .amble, .csv, .tsv, .npy, .emb, .bin or .parquet."""
        with calling("FileOptions", options) as call:
            self._model.save(call, os.path.expanduser(path))  # noqa: PTH111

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
        rows, columns = self.vectors.shape
        method = f", by {self.options['method']}" if "method" in self.options else ""
        return f"<amble.Model of {rows:,} nodes in {columns} dimensions{method}>"

    def __deepcopy__(self, memo: object) -> Model:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._model.to_bytes(), self._ids.given)


def wrap_model(native: _core.Model, given: list[Any] | None = None) -> Model:
    model = Model.__new__(Model)
    model._model, model._ids = native, Ids(native.network(), native.id_kinds(), given)
    return model


def _unpickle(content: bytes, given: list[Any] | None) -> Model:
    return wrap_model(_core.Model.from_bytes(content), given)


@with_options
def load(path: str | os.PathLike[str], **options: Unpack[FileOptions]) -> Model:
    """Reads a model, or vectors in any format of Model.save from any tool."""
    with calling("FileOptions", options) as call:
        return wrap_model(_core.load(call, existing(path)))


def as_model(model: Model | str | os.PathLike[str]) -> Model:
    return model if isinstance(model, Model) else load(model)
