"""Removing from a model, and retraining it in the same space."""

import csv
from pathlib import Path

import pytest

from command import refusal, result, run
from model_tensors import tensors_of

LINKS = "source,target\nann,bo\nbo,cy\ncy,ann\ncy,Di Lee\nDi Lee,eve\n"
RATINGS = "user,item\n1,1\n1,2\n2,2\n2,3\n3,3\n"


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def write(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def ids_without(listed: str, *more: object) -> tuple[list[str], int]:
    """The nodes that are left, and how many links went."""
    counts = result("update", "m.amble", *more, "--remove", write("gone.csv", listed), "-o", "left.csv")
    with Path("left.csv").open() as file:
        return [row["node"] for row in csv.DictReader(file)], counts["removed_links"]


def test_a_removed_node_is_gone_from_the_file() -> None:
    people = (
        "node,title,text,city,age\nann,Ann,tea and jam,Rome,30\nbo,Bo,tea,Rome,40\ncy,Cy,jam,Oslo,50\n"
        "zq-secret,Zelda Quill,xylophone and tea,Timbuktu,77.125\n"
    )
    links = write("e.csv", LINKS + "zq-secret,ann\n")
    run("train", links, "--nodes", write("n.csv", people), "--feature-columns", "city,age", "-o", "m.amble")
    before = tensors_of("m.amble")["vectors"]
    traces = [b"zq-secret", b"Zelda", b"xylophone", b"timbuktu", b"\x00\x40\x9a\x42", before[3].tobytes()]
    assert all(trace in Path("m.amble").read_bytes() for trace in traces)
    # The day's links do not bring it back.
    today = write("today.csv", "source,target\nzq-secret,bo\n")
    run("update", "m.amble", today, "--remove", write("gone.txt", "zq-secret\n"), "-o", "new.amble")
    assert [trace for trace in traces if trace in Path("new.amble").read_bytes()] == []
    assert (tensors_of("new.amble")["vectors"] == before[[0, 1, 2, 4, 5]]).all()
    again = result("update", "new.amble", "--remove", "gone.txt", "-o", "again.amble")
    assert (again["removed_nodes"], again["not_found"]) == (0, 1)
    assert Path("again.amble").read_bytes() == Path("new.amble").read_bytes()


def test_lists_of_nodes_are_told_from_tables_of_links() -> None:
    run("train", write("e.csv", LINKS), "-o", "m.amble")
    for listed in (
        "Di Lee\n",
        "node\nDi Lee\n",
        "ID;date\r\nDi Lee;2024-05-01\r\n",
        "node,why\nDi Lee,left\n",
    ):
        assert ids_without(listed) == (["ann", "bo", "cy", "eve"], 2), listed
    everyone = ["ann", "bo", "cy", "Di Lee", "eve"]
    for listed in ("bo,ann\n", "from\tto\nann\tbo\n", "source,target,weight\nann,bo,3\nann,nobody,1\n"):
        assert ids_without(listed) == (everyone, 1), listed
    for listed in ("", "node\n", "source,target\nann,nobody\n"):
        assert ids_without(listed) == (everyone, 0), listed
    for listed in ("ann,nobody\nbo,noone\n", "node,neighbour\nann,bo\n"):
        unclear = write("unclear.csv", listed)
        assert "nodes or links" in refusal("update", "m.amble", "--remove", unclear, "-o", "new.amble")
    assert unclear in refusal("update", "m.amble", "--remove", unclear, "-o", unclear)


def test_a_bare_id_never_removes_a_node_of_another_type() -> None:
    run("train", write("e.csv", RATINGS), "--bipartite", "-o", "m.amble")
    for listed in ("user\n3\n", "user:3\n", "user_id\n3\n9\n", "node,type\n3,user\n"):
        assert ids_without(listed) == (["user:1", "item:1", "item:2", "user:2", "item:3"], 1), listed
    for listed in ("1,2\n", "item,user\n2,1\n"):
        assert ids_without(listed)[1] == 1
    assert "which type" in refusal(
        "update", "m.amble", "--remove", write("bare.txt", "3\n"), "-o", "new.amble"
    )


def test_a_key_of_the_rows_is_no_end() -> None:
    run("train", write("e.csv", "source,target\n1,2\n2,3\n3,4\n4,1\n"), "-o", "m.amble")
    assert ids_without("id,user,friend\n1,3,4\n")[1] == 1
    assert ids_without("user_id,friend_id\n1,2\n")[1] == 1
    for listed in ("request_id,user_id\n1,2\n", "id,user,friend\n1,2,4\n", "1,2,4\n", "1,2,3,4\n"):
        unclear = write("unclear.csv", listed)
        assert "nodes or links" in refusal("update", "m.amble", "--remove", unclear, "-o", "new.amble")
    assert ids_without("3,1,2\n", "--columns", "source=2,target=3")[1] == 1
    run("train", write("e.csv", RATINGS), "--bipartite", "-o", "m.amble")
    assert ids_without("order_id,user_id,item_id\n3,1,2\n")[1] == 1
    unclear = write("unclear.csv", "id,user_id\n1,2\n")
    assert "nodes or links" in refusal("update", "m.amble", "--remove", unclear, "-o", "new.amble")


def test_only_links_of_the_named_relation_go() -> None:
    links = "source,target,relation\nann,tea,view\nann,tea,buy\n#ai,#ml,view\nann,bo,pays\nbo,cy,pays\n"
    run("train", write("e.csv", links), "-o", "m.amble")
    for header in ("source,target,event\n", "source,target,type\n", "user,item,event\n", ""):
        assert ids_without(header + "ann,tea,click\n")[1] == 0
    for listed, gone in (("tea,ann,view", 1), ("bo,ann,pays", 0), ("#ai,#ml", 1), ("ann,tea", 2)):
        assert ids_without(listed + "\n")[1] == gone, listed


def test_a_new_hub_of_a_model_of_roles_lies_with_the_hubs() -> None:
    def stars(hubs: range) -> str:
        return "source,target\n" + "".join(f"hub{hub},leaf{hub}-{at}\n" for hub in hubs for at in range(9))

    run("train", write("e.csv", stars(range(8))), "--task", "roles", "-o", "m.amble")
    run("update", "m.amble", write("today.csv", stars(range(8, 9))), "-o", "n.amble")
    vectors = tensors_of("n.amble")["vectors"]
    assert vectors[80] == pytest.approx(vectors[0], abs=0.01)
    assert vectors[81] == pytest.approx(vectors[1], abs=0.01)
    assert vectors[0] @ vectors[1] < 0.5


def test_a_new_user_is_ranked_and_a_new_item_offered() -> None:
    bought = [(user, user % 3 * 10 + (user + at) % 10) for user in range(60) for at in range(6)]
    write("e.csv", "user,item\n" + "".join(f"u{user},i{item}\n" for user, item in bought))
    run("train", "e.csv", "-o", "m.amble")
    today = "user,item\nnew,i10\nnew,i11\n" + "".join(f"u{user},novelty\n" for user in range(3, 60, 3))
    run(
        "update", "m.amble", write("today.csv", today), "--remove", write("gone.txt", "u1\n"), "-o", "n.amble"
    )
    assert {row["target"][:2] for row in result("predict", "n.amble", "new", "-k", 3)} == {"i1"}
    assert "novelty" in [row["target"] for row in result("predict", "n.amble", "u0", "-k", 5)]


def test_align_and_drift(edges: Path) -> None:
    run("train", edges, "--dimensions", 8, "--seed", 1, "-o", "old.emb")
    assert "on 60 shared nodes" in run("train", edges, "--align", "old.emb", "-o", "new.amble").stderr
    assert "old.emb" in refusal("train", edges, "--align", "old.emb", "-o", "old.emb")
    assert result("drift", "old.emb", "new.amble", "-o", "drift.csv")["rows"] == 60
    header, *rows = Path("drift.csv").read_text().splitlines()
    drifts = [float(row.split(",")[1]) for row in rows]
    assert header == "node,drift"
    assert drifts == sorted(drifts, reverse=True)
    assert 0 <= drifts[30] < 0.1
    assert "too few nodes" in refusal("train", write("e.csv", LINKS), "--align", "old.emb", "-o", "x.csv")
