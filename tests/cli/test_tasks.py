"""The command as one of several separate tasks, as under `srun -n 4 script.sh`."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from command import refusal, result, run, start


@pytest.fixture(autouse=True)
def other_task(edges: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Task 0 is at work on v.csv, and the test is task 1."""
    monkeypatch.chdir(edges.parent)
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    monkeypatch.setenv("SLURM_PROCID", "0")
    os.mkfifo("slow.csv")
    with start("train", "slow.csv", "-o", "v.csv", "--checkpoint", "state") as task:
        # This waits until the task reads the pipe.
        with Path("slow.csv").open("w") as pipe:
            monkeypatch.setenv("SLURM_PROCID", "1")
            yield
            pipe.write(edges.read_text())
        assert task.wait(timeout=60) == 0
    assert Path("v.csv").exists()
    assert not list(Path().glob(".*"))


def test_what_does_not_clash_runs(edges: Path) -> None:
    assert run("--version").stdout.startswith("amble ")
    assert "--output" in run("train", "-o", "v.csv", "--help").stdout
    assert result("info", edges)["nodes"] == 60
    run("train", edges, "-o", "v-1.csv")
    assert run("similar", "v-1.csv", "0").stdout
    assert run("export", "v-1.csv", "-o", "/dev/stdout").stdout


def test_one_output_for_two_tasks_is_refused(edges: Path) -> None:
    message = refusal("train", edges, "-o", "./v.csv")
    assert "another task is writing it" in message
    assert "$SLURM_PROCID" in message
    assert "its own checkpoint" in refusal("train", edges, "-o", "v-1.csv", "--checkpoint", "state")
    assert "another task" in refusal("walk", edges, "-o", "v.csv")
