"""Scores for vectors. Each result is the dict that the same command prints with --json."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._model import Model, as_model
from amble._tables import Source, is_instance

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import ClassifyOptions, ClusterOptions, LinkOptions

__all__ = ["classify", "cluster", "link"]


def labels_input(nodes: Any, model: Model) -> str | _core.Table:
    if is_instance(nodes, "networkx", "Graph"):
        nodes = dict(nodes.nodes("label"))
    if isinstance(nodes, Mapping) and "label" not in nodes:
        nodes = {"node": map(model._ids.text_of, nodes), "label": nodes.values()}
    elif isinstance(nodes, list) or (
        getattr(nodes, "ndim", 0) == 1 and not is_instance(nodes, "pandas", "Series")
    ):
        nodes = {"node": model._ids.texts, "label": nodes}
    return Source(nodes, "node", "the labels", model._ids).native


def _pairs(pairs: Any, model: Model, name: str) -> str | _core.Table:
    if isinstance(pairs, list) and pairs and len(pairs[0]) == 3 and isinstance(pairs[0][2], str):
        pairs = dict(zip(("source", "target", "relation"), zip(*pairs, strict=True), strict=True))
    return Source(pairs, "edge", name, model._ids).native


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
        return _core.classify(call, model._model, labels_input(nodes, model))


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
        return _core.cluster(call, model._model, labels_input(nodes, model))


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
        non_links = None if negative is None else _pairs(negative, model, "the non-links")
        return _core.evaluate_links(call, model._model, _pairs(test, model, "the test links"), non_links)
