"""Scores for vectors. Each result is the dict that the same command prints with --json."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._labels import labels_input
from amble._model import Model, as_model
from amble._sources import natives, pair_sources

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import ClassifyOptions, ClusterOptions, LinkOptions, RankOptions

__all__ = ["classify", "cluster", "link", "rank"]


def _pairs(pairs: Any, model: Model, name: str) -> list[str | _core.Table]:
    return natives(pair_sources(pairs, name, model._ids))


@with_options
def classify(
    model: Model | str | os.PathLike[str],
    nodes: object,
    *,
    quiet: bool = False,
    **options: Unpack[ClassifyOptions],
) -> dict[str, Any]:
    """Trains a linear classifier on the vectors of some labelled nodes, and tests it on the rest.

    Args:
        model: A Model, or the path of vectors from any tool.
        nodes: A path or a table with the columns node and label; a dict or a pandas Series from nodes to
            labels; a NetworkX graph with the attribute label; or an array with a label for each of model.ids.
        quiet: Shows no progress or notes.
    """
    model = as_model(model)
    with calling("ClassifyOptions", options, quiet=quiet) as call:
        return _core.classify(call, model._model, labels_input(nodes, model._ids))


@with_options
def cluster(
    model: Model | str | os.PathLike[str],
    nodes: object,
    *,
    quiet: bool = False,
    **options: Unpack[ClusterOptions],
) -> dict[str, Any]:
    """Runs k-means on the labelled nodes' vectors, and scores it by NMI. Arguments as for classify."""
    model = as_model(model)
    with calling("ClusterOptions", options, quiet=quiet) as call:
        return _core.cluster(call, model._model, labels_input(nodes, model._ids))


@with_options
def link(
    model: Model | str | os.PathLike[str],
    test: object,
    negative: object = None,
    *,
    quiet: bool = False,
    **options: Unpack[LinkOptions],
) -> dict[str, Any]:
    """Scores how well the vectors tell held-out links from non-links.

    Args:
        model: A Model, or the path of vectors from any tool.
        test: Links that training did not see: a path, a table, or the list of amble.split.
        negative: Pairs that are not links. Without them, amble draws some.
        quiet: Shows no progress or notes.
    """
    model = as_model(model)
    with calling("LinkOptions", options, quiet=quiet) as call:
        non_links = _pairs(negative, model, "the non-links")
        return _core.evaluate_links(call, model._model, _pairs(test, model, "the test links"), non_links)


@with_options
def rank(
    model: Model | str | os.PathLike[str],
    test: object,
    valid: object = None,
    *,
    k: int = 20,
    quiet: bool = False,
    **options: Unpack[RankOptions],
) -> dict[str, Any]:
    """Scores how high `predict` ranks held-out links, beside popularity: recall, NDCG, MRR and hits.

    Args:
        model: A Model, or the path of a .amble file.
        test: Links that training did not see: a path, a table, or the list of amble.split.
        valid: More true links, which are only filtered out.
        quiet: Shows no progress or notes.
    """
    model = as_model(model)
    with calling("RankOptions", {"k": k, **options}, quiet=quiet) as call:
        filtered = _pairs(valid, model, "the validation links")
        return _core.evaluate_ranking(call, model._model, _pairs(test, model, "the test links"), filtered)
