"""Plots the matrix's results on BlogCatalog: quality against time, for amble's methods and every peer."""

import argparse
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import FuncFormatter

from results import Line, read_cells

NAMES = {
    "biggraph": "PyTorch-BigGraph",
    "cleora": "pycleora",
    "grape": "GRAPE",
    "networkit": "NetworKit",
    "pecanpy": "PecanPy",
    "prone": "ProNE",
    "pyg": "PyTorch Geometric",
    "sklearn": "scikit-learn",
}
MARKERS = "s^vDPX<>ph"
OURS = "#c0392b"


def results_by_tool(cells: list[Line]) -> dict[str, list[Line]]:
    """Those of the slice "methods", and amble's quickest setting of the slice "headline"."""
    wanted = [cell for cell in cells if cell["slice"] == "methods" or "gensim's F1" in cell["name"]]
    distinct = {str(result["entry"]): result for cell in wanted for result in (cell["ours"], *cell["peers"])}
    tools = defaultdict(list)
    for result in distinct.values():
        if result["entry"]["network"] == "blogcatalog" and result.get("quality") is not None:
            tools[result["entry"]["tool"]].append(result)
    tools.pop("python", None)
    return tools


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument(
        "-o", "--output", default=Path(__file__).parent.parent / "build/bench/quality-time.png"
    )
    given = parser.parse_args()
    tools = results_by_tool(read_cells(*given.results))
    figure, axes = plt.subplots(figsize=(9, 5), layout="constrained")
    ours = sorted(tools.pop("amble"), key=lambda result: result["quality"])
    axes.scatter(*([r[key] for r in ours] for key in ("seconds", "quality")), s=60, c=OURS, label="amble")
    for rank, result in enumerate(ours):
        settings = result["entry"]["settings"]
        name = settings["method"] + (", quickest" if len(settings) > 1 else "")
        place, offset = (result["seconds"], result["quality"]), (0, 7 if (len(ours) - rank) % 2 else -14)
        axes.annotate(name, place, offset, textcoords="offset points", ha="center", color=OURS, fontsize=9)
    colours = [plt.get_cmap("tab10")(index) for index in (0, 1, 2, 4, 5, 6, 7, 8, 9, 0)]
    for (tool, results), marker, colour in zip(sorted(tools.items()), MARKERS, colours, strict=False):
        points = ([result[key] for result in results] for key in ("seconds", "quality"))
        axes.scatter(*points, marker=marker, color=colour, label=NAMES.get(tool, tool))
    axes.set(xscale="log", xlabel="seconds on one core", ylabel="micro-F1 at 50% of the labels")
    axes.set_title("BlogCatalog: quality against time")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.grid(alpha=0.25)
    axes.margins(0.12, 0.08)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(given.output, dpi=110)


if __name__ == "__main__":
    main()
