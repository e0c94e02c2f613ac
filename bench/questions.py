"""Times one question to a large model, from the start of the process, with its peak memory.

Give it models, or it trains one on a generated network of each form. The files are in the system's cache.
Example: python bench/questions.py --forms plain rich
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import generate
from common import AMBLE, Measured, amble_json, measure, write_table

RUNS = 5
# Prints the seconds from after the import.
IN_PYTHON = """
import sys, time, amble
start = time.perf_counter()
getattr(amble.load(sys.argv[2], threads=1), sys.argv[1])(sys.argv[3], threads=1)
print(time.perf_counter() - start)
"""


def rich_tables(nodes: int) -> generate.Tables:
    """Ids that are text, three types, weights, and for each node twelve words and a number."""
    edges, _ = generate.weighted(nodes)
    words = (20_000 ** np.random.default_rng(4).random((12, nodes))).astype(np.int64)
    table = pl.DataFrame({"node": np.arange(nodes), **{f"w{at}": row for at, row in enumerate(words)}})
    return edges.with_columns(
        pl.format("user{}", end).alias(end) for end in ("source", "target")
    ), table.select(
        node=pl.format("user{}", "node"),
        type=pl.format("t{}", pl.col("node") % 3),
        text=pl.concat_str((pl.format("word{}", f"w{at}") for at in range(len(words))), separator=" "),
        size=pl.col("w0"),
    )


def trained(form: str, nodes: int, folder: Path) -> Path:
    edges, table = rich_tables(nodes) if form == "rich" else generate.power_law(nodes)
    words: list[object] = [write_table(edges, folder / "edges.tsv")]
    if form == "rich":
        words += [
            "--nodes",
            write_table(table, folder / "nodes.tsv"),
            "--feature-columns",
            "size",
            "--directed",
        ]
    measure(AMBLE, "train", *words, "--method", "spectral", "-o", folder / f"{form}.amble", "--quiet")
    return folder / f"{form}.amble"


def best_of(*command: object) -> Measured:
    return min((measure(*command) for _ in range(RUNS)), key=lambda run: run.seconds)


def rows_for(model: Path, python: bool) -> Iterator[tuple[str, float, float]]:
    direction = json.dumps([1] * amble_json("info", model)["dimensions"])
    node = amble_json("similar", model, "--vector", direction)[0]["neighbour"]
    questions = ["similar", "predict"] if model.suffix == ".amble" else ["similar"]
    for words in [*([question, model, node, "--threads", 1] for question in questions), ["info", model]]:
        run = best_of(AMBLE, *words)
        yield f"amble {words[0]}", run.seconds, run.megabytes
    for question in questions if python else []:
        run = best_of(sys.executable, "-c", IN_PYTHON, question, model, node)
        yield f"load().{question}()", float(run.output), run.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", nargs="*", type=Path, help=".amble or .npy files")
    parser.add_argument("--forms", nargs="+", choices=["plain", "rich"], default=["plain", "rich"])
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--python", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for model in arguments.models or (
            trained(form, arguments.nodes, Path(folder)) for form in arguments.forms
        ):
            print(f"{model.name}: {model.stat().st_size / 1e6:,.0f} MB")
            for name, seconds, megabytes in rows_for(model, arguments.python):
                print(f"  {name:18}{seconds * 1000:6.0f} ms {megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
