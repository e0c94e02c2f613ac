import os
import pty
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from command import AMBLE, refusal, result, run, start

QUICK = ("--dimensions", 16, "--num-walks", 4, "--walk-length", 20)
ENDLESS = ("--method", "deepwalk", "--num-walks", 1_000_000)


def wait_for(condition: Callable[[], bool], process: subprocess.Popen[str]) -> None:
    while not condition():
        assert process.poll() is None
        time.sleep(0.002)


def test_opens_with_a_summary_and_prints_no_result(edges: Path, tmp_path: Path) -> None:
    done = run("train", edges, "-o", tmp_path / "v.emb", *QUICK)
    assert done.stdout == ""
    assert done.stderr.split()[:2] == ["nodes", "60"]
    assert "placed near its neighbours" in done.stderr
    assert "\r" not in done.stderr
    assert (tmp_path / "v.emb").read_text().startswith("60 16\n0 ")


def test_json_has_the_plan_in_words_and_figures(edges: Path, tmp_path: Path) -> None:
    plan = result("train", edges, "-o", tmp_path / "v.emb")["plan"]
    assert f"along the links {plan['links']['steps']:.0f} times" in plan["steps"][0]
    assert plan["links"]["dimensions"] == 60
    assert plan["profile"]["mean_degree"] > 1


def test_quiet_and_json(edges: Path, nodes: Path, tmp_path: Path) -> None:
    assert run("train", edges, "-o", tmp_path / "v.emb", "--quiet", *QUICK).stderr == ""
    told = result("train", edges, "--nodes", nodes, "-o", tmp_path / "v.emb", *QUICK)
    assert (told["nodes"], told["dimensions"], told["options"]["method"]) == (60, 16, "auto")
    assert told["network"]["nodes_with_text"] == 60


def test_same_bytes_from_standard_input_and_on_any_threads(edges: Path, tmp_path: Path) -> None:
    run("train", edges, "-o", tmp_path / "a.csv", "--threads", 1, *QUICK)
    run("train", "-", "-o", tmp_path / "b.csv", "--threads", 5, *QUICK, stdin=edges.read_text())
    run("train", edges, "-o", tmp_path / "c.csv", "--seed", 2, *QUICK)
    first, second, other = ((tmp_path / name).read_bytes() for name in ("a.csv", "b.csv", "c.csv"))
    assert first == second != other


@pytest.mark.parametrize(
    "outputs",
    [
        "-o absent/v.emb",
        "-o v.xlsx",
        "-o edges.csv",
        "-o nodes.csv",
        "-o v.emb --checkpoint absent/c",
        "-o v.emb --checkpoint ./edges.csv",
        "-o v.amble --checkpoint ./v.amble",
    ],
)
def test_bad_outputs_are_refused_before_reading(
    outputs: str, edges: Path, nodes: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(edges.parent)
    before = {path: path.read_bytes() for path in edges.parent.iterdir()}
    message = refusal("train", edges, "--nodes", nodes, *outputs.split(), *ENDLESS)
    assert message.startswith("amble: ")
    assert Path(outputs.split()[-1]).name in message
    assert {path: path.read_bytes() for path in edges.parent.iterdir()} == before


def test_ids_that_the_format_cannot_hold_are_refused_before_training(tmp_path: Path) -> None:
    (tmp_path / "e.csv").write_text("source,target\nann lee,bo\n")
    assert ".csv" in refusal("train", tmp_path / "e.csv", "-o", tmp_path / "v.emb", *ENDLESS)


def test_parquet_needs_the_package(edges: Path, tmp_path: Path) -> None:
    assert "Python package" in refusal("train", edges, "-o", tmp_path / "v.parquet")
    (tmp_path / "e.parquet").write_bytes(b"PAR1\x15\x04\x15\x00PAR1")
    assert "Python package" in refusal("info", tmp_path / "e.parquet")


def test_a_model_is_the_same_through_a_pipe(edges: Path, tmp_path: Path) -> None:
    training = ("train", edges, "--precision", "half", *QUICK, "-o")
    run(*training, tmp_path / "file.amble")
    os.mkfifo(tmp_path / "pipe.amble")
    with start(*training, tmp_path / "pipe.amble"):
        assert (tmp_path / "pipe.amble").read_bytes() == (tmp_path / "file.amble").read_bytes()


def test_a_failed_write_keeps_the_earlier_file(edges: Path, tmp_path: Path) -> None:
    output = tmp_path / "v.emb"
    output.write_text("earlier")
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", AMBLE, "train", edges, "-o", output, *QUICK]
    assert subprocess.run(list(map(str, limited)), capture_output=True).returncode == 1
    assert output.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {edges, output}


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_saves_the_checkpoint_and_no_output(
    sent: int, status: int, edges: Path, tmp_path: Path
) -> None:
    """On a terminal, whose bar tells when training is under way."""
    screen, terminal = pty.openpty()
    with start(
        "train", edges, "-o", tmp_path / "v.emb", "--checkpoint", tmp_path / "c", *ENDLESS, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(sent)
        assert process.wait() == status
    os.close(screen)
    assert b"tokens/s, loss " in shown
    assert set(tmp_path.iterdir()) == {edges, tmp_path / "c"}


@pytest.mark.parametrize(
    "words",
    [
        "train - -o v.emb",
        "walk - -o w.tsv",
        "info -",
        "split - -o parts",
        "export - -o v.emb",
        "similar - a",
        "predict - a",
        "update - --nodes nodes.csv -o m.amble",
        "compare -",
        "eval classify v.emb --nodes -",
        "eval cluster - --nodes nodes.csv",
        "eval link v.emb --test -",
    ],
)
def test_ctrl_c_ends_a_wait_for_input(words: str, nodes: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(nodes.parent)
    Path("v.emb").write_text("1 2\na 0 1\n")
    with start(*words.split()) as process:
        assert process.stdin is not None
        # More than a pipe holds, so that the command is reading by the time that this returns.
        header = "node,label\n" if words.endswith("--nodes -") else "source,target\n"
        process.stdin.write(header + "a,1\n" * 30_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130


def test_resuming_after_a_kill_gives_the_same_bytes(edges: Path, tmp_path: Path) -> None:
    training = ("train", edges, "--dimensions", 16, "--num-walks", 40)
    checkpoint = tmp_path / "c"
    resumable = (*training, "-o", tmp_path / "v.csv", "--checkpoint", checkpoint, "--resume")
    run(*training, "-o", tmp_path / "whole.csv")
    with start(*resumable, "--checkpoint-every", 0) as process:
        wait_for(checkpoint.exists, process)
        process.kill()
    assert str(checkpoint) in refusal(*resumable, "--seed", 2)
    assert "resuming" in run(*resumable).stderr
    assert (tmp_path / "v.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_compare_scores_by_links_and_by_labels(edges: Path, nodes: Path) -> None:
    rows = result("compare", edges, "--nodes", nodes, "--methods", "auto,Spectral", "--dimensions", 8)[
        "methods"
    ]
    assert [row["method"] for row in rows] == ["auto", "spectral"]
    assert all(row["link_auc"] > 0.8 and row["micro_f1_50"] > 0.9 and row["nmi"] > 0.8 for row in rows)
    assert rows[0]["predictor_auc"] == rows[1]["predictor_auc"] > 0.8
    assert run("compare", edges, "--methods", "line").stdout.split()[:4] == [
        "method",
        "seconds",
        "link_auc",
        "line",
    ]
