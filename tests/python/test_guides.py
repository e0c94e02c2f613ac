"""Runs the code blocks of docs/guides as they stand, and checks what each guide promises."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import amble
from command import ROOT


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AMBLE_SOURCE", str(ROOT))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def follow(guide: str) -> dict[str, Any]:
    """Returns the variables of its Python blocks."""
    variables: dict[str, Any] = {}
    text = (ROOT / "docs/guides" / guide).read_text()
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "sh":
            subprocess.run(["bash", "-ec", code], check=True, timeout=300)
        else:
            exec(code, variables)
    return variables


def test_recommendations() -> None:
    variables = follow("recommendations.md")
    assert variables["recall"] > 2 * variables["baseline"] > 0
    assert pd.read_csv("offers.csv")["source"].nunique() == 600
    assert pd.read_csv("new_offers.csv")["target"].str.startswith("item:jazz").sum() >= 4


def test_documents() -> None:
    variables = follow("documents.md")
    assert variables["accuracy"] > 0.85
    assert variables["field"] == "geology"
    assert {variables["answers"][paper] for paper, _ in variables["found"]} == {"astronomy"}


def test_typed_network() -> None:
    follow("typed-network.md")
    assert Path("films.html").read_text().startswith("<!doctype html>")
    assert amble.eval.cluster("films.amble", "nodes.csv")["nmi"] > 0.8
    genres = pd.read_csv("nodes.csv", index_col="node")["label"]
    for table, column in (("like_film_1.csv", "neighbour"), ("roles.csv", "target")):
        assert (genres[pd.read_csv(table)[column]] == "comedy").sum() >= 4


def test_labels_and_groups() -> None:
    variables = follow("labels-and-groups.md")
    assert variables["accuracy"] > 0.85
    assert abs(variables["accuracy"] - variables["found"]["confidence"].mean()) < 0.05
    assert variables["sure"]["right"].mean() > 0.95
    assert variables["table"].shape == (4, 4)
    assert variables["table"].max().sum() > 0.85 * 1200
    assert "title" in pd.read_csv("alike.csv")


def test_nightly_job() -> None:
    variables = follow("nightly-job.md")
    assert variables["accuracy"] > 0.95
    before, now = variables["circles"].align(variables["answers"], join="inner")
    assert set(variables["movers"]) <= set(before.index[before != now])
    assert len(variables["movers"]) >= 15
    assert Path("leavers.txt").read_text().strip() not in amble.load("current.amble")
