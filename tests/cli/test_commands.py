from itertools import pairwise
from pathlib import Path

import pytest

import networks
from command import refusal, result, run


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("model")
    run("train", networks.write_edges(folder), "-o", folder / "m.amble", "--dimensions", 16)
    return folder / "m.amble"


def test_info_of_a_network_and_of_a_model(edges: Path, model: Path) -> None:
    network = result("info", edges)
    assert (network["nodes"], network["links"], network["directed"]) == (
        60,
        len(networks.planted_links()),
        False,
    )
    assert result("info", edges, "--directed")["directed"]
    told = result("info", model)
    assert (told["dimensions"], told["options"]["method"], told["network"]["links"]) == (
        16,
        "auto",
        network["links"],
    )
    assert "60 vectors of 16 dimensions" in run("info", model).stdout


def test_walks_follow_links(edges: Path) -> None:
    lines = run("walk", edges, "-o", "-", "--num-walks", 2, "--walk-length", 5, "--json").stdout.splitlines()
    walks = [list(map(int, line.split("\t"))) for line in lines]
    assert [len(walk) for walk in walks] == [5] * 120
    assert {(min(step), max(step)) for walk in walks for step in pairwise(walk)} <= set(
        networks.planted_links()
    )


def test_similar_stays_in_the_group(model: Path) -> None:
    rows = result("similar", model, 5, 45, "-k", 3)
    assert [(row["node"], networks.group_of(int(row["neighbour"]))) for row in rows] == [("5", 0)] * 3 + [
        ("45", 2)
    ] * 3
    table = run("similar", model, 5, "-k", 1).stdout.split()
    assert table == ["node", "neighbour", "score", "5", rows[0]["neighbour"], f"{rows[0]['score']:.4f}"]
    assert "no node 'ann'" in refusal("similar", model, "ann")


def test_odd_ids_stay_text(tmp_path: Path) -> None:
    vectors = tmp_path / "v.csv"
    vectors.write_text('node,x,y\n"[a,b]",1,0\n--help,1,1\n-5,0,1\n\x1b[2J,2,1\n宝玉,1,2\n')
    told = run("similar", vectors, "[a,b]", "-5", "--", "--help").stdout
    assert [line.split()[0] for line in told.splitlines()[1::4]] == ["[a,b]", "-5", "--help"]
    assert "\x1b" not in told


@pytest.mark.parametrize("extension", ["amble", "emb", "bin", "csv", "tsv", "npy"])
def test_every_export_serves_as_a_model(extension: str, model: Path, tmp_path: Path) -> None:
    exported = tmp_path / f"v.{extension}"
    run("export", model, "-o", exported)
    assert result("similar", exported, 7) == result("similar", model, 7)
    assert str(exported) in refusal("export", exported, "-o", exported)


def test_labels_are_found(model: Path, nodes: Path) -> None:
    scores = result("eval", "classify", model, "--nodes", nodes, "--train", "0.3,0.5")["scores"]
    assert [row["train"] for row in scores] == [0.3, 0.5]
    assert min(row["accuracy"] for row in scores) > 0.9
    clusters = result("eval", "cluster", model, "--nodes", nodes)
    assert clusters["nmi"] > 0.9
    assert sum(clusters["sizes"]) == 60
    assert "macro_f1" in run("eval", "classify", model, "--nodes", nodes).stdout


def test_split_train_and_predict_links(edges: Path, tmp_path: Path) -> None:
    parts = tmp_path / "parts"
    rows = result("split", edges, "--test-share", 0.2, "-o", parts)
    assert rows["train"] + rows["test"] == len(networks.planted_links())
    run("train", parts / "train.tsv", "-o", parts / "m.amble", "--dimensions", 16)
    for negative in (["--negative", parts / "test_neg.tsv"], []):
        told = result("eval", "link", parts / "m.amble", "--test", parts / "test.tsv", *negative)
        assert told["links"] == told["non_links"] == rows["test"]
        assert told["scores"][0]["auc"] > 0.7


@pytest.mark.parametrize(
    "words",
    [
        "train {edges} -o {out}.csv",
        "compare {edges}",
        "walk {edges} -o {out}",
        "info {edges}",
        "info {model}",
        "similar {model} 1",
        "predict {model} 1",
        "score {model} -o {out}.csv",
        "update {model} {edges} -o {out}.amble",
        "export {model} -o {out}.csv",
        "split {edges} -o {out}",
        "eval classify {model} --nodes {nodes}",
        "eval cluster {model} --nodes {nodes}",
        "eval link {model} --test {edges}",
        "eval rank {model} --test {edges}",
    ],
)
def test_amble_simd_holds_for_every_command(words, model, edges, nodes, tmp_path, monkeypatch):
    monkeypatch.setenv("AMBLE_SIMD", "none")
    words = [
        word.format(model=model, edges=edges, nodes=nodes, out=tmp_path / "out") for word in words.split()
    ]
    assert "AMBLE_SIMD is 'none'" in refusal(*words)
