"""amble beside threads, processes, signals, terminals and notebooks."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbclient
import nbformat
import pytest

import amble
import command
import networks

LINKS = networks.planted_links()


def trained(graph: amble.Graph) -> amble.Model:
    return amble.train(graph, dimensions=8, threads=2, quiet=True)


def test_only_numpy_is_imported() -> None:
    code = "import sys, numpy; before = set(sys.modules); import amble; print(*set(sys.modules) - before)"
    imported = command.run("-c", code, program=Path(sys.executable)).stdout.split()
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names <= {"amble", "numpy"}


def test_several_threads_share_a_graph() -> None:
    graph = amble.Graph(LINKS)
    with ThreadPoolExecutor(4) as pool:
        assert {model.vectors.tobytes() for model in pool.map(trained, [graph] * 4)} == {
            trained(graph).vectors.tobytes()
        }


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method: str) -> None:
    graph = amble.Graph(LINKS)
    expected = amble.train(graph, dimensions=8, quiet=True)
    with multiprocessing.get_context(method).Pool(1) as pool:
        model = pool.apply_async(amble.train, [graph], {"dimensions": 8, "quiet": True}).get(timeout=120)
    assert (model.ids, model.vectors.tobytes()) == (expected.ids, expected.vectors.tobytes())


def test_ctrl_c_stops_training(tmp_path: Path) -> None:
    """The signal comes from another thread, which runs only if training has released the GIL."""

    def interrupt() -> None:
        while not (tmp_path / "c").exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        amble.train(LINKS, num_walks=1_000_000, checkpoint=tmp_path / "c", checkpoint_every=0.01, quiet=True)
    signal.signal(signal.SIGINT, previous)


def test_a_terminal_gets_a_bar(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal:
        shown = ""

        def isatty(self) -> bool:
            return True

        def flush(self) -> None:
            pass

        def write(self, text: str) -> None:
            self.shown += text
            if " left" in text and not interrupted.is_set():
                interrupted.set()
                signal.raise_signal(signal.SIGINT)

    terminal, interrupted = Terminal(), threading.Event()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(sys, "stderr", terminal)
    with pytest.raises(KeyboardInterrupt):
        amble.train(LINKS, num_walks=1_000_000)
    signal.signal(signal.SIGINT, previous)
    assert terminal.shown.startswith("nodes")
    assert "tokens/s" in terminal.shown


def test_the_example_notebook_runs(tmp_path: Path) -> None:
    notebook = nbformat.read(command.ROOT / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert amble.load(tmp_path / "characters.amble").similar("Cosette")


@pytest.mark.parametrize(
    "work", ["amble.train(links, num_walks=10**6)", "amble.walk(links)", "amble.Graph(matrix)"]
)
def test_exit_while_a_daemon_thread_works(work):
    code = f"""
import threading, time, amble, scipy.sparse
links, matrix, started = {LINKS}, scipy.sparse.eye(10**6, k=1), threading.Event()
def work():
    while True:
        started.set()
        {work}
threading.Thread(target=work, daemon=True).start()
started.wait()
time.sleep(0.3)
"""
    assert "Traceback" not in command.run("-c", code, program=command.PYTHON).stderr


@pytest.mark.parametrize("call", ["amble.load(path)", "amble.Model([1], [[1]])", "amble.Graph([(1, 2)])"])
def test_amble_simd_holds_from_the_first_call(call, tmp_path, monkeypatch):
    amble.Model([1], [[1]]).save(tmp_path / "v.csv")
    monkeypatch.setenv("AMBLE_SIMD", "none")
    code = f"import amble; path = {str(tmp_path / 'v.csv')!r}; {call}"
    assert "AMBLE_SIMD is 'none'" in command.run("-c", code, program=command.PYTHON, status=1).stderr
