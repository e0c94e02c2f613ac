"""The command under mpirun. tests/methods/slices_test.cpp checks the mathematics of slices."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from command import AMBLE, ROOT, result, run
from networks import write_table

MPI_AMBLE = (ROOT / os.environ.get("MPI_AMBLE", "build/mpi/amble")).resolve()
LAUNCHER = subprocess.run(["mpirun", "--version"], capture_output=True, text=True).stdout
OPEN_MPI = "Open MPI" in LAUNCHER
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"] if OPEN_MPI else ["mpirun"]
OVER_TCP = (
    ("--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo")
    if OPEN_MPI
    else ("-genv", "MPIR_CVAR_NOLOCAL", 1)
)
QUICK = ("--method", "deepwalk", "--dimensions", 20, "--num-walks", 20, "--walk-length", 20)
ENDLESS = ("--method", "deepwalk", "--num-walks", 1_000_000)

Words = Sequence[object]


def launch(*commands: Words, options: Words = ()) -> list[str]:
    """The command line for one rank of each."""
    words = [word for command in commands for word in (":", "-n", 1, *command)][1:]
    return [*MPIRUN, *map(str, [*options, *words])]


def mpirun(*commands: Words, status: int = 0, options: Words = ()) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(launch(*commands, options=options), capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def ranks(count: int, *words: object) -> list[Words]:
    return [(MPI_AMBLE, *words)] * count


def message_of(errors: str) -> str:
    (message,) = (line for line in errors.splitlines() if line.startswith("amble: "))
    return message


def micro_f1(vectors: Path, nodes: Path) -> float:
    return float(
        result("eval", "classify", vectors, "--nodes", nodes, "--train", 0.5)["scores"][0]["micro_f1"]
    )


@pytest.mark.parametrize(
    ("count", "options", "method"),
    [(2, QUICK, "deepwalk"), (3, QUICK, "deepwalk"), (2, (), "auto"), (3, (), "auto")],
)
def test_ranks_learn_with_the_same_bytes_over_any_link_and_one_speaks(
    count: int, options: Words, method: str, edges: Path, nodes: Path, tmp_path: Path
) -> None:
    first, second = tmp_path / "a.amble", tmp_path / "b.amble"
    done = mpirun(*ranks(count, "train", edges, "-o", first, *options, "--json"))
    assert json.loads(done.stdout)["options"]["method"] == method
    assert done.stderr.count("Wrote 60 vectors") == 1
    assert micro_f1(first, nodes) > 0.9

    unequal = [
        (MPI_AMBLE, "train", edges, "-o", second, *options, "--threads", 1 + rank) for rank in range(count)
    ]
    mpirun(*unequal, options=OVER_TCP)
    assert first.read_bytes() == second.read_bytes()


def test_ranks_read_a_large_file_as_one_process_does(tmp_path: Path) -> None:
    edges = tmp_path / "edges.csv"
    table = "source,target\n" + "".join(f"n{row // 30},n{row * 7 % 4001}\n" for row in range(100_000))
    edges.write_text(table)
    training = ("train", edges, "--method", "deepwalk", "--num-walks", 1, "--walk-length", 4, "--json")
    alone = json.loads(run(*training, "-o", tmp_path / "a.npy").stdout)
    shared = json.loads(mpirun(*ranks(2, *training, "-o", tmp_path / "b.npy")).stdout)
    assert shared["network"] == alone["network"]
    assert (tmp_path / "b.ids.txt").read_text() == (tmp_path / "a.ids.txt").read_text()

    edges.write_text(table + "lone\n")
    failed = mpirun(*ranks(2, *training, "-o", tmp_path / "c.npy"), status=2)
    assert "line 100002" in message_of(failed.stderr)


def test_more_ranks_than_columns(edges: Path) -> None:
    training = ("train", edges, "--method", "line", "--dimensions", 4, "--precision", "half")
    lines = mpirun(*ranks(3, *training, "-o", "/dev/stdout")).stdout.splitlines()
    assert (lines[0], len(lines)) == ("60 4", 61)
    assert all(float(value) != 0 for value in lines[1].split()[1:])


def test_alone_it_is_the_ordinary_command(edges: Path, tmp_path: Path) -> None:
    run("train", edges, "-o", tmp_path / "a.emb", *QUICK)
    run("train", edges, "-o", tmp_path / "b.emb", *QUICK, program=MPI_AMBLE)
    mpirun(*ranks(1, "train", edges, "-o", tmp_path / "c.emb", *QUICK))
    assert len({(tmp_path / name).read_bytes() for name in ("a.emb", "b.emb", "c.emb")}) == 1


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("train absent.csv -o v.emb", "", "amble: absent.csv: cannot read it"),
        ("train edges.csv -o v.emb", "train absent.csv -o v.emb", "amble: rank 1 on "),
        ("train edges.csv -o v.emb", "train other.csv -o v.emb", "rank 1 has another network than rank 0"),
        ("train edges.csv -o absent/v.emb", "", "the folder"),
        ("train - -o v.emb", "", "standard input reaches only one rank"),
        ("info edges.csv", "", "amble info runs as one process"),
    ],
)
def test_bad_input_ends_the_job_with_one_message(
    first: str, last: str, expected: str, edges: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(edges.parent)
    Path("other.csv").write_text(edges.read_text() + "0,59\n")
    done = mpirun((MPI_AMBLE, *first.split()), (MPI_AMBLE, *(last or first).split()), status=2)
    assert expected in message_of(done.stderr)
    assert done.stdout == ""
    assert {path.name for path in edges.parent.iterdir()} == {"edges.csv", "other.csv"}


def test_what_does_not_fit_names_its_remedies_and_fits_on_more_ranks(tmp_path: Path) -> None:
    ring = write_table(
        tmp_path / "ring.csv", ["source", "target"], [(node, node + 1) for node in range(16_000)]
    )
    capped = (
        "prlimit",
        "--as=1000000000",
        MPI_AMBLE,
        "train",
        ring,
        "-o",
        tmp_path / "v.npy",
        "--threads",
        1,
    )
    large = ("--method", "line", "--order", 1, "--dimensions", 16384, "--edge-samples", 1, "--smooth", 0)
    message = message_of(run(*capped[1:], *large, program=Path("prlimit"), status=2).stderr)
    assert "--precision half" in message
    assert "MPI" in message
    (tmp_path / "v.npy").symlink_to("/dev/null")
    mpirun(*[(*capped, *large)] * 3)


def test_a_failed_write_ends_the_job(edges: Path) -> None:
    done = mpirun(*ranks(3, "train", edges, "-o", "/dev/full", *QUICK), status=1)
    assert "No space left" in message_of(done.stderr)


@contextlib.contextmanager
def training(edges: Path, *more: object, before: Words = ()) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """A job of two ranks in the middle of training, and the process of rank 1."""
    folder = edges.parent
    command = (
        *before,
        MPI_AMBLE,
        "train",
        edges,
        "-o",
        folder / "v.emb",
        "--checkpoint",
        folder / "c",
        *more,
    )
    telling = ("sh", "-c", 'echo $$; exec "$@"', "sh", *command)
    with subprocess.Popen(
        launch(command, telling), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        try:
            assert job.stdout is not None
            rank = int(job.stdout.readline())
            while not (folder / "c").exists():
                assert job.poll() is None
                time.sleep(0.01)
            yield job, rank
        finally:
            job.terminate()


def test_a_dead_rank_ends_the_job(edges: Path, tmp_path: Path) -> None:
    with training(edges, *ENDLESS, "--checkpoint-every", 0.5) as (job, rank):
        os.kill(rank, signal.SIGKILL)
        errors = job.communicate(timeout=60)[1]
        # Other launchers kill the remaining ranks at once.
        assert "(Open MPI) 4" not in LAUNCHER or "rank 1 does not answer" in message_of(errors)
        assert job.returncode % 128 == signal.SIGKILL
    assert set(tmp_path.iterdir()) == {edges, tmp_path / "c"}


@pytest.mark.parametrize("to_mpirun", [False, True])
def test_a_signal_saves_the_checkpoint(to_mpirun: bool, edges: Path, tmp_path: Path) -> None:
    checkpoint = tmp_path / "c"
    with training(edges, *ENDLESS, "--checkpoint-every", 0.5) as (job, rank):
        checkpoint.unlink()
        sent = signal.SIGUSR1 if to_mpirun else signal.SIGTERM
        os.kill(job.pid if to_mpirun else rank, sent)
        assert message_of(job.communicate(timeout=60)[1]).endswith("interrupted")
        assert job.returncode == 128 + sent
    assert set(tmp_path.iterdir()) == {edges, checkpoint}


def test_a_checkpoint_resumes_on_other_ranks(edges: Path, nodes: Path, tmp_path: Path) -> None:
    with training(edges, *QUICK, "--epochs", 10, "--checkpoint-every", 0) as (job, rank):
        os.kill(rank, signal.SIGTERM)
        assert job.wait(timeout=60) == 128 + signal.SIGTERM
    shutil.copy(tmp_path / "c", tmp_path / "copy")
    resuming = ("train", edges, *QUICK, "--epochs", 10, "--resume", "--checkpoint")
    assert "resuming" in mpirun(*ranks(3, *resuming, tmp_path / "c", "-o", tmp_path / "a.npy")).stderr
    assert "resuming" in run(*resuming, tmp_path / "copy", "-o", tmp_path / "b.npy").stderr
    assert min(micro_f1(tmp_path / name, nodes) for name in ("a.npy", "b.npy")) > 0.9


@pytest.mark.parametrize(("threads", "lifted"), [(0, OPEN_MPI), (1, False)])
def test_a_default_binding_that_leaves_cores_idle_is_lifted(threads: int, lifted: bool, edges: Path) -> None:
    cores = os.sched_getaffinity(0)
    crowded = ("taskset", "--cpu-list", min(cores))
    with training(edges, *ENDLESS, "--checkpoint-every", 0, "--threads", threads, before=crowded) as (
        _,
        rank,
    ):
        assert os.sched_getaffinity(rank) >= cores if lifted else os.sched_getaffinity(rank) == {min(cores)}


def test_a_library_for_one_thread_is_refused(edges: Path, tmp_path: Path) -> None:
    single = """extern "C" int PMPI_Init_thread(int*, char***, int, int*);
        extern "C" int MPI_Init_thread(int*, char***, int, int* granted) {
          return PMPI_Init_thread(nullptr, nullptr, 0, granted);
        }"""
    run("-shared", "-fPIC", "-xc++", "-", "-o", tmp_path / "single.so", program=Path("c++"), stdin=single)
    command = ("env", f"LD_PRELOAD={tmp_path}/single.so", MPI_AMBLE, "train", edges, "-o", tmp_path / "v.emb")
    assert "MPI_THREAD_SERIALIZED" in message_of(mpirun(command, command, status=1).stderr)


@pytest.mark.parametrize(
    ("variables", "status"),
    [
        ("SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0", 2),
        ("SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0", 0),
        ("SLURM_NTASKS=4 SLURM_PROCID=0", 0),
        ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=4000", 0),
    ],
)
def test_ranks_that_do_not_find_each_other_are_refused(variables: str, status: int, edges: Path) -> None:
    command = (MPI_AMBLE, "train", edges, "-o", "/dev/null")
    done = run(*variables.split(), *command, program=Path("env"), status=status)
    assert ("MPI does not reach the others" in done.stderr) == (status == 2)


@pytest.mark.skipif(not OPEN_MPI, reason="MPICH's launcher lets the other task go on")
def test_the_ordinary_command_refuses_to_write_one_output_twice(edges: Path, tmp_path: Path) -> None:
    done = mpirun(*[(AMBLE, "train", edges, "-o", tmp_path / "v.emb", *ENDLESS)] * 2, status=2)
    assert "another task is writing it" in done.stderr
    assert not (tmp_path / "v.emb").exists()
