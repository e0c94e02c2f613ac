"""amble's command line for each task."""

from pathlib import Path

from cells import Entry
from common import AMBLE, flags
from inputs import Network


def command_for(entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> list[object]:
    return [AMBLE, *arguments(entry, network, files, folder), "--threads", entry.threads, "--json", "--quiet"]


def arguments(entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> list[object]:
    options = dict(entry.settings)
    vectors = folder / "vectors.npy"
    match entry.task:
        case "train":
            return ["train", *network.reading(), *flags(options), "-o", vectors]
        case "read":
            return ["info", *network.reading()]
        case "walk":
            return ["walk", *network.reading(), *flags(options), "-o", folder / "walks.txt"]
        case "write":
            return ["export", files["model"], "-o", folder / f"written{options['format']}"]
        case "load":
            return ["similar", files["text"], first_node(files)]
        case "classify" | "cluster":
            return ["eval", entry.task, files["model"], "--nodes", files["labels"]]
        case "link":
            pairs = ["--test", files["test"], "--negative", files["test_neg"]]
            return ["eval", "link", files["model"], *pairs, "--no-predictor"]
        case "similar" | "predict":
            options.pop("dimensions", None)
            asked = first_node(files) if options.pop("one", False) else "--all"
            return [entry.task, files["model"], asked, *flags(options), "-o", folder / "ranking.tsv"]
        case "update":
            return ["update", files["model"], files["new"], "-o", vectors]
    raise ValueError(f"there is no task {entry.task}")


def first_node(files: dict[str, Path]) -> str:
    with files["array"].with_suffix(".ids.txt").open() as file:
        return file.readline().strip()
