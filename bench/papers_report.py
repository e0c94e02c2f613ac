"""Turns the results of papers.py into tables.md and two figures."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from common import spread

Result = dict[str, list[float]]

SHARES = [share / 10 for share in range(1, 10)]
PASSES = range(2, 17, 2)


def runs_of(results: dict[str, Result], topic: str) -> dict[str, list[Result]]:
    """Results are named topic/case/run."""
    cases = defaultdict(list)
    for name, result in results.items():
        if name.startswith(f"{topic}/"):
            cases[name.split("/")[1]].append(result)
    return cases


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def tables(results: dict[str, Result]) -> str:
    parts = []
    for name in ("cora", "citeseer"):
        rows = [
            [method, *(spread([run["accuracy"][at] for run in runs]) for at in range(len(SHARES)))]
            for method, runs in runs_of(results, name).items()
        ]
        parts.append(table([name, *(f"{share:.0%}" for share in SHARES)], rows))
    for topic in ("yelp", "length", "passes", "epochs"):
        cases = runs_of(results, topic)
        columns = [column for column in next(iter(cases.values()))[0] if "loss" not in column]
        rows = [
            [case, *(spread([run[column][0] for run in runs]) for column in columns)]
            for case, runs in cases.items()
        ]
        parts.append(table([topic, *columns], rows))
    return "\n".join(parts)


def draw_dwlti(results: dict[str, Result], path: Path) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    for name, plot in zip(("cora", "citeseer"), axes, strict=True):
        for method, runs in runs_of(results, name).items():
            scores = np.array([run["accuracy"] for run in runs])
            plot.errorbar(SHARES, scores.mean(axis=0), scores.std(axis=0), label=method, capsize=2)
        plot.set(title=name.title(), xlabel="share of the labels", ylabel="accuracy")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=90)


def draw_lengths(results: dict[str, Result], plot: Any) -> None:
    runs = [case[0] for case in runs_of(results, "length").values()]
    epochs = int(next(name for name in results if name.startswith("length/")).split("/")[2])
    pretraining = results["epochs/0/1"]["seconds"][0]
    lengths = range(1, len(runs) + 1)
    plot.plot(lengths, [run["nmi"][0] for run in runs], "o-")
    plot.set(title=f"Path length, after {epochs} epochs", xlabel="steps", ylabel="NMI (blue)", ylim=(0, 0.45))
    clock = plot.twinx()
    clock.plot(lengths, [(run["seconds"][0] - pretraining) / epochs for run in runs], "s--", color="C1")
    clock.set(ylabel="CPU seconds an epoch (orange)", ylim=(0, None))


def draw_rhgan(results: dict[str, Result], path: Path) -> None:
    figure, ((lengths, grid), (losses, scores)) = plt.subplots(2, 2, figsize=(10, 7), layout="constrained")
    draw_lengths(results, lengths)

    cells = np.reshape([case[0]["nmi"] for case in runs_of(results, "passes").values()], (len(PASSES), -1))
    figure.colorbar(grid.pcolormesh(PASSES, PASSES, cells), label="NMI")
    grid.set(title="Passes in an epoch", xlabel="generator", ylabel="discriminator")

    runs = {int(epochs): case[0] for epochs, case in runs_of(results, "epochs").items()}
    for player, score in (("discriminator", "discriminator nmi"), ("generator", "nmi")):
        losses.plot(range(1, max(runs) + 1), runs[max(runs)][f"{player} loss"], label=player)
        scores.plot(list(runs), [run[score][0] for run in runs.values()], "o-", label=player)
    losses.set(title="Loss of a sample", xlabel="epoch", yscale="log")
    scores.set(title="NMI of each table", xlabel="epoch", ylim=(0, 0.45))
    losses.legend()
    figure.savefig(path, dpi=90)


def write(results: dict[str, Result], folder: Path) -> None:
    (folder / "tables.md").write_text(tables(results))
    draw_dwlti(results, folder / "dwlti.png")
    draw_rhgan(results, folder / "rhgan.png")
    print(f"Wrote tables.md, dwlti.png and rhgan.png to {folder}")
