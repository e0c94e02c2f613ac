"""Runs one entry in a process of its own, and gives its time, peak memory and quality."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cells import Entry
from commands import command_for
from common import FailedError, measure
from inputs import Network, files_for
from scores import quality_of

THREAD_VARIABLES = [
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
]
TIMED_OUT = 124

Result = dict[str, Any]


@contextmanager
def spinning(wanted: bool) -> Iterator[None]:
    spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"]) if wanted else None
    try:
        yield
    finally:
        if spinner:
            spinner.kill()
            spinner.wait()


def bound(entry: Entry, network: Network) -> Result:
    """Fixed seconds, or the memory of the graph and of so many tables of 128 floats a node."""
    if "seconds" in entry.settings:
        return dict.fromkeys(["seconds", "cpu_seconds", "process_seconds"], entry.settings["seconds"])
    summary = network.summary()
    graph = summary["nodes"] * (8 + 8 + len(str(summary["nodes"]))) + summary["links"] * 2 * 4
    return {"megabytes": (graph + entry.settings["tables"] * summary["nodes"] * 128 * 4) / 1e6}


@dataclass
class Runner:
    data: Path | None
    work: Path
    interpreters: dict[str, str]
    cap: float

    def run(self, entry: Entry) -> Result:
        try:
            network = Network(entry.network, self.data, self.work)
            if entry.tool == "bound":
                return bound(entry, network)
            files = files_for(entry, network)
            with tempfile.TemporaryDirectory(dir=self.work) as folder:
                with spinning(entry.busy):
                    start = self.run_command if entry.tool == "amble" else self.run_tool
                    result = start(entry, network, files, Path(folder))
                return {"quality": quality_of(entry, files, Path(folder))} | result
        except FailedError as error:
            if error.status == TIMED_OUT:
                return dict.fromkeys(["seconds", "cpu_seconds", "process_seconds"], self.cap) | {
                    "capped": True
                }
            return {"failed": f"status {error.status}: {str(error).strip().splitlines()[-1][:300]}"}
        except FileNotFoundError as error:
            return {"failed": str(error)}

    def run_command(self, entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> Result:
        """The best of up to five whole processes."""
        simd = ["env", f"AMBLE_SIMD={entry.simd}"] if entry.simd else []
        words = [*simd, *command_for(entry, network, files, folder)]
        runs = [measure(*words)]
        while len(runs) < 5 and sum(run.seconds for run in runs) < 3:
            runs.append(measure(*words))
        (folder / "printed.json").write_text(runs[0].output)
        seconds = min(run.seconds for run in runs)
        return {
            "seconds": seconds,
            "process_seconds": seconds,
            "cpu_seconds": min(run.cpu_seconds for run in runs),
            "megabytes": max(run.megabytes for run in runs),
        }

    def run_tool(self, entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> Result:
        job = asdict(entry) | {"files": files, "folder": folder, "directed": network.directed}
        run = measure(
            *("env", "--chdir", Path(__file__).parent, "-u", "OPENBLAS_CORETYPE", "-u", "OPENBLAS_L2_SIZE"),
            *(f"{variable}={entry.threads}" for variable in THREAD_VARIABLES),
            *("timeout", self.cap, self.interpreters.get(entry.tool, sys.executable), "-m", "tools"),
            json.dumps(job, default=str),
        )
        result: Result = json.loads((folder / "result.json").read_text())
        process_seconds = run.seconds - result.pop("repeated_seconds")
        return {"process_seconds": process_seconds, "megabytes": run.megabytes} | result
