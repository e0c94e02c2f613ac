"""The quality of what an entry has left in its folder. Vectors are scored by amble's own eval."""

import json
import statistics
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score

from cells import Entry
from common import amble_json, read_table
from generate import GENERATED
from tools.job import K

SAMPLED_QUERIES = 256


def quality_of(entry: Entry, files: dict[str, Path], folder: Path) -> float | None:
    vectors, ranking, printed = folder / "vectors.npy", folder / "ranking.tsv", folder / "printed.json"
    if entry.settings.get("task") == "roles" and entry.network in GENERATED:
        return None  # Its labels are communities.
    if (folder / "links.amble").exists():
        amble_json("predict", folder / "links.amble", "--all", "-k", K, "-o", ranking)
    if entry.task in ("label", "group", "score"):
        return quality_of_table(entry.task, read_table(folder / f"{entry.task}s.tsv"), files)
    if vectors.exists():
        options = ["--nodes", files["labels"], "--train", 0.5, "--repeats", 5, "--skip-missing"]
        return float(amble_json("eval", "classify", vectors, *options)["scores"][0]["micro_f1"])
    if ranking.exists():
        listed = read_table(ranking).select(node=pl.nth(0), other=pl.nth(1))
        if entry.task == "similar":
            return recall_of_nearest(listed, files["array"])
        return None if entry.settings.get("one") else recall_of_links(listed, files["test"])
    if printed.exists() and entry.task in ("classify", "cluster", "link"):
        result = json.loads(printed.read_text())
        if entry.task == "cluster":
            return float(result["nmi"])
        return statistics.fmean(row.get("micro_f1", row.get("auc")) for row in result["scores"])
    if printed.exists() and entry.task == "rank":
        return float(json.loads(printed.read_text())["scores"][0]["recall"])
    return None


def quality_of_table(task: str, table: pl.DataFrame, files: dict[str, Path]) -> float:
    """The AUC of scores, the accuracy of labels, or the NMI of groups."""
    if task == "score":
        is_link = np.arange(len(table)) < len(read_table(files["test"]))
        return float(roc_auc_score(is_link, table["score"].cast(pl.Float64, strict=False).fill_null(0)))
    both = (
        table.select(node=pl.nth(0), found=pl.nth(1))
        .join(read_table(files["labels"]), "node")
        .drop_nulls("label")
    )
    if task == "label":
        return float(np.mean((both["found"] == both["label"]).to_numpy()))
    return float(normalized_mutual_info_score(both["label"], both["found"].fill_null("")))


def recall_of_nearest(listed: pl.DataFrame, array: Path) -> float:
    """A neighbour counts if it is as near as the true tenth, so that ties do no harm."""
    rows = {node: row for row, node in enumerate(array.with_suffix(".ids.txt").read_text().splitlines())}
    units = np.load(array)
    units /= np.sqrt(np.einsum("ij,ij->i", units, units))[:, None].clip(1e-30)
    asked = listed["node"].unique().sort()
    asked = asked.sample(min(SAMPLED_QUERIES, len(asked)), seed=1).to_list()
    groups = listed.filter(pl.col("node").is_in(asked)).group_by("node").agg("other")
    found = 0
    for some in groups.iter_slices(64):
        cosines = units[[rows[node] for node in some["node"]]] @ units.T
        for (node, others), row in zip(some.iter_rows(), cosines, strict=True):
            row[rows[node]] = -np.inf
            found += min(
                K, int((row[[rows[other] for other in others]] >= np.partition(row, -K)[-K] - 1e-6).sum())
            )
    return found / K / len(asked)


def recall_of_links(listed: pl.DataFrame, test: Path) -> float:
    """The mean share of a node's held-out links that are among its ten."""
    links = read_table(test)
    truth = pl.concat(links.select(node=a, other=b) for a, b in (("source", "target"), ("target", "source")))
    hits = truth.join(listed.with_columns(hit=1), on=["node", "other"], how="left").fill_null(0)
    return float(hits.group_by("node").agg(pl.mean("hit"))["hit"].mean())
