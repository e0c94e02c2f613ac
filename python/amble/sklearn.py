"""amble as a step of a scikit-learn Pipeline."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from amble._call import DECLARED, calling, with_options
from amble._model import Model
from amble._train import train

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from amble._options import TrainOptions

__all__ = ["NodeVectors"]


class NodeVectors(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns node ids into vectors. For several columns of ids, such as pairs, they stand side by side.

    fit() trains on the whole network and never sees y, so no label leaks between folds.
    """

    @with_options
    def __init__(
        self,
        edges: object = None,
        nodes: object = None,
        *,
        features: object = None,
        feature_columns: str | Sequence[str] | None = None,
        quiet: bool = True,
        **options: Unpack[TrainOptions],
    ) -> None:
        """The arguments are those of amble.train. `edges` may also be a Model, which is used as it is."""
        if unknown := options.keys() - inspect.signature(NodeVectors.__init__).parameters.keys():
            with calling("TrainOptions", dict.fromkeys(unknown)):
                pass  # Raises TypeError, with a suggestion.
        self.edges, self.nodes, self.quiet = edges, nodes, quiet
        self.features, self.feature_columns = features, feature_columns
        given: dict[str, Any] = dict(options)
        for option in DECLARED["TrainOptions"]:
            setattr(self, option.name, given.get(option.name, option.default))

    def fit(self, X: Any = None, y: object = None) -> NodeVectors:  # noqa: N803
        options = {option.name: getattr(self, option.name) for option in DECLARED["TrainOptions"]}
        self.model_ = (
            self.edges
            if isinstance(self.edges, Model)
            else train(
                self.edges,
                self.nodes,
                features=self.features,
                feature_columns=self.feature_columns,
                quiet=self.quiet,
                **options,
            )
        )
        self.n_features_in_ = 1 if X is None else len(self._columns(X))
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:  # noqa: N803
        check_is_fitted(self)
        return np.hstack([self.model_[column] for column in self._columns(X)])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        count = self.n_features_in_ * self.model_.vectors.shape[1]
        return np.array([f"nodevectors{index}" for index in range(count)], object)

    def _columns(self, ids: Any) -> list[list[Any]]:
        if getattr(ids, "ndim", len(getattr(ids, "shape", ()))) == 2:
            columns: list[list[Any]] = np.asarray(ids, object).T.tolist()
            return columns
        rows = ids.tolist() if hasattr(ids, "tolist") else list(ids)
        # A tuple may be one node, as in a grid, or several.
        if rows and isinstance(rows[0], list | tuple) and rows[0] not in self.model_:
            return [list(column) for column in zip(*rows, strict=True)]
        return [rows]
