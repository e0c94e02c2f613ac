import datetime
import decimal
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp

import amble
import command
import networks

LINKS = np.array(networks.planted_links())
COLUMNS = {"source": LINKS[:, 0], "target": LINKS[:, 1]}
TEXTS = {name: column.astype(str).tolist() for name, column in COLUMNS.items()}
QUICK: dict[str, Any] = {"dimensions": 8, "num_walks": 2, "walk_length": 10, "quiet": True}


def matrix() -> Any:
    half = sp.coo_array((np.ones(len(LINKS)), tuple(LINKS.T)), (60, 60))
    return (half + half.T).tocsr()


def in_chunks(table: Any) -> Any:
    return pa.concat_tables([table.slice(0, 7), table.slice(7, 0), table.slice(7)])


WITH_NUMBERS: dict[str, Callable[[], object]] = {
    "pandas": lambda: pd.DataFrame(COLUMNS, index=np.arange(len(LINKS))[::-1]),
    "pandas nullable": lambda: pd.DataFrame(COLUMNS, dtype="Int16"),
    "pandas objects": lambda: pd.DataFrame(COLUMNS, dtype=object),
    "pandas floats": lambda: pd.DataFrame(COLUMNS, dtype=float),
    "pandas unnamed": lambda: pd.DataFrame(LINKS),
    "pandas grouped": lambda: pd.DataFrame(COLUMNS).groupby(["source", "target"], sort=False).size(),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "arrow with unused columns": lambda: pa.table(
        {"note": ["x"] * len(LINKS), "tags": [[1]] * len(LINKS), **COLUMNS}
    ),
    "dict": lambda: COLUMNS,
    "array": lambda: LINKS.astype(np.uint8),
    "edge index": lambda: LINKS.T.copy(),
    "tuples": networks.planted_links,
    "scipy": matrix,
    "networkx": lambda: nx.Graph(networks.planted_links()),
}
WITH_TEXT: dict[str, Callable[[], object]] = {
    "pandas": lambda: pd.DataFrame(TEXTS),
    "pandas objects": lambda: pd.DataFrame(TEXTS, dtype=object),
    "pandas categories": lambda: pd.DataFrame(TEXTS, dtype="category"),
    "polars": lambda: pl.DataFrame(TEXTS),
    "polars categories": lambda: pl.DataFrame(TEXTS).cast(pl.Categorical),
    "arrow in chunks": lambda: in_chunks(pa.table(TEXTS)),
    "array": lambda: LINKS.astype(str),
}


@pytest.fixture(scope="module")
def from_command(tmp_path_factory: pytest.TempPathFactory) -> bytes:
    folder = tmp_path_factory.mktemp("command")
    options = ("--dimensions", 8, "--num-walks", 2, "--walk-length", 10)
    command.run("train", networks.write_edges(folder), "-o", folder / "v.npy", *options)
    return bytes(np.load(folder / "v.npy").tobytes())


@pytest.mark.parametrize(
    ("make", "id_type"),
    [pytest.param(make, int, id=name) for name, make in WITH_NUMBERS.items()]
    + [pytest.param(make, str, id=f"{name} of text") for name, make in WITH_TEXT.items()],
)
def test_every_input_gives_the_bytes_of_the_command(
    make: Callable[[], object], id_type: type, from_command: bytes
) -> None:
    model = amble.train(make(), **QUICK)
    assert model.vectors.tobytes() == from_command
    assert [(type(node), node) for node in model.ids] == [(id_type, id_type(node)) for node in range(60)]


def test_the_callers_data_is_not_changed() -> None:
    unsorted = sp.csr_array(([1.0, 2.0, 0.0, 3.0], [2, 1, 0, 0], [0, 3, 4, 4]))
    frame = pd.DataFrame({"source": [1, "b"], "target": [(2, 3), 1], "weight": np.ones(2, np.float32)})
    before = frame.copy()
    amble.Graph(unsorted)
    amble.Graph(frame)
    assert (unsorted.data.tolist(), unsorted.indices.tolist()) == ([1, 2, 0, 3], [2, 1, 0, 0])
    pd.testing.assert_frame_equal(frame, before)


def test_nodes_of_any_kind_come_back_in_order(tmp_path: Path) -> None:
    plain = [(1, "a"), "1", 1, 2.5, b"x", 2**70, "宝玉"]
    day = datetime.date(2020, 1, 2)
    graph = nx.path_graph([*plain, day])
    graph.add_node("alone")
    model = amble.train(graph, **QUICK)
    assert model.ids == pickle.loads(pickle.dumps(model)).ids == [*plain, day, "alone"]
    assert np.array_equal(model[["1", 1, (1, "a")]], model.vectors[[1, 2, 0]])
    model.save(tmp_path / "m.amble")
    assert amble.load(tmp_path / "m.amble").ids == [*plain, "2020-01-02", "alone"]


def test_columns_of_different_kinds() -> None:
    table = pd.DataFrame({"weight": [1.0, 2.0], "source": [7, 8], "target": ["9", "hat"]})
    assert amble.Graph(table).ids == [7, "9", 8, "hat"]
    assert amble.Graph(np.array([[2**64 - 1, 1]], np.uint64)).ids == [2**64 - 1, 1]
    assert amble.Graph([((0, 0), (0, 1))]).ids == [(0, 0), (0, 1)]
    assert amble.Graph({"user": [1], "item": [1]}, bipartite=True).ids == ["user:1", "item:1"]
    long_texts = pl.DataFrame({"source": ["longer than twelve bytes", "b"], "target": ["b", "c"]})
    assert amble.Graph(long_texts).ids == ["longer than twelve bytes", "b", "c"]
    weights = [decimal.Decimal("0.25"), decimal.Decimal("1.50")]
    assert (
        amble.Graph(pa.table({"source": [1, 2], "target": [2, 3], "weight": weights}), min_weight=1).summary[
            "links"
        ]
        == 1
    )


def test_the_node_table_sets_the_order() -> None:
    nodes = pd.DataFrame({"text": ["red fox", None, "owl"]}, pd.Index([3, 2, 9], name="node"))
    graph = amble.Graph([(1, 2), (2, 3)], nodes)
    assert graph.ids == [3, 2, 9, 1]
    assert graph.summary["nodes_with_text"] == 2


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table, dict])
@pytest.mark.parametrize("gap", [{"target": ["b", None]}, {"target": [2, None]}, {"weight": [1.0, None]}])
def test_a_missing_value_names_its_row(table: Callable[[object], object], gap: dict[str, object]) -> None:
    with pytest.raises(amble.InputError, match="row 1"):
        amble.Graph(table({"source": ["a", "b"], "target": ["b", "c"], **gap}))


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (np.ones((5, 5)), "adjacency matrix"),
        (nx.to_pandas_adjacency(nx.path_graph("abc")), "adjacency matrix"),
        (pd.DataFrame({"source": pd.to_datetime(["2020-01-01"]), "target": ["ann"]}), "holds times"),
        ([(1, 2), (3,)], "row 1"),
        ({"source": [1, 2], "target": [1]}, "rows"),
        (pa.table({"source": [[1]], "target": [1]}), "Cast it"),
        (sp.csr_array([[0, np.nan], [1, 0]]), "from 0 to 1"),
        (nx.Graph([("a", "b", {"weight": None})]), "from 'a' to 'b'"),
        ({"user": [1, 2], "item": [2, 3]}, "bipartite=True.*bipartite=False"),
    ],
)
def test_bad_input_is_explained(edges: object, message: str) -> None:
    with pytest.raises(amble.InputError, match=message):
        amble.Graph(edges)


def test_networkx_direction_weights_and_attributes() -> None:
    graph = nx.MultiDiGraph(
        [("a", "b", {"Weight": 2, "relation": "likes"}), ("a", "b", {"relation": "knows"})]
    )
    nx.set_node_attributes(graph, {"a": {"type": "user", "text": "two words"}, "b": {"type": "item"}})
    told = amble.Graph(graph).summary
    assert (told["directed"], told["weighted"], told["words"]) == (True, True, 2)
    assert (told["types"], told["relations"]) == ({"user": 1, "item": 1}, {"likes": 1, "knows": 1})
    renamed = nx.Graph([(0, 1, {"strength": 1}), (0, 2, {"strength": 1e9})])
    walks = amble.walk(amble.Graph.from_networkx(renamed, weight="strength"), walk_length=2)
    assert {walk[1] for walk in walks if walk[0] == 0} == {2}


def test_walks_as_an_array_are_those_in_lists() -> None:
    graph = amble.Graph([("a", "b"), ("b", "a"), ("b", "end")], directed=True)
    array = amble.walk_array(graph, walk_length=5)
    assert array.shape == (30, 5)
    assert -1 in array
    assert [[graph.ids[row] for row in walk if row >= 0] for walk in array] == amble.walk(
        graph, walk_length=5
    )


def test_long_columns_of_numbers_read_as_their_texts() -> None:
    ends = np.random.default_rng(1).integers(5000, size=(60_000, 2))
    ends[::1001] *= 10**9
    ends[::1003] *= -1
    numbers, texts = amble.Graph(ends), amble.Graph(ends.astype(str))
    assert list(map(str, numbers.ids)) == texts.ids
    assert np.array_equal(amble.walk_array(numbers, num_walks=1), amble.walk_array(texts, num_walks=1))


def test_matrices() -> None:
    one_way = sp.csr_array([[0, 1], [0, 0]])
    assert amble.Graph(one_way).summary["directed"]
    assert not amble.Graph(one_way, directed=False).summary["directed"]
    assert amble.Graph(sp.csr_array([[0, 1], [2, 0]])).summary["directed"]
    assert amble.Graph(sp.csc_array([[1, 2]])).ids == [("row", 0), ("column", 0), ("column", 1)]
    assert amble.Graph.from_scipy(one_way, ids=["a", "b"], texts=["owl", None]).ids == ["a", "b"]


def test_a_long_object_column_is_copied_in_parts() -> None:
    """Each part has cells that only Python can spell, and the columns run backwards through memory."""
    count = 300_000
    ends = np.array([f"n{node}" for node in range(1000)], object)[np.arange(2 * count) % 997].reshape(-1, 2)
    ends[[5, count // 2, count - 1], 0] = ["é", 7, 2.5]
    parts, whole = amble.Graph(ends[::-1], threads=3), amble.Graph(ends[::-1].copy(), threads=1)
    assert parts.ids == list(dict.fromkeys(ends[::-1].flat))
    assert parts._network.to_bytes() == whole._network.to_bytes()
