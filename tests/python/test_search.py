import pickle
from concurrent.futures import ThreadPoolExecutor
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


def test_similar_takes_a_vector(model: amble.Model) -> None:
    assert [node for node, _ in model.similar(vector=2 * model[30], k=4)] == [30, *dict(model.similar(30, 3))]
    for vector, cause in (
        (np.ones(3), "length is 3"),
        (np.full(16, 1e300), "finite"),
        (np.ones((2, 8)), "one row"),
    ):
        with pytest.raises(amble.InputError, match=cause):
            model.similar(vector=vector)


def test_a_basket_takes_lists_and_explains(model: amble.Model, capsys: pytest.CaptureFixture[str]) -> None:
    links = model.predict(basket=np.array([21, 25, 99]), k=4, explain=True)
    assert "1 unknown id, left out: 99" in capsys.readouterr().err
    assert all(networks.group_of(node) == 1 and set(why) <= {21, 25} for node, _, _, why in links)
    best, *rest = (link[:3] for link in links)
    assert model.predict(basket={21, 25}, k=3, exclude=[best[0]]) == rest
    assert model.predict(basket=[21, 25], among=pd.Series([rest[1][0], best[0]])) == [best, rest[1]]
    assert model.predict(30, among=[]) == []
    first, second = model.predict(30, 2)
    assert model.predict(30, 1, exclude=[(30, first[0])]) == [second]
    with pytest.raises(amble.InputError, match="no node '99'"):
        model.predict(basket=[99])


def test_a_batch_can_go_on_past_unknown_ids(model: amble.Model) -> None:
    with pytest.raises(KeyError):
        model.predict_many([30, 99])
    assert model.predict_many([30, 99], skip_missing=True, quiet=True) == {30: model.predict(30)}
    queries = pd.DataFrame({"source": [30, 99]})
    assert model.predict_many(queries=queries, quiet=True) == {(30, None): model.predict(30)}


def test_threads_share_one_predictor(model: amble.Model, monkeypatch: pytest.MonkeyPatch) -> None:
    expected, made, make = model.predict_many(), [], amble._core.serving
    monkeypatch.setattr(amble._core, "serving", lambda *given: made.append(1) or make(*given))
    fresh = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.predict, fresh.ids)) == list(expected.values())
    assert made == [1]


def test_score_and_rank_keep_the_callers_ids() -> None:
    links = [((a, "n"), (b, "n")) for a, b in networks.planted_links()]
    train, test, _ = amble.split(nx.Graph(links))
    model = amble.train(train, quiet=True)
    ((target, score, _),) = model.predict((30, "n"), 1)
    known, unknown = model.score([((30, "n"), target), ((30, "n"), (99, "n"))], quiet=True)
    assert known == ((30, "n"), target, pytest.approx(score, rel=1e-3), None)
    assert (unknown[1], np.isnan(unknown[2])) == ((99, "n"), True)
    assert {frozenset(row[:2]) for row in model.score()} == set(map(frozenset, links)) - set(
        map(frozenset, test)
    )
    predictor, popularity = amble.eval.rank(model, test, k=15)["scores"]
    assert predictor["recall"] > 0.7 > popularity["recall"]


def test_removing_keeps_the_other_ids(model: amble.Model, tmp_path: Path) -> None:
    grown = model.update([(("a", 1), 5), ("bo", 5)])
    left = [*range(1, 60), ("a", 1), "bo"]
    for remove in ([0], {0}, np.array([0]), pd.Series([0], name="id"), pd.DataFrame({"node": [0]})):
        assert grown.update(remove=remove).ids == left
    smaller = grown.update([("cy", 0), ("cy", 1)], remove=[0, ("a", 1), ("bo", 5)])
    assert smaller.ids == [*range(1, 60), "bo", "cy"]
    assert (smaller[left[:59]] == model[left[:59]]).all()
    assert smaller.predict("bo") != grown.predict("bo")
    assert 0 in grown
    grown.save(tmp_path / "old.amble")
    run("update", tmp_path / "old.amble", "--remove", "-", "-o", tmp_path / "new.amble", stdin="0\n")
    assert amble.load(tmp_path / "new.amble").ids == left
    with pytest.raises(TypeError, match="For one node"):
        grown.update(remove=0)


def test_align_and_drift_take_vectors_in_memory(model: amble.Model) -> None:
    swapped = (model.ids, model.vectors[[45, *range(1, 60)], ::-1])
    moved = amble.drift(model, swapped)
    assert next(iter(moved)) == 0
    assert sorted(moved.values())[-2] < 0.01
    aligned = amble.train(networks.planted_links(), align=swapped, quiet=True)
    assert (aligned[model.ids] * swapped[1]).sum(axis=1)[1:].min() > 0
