"""Lists, dicts and NetworkX's views as networks, and several tables as one."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp

import amble
from graphs import links_of, same

PATH = amble.Graph([("a", "b"), ("b", "c")])
WEIGHTED = amble.Graph([("a", "b", 1), ("b", "c", 3)])


def weighted(kind=nx.Graph):
    return kind([("a", "b"), ("b", "c", {"weight": 3})])


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@pytest.mark.parametrize(
    "view",
    [
        lambda graph: graph.edges,
        lambda graph: graph.edges(data=True),
        lambda graph: graph.edges(data="weight"),
        lambda graph: list(graph.edges(data=True)),
    ],
)
def test_views_of_edges(kind, view):
    assert same(view(weighted(kind)), WEIGHTED)


def test_views_without_data_and_with_a_direction():
    graph = nx.path_graph("abc")
    assert same(graph.edges(), PATH)
    assert same(graph.edges(["a", "b"]), PATH)
    assert same(nx.MultiGraph(graph).edges(["a", "b"], keys=True), PATH)
    assert same(graph.adj, PATH)
    for edges in (weighted(nx.DiGraph).edges, weighted(nx.DiGraph).in_edges(data=True)):
        assert links_of(amble.Graph(edges)) == {("a", "b"), ("b", "c")}
    assert same(weighted(nx.DiGraph).edges, WEIGHTED, directed=False)


@pytest.mark.parametrize("view", [lambda nodes: nodes, lambda nodes: nodes(data=True), dict])
def test_views_of_nodes(view):
    graph = nx.path_graph("abc")
    graph.add_node("alone", text="red fox")
    read = amble.Graph(graph.edges, view(graph.nodes))
    assert (read.ids, read.summary["words"]) == (["a", "b", "c", "alone"], 2)


def test_labels_from_a_view():
    graph = nx.karate_club_graph()
    model = amble.train(graph, dimensions=8, quiet=True)
    expected = amble.eval.cluster(model, dict(graph.nodes("club")), quiet=True)
    assert amble.eval.cluster(model, graph.nodes(data="club"), quiet=True) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"a": ["b"], "b": ["a", "c"], "c": ["b"]}, PATH),
        ({"a": ["b"], "b": ["c"]}, PATH),
        ({"a": {"b"}, "b": ("a", "c")}, PATH),
        ({"a": [("b", 1)], "b": [("c", 3)], "c": []}, WEIGHTED),
        (nx.to_dict_of_dicts(weighted()), WEIGHTED),
        (nx.to_dict_of_dicts(weighted(nx.MultiGraph)), WEIGHTED),
        ({"a": {"b": 1}, "b": {"c": 3}}, WEIGHTED),
        (Counter([("a", "b"), *[("b", "c")] * 3]), WEIGHTED),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}).to_dict(), PATH),
        ({"first": ["a", "b"], "second": ["b", "c"]}, PATH),
    ],
)
def test_dicts(data, expected):
    assert same(data, expected)


def test_dicts_of_neighbours_keep_nodes_and_direction():
    assert amble.Graph({"a": ["b", "c"], "b": ["c", "d"]}).ids == ["a", "b", "c", "d"]
    with pytest.raises(amble.InputError, match="has 2 rows"):
        amble.Graph({"user_id": [1, 2], "item_id": [3]})
    assert amble.Graph({0: [1], 1: [0], 7: []}).ids == [0, 1, 7]
    assert links_of(amble.Graph({"ann": ["hat", "cap"], "bo": ["hat"]}, directed=True)) == {
        ("ann", "hat"),
        ("ann", "cap"),
        ("bo", "hat"),
    }
    assert amble.Graph({"source": ["source", "word"], "target": ["word", "target"]}).summary["links"] == 2


@pytest.mark.parametrize(
    "matrix",
    [
        sp.coo_array(([1, 1, 2], ([0, 0, 1], [1, 1, 0])), (3, 3)),
        sp.csr_array(([1, 1, 2], [1, 1, 0], [0, 2, 3, 3]), (3, 3)),
        sp.coo_array(([2, 2, 0], ([0, 1, 0], [1, 0, 2])), (3, 3)),
        sp.lil_array([[0, 2, 0], [np.nextafter(2, 3), 0, 0], [0, 0, 0]]),
        sp.bsr_array([[0, 2, 0], [2, 0, 0], [0, 0, 0]], blocksize=(1, 3)),
    ],
)
def test_a_symmetric_matrix_is_undirected_however_it_is_stored(matrix):
    assert same(matrix, amble.Graph([(0, 1, 2)], [0, 1, 2]))


def test_a_list_of_tables_and_files(tmp_path):
    (tmp_path / "more.csv").write_text("source,target\nb,c\n")
    first = pd.DataFrame({"source": ["a"], "target": ["b"]})
    assert same([first, tmp_path / "more.csv"], PATH)
    assert same([pl.from_pandas(first), str(tmp_path / "more.csv")], PATH)
    assert amble.Graph([np.array([[1, 2]]), {"source": [2], "target": [3]}]).ids == [1, 2, 3]
    with pytest.raises(amble.InputError, match=r"edges\[1\], row 0"):
        amble.Graph([first, pd.DataFrame({"source": ["a"], "target": [None]})])


def test_typed_tables():
    edges = {
        "binds": pd.DataFrame({"drug": [1, 2], "gene": [1, 1]}),
        "causes": pd.DataFrame({"gene": [1], "disease": [1]}),
    }
    nodes = {
        "drug": pd.DataFrame({"node": [1, 2], "text": ["small pill", "syrup"]}),
        "gene": pd.DataFrame({"node": [1], "text": ["kinase"]}),
    }
    graph = amble.Graph(edges, nodes, bipartite=True)
    assert graph.ids == ["drug:1", "drug:2", "gene:1", "disease:1"]
    assert graph.summary["relations"] == {"binds": 2, "causes": 1}
    assert graph.summary["nodes_with_text"] == 3
    model = amble.train([edges["binds"]], bipartite=True, quiet=True)
    assert model.update([edges["causes"]], quiet=True).ids[-1] == "disease:1"
