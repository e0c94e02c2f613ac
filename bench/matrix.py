"""Runs amble and its peers side by side, and appends a JSON line for each cell to a file.

A peer's result that the file already has is used again, so remove the file to start afresh. amble is always
run. tables.py and plot.py read the file.
"""

import argparse
import json
import re
from dataclasses import asdict
from pathlib import Path

from cells import Cell, Entry
from results import read_cells
from runner import Result, Runner
from slices import SLICES
from tables import row_of


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slices", nargs="+", choices=["all", *SLICES])
    parser.add_argument("--data", type=Path, help="a folder of the real networks, as README.md lists them")
    parser.add_argument("--work", type=Path, default=Path("build/bench"), help="keeps generated inputs")
    parser.add_argument("--results", type=Path, default=Path("build/bench/results.jsonl"))
    parser.add_argument("--cells", default="", help="only those whose name this regular expression matches")
    parser.add_argument(
        "--python", action="append", default=[], metavar="TOOL,...=PATH", help="another interpreter for these"
    )
    parser.add_argument("--cap", type=float, default=300, help="seconds after which a peer is stopped")
    parser.add_argument("--no-peers", action="store_true", help="run no peer that the file lacks")
    return parser.parse_args()


class Matrix:
    def __init__(self, given: argparse.Namespace) -> None:
        pairs = (text.split("=", 1) for text in given.python)
        interpreters = {
            tool: str(Path(path).absolute()) for tools, path in pairs for tool in tools.split(",")
        }
        for folder in (given.work, given.results.parent):
            folder.mkdir(parents=True, exist_ok=True)
        self.runner = Runner(given.data, given.work.resolve(), interpreters, given.cap)
        self.path, self.no_peers = given.results, given.no_peers
        self.done: list[Result] = []

    def result_of(self, entry: Entry) -> Result | None:
        is_peer = entry.tool not in ("amble", "python", "bound")
        recorded = [peer for cell in read_cells(self.path) for peer in cell["peers"] if "failed" not in peer]
        for result in [*self.done, *(recorded if is_peer else [])]:
            if result["entry"] == asdict(entry):
                return result
        if is_peer and self.no_peers:
            return None
        self.done.append({"entry": asdict(entry)} | self.runner.run(entry))
        return self.done[-1]

    def run(self, slice_name: str, cell: Cell) -> None:
        ours, *peers = map(self.result_of, [cell.ours, *cell.peers])
        line = {"slice": slice_name} | asdict(cell) | {"ours": ours, "peers": list(filter(None, peers))}
        with self.path.open("a") as file:
            file.write(json.dumps(line) + "\n")
        print(row_of(line), flush=True)


def main() -> None:
    given = parse_arguments()
    matrix = Matrix(given)
    for name in SLICES if "all" in given.slices else given.slices:
        for cell in SLICES[name]():
            if re.search(given.cells, cell.name):
                matrix.run(name, cell)


if __name__ == "__main__":
    main()
