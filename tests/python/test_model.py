import gc
import inspect
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import amble
import command
import networks
from amble.sklearn import NodeVectors
from command import PYTHON

LINKS = networks.planted_links()
LABELS = {node: networks.group_of(node) for node in range(60)}


@pytest.fixture(scope="module")
def model() -> amble.Model:
    return amble.train(LINKS, dimensions=16, num_walks=4, quiet=True)


def test_vectors_are_a_view_that_outlives_the_model() -> None:
    model = amble.Model(["a", "b"], [[1, 2], [3, 4]])
    vectors = model.vectors
    assert np.shares_memory(vectors, model["b"])
    assert not vectors.flags.writeable
    del model
    gc.collect()
    assert vectors.tolist() == [[1, 2], [3, 4]]


def test_look_ups(model: amble.Model) -> None:
    assert (len(model), 5 in model, 60 in model) == (60, True, False)
    assert [networks.group_of(node) for node, _ in model.similar(25, 4)] == [1] * 4
    with pytest.raises(KeyError, match="ann"):
        model["ann"]


def test_options_and_history(model: amble.Model) -> None:
    assert (model.options["method"], model.options["dimensions"]) == ("auto", 16)
    assert model.history[-1]["loss"] < model.history[0]["loss"]
    assert amble.train(model.graph, quiet=True, **model.options).vectors.tobytes() == model.vectors.tobytes()


def test_half_precision_gives_float32(model: amble.Model) -> None:
    half = amble.train(model.graph, precision="half", dimensions=16, quiet=True)
    assert (half.options["method"], half.vectors.shape) == ("auto", (60, 16))
    assert half.vectors.dtype == np.float32
    assert [networks.group_of(node) for node, _ in half.similar(25, 4)] == [1] * 4


def test_other_libraries_forms(model: amble.Model) -> None:
    assert np.array_equal(model.to_pandas().loc[7], model[7])
    assert model.to_gensim().most_similar("7", topn=1)[0][0] == str(model.similar(7, k=1)[0][0])


@pytest.mark.parametrize("name", ["m.amble", "m.parquet", "pickle"])
def test_integers_survive_saving(name: str, model: amble.Model, tmp_path: Path) -> None:
    if name == "pickle":
        again = pickle.loads(pickle.dumps(model))
    else:
        model.save(tmp_path / name)
        again = amble.load(tmp_path / name)
    assert again.ids == list(range(60))
    assert np.array_equal(again.vectors, model.vectors)


def test_errors_are_ordinary(tmp_path: Path) -> None:
    with pytest.raises(TypeError, match="Did you mean 'walk_length'"):
        amble.train(LINKS, walk_lenght=5)  # type: ignore[call-arg]
    with pytest.raises(ValueError, match=r"^walk_length must be from 2"):
        amble.train(LINKS, walk_length=1)
    with pytest.raises(FileNotFoundError):
        amble.train(tmp_path / "absent.csv")
    with pytest.raises(TypeError, match="cannot read edges from a"):
        amble.train(7)
    with pytest.raises(amble.InputError, match="directed does not apply"):
        amble.train(amble.Graph(LINKS), directed=True)


def test_options_come_from_the_declarations() -> None:
    assert "walk_length" in inspect.signature(amble.train).parameters
    assert "walk_length: Nodes in a walk" in str(amble.train.__doc__)
    written = command.run(command.ROOT / "python/tools/write_options.py", program=PYTHON).stdout
    current = (command.ROOT / "python/amble/_options.py").read_text()
    assert current == written, "rewrite it with python/tools/write_options.py"


def test_scores_are_those_of_the_command(model: amble.Model, nodes: Path, tmp_path: Path) -> None:
    model.save(tmp_path / "m.amble")
    expected = command.result("eval", "classify", tmp_path / "m.amble", "--nodes", nodes, "--train", 0.5)
    labelled = nx.empty_graph(60)
    nx.set_node_attributes(labelled, LABELS, "label")
    for labels in (nodes, LABELS, pd.Series(LABELS), labelled, list(LABELS.values())):
        assert amble.eval.classify(model, labels, train=0.5) == expected
    assert amble.eval.cluster(model, LABELS)["nmi"] > 0.9


def test_link_prediction(tmp_path: Path) -> None:
    train, test, negative = amble.split(LINKS, test_share=0.2)
    assert train.summary["links"] + len(test) == len(LINKS)
    assert not {tuple(sorted(pair)) for pair in negative} & set(LINKS)
    told = amble.eval.link(amble.train(train, dimensions=16, quiet=True), test, negative)
    assert told["links"] == len(test)
    assert told["scores"][0]["auc"] > 0.7
    assert amble.split_to_files(LINKS, tmp_path / "parts")["test"] == len(test)


def test_grid_search_over_a_pipeline() -> None:
    pipeline = make_pipeline(NodeVectors(amble.Graph(LINKS), method="deepwalk"), LogisticRegression())
    search = GridSearchCV(pipeline, {"nodevectors__dimensions": np.array([4, 16])}, cv=2, error_score="raise")
    search.fit(list(LABELS), list(LABELS.values()))
    assert search.best_score_ > 0.9
    step = pickle.loads(pickle.dumps(search.best_estimator_[0]))
    width = search.best_params_["nodevectors__dimensions"]
    assert step.transform(pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6]})).shape == (3, 2 * width)


def test_the_packages_command_reads_and_writes_parquet(edges: Path, nodes: Path, tmp_path: Path) -> None:
    def run(*words: object, status: int = 0) -> str:
        return command.run("-m", "amble", *words, program=PYTHON, status=status).stderr

    for table in (edges, nodes):
        pd.read_csv(table).to_parquet(table.with_suffix(".parquet"))
    vectors = tmp_path / "v.parquet"
    run("train", edges.with_suffix(".parquet"), "--nodes", nodes.with_suffix(".parquet"), "-o", vectors)
    assert np.array_equal(
        np.stack(pd.read_parquet(vectors)["vector"]), amble.train(edges, nodes, quiet=True).vectors
    )
    assert "60 of 60 nodes start from" in run("train", edges, "--init", vectors, "-o", tmp_path / "m.amble")
    vectors.write_bytes(vectors.read_bytes()[:-20])
    assert run("similar", vectors, 1, status=2).startswith(f"amble: {vectors}: ")


def test_missing_pyarrow_is_told_before_training(edges: Path, tmp_path: Path) -> None:
    code = "import sys; sys.modules['pyarrow'] = None; from amble.__main__ import main; sys.exit(main())"
    told = command.run("-c", code, "train", edges, "-o", tmp_path / "v.parquet", program=PYTHON, status=2)
    assert told.stderr == "amble: Parquet needs pyarrow. Run: pip install pyarrow\n"


def test_compare_reads_labels_from_the_node_table() -> None:
    nodes = pd.DataFrame({"node": list(LABELS), "label": list(LABELS.values())})
    (row,) = amble.compare(LINKS, nodes, methods=["deepwalk"], dimensions=8, quiet=True)
    assert row["method"] == "deepwalk"
    assert min(row["link_auc"], row["micro_f1_50"]) > 0.8


def test_a_mask_selects_rows():
    model = amble.Model([1, 0, 2], np.arange(6).reshape(3, 2))
    mask = [False, True, True]
    for given in (
        mask,
        np.array(mask),
        list(np.array(mask)),
        pd.Series(mask),
        pd.Series([True, True, False], [2, 0, 1]),
    ):
        assert model[given].tolist() == [[2, 3], [4, 5]]
    assert list(model.similar_many(np.array(mask))) == [0, 2]
    assert model[np.zeros(3, bool)].shape == (0, 2)
    assert model[np.array(2)].tolist() == [4, 5]
    with pytest.raises(IndexError, match="2 values for 3 nodes"):
        model[mask[:2]]


def test_init_takes_vectors_in_memory(tmp_path):
    start = amble.Model(range(59, 9, -1), np.random.default_rng(1).normal(size=(50, 6)))
    start.save(tmp_path / "start.npy")
    trained = [
        amble.train(LINKS, method="deepwalk", init=init, quiet=True).vectors.tobytes()
        for init in (tmp_path / "start.npy", start, (start.ids, start.vectors))
    ]
    assert trained[0] == trained[1] == trained[2]
    assert len(trained[0]) == 60 * 6 * 4


def test_split_by_time(tmp_path):
    days = pd.date_range("2024-01-01", periods=len(LINKS))
    table = pd.DataFrame(LINKS, columns=["source", "target"]).assign(date=days)
    # The first pair is linked again after the cut, which must not add to its weight.
    table.loc[len(table)] = [*LINKS[0], days[-1]]
    table.to_csv(tmp_path / "e.csv", index=False)
    train, test, negative = amble.split(table, time="date")
    assert test == LINKS[-len(test) :]
    assert len(negative) == len(test) == round(len(LINKS) / 5)
    assert (train.summary["links"], train.summary["weighted"]) == (len(LINKS) - len(test), False)
    assert amble.eval.link(amble.train(train, quiet=True), test, negative, quiet=True)["links"] == len(test)
    assert amble.split(tmp_path / "e.csv", time="date").test == [(str(a), str(b)) for a, b in test]
    with pytest.raises(amble.InputError, match="needs an edge table"):
        amble.split(train, time="date")


def test_safetensors_opens_a_model(tmp_path):
    model = amble.train(LINKS, dimensions=8, quiet=True)
    model.save(tmp_path / "m.amble")
    assert np.array_equal(safetensors.numpy.load_file(tmp_path / "m.amble")["vectors"], model.vectors)


def test_queries_and_types_are_exported(tmp_path):
    edges = [(f"u{user}", f"i{(user + step) % 9}") for user in range(40) for step in range(3)]
    model = amble.train(edges, task="links", directed=True, dimensions=16, epochs=5, quiet=True)
    queries = model.query_vectors()
    assert not np.allclose(queries, model.query_vectors("^-1"))
    model.save(tmp_path / "q.parquet", side="query", types=True)
    np.testing.assert_array_equal(amble.load(tmp_path / "q.parquet").vectors, queries)
    assert pd.read_parquet(tmp_path / "q.parquet")["type"].tolist()[:2] == ["source", "target"]
