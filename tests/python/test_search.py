import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import amble
import networks
from command import run


@pytest.fixture(scope="module")
def model() -> amble.Model:
    nodes = {"node": range(60), "text": [networks.TOPICS[networks.group_of(node)] for node in range(60)]}
    return amble.train(networks.planted_links(), nodes, method="deepwalk", dimensions=16, quiet=True)


def test_one_many_and_a_file_agree(model: amble.Model, tmp_path: Path) -> None:
    assert list(model.similar_many(np.array([7, 3]))) == [7, 3]
    assert [node for node, _ in model.similar_many(k=3)[30]] == [node for node, _ in model.similar(30, 3)]
    links = model.predict(30, 3)
    assert model.predict_many(k=3)[30] == links
    assert {(networks.group_of(target), relation) for target, _, relation in links} == {(1, None)}
    model.save_predicted(tmp_path / "links.csv", [30], 3)
    assert pd.read_csv(tmp_path / "links.csv")["target"].tolist() == [target for target, _, _ in links]
    model.save_similar(tmp_path / "near.tsv", k=2)
    near = pd.read_csv(tmp_path / "near.tsv", sep="\t")
    assert (len(near), list(near)) == (120, ["node", "neighbour", "score", "title"])
    with pytest.raises(TypeError, match="list"):
        model.similar_many("30")


def test_repeated_queries_give_the_same_result(model: amble.Model) -> None:
    fresh = amble.Model(model.ids, model.vectors)
    first, *later = (fresh.similar(30) for _ in range(6))
    assert later == [first] * 5


def test_similar_takes_a_text(model: amble.Model) -> None:
    assert {networks.group_of(node) for node, _ in model.similar(text="a song")} == {1}
    with pytest.raises(TypeError, match="a node or a text"):
        model.similar(3, text="song")


@pytest.mark.parametrize("node", [60, "new", ("new", 1)])
def test_update_keeps_the_callers_ids(model: amble.Model, node: object, tmp_path: Path) -> None:
    links = [(node, 45), (node, 50)]
    for change in (links, pd.DataFrame(links, columns=["source", "target"]), nx.Graph(links)):
        updated = model.update(change)
        updated.save(tmp_path / "updated.amble")
        for copy in (updated, amble.load(tmp_path / "updated.amble"), pickle.loads(pickle.dumps(updated))):
            assert copy.ids == [*range(60), node]
        assert updated.vectors[:60].tobytes() == model.vectors.tobytes()
        assert networks.group_of(updated.similar(node)[0][0]) == 2


def test_update_places_by_text_and_refines(model: amble.Model) -> None:
    told = model.update(nodes={"node": ["told"], "text": ["fish"]})
    assert networks.group_of(told.similar("told")[0][0]) == 0
    moved = (model.update([(5, 45)], refine=True).vectors != model.vectors).any(axis=1)
    assert np.flatnonzero(moved).tolist() == [5, 45]


def test_the_command_keeps_pythons_ids(model: amble.Model, tmp_path: Path) -> None:
    model.update([(("a", 1), 5)]).save(tmp_path / "old.amble")
    run("update", tmp_path / "old.amble", "-", "-o", tmp_path / "new.amble", stdin="source,target\nbo,5\n")
    assert amble.load(tmp_path / "new.amble").ids == [*range(60), ("a", 1), "bo"]
