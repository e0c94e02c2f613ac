"""What a tool is given, how it is timed, and where it leaves its results."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
K = 10


class Job:
    def __init__(self, given: dict[str, Any]) -> None:
        self.tool: str = given["tool"]
        self.task: str = given["task"]
        self.threads: int = given["threads"]
        self.directed: bool = given["directed"]
        self.settings: dict[str, Any] = given["settings"]
        self.files = {name: Path(path) for name, path in given["files"].items()}
        self.folder = Path(given["folder"])
        self.result: dict[str, Any] = {"seconds": 0, "cpu_seconds": 0, "repeated_seconds": 0}
        self.variant: str = self.settings.get("variant", "")
        self.dimensions: int = self.settings.get("dimensions", 128)
        self.num_walks: int = self.settings.get("num_walks", 10)
        self.walk_length: int = self.settings.get("walk_length", 80)
        self.window: int = self.settings.get("window", 10)
        self.p: float = self.settings.get("p", 1)
        self.q: float = self.settings.get("q", 1)

    @property
    def weighted(self) -> bool:
        with self.files["plain"].open() as file:
            return len(file.readline().split()) == 3

    @property
    def numbered(self) -> bool:
        """Whether the ids are numbers, which a peer may then take for row numbers."""
        with self.files["plain"].open() as file:
            return file.read(1).isdigit()

    def timed(self, work: Callable[[], T], share: float = 1, once: bool = False) -> T:
        """Adds the best of up to five runs to the job's time. `share` is how much of the work that is."""
        runs: list[tuple[float, float]] = []
        while True:
            start, cpu_start = time.perf_counter(), time.process_time()
            value = work()
            runs.append((time.perf_counter() - start, time.process_time() - cpu_start))
            if once or len(runs) == 5 or sum(seconds for seconds, _ in runs) > 1.5:
                break
            del value
        seconds, cpu_seconds = zip(*runs, strict=True)
        self.result["seconds"] += min(seconds) / share
        self.result["cpu_seconds"] += min(cpu_seconds) / share
        self.result["repeated_seconds"] += sum(seconds[1:])
        if share < 1:
            self.result["extrapolated"] = True
        return value

    def ids(self) -> list[str]:
        return self.files["array"].with_suffix(".ids.txt").read_text().splitlines()

    def vectors(self) -> Any:
        return np.load(self.files["array"])

    def save_vectors(self, ids: Iterable[object], vectors: Any) -> None:
        """Those of a part of the work are not scored."""
        if not self.result.get("extrapolated"):
            np.save(self.folder / "vectors.npy", np.ascontiguousarray(vectors, np.float32))
            (self.folder / "vectors.ids.txt").write_text("".join(f"{node}\n" for node in ids))

    def save_column(self, name: str, ids: Iterable[object], values: Iterable[object]) -> None:
        with (self.folder / name).open("w") as file:
            file.write("node\tother\n")
            file.writelines(f"{node}\t{value}\n" for node, value in zip(ids, values, strict=True))

    def save_ranking(self, pairs: Iterable[tuple[object, object]]) -> None:
        self.save_column("ranking.tsv", *zip(*pairs, strict=True))

    def save_rows(self, rows: Iterable[int], found: Any, ids: list[Any]) -> None:
        """A ranking as row numbers. A node is left out of its own."""
        lists = zip(rows, found.tolist(), strict=True)
        self.save_ranking((ids[row], ids[other]) for row, others in lists for other in others if other != row)
