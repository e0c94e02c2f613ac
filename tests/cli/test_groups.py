import csv
from pathlib import Path

import pytest

import networks
from command import refusal, result, run


@pytest.fixture
def model(edges: Path, tmp_path: Path) -> Path:
    run("train", edges, "-o", tmp_path / "m.amble")
    return tmp_path / "m.amble"


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def test_classify_fills_in_the_empty_labels(model: Path) -> None:
    names = ["01", "=1+1", "网络"]
    given = [(node, "" if node % 4 else names[networks.group_of(node)]) for node in range(60)]
    known = networks.write_table(model.with_name("known.csv"), ["node", "label"], given)
    table = model.with_name("found.csv")
    assert result("classify", model, "--nodes", known, "-o", table)["rows"] == 45
    written = ["01", "'=1+1", "网络"]
    assert {row["node"]: row["label"] for row in rows_of(table)} == {
        str(node): written[networks.group_of(node)] for node in range(60) if node % 4
    }
    assert all(0.5 < float(row["confidence"]) <= 1 for row in rows_of(table))
    assert str(known) in refusal("classify", model, "--nodes", known, "-o", known)
    assert ".csv or .tsv" in refusal("classify", model, "--nodes", known, "-o", model.with_name("a.npy"))


def test_classify_takes_one_example_of_each_label(model: Path) -> None:
    examples = [(10, "a"), (30, "b"), (50, "c"), (59, "d")]
    known = networks.write_table(model.with_name("known.csv"), ["node", "label"], examples)
    table = model.with_name("found.csv")
    run("classify", model, "--nodes", known, "-o", table)
    assert {row["label"] for row in rows_of(table) if int(row["node"]) < 15} == {"a"}
    assert "they are names" in refusal("eval", "classify", model, "--nodes", known)
    networks.write_table(known, ["node", "label"], [(node, f"name{node}") for node in range(50)])
    assert "they are names" in refusal("classify", model, "--nodes", known, "-o", table)


@pytest.mark.parametrize("name", ["m.amble", "vectors.csv"])
def test_cluster_finds_the_groups(model: Path, name: str) -> None:
    run("export", model, "-o", model.with_name("vectors.csv"))
    source, table = model.with_name(name), model.with_name("found.csv")
    assert result("cluster", source, "-o", table)["sizes"] == [20, 20, 20]
    assert rows_of(table) == [{"node": str(n), "cluster": str(networks.group_of(n))} for n in range(60)]
    assert result("cluster", source, "-k", 5, "-o", table)["clusters"] == 5
    assert "60 nodes" in refusal("cluster", source, "-k", 61, "-o", table)
    assert str(source) in refusal("cluster", source, "-o", source)


def test_similar_takes_and_shows_titles(edges: Path, tmp_path: Path) -> None:
    titles = networks.write_table(
        tmp_path / "t.csv", ["node", "title"], [(n, f"=Film {n}") for n in range(60)]
    )
    model, table = tmp_path / "m.amble", tmp_path / "found.csv"
    run("train", edges, "--nodes", titles, "-o", model)
    found = result("similar", model, "=film 7")
    assert found == result("similar", model, 7)
    assert [row["title"] for row in found] == [f"=Film {row['neighbour']}" for row in found]
    run("similar", model, 7, "-o", table)
    assert [row["title"] for row in rows_of(table)] == [f"'{row['title']}" for row in found]
