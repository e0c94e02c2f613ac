"""Indexes, and columns of the less usual types, in DataFrames, Arrow tables and Parquet files."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import amble
import command
from command import PYTHON
from graphs import same

LINKS = [("a", "b"), ("b", "c")]
VECTORS = np.arange(9, dtype=np.float32).reshape(3, 3)
LONG = 1234567890123456781


@pytest.fixture(params=["frame", "arrow", "parquet"])
def stored(request, tmp_path):
    """Gives a DataFrame in each form that keeps its index."""

    def store(frame):
        if request.param != "parquet":
            return frame if request.param == "frame" else pa.table(frame)
        frame.to_parquet(tmp_path / "t.parquet")
        return tmp_path / "t.parquet"

    return store


@pytest.mark.parametrize("name", ["user", None])
def test_an_index_of_texts_holds_a_node_tables_ids(stored, name):
    nodes = pd.DataFrame({"age": [31, 45, 27], "text": ["x y", "y z", "z"]}, pd.Index(list("cab"), name=name))
    graph = amble.Graph(LINKS, stored(nodes))
    assert (graph.ids, graph.summary["words"]) == (["c", "a", "b"], 5)


def test_an_index_of_numbers_holds_ids_if_it_is_named_or_alone(stored):
    named = pd.DataFrame({"age": [31, 45], "text": ["x", "y"]}, pd.RangeIndex(7, 9, name="node"))
    assert amble.Graph([(8, 7)], stored(named)).ids == [7, 8]
    assert amble.Graph([(8, 7)], stored(pd.DataFrame({"text": ["x", "y"]}, [7, 8]))).ids == [7, 8]
    shuffled = pd.DataFrame({"node": [7, 8], "text": ["x", "y"]}, [5, 2])
    assert amble.Graph([(8, 7)], stored(shuffled)).ids == [7, 8]


@pytest.mark.parametrize("index", [["source"], ["source", "target"], []])
def test_the_ends_of_links_may_be_in_the_index(stored, index):
    frame = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "weight": [1, 3]}, ["x", "y"])
    expected = amble.Graph([("a", "b", 1), ("b", "c", 3)])
    assert same(stored(frame.set_index(index) if index else frame), expected)


@pytest.mark.parametrize(
    ("frame", "ids"),
    [
        (pd.DataFrame(VECTORS, list("abc")), ["a", "b", "c"]),
        (pd.DataFrame(VECTORS, pd.Index([9, 4, 6], name="user")), [9, 4, 6]),
        (pd.DataFrame(VECTORS, [9, 4, 6]), [9, 4, 6]),
        (pd.DataFrame(VECTORS), [0, 1, 2]),
        (pd.DataFrame(VECTORS.astype(np.int8), pd.RangeIndex(5, 8, name="user")), [5, 6, 7]),
        (pd.DataFrame(VECTORS, [9, 4, 6]).assign(word=list("abc")), ["a", "b", "c"]),
        (pd.DataFrame({"user": [3, 2, 1], "embedding": list(VECTORS)}, [9, 4, 6]), [3, 2, 1]),
        (pd.DataFrame({"vector": list(VECTORS)}, list("abc")), ["a", "b", "c"]),
    ],
)
def test_the_ids_of_vectors_in_parquet(frame, ids, tmp_path):
    frame.rename(columns=str).to_parquet(tmp_path / "v.parquet")
    model = amble.load(tmp_path / "v.parquet")
    assert model.ids == ids
    assert np.array_equal(model.vectors, VECTORS)


def test_a_dimension_is_never_the_ids(tmp_path):
    pl.DataFrame(VECTORS).write_parquet(tmp_path / "v.parquet")
    with pytest.raises(amble.InputError, match="no column holds the ids"):
        amble.load(tmp_path / "v.parquet")


@pytest.mark.parametrize("kind", [pa.decimal128(38, 9), pa.decimal128(20, 0), pa.decimal256(76, 38)])
def test_decimal_ids_keep_their_digits(kind, tmp_path):
    ids = [LONG, LONG + 1, -5, 10**19 + 1, 0]
    column = pa.array(map(Decimal, ids), kind)
    table = pa.table({"source": column[:-1], "target": column[1:]})
    pq.write_table(table, tmp_path / "e.parquet")
    for edges in (table, table.to_pandas(), tmp_path / "e.parquet"):
        assert same(
            edges, amble.Graph({"source": list(map(str, ids[:-1])), "target": list(map(str, ids[1:]))})
        )
        assert amble.Graph(edges).ids == ids


def test_decimals_with_a_fraction():
    ids = [f"{LONG}.5", f"{LONG}.25", "-0.125"]
    column = pa.array(map(Decimal, ids), pa.decimal128(38, 9))
    table = pa.table(
        {"source": column[:-1], "target": column[1:], "weight": [Decimal("0.25"), Decimal("1.125")]}
    )
    assert same(table, amble.Graph({"source": ids[:-1], "target": ids[1:], "weight": [0.25, 1.125]}))


@pytest.mark.parametrize("table", [pd.DataFrame, pa.table, dict])
@pytest.mark.parametrize(("kind", "bits"), [(np.float64, 53), (np.float32, 24)])
def test_floats_too_large_to_be_whole_ids_are_refused(table, kind, bits):
    def edges(largest):
        return table({"source": np.array([1, largest], kind), "target": np.array([2, 1], kind)})

    assert amble.Graph(edges(2**bits - 1)).ids == [1, 2, 2**bits - 1]
    with pytest.raises(amble.InputError, match="integers or text"):
        amble.Graph(edges(2**bits + 1))


def test_the_command_reads_parquet_by_the_same_rules(tmp_path):
    edges, nodes = tmp_path / "e.parquet", tmp_path / "n.parquet"
    pd.DataFrame(LINKS, columns=["source", "target"]).to_parquet(edges)
    pd.DataFrame({"age": [1, 2], "text": ["x", "y"]}, pd.Index(["a", "b"], name="user")).to_parquet(nodes)
    assert (
        '"nodes": 3'
        in command.run("-m", "amble", "info", edges, "--nodes", nodes, "--json", program=PYTHON).stdout
    )
    pd.DataFrame({"source": [float(LONG)], "target": [1.0]}).to_parquet(edges)
    assert "integers or text" in command.run("-m", "amble", "info", edges, program=PYTHON, status=2).stderr


@pytest.mark.parametrize(
    "unused",
    [
        pd.date_range("2020-01-01", periods=5000).date,
        pd.interval_range(0, 5000),
        [{"a": 1}] * 5000,
        [[0.5, 1.5]] * 5000,
    ],
)
def test_unused_columns_of_any_type_are_harmless(stored, unused):
    frame = pd.DataFrame({"source": range(5000), "target": range(1, 5001)})
    assert same(stored(frame.assign(extra=unused)), amble.Graph(frame))


def test_a_pd_cut_column_may_be_unused_or_the_labels():
    bins = pd.cut([1, 1, 1, 9, 9, 9], 2)
    assert len(amble.Graph(pd.DataFrame({"source": range(6), "target": range(1, 7), "bin": bins}))) == 7
    model = amble.Model(range(6), [[1, 0]] * 3 + [[0, 1]] * 3)
    assert amble.eval.cluster(model, pd.DataFrame({"node": range(6), "label": bins}), quiet=True)["nmi"] == 1


@pytest.mark.parametrize(
    "table",
    [pa.table, pl.DataFrame, lambda columns: pa.table(columns).slice(1), lambda c: pa.table(c).to_pandas()],
)
@pytest.mark.parametrize("names", [("red", "blue"), (1, 2)])
def test_lists_of_labels(table, names):
    labels = [None, *[[names[0]], list(names), [names[1]], []] * 10]
    model = amble.Model(range(41), np.random.default_rng(1).normal(size=(41, 2)))
    told = amble.eval.classify(
        model, table({"node": list(range(41)), "label": labels}), train=0.5, quiet=True
    )
    assert (told["nodes"], told["labels"], told["multi_label"]) == (30, 2, True)


@pytest.mark.parametrize("half_life", ["1d", pd.Timedelta(days=1), np.timedelta64(86400 * 10**9, "ns")])
def test_recent_rows_weigh_more_by_any_kind_of_time_column(half_life):
    ends = {"source": ["a", "b", "c"], "target": ["b", "c", "d"]}
    days = np.array(["2024-01-01", "2024-01-02", "2024-01-03"], "datetime64[D]")
    frame = pd.DataFrame(ends | {"sent": days.astype("datetime64[ns]")})
    expected = amble.Graph(ends | {"weight": [0.25, 0.5, 1]})
    zoned = frame.assign(sent=frame["sent"].dt.tz_localize("Asia/Tokyo"))
    for table in (frame, zoned, ends | {"sent": days}, pl.DataFrame(ends | {"sent": days})):
        assert same(table, expected, half_life=half_life)
    with pytest.raises(amble.InputError, match='half_life="30" needs a unit'):
        amble.Graph(frame, half_life=30)
