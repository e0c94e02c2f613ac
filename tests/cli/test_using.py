import csv
from pathlib import Path

import pytest

import networks
from command import refusal, result, run


@pytest.fixture
def model(edges: Path, nodes: Path, tmp_path: Path) -> Path:
    run(
        "train",
        edges,
        "--nodes",
        nodes,
        "--method",
        "deepwalk",
        "--dimensions",
        16,
        "-o",
        tmp_path / "m.amble",
    )
    return tmp_path / "m.amble"


def groups(rows: list[dict[str, str]], column: str) -> set[int]:
    return {networks.group_of(int(row[column])) for row in rows}


@pytest.mark.parametrize(
    ("command", "asker", "answer"), [("similar", "node", "neighbour"), ("predict", "source", "target")]
)
def test_all_nodes_go_into_a_file(model: Path, command: str, asker: str, answer: str) -> None:
    table = model.with_name("found.csv")
    assert result(command, model, "--all", "-k", 2, "-o", table)["rows"] == 120
    rows = [row for row in csv.DictReader(table.read_text().splitlines()) if row[asker] == "30"]
    assert [row[answer] for row in rows] == [row[answer] for row in result(command, model, 30, "-k", 2)]
    assert groups(rows, answer) == {1}
    assert run(command, model, "--all", "-k", 2).stdout == table.read_text().replace(",", "\t")
    assert "--all" in refusal(command, model)
    assert "--all" in refusal(command, model, 30, "--all")
    assert ".csv or .tsv" in refusal(command, model, 30, "-o", model.with_name("found.npy"))
    assert "Did you mean" in refusal(command, model, "30x")


def test_text_finds_nodes(model: Path) -> None:
    assert groups(result("similar", model, "--text", "Bread!"), "neighbour") == {2}
    assert "quotes" in refusal("similar", model, "--text", "oven", "bread")


def test_update_takes_links_or_nodes_alone(model: Path) -> None:
    links = networks.write_table(
        model.with_name("more.csv"), ["source", "target"], [("new", 25), ("new", 30)]
    )
    texts = networks.write_table(model.with_name("texts.csv"), ["node", "text"], [("told", "a boat")])
    second, third = model.with_name("second.amble"), model.with_name("third.csv")
    counts = result("update", model, links, "-o", second)
    assert (counts["new_nodes"], counts["new_links"], counts["moved_nodes"]) == (1, 2, 0)
    assert groups(result("predict", second, "new", "-k", 3), "target") == {1}
    run("update", second, "--nodes", texts, "-o", third)
    assert groups(result("similar", third, "told", "-k", 3), "neighbour") == {0}
    run("export", model, "-o", model.with_name("first.csv"))
    assert third.read_text().startswith(model.with_name("first.csv").read_text())
    assert result("update", model, links, "--refine", "-o", second)["moved_nodes"] == 2
    assert str(model) in refusal("update", model, links, "-o", model)
    assert ".amble" in refusal("update", third, links, "-o", second)


def test_split_uses_the_types_in_graphml(tmp_path: Path) -> None:
    nodes = [f'<node id="{n}"><data key="t">{"abc"[n % 3]}</data></node>' for n in range(60)]
    links = [
        f'<edge source="{a}" target="{b}"/>' for a, b in networks.planted_links() if (a % 3, b % 3) != (0, 0)
    ]
    graph = tmp_path / "typed.graphml"
    graph.write_text(
        '<graphml><key id="t" for="node" attr.name="type" attr.type="string"/>'
        f'<graph edgedefault="undirected">{"".join(nodes + links)}</graph></graphml>'
    )
    run("split", graph, "-o", tmp_path)

    def type_pairs(name: str) -> list[list[int]]:
        rows = (tmp_path / name).read_text().splitlines()[1:]
        return sorted([int(end) % 3 for end in row.split("\t")] for row in rows)

    assert type_pairs("test_neg.tsv") == type_pairs("test.tsv")
    run("train", tmp_path / "train.tsv", "--nodes", graph, "--method", "deepwalk", "-o", tmp_path / "m.amble")
    assert {row["type"] for row in result("similar", tmp_path / "m.amble", 0, "--type", "b")} == {"b"}
