"""Runs the code blocks of the README and of docs/ as they stand, and checks what the examples promise.

tests/manual.py lists the blocks that cannot run here, and tests/install compiles those in C++.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import amble
import manual
from command import AMBLE, ROOT

Follow = Callable[[str], dict[str, Any]]
SAMPLES = "docs/samples.md"
GUIDES = ["documents", "labels-and-groups", "nightly-job", "recommendations", "typed-network"]
OWN_TESTS = ["README.md", SAMPLES, *(f"docs/guides/{guide}.md" for guide in GUIDES)]


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AMBLE", str(AMBLE))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture(scope="session")
def samples(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("samples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for block in manual.blocks_of(SAMPLES):
            manual.follow([block])
    # For the examples about large networks.
    shutil.copy(folder / "novel.csv", folder / "big.tsv")
    return folder


@pytest.fixture
def follow(samples: Path, tmp_path: Path) -> Follow:
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    return lambda page: manual.follow(manual.blocks_of(page), manual.STAND_ALONE)


def test_each_example_of_the_readme_runs_alone(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    promises = [
        "Gillenormand",
        "Rear Window",
        r"(?s)\b3 instructor.*\b32 president",
        "Combeferre",
        "'es'",
        "di ",
    ]
    examples = [block for block in manual.blocks_of("README.md") if block.runs]
    for number, (example, promise) in enumerate(zip(examples, promises, strict=True)):
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        manual.follow([example])
        assert re.search(promise, capfd.readouterr().out)


@pytest.mark.parametrize(
    "page",
    [page for page in manual.PAGES if page not in OWN_TESTS and any(b.runs for b in manual.blocks_of(page))],
)
def test_a_page_runs(page: str, follow: Follow) -> None:
    follow(page)


def test_recommendations(follow: Follow) -> None:
    variables = follow("docs/guides/recommendations.md")
    assert variables["recall"] > 1.8 * variables["baseline"] > 0
    assert variables["titles"][variables["offers"][0][0]] == "Rear Window"
    assert pd.read_csv("offers.csv")["source"].nunique() == 671
    assert pd.read_csv("new_offers.csv")["title"].str.contains("Star Wars|Terminator|Blade Runner").any()


def test_documents(follow: Follow) -> None:
    variables = follow("docs/guides/documents.md")
    assert variables["with_text"] > variables["without_text"]
    assert variables["accuracy"] > 0.85
    assert variables["part"] == "signal"
    parts = pd.read_csv("pages.csv", index_col="node")["label"]
    assert {parts[page] for page, _ in variables["model"].similar(text="eigenvalues of a matrix", k=5)} == {
        "linalg"
    }


def test_typed_network(follow: Follow) -> None:
    follow("docs/guides/typed-network.md")
    assert amble.load("world.amble").predict("Peru", relation="speaks")[0][0] == "es"
    assert list(pd.read_csv("answers.csv")["target"]) == ["XOF", "EUR"]
    assert Path("world.html").read_text().startswith("<!doctype html>")
    lusophone = pd.read_csv("facts.csv").query("target == 'pt'")["source"]
    assert pd.read_csv("like_brazil.csv")["neighbour"].isin(lusophone).sum() >= 4


def test_labels_and_groups(follow: Follow) -> None:
    variables = follow("docs/guides/labels-and-groups.md")
    assert variables["accuracy"] > 0.8
    assert abs(variables["accuracy"] - variables["found"]["confidence"].mean()) < 0.1
    assert variables["sure"]["right"].mean() > 0.9
    table = variables["table"].to_numpy()
    assert table.max(axis=1).sum() > 0.7 * table.sum()


def test_nightly_job(follow: Follow) -> None:
    variables = follow("docs/guides/nightly-job.md")
    assert variables["after"] > variables["before"] - 0.02 > 0.75
    assert "user:7" in variables["first"]
    assert "user:7" not in variables["drift"]
    assert len(variables["drift"]) > len(variables["first"])


def test_blocks_that_do_not_run_are_sound() -> None:
    for page in manual.PAGES:
        for block in manual.blocks_of(page):
            assert block.language in ("sh", "python", "cpp", "cmake", "text", ""), page
            if block.language == "sh" and not block.runs:
                subprocess.run(["bash", "-n", "-c", block.code], check=True)
                for script in re.findall(r"[\w/]+/\w+\.py\b", block.code):
                    assert (ROOT / script).exists(), page


def test_links_lead_somewhere() -> None:
    def prose(page: Path) -> str:
        return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)

    broken = []
    for page in (ROOT / name for name in [*manual.PAGES, "CHANGELOG.md"]):
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / name if name else page
            headings = (
                re.findall(r"^#+ (.*)", prose(target), re.MULTILINE) if anchor and target.exists() else []
            )
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
