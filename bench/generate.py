"""Generated networks of several sizes and shapes. Each labels up to 20,000 nodes with their community."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from common import power_law_links

Tables = tuple[pl.DataFrame, pl.DataFrame]
"""The edges and the nodes."""

COMMUNITIES = 20
LABELLED = 20_000
BASE_NODES = 20_000
# Low enough that scores stay below 1, and so tell the tools apart.
WITHIN = 0.55


def tables(ends: NDArray[np.int64], nodes: int) -> Tables:
    """Without loops and repeats, on which tools disagree, and with shuffled ids."""
    random = np.random.default_rng(2)
    pairs = ends.min(axis=0) * nodes + ends.max(axis=0)
    ends = ends[:, pl.Series(pairs).is_first_distinct().to_numpy() & (ends[0] != ends[1])]
    ids = random.permutation(nodes)
    labelled = random.permutation(nodes)[:LABELLED]
    return (
        pl.DataFrame({"source": ids[ends[0]], "target": ids[ends[1]]}),
        pl.DataFrame({"node": ids[labelled], "label": labelled % COMMUNITIES}),
    )


def power_law(nodes: int = BASE_NODES, skew: float = 3) -> Tables:
    return tables(power_law_links(nodes, WITHIN, skew, COMMUNITIES), nodes)


def ten_each(nodes: int) -> Tables:
    """Twice the links, of which fewer stay within, so that the communities are as hard to find."""
    return tables(power_law_links(nodes, 0.4, each=10), nodes)


def named(nodes: int) -> Tables:
    edges, labels = power_law(nodes)
    return (
        edges.select(pl.format("user{}", end).alias(end) for end in edges.columns),
        labels.with_columns(node=pl.format("user{}", "node")),
    )


def weighted(nodes: int = BASE_NODES) -> Tables:
    edges, labels = power_law(nodes)
    weights = np.random.default_rng(3).lognormal(sigma=0.5, size=len(edges)).round(3)
    return edges.with_columns(weight=weights), labels


def typed(nodes: int = BASE_NODES) -> Tables:
    """Three types, with a relation for each pair of them."""
    edges, labels = power_law(nodes)
    relation = pl.format("r{}{}", pl.col("source") % 3, pl.col("target") % 3)
    return edges.with_columns(relation=relation), labels.with_columns(
        type=pl.format("t{}", pl.col("node") % 3)
    )


def islands() -> Tables:
    """Half the nodes are in components of ten, and have no label."""
    half, size = BASE_NODES // 2, 10
    edges, labels = power_law(half)
    members = np.arange(half, 2 * half)
    rings = [
        pl.DataFrame({"source": members, "target": members - members % size + (members + step) % size})
        for step in (1, 3)
    ]
    return pl.concat([edges, *rings]), labels


def texts() -> Tables:
    """500 words a node by Zipf's law, of which one in fifty is particular to its community."""
    edges, labels = power_law()
    random = np.random.default_rng(3)
    shape = (len(labels), 500)
    words = (50_000 ** random.random(shape)).astype(np.int64)
    words += (random.random(shape) < 0.02) * (labels["label"].to_numpy()[:, None] + 1) * 1000
    return edges, labels.with_columns(
        text=pl.Series(["w" + " w".join(map(str, row)) for row in words.tolist()])
    )


def featured(nodes: int) -> Tables:
    """Every node is listed, as features() needs."""
    edges, labels = power_law(nodes)
    listed = pl.DataFrame({"node": np.random.default_rng(2).permutation(nodes)})
    return edges, listed.join(labels, "node", "left", maintain_order="left")


def features(nodes: int) -> NDArray[np.float32]:
    """For the rows of featured(): 128 numbers around the community's own, with five times as much noise."""
    random = np.random.default_rng(3)
    centres = random.standard_normal((COMMUNITIES, 128), np.float32)
    return centres[np.arange(nodes) % COMMUNITIES] + 5 * random.standard_normal((nodes, 128), np.float32)


def karate() -> Tables:
    import networkx as nx

    club = nx.karate_club_graph()
    return (
        pl.DataFrame(list(club.edges), ["source", "target"], orient="row"),
        pl.DataFrame(list(club.nodes("club")), ["node", "label"], orient="row"),
    )


GENERATED: dict[str, Callable[[], Tables]] = {
    "karate": karate,
    "20k": power_law,
    "100k": partial(power_law, 100_000),
    "100k-features": partial(featured, 100_000),
    "1m": partial(power_law, 1_000_000),
    "10m": partial(power_law, 10_000_000),
    "1m-named": partial(named, 1_000_000),
    "1m-weighted": partial(weighted, 1_000_000),
    "weighted": weighted,
    "directed": power_law,
    "typed": typed,
    "100k-typed": partial(typed, 100_000),
    "hubs": partial(power_law, skew=8),
    "islands": islands,
    "texts": texts,
    "300k": partial(power_law, 300_000),
    "2m": partial(power_law, 2_000_000),
    "1m-ten-each": partial(ten_each, 1_000_000),
    "10m-ten-each": partial(ten_each, 10_000_000),
}
