"""A finished run is kept, and users' text stays text."""

import csv
import json
import os
import pty
import re
import subprocess
import tty
from pathlib import Path

import numpy as np
import pytest

from command import AMBLE, refusal, result, run

QUICK = ["--method", "deepwalk", "--dimensions", "8", "--num-walks", "2"]
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def with_mounts(script, folder, *words):
    """Runs amble in `folder`, after `script` has made mounts that only this run sees."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system allows no private mounts")
    command = [*private, "sh", "-ec", f'{script}; exec "$@"', "sh", AMBLE, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def expected(edges, tmp_path):
    run("train", edges, "-o", tmp_path / "expected.csv", *QUICK)
    (tmp_path / "out").mkdir()
    return (tmp_path / "expected.csv").read_text()


@pytest.mark.parametrize("folder", ["true", "mount --bind -o ro out out"], ids=["writable", "read-only"])
def test_a_mounted_file_is_overwritten(edges, tmp_path, expected, folder):
    (tmp_path / "host.csv").write_text("earlier\n" * 10000)
    (tmp_path / "out/v.csv").touch()
    mounts = f"{folder}; mount --bind host.csv out/v.csv"
    done = with_mounts(mounts, tmp_path, "train", edges, "-o", "out/v.csv", *QUICK)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "host.csv").read_text() == expected
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["v.csv"]


def test_a_mounted_array_and_its_ids_are_overwritten(edges, tmp_path, expected):
    for name in "host.npy", "host.ids.txt", "out/v.npy", "out/v.ids.txt":
        (tmp_path / name).write_text("earlier")
    mounts = "mount --bind host.npy out/v.npy; mount --bind host.ids.txt out/v.ids.txt"
    done = with_mounts(mounts, tmp_path, "train", edges, "-o", "out/v.npy", *QUICK)
    assert done.returncode == 0, done.stderr
    run("export", tmp_path / "host.npy", "-o", tmp_path / "back.csv")
    assert (tmp_path / "back.csv").read_text() == expected


def test_a_full_checkpoint_disk_does_not_end_the_run(edges, tmp_path, expected):
    words = ["train", edges, "-o", "v.csv", "--checkpoint", "out/state", *QUICK]
    done = with_mounts("mount -t tmpfs -o size=4k none out", tmp_path, *words)
    assert done.returncode == 0, done.stderr
    assert "This checkpoint is skipped" in done.stderr
    assert (tmp_path / "v.csv").read_text() == expected


def test_vectors_that_do_not_fit_are_saved_elsewhere(edges, tmp_path, expected):
    words = ["train", edges, "-o", "out/v.csv", *QUICK]
    done = with_mounts("mount -t tmpfs -o size=4k none out", tmp_path, *words)
    [rescued] = tmp_path.glob("amble-rescued-*/v.csv")
    assert done.returncode == 1
    assert f"saved as {rescued} instead" in done.stderr
    assert rescued.read_text() == expected


def test_numpy_reads_the_array_and_may_reorder_the_pair(edges, tmp_path):
    array, ids = tmp_path / "v.npy", tmp_path / "v.ids.txt"
    run("train", edges, "-o", array, *QUICK)
    nearest = result("similar", array, 30)
    vectors = np.load(array)
    assert vectors.shape == (60, 8)
    assert np.array_equal(np.load(array, mmap_mode="r"), vectors)
    ids.write_text("\n".join(reversed(ids.read_text().split())))
    assert "another order" in refusal("similar", array, 30)
    np.save(array, vectors[::-1])
    assert result("similar", array, 30) == nearest


def write_network(path: Path, ids, relation):
    """Each node is linked to the three after it, in a ring."""
    with path.open("w", newline="") as file:
        rows = [(a, ids[(at + step) % len(ids)], relation) for at, a in enumerate(ids) for step in (1, 2, 3)]
        csv.writer(file).writerows([("source", "target", "relation"), *rows])
    return path


def test_no_table_holds_a_formula_and_all_read_back(tmp_path):
    ids = [f"{start}{n})" for start in ("=f(", "+f(", "-f(", "@f(") for n in range(4)]
    edges, model = write_network(tmp_path / "edges.csv", ids, "=likes"), tmp_path / "m.amble"
    out = tmp_path / "out"
    run("train", edges, "-o", model, *QUICK)
    for words in (
        ["split", edges, "-o", out],
        ["export", model, "-o", out / "vectors.csv"],
        ["similar", model, "--all", "-o", out / "near.tsv"],
        ["predict", model, "--all", "-o", out / "likely.csv"],
        ["walk", edges, "-o", out / "walks.tsv"],
    ):
        assert "apostrophe" in run(*words).stderr
    for table in out.iterdir():
        assert not re.search(r"(?m)(^|[,\t])(=|[-+@]f)", table.read_text()), table
    assert result("info", out / "train.tsv")["relations"].keys() == {"=likes"}
    scores = result("eval", "link", model, "--test", out / "test.tsv", "--negative", out / "test_neg.tsv")
    assert scores["unseen_links"] == scores["unseen_non_links"] == 0
    assert {row["neighbour"] for row in result("similar", out / "vectors.csv", ids[0], "-k", 99)} == {
        *ids[1:]
    }


def on_a_terminal(*words):
    screen, device = pty.openpty()
    tty.setraw(device)
    with subprocess.Popen([AMBLE, *map(str, words), "--quiet"], stdout=device) as process:
        os.close(device)
        shown = b""
        try:
            while piece := os.read(screen, 65536):
                shown += piece
        except OSError:  # How a terminal says that its program has ended.
            os.close(screen)
    assert process.returncode == 0
    return shown.decode()


def test_no_control_character_reaches_the_terminal(tmp_path):
    ids = [f"n{n}\x1b[2J\x07\x7f\x9b" for n in range(10)]
    edges, model = write_network(tmp_path / "edges.csv", ids, "r\x1b]0;\x9c"), tmp_path / "m.amble"
    nodes = tmp_path / "nodes.csv"
    nodes.write_text("node,type\n" + "".join(f"{node},t\x1b[31m\n" for node in ids))
    for text in (
        run("train", edges, "--nodes", nodes, "-o", model, *QUICK).stderr,
        run("info", model).stdout,
        run("similar", model, ids[0]).stdout,
        run("similar", model, "--all").stdout,
        run("predict", model, "--all").stdout,
        run("similar", model, ids[0], "--json").stdout,
        refusal("similar", model, "n1\x1b[2J"),
        refusal("similar", model, ids[0], "--type", "none"),
        refusal("predict", model, ids[0], "--relation", "none"),
        refusal("info", tmp_path / "no\x1bfile"),
        on_a_terminal("export", model, "-o", "-"),
        on_a_terminal("walk", edges, "-o", "-"),
    ):
        assert not CONTROLS.search(text), text
        assert "\\x1b" in text or "\\u001b" in text
    assert json.loads(on_a_terminal("similar", model, ids[0], "--json"))[0]["node"] == ids[0]
    assert ids[0] in run("export", model, "-o", "-").stdout
