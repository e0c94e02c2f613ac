"""amble's command line for each task."""

from pathlib import Path

from cells import Entry
from common import AMBLE, flags
from inputs import Network
from tools.job import K


def command_for(entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> list[object]:
    return [AMBLE, *arguments(entry, network, files, folder), "--threads", entry.threads, "--json", "--quiet"]


def arguments(entry: Entry, network: Network, files: dict[str, Path], folder: Path) -> list[object]:
    options = dict(entry.settings)
    vectors = folder / "vectors.npy"
    match entry.task:
        case "train":
            earlier = ["--align", files["model"]] if options.pop("align", False) else []
            return ["train", *network.reading(), *flags(options), *earlier, "-o", vectors]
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
    return further_arguments(entry, files, folder)


def further_arguments(entry: Entry, files: dict[str, Path], folder: Path) -> list[object]:
    """For the cells of slices/tasks.py."""
    match entry.task:
        case "learn_links":
            return ["train", files["train"], "--task", "links", "-o", folder / "links.amble"]
        case "label":
            return ["classify", files["model"], "--nodes", files["known"], "-o", folder / "labels.tsv"]
        case "group":
            count = ["-k", entry.settings["k"]] if "k" in entry.settings else []
            return ["cluster", files["model"], *count, "-o", folder / "groups.tsv"]
        case "score":
            return ["score", files["model"], files["pairs"], "-o", folder / "scores.tsv"]
        case "rank":
            return ["eval", "rank", files["model"], "--test", files["test"], "-k", K]
        case "basket":
            nodes = files["array"].with_suffix(".ids.txt").read_text().splitlines()[:K]
            return ["predict", files["model"], "--basket", *nodes]
        case "remove":
            return ["update", files["model"], "--remove", files["gone"], "-o", folder / "left.amble"]
        case "drift":
            return ["drift", files["model"], files["later"], "-o", folder / "drift.tsv"]
    raise ValueError(f"there is no task {entry.task}")


def first_node(files: dict[str, Path]) -> str:
    with files["array"].with_suffix(".ids.txt").open() as file:
        return file.readline().strip()
