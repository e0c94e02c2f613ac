"""PyTorch's tensors and PyTorch Geometric's graphs."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data, HeteroData
from torch_geometric.transforms import ToSparseTensor, ToUndirected
from torch_geometric.utils import from_networkx

import amble
import networks
from graphs import links_of, same

PATH = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
WEIGHTS = torch.tensor([1.0, 1.0, 3.0, 3.0])
WEIGHTED_PATH = amble.Graph([(0, 1, 1), (1, 2, 3)])


def test_data_is_the_graph_of_its_table():
    links = networks.planted_links()
    assert same(ToUndirected()(Data(edge_index=torch.tensor(links).T, num_nodes=60)), amble.Graph(links))
    assert same(torch.tensor(links).T, amble.Graph(links))
    assert same(list(torch.tensor(links)), amble.Graph(links))


@pytest.mark.parametrize(
    "weights",
    [
        {"edge_weight": WEIGHTS.clone().requires_grad_()},
        {"edge_weight": WEIGHTS.bfloat16(), "edge_attr": torch.rand(4, 1)},
        {"weight": WEIGHTS},
        {"edge_attr": WEIGHTS},
        {"edge_attr": WEIGHTS[:, None], "weight": torch.rand(3)},
    ],
)
def test_weights_under_any_of_their_names(weights):
    assert same(Data(edge_index=PATH, num_nodes=3, **weights), WEIGHTED_PATH)


def test_weights_that_came_from_networkx():
    assert same(from_networkx(nx.Graph([(0, 1, {"weight": 1}), (1, 2, {"weight": 3})])), WEIGHTED_PATH)


def test_wide_edge_attr_is_said_to_be_unused():
    told = amble.Graph(Data(edge_index=PATH, edge_attr=torch.rand(4, 2), num_nodes=3)).summary
    assert not told["weighted"]
    assert told["guesses"] == ["edge_attr is not used: a weight is one number for each link"]


@pytest.mark.parametrize("layout", [torch.sparse_csr, torch.sparse_coo])
def test_adj_t_keeps_weights_and_direction(layout):
    sparse = ToSparseTensor(layout=layout)
    assert same(sparse(Data(edge_index=PATH, edge_weight=WEIGHTS, num_nodes=3)), WEIGHTED_PATH)
    one_way = sparse(Data(edge_index=torch.tensor([[0, 1], [1, 2]]), num_nodes=3))
    assert links_of(amble.Graph(one_way)) == {(0, 1), (1, 2)}
    typed = Data(
        edge_index=torch.tensor([[0, 1, 2], [2, 0, 1]]), edge_type=torch.tensor([0, 1, 1]), num_nodes=3
    )
    assert amble.Graph(sparse(typed)).summary["relations"] == {"0": 1, "1": 2}


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"edge_type": torch.tensor([0, 1])}, "edge_type has 2 values for 4 links"),
        ({"edge_weight": torch.ones(2)}, "edge_weight has 2 values for 4 links"),
        ({"text": ["a"]}, "text has 1 values for 3 nodes"),
        ({"num_nodes": 2}, "no node 2"),
        ({"edge_index": PATH.T}, "shape"),
        ({"edge_index": None}, "no links"),
    ],
)
def test_bad_data_is_explained(attributes, message):
    with pytest.raises(amble.InputError, match=message):
        amble.Graph(Data(**{"edge_index": PATH, "num_nodes": 3, **attributes}))


@pytest.mark.parametrize("transform", [lambda data: data, ToSparseTensor()])
def test_heterogeneous_data(transform):
    data = HeteroData(user={"num_nodes": 2}, item={"num_nodes": 3})
    data["user", "buys", "item"].edge_index = torch.tensor([[0, 1, 1], [0, 0, 2]])
    graph = amble.Graph(transform(ToUndirected()(data)))
    assert graph.ids == [("user", 0), ("user", 1), ("item", 0), ("item", 1), ("item", 2)]
    assert graph.summary["types"] == {"user": 2, "item": 3}
    assert {end for start, end in links_of(graph) if start == ("user", 1)} == {("item", 0), ("item", 2)}


def test_tensors_are_ids_and_masks():
    model = amble.Model([5, 6, ("user", 0)], torch.arange(6.0).reshape(3, 2))
    assert model[torch.tensor(6)].tolist() == [2, 3]
    assert model["user", torch.tensor(0)].tolist() == [4, 5]
    assert np.array_equal(model[torch.tensor([6, 5])], model[list(torch.tensor([6, 5]))])
    assert model[torch.tensor([False, True, True])].tolist() == [[2, 3], [4, 5]]
    assert torch.tensor(5) in model
    assert model.similar(torch.tensor(6)) == model.similar(6)
