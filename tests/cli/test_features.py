"""Features and titles: from files, into a model, and through an update."""

import gzip

import numpy as np
import pytest
import scipy.sparse

import networks
from command import refusal, result, run
from model_tensors import features_of, strings_of, tensors_of

VALUES = np.array([[1, 0, 2], [0, 3, 0], [4, 5, 0]])
ROWS = {"c": {"0": 1, "2": 2}, "a": {"1": 3}, "b": {"0": 4, "1": 5}}


@pytest.fixture(autouse=True)
def _small_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("links.csv", "source,target\na,b\nb,c\n")
    write("abc.csv", "node\nc\na\nb\n")


def write(name, text):
    with open(name, "w") as file:  # noqa: PTH123
        file.write(text)
    return name


def trained(*words, edges="links.csv"):
    run("train", edges, *words, "--dimensions", 2, "-o", "m.amble")
    return features_of("m.amble")


def updated(*words):
    run("update", "m.amble", *words, "-o", "new.amble")
    return features_of("new.amble")


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_follow_the_node_table(dtype, order):
    np.save("x.npy", np.asarray(VALUES, dtype, order))
    assert trained("--nodes", "abc.csv", "--features", "x.npy") == [ROWS]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("compressed", [True, False])
def test_sparse_matrices(layout, compressed):
    scipy.sparse.save_npz("x.npz", scipy.sparse.coo_array(VALUES).asformat(layout), compressed)
    assert trained("--nodes", "abc.csv", "--features", "x.npz") == [ROWS]


def test_which_nodes_have_none():
    np.savez("dense.npz", np.array([[0, 0], [np.nan, np.nan], [np.nan, 1]]))
    scipy.sparse.save_npz("sparse.npz", scipy.sparse.coo_array(([1, 2, 4], ([2, 2, 2], [1, 0, 1])), (3, 2)))
    np.save("flags.npy", np.array([True, False, True]))
    files = ["--features", "dense.npz", "--features", "sparse.npz", "--features", "flags.npy"]
    assert trained("--nodes", "abc.csv", *files) == [
        {"c": {}, "b": {"0": None, "1": 1}},
        {"b": {"0": 2, "1": 5}},
        {"c": {"0": 1}, "a": {}, "b": {"0": 1}},
    ]


def test_ids_beside_the_array_and_numbered_nodes():
    np.save("x.npy", VALUES)
    assert "nothing says whose its 3 rows are" in refusal("info", "links.csv", "--features", "x.npy")
    assert "nothing says" in refusal(
        "info", write("one.csv", "source,target\n1,2\n2,3\n"), "--features", "x.npy"
    )
    numbered = trained("--features", "x.npy", edges=write("zero.csv", "source,target\n2,0\n"))
    assert numbered == [dict(zip("012", ROWS.values(), strict=True))]
    write("x.ids.txt", "c\r\na\r\nb\r\n")
    assert trained("--features", "x.npy") == [ROWS]
    with gzip.open("x.npy.gz", "wb") as file:
        np.save(file, VALUES)
    assert trained("--features", "x.npy.gz") == [ROWS]


def test_each_type_has_its_own():
    write("typed.csv", "node,type\nc,user\nb,item\na,user\n")
    np.save("users.npy", VALUES[:2])
    np.save("items.npy", [[7]])
    both = trained("--nodes", "typed.csv", "--features", "items.npy", "--features", "users.npy")
    assert both == [{"b": {"0": 7}}, {"c": ROWS["c"], "a": ROWS["a"]}]

    write("buys.csv", "user,item\n1,1\n2,2\n")
    tables = [
        "--bipartite",
        "--nodes",
        write("u.csv", "user\n2\n1\n"),
        "--nodes",
        write("i.csv", "item\n1\n2\n"),
    ]
    np.save("items.npy", [[7], [8]])
    both = trained(*tables, "--features", "users.npy", "--features", "items.npy", edges="buys.csv")
    assert [list(source) for source in both] == [["user:2", "user:1"], ["item:1", "item:2"]]
    assert "may be those of u.csv or of i.csv" in refusal(
        "info", "buys.csv", *tables, "--features", "items.npy"
    )
    prices = write("prices.csv", "item,price\n2,9\n")
    assert trained("--bipartite", "--features", prices, edges="buys.csv") == [{"item:2": {"price": 9}}]


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.ones((4, 2)), "has 4 rows, but the nodes are 3 in abc.csv"),
        (np.array([[1], [np.inf], [1]]), "[1, 0] is infinite"),
        (np.array([[1], [1], [1e300]]), "[2, 0] is infinite, or beyond 3.4e38"),
        (np.ones((3, 2, 2)), "shape (3, 2, 2)"),
        (np.ones((3, 0)), "has 0 columns"),
        (np.array(["a", "b", "c"]), "dtype"),
        (np.full((3, 2), np.nan), "no node has a value"),
    ],
)
def test_bad_arrays(array, words):
    np.save("x.npy", array)
    assert words in refusal("info", "links.csv", "--nodes", "abc.csv", "--features", "x.npy")


def test_bad_archives(tmp_path):
    info = ["info", "links.csv", "--nodes", "abc.csv", "--features", "x.npz"]
    np.savez("x.npz", x=VALUES, y=VALUES)
    assert "holds x.npy, y.npy" in refusal(*info)
    scipy.sparse.save_npz("x.npz", scipy.sparse.dia_array(VALUES))
    assert "tocsr()" in refusal(*info)
    np.savez("x.npz", format="csr", shape=[3, 3], data=[1], indices=[3], indptr=[0, 1, 1, 1])
    assert "outside the shape" in refusal(*info)
    np.savez("x.npz", np.full((3, 3), 0x41414141, np.int32))
    whole = (tmp_path / "x.npz").read_bytes()
    for damaged in (whole[:-30], whole.replace(b"AAAA", b"AAAB", 1)):
        (tmp_path / "x.npz").write_bytes(damaged)
        assert "cut short or damaged" in refusal(*info)


PEOPLE = "node,age,city,label\na,30,Oslo,x\nb,NA,oslo,y\nc,,,x\nd,0,Rome,y\n"
PEOPLE_ROWS = {"a": {"age": 30, "city=oslo": 1}, "b": {"age": None, "city=oslo": 1}, "d": {"city=rome": 1}}


def test_columns_are_features_only_when_named():
    nodes = ["--nodes", write("people.csv", PEOPLE)]
    assert trained(*nodes) == []
    assert "--feature-columns age" in run("info", "links.csv", *nodes).stdout
    assert trained(*nodes, "--feature-columns", "city, Age") == [PEOPLE_ROWS]
    assert "on 3 nodes; age, city (2 categories); 1 gap" in run("info", "m.amble").stdout
    assert "may hold labels" in run("info", "links.csv", *nodes, "--feature-columns", "label").stdout
    assert "there are node, age, city" in refusal("info", "links.csv", *nodes, "--feature-columns", "agee")


def test_tables():
    assert trained("--features", write("f.csv", PEOPLE)) == [PEOPLE_ROWS]
    assert result("info", "links.csv", "--features", "f.csv")["unused_columns"] == ["label"]
    assert trained("--features", "f.csv", "--feature-columns", "age") == [{"a": {"age": 30}, "d": {}}]
    assert trained("--features", write("f.csv", "v;node\n1.250,5;a\n0,5;b\n")) == [
        {"a": {"v": 1250.5}, "b": {"v": 0.5}}
    ]
    assert trained("--features", write("f.txt", "c 1 0 2\na 0 3 0\nb 4 5 0\n")) == [ROWS]
    np.savetxt("f.csv", VALUES, delimiter=",")
    assert trained("--nodes", "abc.csv", "--features", "f.csv") == [ROWS]
    piped = run("info", "links.csv", "--features", "-", stdin=PEOPLE)
    assert "age, city (2 categories)" in piped.stdout


@pytest.mark.parametrize("given", [["--features"], ["--feature-columns", "v,w", "--nodes"]])
def test_a_row_of_totals_is_no_node(given):
    rows = "node,v,w\na,1.5,10\nb,2,n/a\nc,3,20\n"
    plain = trained(*given, write("f.csv", rows))
    for total in ("Total,6.5,30", "Grand total:,6.5,15", "All,,30"):
        assert trained(*given, write("f.csv", f"{rows}{total}\n")) == plain
        assert strings_of(tensors_of("m.amble"), "graph.ids") == ["a", "b", "c"]
    assert trained(*given, write("f.csv", rows + "Total,4,12\n"))[0]["Total"] == {"v": 4, "w": 12}


def test_a_feature_is_never_guessed_to_be_the_label(edges):
    table = write("n.csv", "node,floor\n" + "".join(f"{node},{node % 3}\n" for node in range(60)))
    compare = ["compare", edges, "--nodes", table, "--methods", "auto"]
    assert result(*compare)["methods"][0]["micro_f1_50"] > 0
    assert result(*compare, "--feature-columns", "floor")["methods"][0].get("micro_f1_50") is None
    run("train", edges, "--nodes", table, "--feature-columns", "floor", "-o", "m.amble")
    assert "no node has a label" in refusal("eval", "classify", "m.amble", "--nodes", table)


def test_the_node_tables_labels_are_no_features_under_any_name():
    table = write("f.csv", "node,age,club\na,1,1\nb,2,1\nc,3,2\n")
    (source,) = trained("--nodes", table, "--node-columns", "label=club", "--features", table)
    assert source["c"] == {"age": 3}


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("node,v\na,1\nb,2x\nc,3\n", "'v' holds numbers, and '2x' is none"),
        ("node,v\na,1\nb,inf\n", "'v' is infinite"),
        ("node,v\na,1\na,2\n", "two rows of features that differ"),
        ("node,v,v\na,1,2\n", "two columns are called 'v'"),
        ("node,v\nA,1\nB,2\n", "none of its ids"),
        ('node,v\na,"1,250"\n', "--decimal"),
        ("node,v\n" + "".join(f"n{row},${row}\n" for row in range(30)), "too seldom alike"),
    ],
)
def test_bad_tables(table, words):
    assert words in refusal("info", "links.csv", "--features", write("f.csv", table))


def test_features_are_no_output():
    write("f.csv", PEOPLE)
    assert "f.csv" in refusal("train", "links.csv", "--features", "f.csv", "-o", "f.csv")


def test_titles():
    trained("--nodes", write("n.csv", f'node,name,text\na,Ann,likes tea\nb,,"{"word  " * 40}"\nc,,\n'))
    assert strings_of(tensors_of("m.amble"), "graph.titles") == ["Ann", "word " * 20 + "word…", ""]
    updated("--nodes", write("n.csv", "node,text\na,likes coffee\nb,short\nd,new\n"))
    assert strings_of(tensors_of("new.amble"), "graph.titles") == ["Ann", "short", "", "new"]


def test_update_matches_columns_by_name():
    trained("--nodes", write("people.csv", PEOPLE), "--feature-columns", "age,city")
    new = write("new.csv", "node,City,shoe,age\ne,7,41,25\na,Rome,40,31\n")
    changed = {"e": {"age": 25, "city=7": 1}, "a": {"age": 31, "city=rome": 1}}
    assert updated("--nodes", new) == [PEOPLE_ROWS | changed]
    changed = {"e": {"age": None, "city=rome": 1}, "a": {"age": 30, "city=rome": 1}}
    assert updated("--features", write("f.csv", "node,city\ne,Rome\na,Rome\n")) == [PEOPLE_ROWS | changed]
    assert "the column 'shoe'" in refusal("update", "m.amble", "--features", new, "-o", "new.amble")
    assert updated(write("more.csv", "source,target\na,e\n")) == [PEOPLE_ROWS]


def test_update_tells_matrices_apart():
    np.save("x.npy", VALUES)
    trained("--nodes", "abc.csv", "--features", "x.npy", "--features", "x.npy")
    for name, row in (("one", [1, 0, 0]), ("two", [0, 2, 0]), ("narrow", [1, 1])):
        np.save(f"{name}.npy", [row])
    new = ["--nodes", write("d.csv", "node\nd\n")]
    both = updated(*new, "--features", "one.npy", "--features", "two.npy")
    assert both == [ROWS | {"d": {"0": 1}}, ROWS | {"d": {"1": 2}}]
    for name, words in (("one.npy", "give all of them"), ("narrow.npy", "have 2 numbered columns")):
        assert words in refusal("update", "m.amble", *new, "--features", name, "-o", "new.amble")


@pytest.mark.parametrize("method", ["auto", "deepwalk"])
def test_update_places_nodes_without_links(edges, nodes, method):
    groups = np.arange(66) // networks.GROUP_SIZE
    groups[60:] = [0, 1, 2, 0, 1, 2]
    values = np.eye(3, 8)[groups] + np.random.default_rng(0).normal(0, 0.1, (66, 8))
    values *= 10.0 ** np.arange(-4, 4)
    np.save("old.npy", values[:60])
    np.save("new.npy", values[60:])
    write("new.ids.txt", "\n".join("uvwxyz"))
    run("train", edges, "--nodes", nodes, "--features", "old.npy", "--method", method, "-o", "m.amble")
    vectors = []
    for threads in (1, 3):
        counts = result("update", "m.amble", "--features", "new.npy", "--threads", threads, "-o", "new.amble")
        assert (counts["new_nodes"], counts["unplaced_nodes"]) == (6, 0)
        vectors.append(tensors_of("new.amble")["vectors"])
    assert (vectors[0] == vectors[1]).all()
    assert (vectors[0][:60] == tensors_of("m.amble")["vectors"]).all()
    unit = vectors[0] / np.linalg.norm(vectors[0], axis=1, keepdims=True)
    assert (groups[(unit[60:] @ unit[:60].T).argmax(axis=1)] == groups[60:]).all()

    np.save("moved.npy", values[40:41])
    write("moved.ids.txt", "5\n")
    counts = result("update", "m.amble", "--features", "moved.npy", "--refine", "-o", "new.amble")
    assert (counts["changed_features"], counts["moved_nodes"]) == (1, 1)
