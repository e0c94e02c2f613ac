"""The report, as a reader meets it in Chromium."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import amble
import command
import networks
from browser import Browser

PACKAGE_COMMAND = Path(sys.executable).with_name("amble")
ODD_TEXTS = [
    "</script><script>alert(1)</script>",
    "<b>b</b> &amp;",
    "%{x} $data",
    "\"a\" 'b' \\",
    "<!--<script>",
    "网络",
]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    if os.environ.get("AMBLE_NO_BROWSER"):
        pytest.skip("./run could not install Chromium")
    browser = Browser()
    yield browser
    browser.driver.quit()


def data_of(page: Path) -> Any:
    (text,) = re.findall('<script id="data" type="application/json">(.*?)</script>', page.read_text())
    return json.loads(text)


def legend(browser: Browser) -> dict[str, str]:
    return dict(zip(browser.texts("#legend .name"), browser.texts("#legend .figure"), strict=True))


def test_a_reader_explores_the_page(browser: Browser, edges: Path, nodes: Path, tmp_path: Path) -> None:
    saved, page = tmp_path / "m.amble", tmp_path / "r.html"
    model = amble.train(edges, nodes, dimensions=16, num_walks=4, quiet=True)
    model.save(saved)
    command.run("report", saved, "--nodes", nodes, "--clusters", 4, "-o", page, program=PACKAGE_COMMAND)
    browser.open(page)
    assert browser.texts("h1") == ["m.amble"]
    assert "sample" not in browser.texts("#caption")[0]
    accuracy = amble.eval.classify(model, nodes, quiet=True)["scores"][0]["accuracy"]
    assert browser.texts("#scores td")[1].startswith(f"{accuracy:.3f}")
    assert str(len(networks.planted_links())) in browser.texts("#network td")
    assert browser.texts("#degrees .point")
    assert browser.texts("#loss-0 .js-line")

    assert legend(browser) == {"group0": "20", "group1": "20", "group2": "20"}
    browser.click("#colourings [value=cluster]")
    assert len(legend(browser)) == len(set(browser.value("map.data.map((t) => t.marker.color)"))) == 4

    browser.click("#legend button")
    assert browser.value("map.data.map((t) => t.visible)") == [False, True, True, True]
    browser.click("#colourings [value=label]")

    browser.point_at("7", click=True)
    browser.wait(lambda: browser.texts("#selection h3") == [networks.TOPICS[0]])
    assert browser.texts("#tooltip strong") == [networks.TOPICS[0]]
    assert browser.texts("#selection p")[0].startswith("7 · ")
    assert browser.texts("#selection .figure") == [f"{cosine:.3f}" for _, cosine in model.similar("7")]
    assert browser.texts("#selection .words") == [networks.TOPICS[0]]
    browser.search("45\n")
    assert browser.texts("#selection p")[0].startswith("45 · ")

    width = "map.layout.xaxis.range[1] - map.layout.xaxis.range[0]"
    before = browser.value(width)
    browser.click("[data-title='Zoom in']")
    browser.wait(lambda: browser.value(width) < 0.6 * before)
    assert browser.errors() == []

    files = {"EDGES": edges, "NODES": nodes, "model.amble": tmp_path / "again.amble"}
    command.run(*(files.get(word, word) for word in shlex.split(browser.texts("pre")[0])[1:]))
    assert amble.load(files["model.amble"]).vectors.tobytes() == model.vectors.tobytes()


def test_text_stays_text(browser: Browser, tmp_path: Path) -> None:
    texts, page = ODD_TEXTS, tmp_path / "r.html"
    links = {"source": texts, "target": texts[1:] + texts[:1], "relation": texts}
    nodes = {"node": texts, "type": texts, "label": texts}
    model = amble.train(links, nodes, dimensions=8, quiet=True)
    model.report(page, nodes, title=texts[0], quiet=True, node_columns="node=node,label=label")
    browser.open(page)
    assert browser.texts("h1") == [browser.driver.title] == texts[:1]
    assert set(legend(browser)) == set(texts)
    browser.click("#colourings [value=type]")
    assert set(legend(browser)) == set(texts)
    assert set(texts) <= {cell.strip() for cell in browser.texts("#network td")}
    for text in texts[1:4]:
        browser.search(f"{text}\n")
        browser.point_at(text)
        browser.wait(lambda text=text: browser.texts("#tooltip strong") == [text])  # type: ignore[misc]
        assert browser.texts("#selection h3") == browser.texts("#map .annotation-text") == [text]
        assert set(browser.texts("#selection .name")) == set(texts) - {text}
    assert browser.value("[document.scripts.length, document.querySelectorAll('b').length]") == [3, 0]
    assert browser.errors() == []


def test_titles_are_found_and_groups_are_those_of_cluster(browser: Browser, tmp_path: Path) -> None:
    titles, page = ODD_TEXTS + [f"Film {node}" for node in range(len(ODD_TEXTS), 60)], tmp_path / "r.html"
    model = amble.train(networks.planted_links(), {"node": list(range(60)), "title": titles}, quiet=True)
    model.report(page, quiet=True)
    assert data_of(page)["points"]["clusters"] == list(model.cluster().values())
    browser.open(page)
    for typed, node in (("ALERT(1)", 0), ("<b>", 1), ("film 45", 45), ("30", 30)):
        browser.search(f"{typed}\n")
        assert browser.texts("#selection h3") == [titles[node]]
        assert browser.texts("#selection p")[0].startswith(f"{node} · cluster {model.cluster()[node]}")
        assert browser.texts("#selection .name") == [titles[other] for other, _ in model.similar(node)]
    assert browser.value("[document.scripts.length, document.querySelectorAll('b').length]") == [3, 0]
    assert browser.errors() == []


def test_a_sample_is_told_and_repeats(browser: Browser, tmp_path: Path) -> None:
    vectors = np.random.default_rng(1).normal(size=(300, 8)) + 6 * np.eye(3, 8)[np.arange(300) % 3]
    vectors[0] = 0
    model = amble.Model(range(300), vectors)
    pages = [tmp_path / f"{threads}.html" for threads in (1, 2)]
    for threads, page in enumerate(pages, start=1):
        model.report(page, title="vectors", points=100, threads=threads, quiet=True)
    assert data_of(pages[0]) == data_of(pages[1])

    browser.open(pages[0])
    assert (
        "A random sample of 100 of the 300 nodes. Left out for a zero vector: 1 node."
        in browser.texts("#caption")[0]
    )
    data = data_of(pages[0])
    shown = np.array(data["neighbours"]["ids"][:100], int)
    browser.search(f"{shown[0]}\n")
    assert browser.texts("#selection .name") == [str(node) for node, _ in model.similar(shown[0])]

    places = np.column_stack([data["points"]["x"], data["points"]["y"]])
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (shown[nearest] % 3 == shown % 3).all()


@pytest.mark.parametrize("shape", [(1, 1), (2, 4), (3, 1), (20, 4)])
def test_few_and_equal_vectors(shape: tuple[int, int], tmp_path: Path) -> None:
    model = amble.Model(range(shape[0]), np.ones(shape))
    model.report(tmp_path / "r.html", {0: "a", 99: "a"}, quiet=True)
    data = data_of(tmp_path / "r.html")
    assert len(data["points"]["x"]) == shape[0]
    assert data["labels"]["scores"] == {
        "missing": 1,
        "refusal": "there must be at least two different labels",
    }


def test_a_refusal_leaves_the_old_page(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    model, page = amble.Model(["a", "b"], np.eye(2)), tmp_path / "r.html"
    page.write_text("old")
    with pytest.raises(amble.InputError, match="labelled nodes have no vector"):
        model.report(page, {"x": 1, "y": 2})
    with pytest.raises(amble.InputError, match=r"End its name with \.html"):
        model.report(tmp_path / "m.amble")
    monkeypatch.setitem(sys.modules, "openTSNE", None)
    with pytest.raises(amble.InputError, match=r"extra 'report'\. Run: pip install openTSNE"):
        model.report(page)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
