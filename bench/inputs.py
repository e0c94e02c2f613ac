"""The files that entries start from. Each is made once, and kept in the work folder."""

import itertools
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cells import Entry
from common import AMBLE, amble_json, flags, measure, read_table, write_table
from generate import GENERATED, features

WALK_OPTIONS = ("num_walks", "walk_length", "p", "q")


class Network:
    """A generated network, or a folder of `data` with edges.tsv[.gz] and nodes.tsv."""

    def __init__(self, name: str, data: Path | None, work: Path) -> None:
        self.name, self.folder = name, work / name
        self.directed = name == "directed"
        self.edges, self.nodes = self.folder / "edges.tsv", self.folder / "nodes.tsv"
        if not self.edges.exists():
            edges, nodes = GENERATED[name]() if name in GENERATED else self.read(data)
            self.folder.mkdir(parents=True, exist_ok=True)
            self.kept("nodes.tsv", lambda path: write_table(nodes, path))
            self.kept("edges.tsv", lambda path: write_table(edges, path))
        self.features = next(data.glob(f"{name}/features.np[yz]"), None) if data else None
        if name.endswith("-features"):
            self.features = self.kept(
                "features.npy", lambda path: np.save(path, features(len(read_table(self.nodes))))
            )
        with self.nodes.open() as file:
            self.described = bool({"type", "text"} & set(file.readline().split()))

    def read(self, data: Path | None) -> tuple[pl.DataFrame, pl.DataFrame]:
        if data is None or not (data / self.name).is_dir():
            raise FileNotFoundError(f"--data has no folder {self.name}")
        folder = data / self.name
        return read_table(next(folder.glob("edges.tsv*"))), read_table(folder / "nodes.tsv")

    def kept(self, name: str, write: Callable[[Path], object]) -> Path:
        """Written under another name first, since two runs may share the folder."""
        path = self.folder / name
        if not path.exists():
            draft = path.with_name(f"{os.getpid()}-{name}")
            write(draft)
            draft.rename(path)
        return path

    def reading(self, edges: Path | None = None) -> list[object]:
        """The arguments with which amble reads it. Labels alone are left out, as peers do not read them."""
        nodes = ["--nodes", self.nodes] if self.described or self.features else []
        nodes += ["--features", self.features] if self.features else []
        return [edges or self.edges, *nodes, *(["--directed"] if self.directed else [])]

    def plain(self, edges: Path | None = None) -> Path:
        """Sources, targets and any weights, with no header: what every peer can read."""
        source = edges or self.edges
        return self.kept(
            f"plain-{source.name}",
            lambda path: write_table(read_table(source).drop("relation", strict=False), path, header=False),
        )

    def degrees(self) -> Path:
        def write(path: Path) -> None:
            ends = pl.read_csv(self.edges, separator="\t", columns=[0, 1])
            write_table(pl.concat([ends["source"], ends["target"]]).value_counts(), path)

        return self.kept("degrees.tsv", write)

    def walks(self, settings: dict[str, Any]) -> Path:
        """amble's walks, or the first `most_walks` of them."""
        options = {name: settings[name] for name in WALK_OPTIONS if name in settings}
        most = settings.get("most_walks")

        def write(path: Path) -> None:
            words = map(str, [AMBLE, "walk", *self.reading(), *flags(options), "-o", "-", "--quiet"])
            with subprocess.Popen(list(words), stdout=subprocess.PIPE) as walker, path.open("wb") as file:
                file.writelines(itertools.islice(walker.stdout or [], most))

        return self.kept(f"walks-{'-'.join(map(str, [*options.values(), most]))}.txt", write)

    def model(self, dimensions: int, edges: Path | None = None, seed: int = 1) -> Path:
        """By the default method, or for a large network by one short walk a node."""
        large = self.edges.stat().st_size > 20e6
        options = {"method": "deepwalk", "num_walks": 1, "walk_length": 40} if large else {}
        words = [*self.reading(edges), *flags(options | {"dimensions": dimensions, "seed": seed})]
        name = f"{(edges or self.edges).stem}-{dimensions}-{seed}.amble"
        return self.kept(name, lambda path: measure(AMBLE, "train", *words, "-o", path))

    def exported(self, model: Path, suffix: str) -> Path:
        """The vectors in another format. A .npy has its ids beside it."""

        def write(path: Path) -> None:
            measure(AMBLE, "export", model, "-o", path)
            if suffix == ".npy":
                path.with_suffix(".ids.txt").rename(model.with_suffix(".ids.txt"))

        return self.kept(model.with_suffix(suffix).name, write)

    def split(self) -> Path:
        return self.kept("split", lambda path: measure(AMBLE, "split", *self.reading(), "-o", path))

    def grown(self) -> dict[str, Path]:
        """The links without and with 1,000 labelled nodes, and the labels of those."""
        labelled = read_table(self.nodes).drop_nulls("label")
        held = labelled[np.random.default_rng(1).permutation(len(labelled))[:1000]]
        touches = pl.any_horizontal(pl.col("source", "target").is_in(held["node"].to_list()))
        return {
            "old": self.kept(
                "old.tsv", lambda path: write_table(read_table(self.edges).filter(~touches), path)
            ),
            "new": self.kept(
                "new.tsv", lambda path: write_table(read_table(self.edges).filter(touches), path)
            ),
            "labels": self.kept("new-nodes.tsv", lambda path: write_table(held, path)),
        }

    def some_nodes(self, name: str, share: float, columns: list[str]) -> Path:
        """Of the labelled ones."""
        labelled = read_table(self.nodes).drop_nulls("label").select(columns)
        return self.kept(name, lambda path: write_table(labelled.sample(fraction=share, seed=1), path))

    def pairs(self) -> Path:
        """The split's test links, and then its non-links."""
        parts = (read_table(self.split() / name) for name in ("test.tsv", "test_neg.tsv"))
        return self.kept("pairs.tsv", lambda path: write_table(pl.concat(parts), path))

    def summary(self) -> Any:
        return amble_json("info", *self.reading())


def files_for(entry: Entry, network: Network) -> dict[str, Path]:
    files = {"edges": network.edges, "nodes": network.nodes, "labels": network.nodes}
    if network.features:
        files["features"] = network.features.resolve()
    if entry.task in ("train", "read", "walk") and not entry.settings.get("align"):
        if entry.tool == "gensim":
            files |= {"walks": network.walks(entry.settings), "degrees": network.degrees()}
        return files | {"plain": network.plain()}
    trained_on = None
    if entry.task in ("link", "predict", "learn_links", "score", "rank"):
        files |= {name: network.split() / f"{name}.tsv" for name in ("train", "test", "test_neg")}
        trained_on = files["train"]
    if entry.task == "update":
        files |= network.grown()
        trained_on = files["old"]
    model = network.model(entry.settings.get("dimensions", 128), trained_on)
    if entry.task == "load":
        files["text"] = network.exported(model, entry.settings["format"])
    if entry.task == "score":
        files["pairs"] = network.pairs()
    if entry.task == "label":
        files["known"] = network.some_nodes("known.tsv", 0.1, ["node", "label"])
    if entry.task == "remove":
        files["gone"] = network.some_nodes("gone.tsv", 0.05, ["node"])
    if entry.task == "drift":
        files["later"] = network.model(128, seed=2)
        files["later_array"] = network.exported(files["later"], ".npy")
    return files | {
        "model": model,
        "array": network.exported(model, ".npy"),
        "plain": network.plain(trained_on),
    }
