"""Prints the matrix's results as Markdown, with the cell that is furthest below its target first."""

import argparse
from pathlib import Path

from results import Line, judge, read_cells

HEADER = "| Slice | Cell | amble | Rival | Ratio | Target | Peak MB | Quality | |\n" + "| --- " * 9 + "|"
LEGEND = (
    "The rival is the fastest peer that reaches amble's quality. `~` marks a time that is extrapolated from "
    "a part of the work, and `>` one that was cut off."
)


def mark(result: Line) -> str:
    return ">" if result.get("capped") else "~" if result.get("extrapolated") else ""


def amount(result: Line, figure: str) -> str:
    value = result[figure]
    if figure == "megabytes":
        return f"{value:,.0f} MB"
    text = (
        f"{value:,.0f} s" if value >= 100 else f"{value:.3g} s" if value >= 0.1 else f"{value * 1e3:.3g} ms"
    )
    return mark(result) + text


def shown(result: Line, name: str, form: str) -> str:
    return "-" if result.get(name) is None else format(result[name], form)


def label(result: Line) -> str:
    entry = result["entry"]
    return " ".join(filter(None, [entry["tool"], entry["settings"].get("variant")]))


def row_of(cell: Line) -> str:
    ours, figure, verdict = cell["ours"], cell["figure"], judge(cell)
    rival = verdict.rival if verdict else {}
    remarks = [f"{label(result)} failed" for result in (ours, *cell["peers"]) if "failed" in result]
    if verdict:
        remarks += ["**missed**"] * (not verdict.met) + ["lower quality"] * verdict.lower
        remarks += ["no peer reaches its quality"] * (not verdict.reached)
    columns = [
        cell["slice"],
        cell["name"],
        amount(ours, figure) if figure in ours else "",
        f"{label(rival)}, {amount(rival, figure)}" if verdict else "",
        f"{mark(rival)}{verdict.ratio:,.{2 if verdict.ratio < 10 else 0}f}x" if verdict else "",
        f"{cell['target']:.3g}x",
        " against ".join(shown(result, "megabytes", ",.0f") for result in (ours, rival)),
        " against ".join(shown(result, "quality", ".3f") for result in (ours, rival)).replace(
            "- against -", ""
        ),
        "; ".join(remarks),
    ]
    return f"| {' | '.join(columns)} |"


def print_every_entry(cells: list[Line]) -> None:
    print("\n| Cell | Tool | Figure | Peak MB | Quality |\n" + "| --- " * 5 + "|")
    for cell in cells:
        for result in (cell["ours"], *cell["peers"]):
            figure = amount(result, cell["figure"]) if cell["figure"] in result else "failed"
            megabytes, quality = shown(result, "megabytes", ",.0f"), shown(result, "quality", ".3f")
            print(f"| {cell['name']} | {label(result)} | {figure} | {megabytes} | {quality} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--slices", nargs="+", help="only these")
    parser.add_argument("--every", action="store_true", help="also list every peer of every cell")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, as a loaded machine needs")
    given = parser.parse_args()
    cells = [cell for cell in read_cells(*given.results) if not given.slices or cell["slice"] in given.slices]
    for cell in cells:
        if given.cpu and cell["figure"] == "seconds" and cell["ours"]["entry"]["threads"] == 1:
            cell["figure"] = "cpu_seconds"
    cells.sort(key=lambda cell: verdict.ratio / cell["target"] if (verdict := judge(cell)) else 0)
    print(LEGEND, "", HEADER, *map(row_of, cells), "", sep="\n")
    results = (result for cell in cells for result in (cell["ours"], *cell["peers"]))
    for failure in sorted({(label(r), r["entry"]["network"], r["failed"]) for r in results if "failed" in r}):
        print("- {} failed on {}: `{}`".format(*failure))
    if given.every:
        print_every_entry(cells)


if __name__ == "__main__":
    main()
