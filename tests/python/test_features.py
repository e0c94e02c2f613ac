"""Features from Python's arrays, matrices, frames and graphs."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import torch
from sklearn.base import clone
from torch_geometric.data import Data, HeteroData

import amble
import networks
from amble.sklearn import NodeVectors
from model_tensors import features_of

LINKS = [(10, 11), (11, 12)]
NODES = [12, 10, 11]
VALUES = np.array([[1, 0], [0, 3], [4, 5]])
ROWS = {"12": {"0": 1}, "10": {"1": 3}, "11": {"0": 4, "1": 5}}
PATH = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])


@pytest.fixture
def kept(tmp_path):
    def features(edges, nodes=None, **options):
        model = edges if isinstance(edges, amble.Model) else amble.train(edges, nodes, quiet=True, **options)
        model.save(tmp_path / "m.amble")
        return features_of(tmp_path / "m.amble")

    return features


@pytest.mark.parametrize(
    "features",
    [
        VALUES,
        VALUES.tolist(),
        [VALUES],
        np.asfortranarray(VALUES, np.float16),
        scipy.sparse.csc_matrix(VALUES),
        torch.tensor(VALUES).bfloat16().requires_grad_(),
        torch.tensor(VALUES).to_sparse(),
        pd.DataFrame(VALUES),
        pd.DataFrame(VALUES, NODES).sort_index(),
        pl.DataFrame({"node": NODES, "0": VALUES[:, 0], "1": VALUES[:, 1]}).reverse(),
        {"node": NODES, "0": VALUES[:, 0], "1": VALUES[:, 1]},
    ],
)
def test_containers(kept, features):
    assert kept(LINKS, NODES, features=features) == [ROWS]


def test_files_and_columns(kept, tmp_path):
    np.save(tmp_path / "x.npy", VALUES)
    nodes = pd.DataFrame({"node": NODES, "age": [30, None, 5], "city": ["aaa", "bbb", None]}, [2, 0, 1])
    columns = {"12": {"age": 30, "city=aaa": 1}, "10": {"age": None, "city=bbb": 1}, "11": {"age": 5}}
    assert kept(LINKS, nodes, features=tmp_path / "x.npy", feature_columns=["age", "city"]) == [columns, ROWS]
    assert kept(LINKS, nodes, feature_columns="age, city") == [columns]
    assert kept(LINKS, nodes, features=nodes[["age", "city"]]) == [columns]
    assert amble.Graph(LINKS, nodes, feature_columns="age").ids == NODES


def test_graphs_keep_their_order(kept):
    graph = nx.Graph()
    graph.add_nodes_from(NODES)
    graph.add_edges_from(LINKS)
    assert kept(graph, features=VALUES) == [ROWS]
    assert kept(amble.Graph(LINKS, NODES), features=VALUES) == [ROWS]
    assert kept(pickle.loads(pickle.dumps(amble.Graph(graph, features=VALUES)))) == [ROWS]
    with pytest.raises(amble.InputError, match="'13', which is no node"):
        amble.Graph(graph, features={"node": [12, 13], "age": [1, 2]})


def test_geometric_x(kept):
    data = Data(edge_index=PATH, x=torch.tensor(VALUES))
    assert kept(data) == [dict(zip("012", ROWS.values(), strict=True))]
    assert kept(data, features=[]) == []
    typed = HeteroData()
    typed["tag"].num_nodes = 3
    typed["user"].x = torch.tensor([7.0, 8, 9])
    typed["user", "uses", "tag"].edge_index = PATH
    assert kept(typed) == [{"user:0": {"0": 7}, "user:1": {"0": 8}, "user:2": {"0": 9}}]


def test_a_dict_of_types(kept):
    nodes = {"user": pd.DataFrame({"node": ["a", "b"]}), "item": pd.DataFrame({"node": ["x", "y"]})}
    features = {"item": pd.DataFrame({"price": [1.5, 2]}), "user": VALUES[:2]}
    assert kept([("a", "x"), ("b", "y")], nodes, features=features) == [
        {"x": {"price": 1.5}, "y": {"price": 2}},
        {"a": {"0": 1}, "b": {"1": 3}},
    ]


@pytest.mark.parametrize(
    ("features", "words"),
    [
        (VALUES[:2], "has 2 rows"),
        (VALUES * np.array([1, 1e300]), "infinite"),
        (VALUES * 1j, "real numbers"),
        ([[1], [1, 2], [3]], "equally long"),
        (np.ones((3, 2, 2)), "shape"),
        ({"film": VALUES}, "no node has the type 'film'"),
    ],
)
def test_refusals(features, words):
    with pytest.raises(amble.InputError, match=words):
        amble.Graph(LINKS, NODES, features=features)


def test_splits_and_pipelines_keep_features():
    links, values = networks.planted_links(), np.arange(60)
    assert amble.split(links, features=values).train.summary["features"][0]["nodes"] == 60
    step = clone(NodeVectors(links, features=values)).fit()
    assert step.model_.graph.summary["features"][0]["nodes"] == 60
