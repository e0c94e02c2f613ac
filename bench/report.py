"""Times a report in headless Chromium: opening it, and each thing that a reader does.

Usage: PYTHONPATH=tests python bench/report.py [--points N] [--tsne]

The page's speed does not depend on how its points were placed. So without --tsne, which takes about a minute,
they lie on the vectors' principal plane. Each time runs from the driver's request to the second frame after
the page shows the answer.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import amble
from amble._report import layout
from browser import Browser
from common import write_power_law_network


def write_report(folder: Path, points: int, tsne: bool) -> Path:
    edges, labels = write_power_law_network(folder, points)
    model = amble.train(edges, dimensions=32, quiet=True)
    cheap = patch.object(layout, "positions", lambda directions, *_: layout.principal_plane(directions))
    page = folder / "report.html"
    start = time.perf_counter()
    with nullcontext() if tsne else cheap:
        model.report(page, labels, points=points, quiet=True)
    seconds = time.perf_counter() - start
    print(f"{points:,} points: {page.stat().st_size / 1e6:.1f} MB, written in {seconds:.1f} s")
    return page


def time_reading(page: Path) -> dict[str, float]:
    """In a new browser, so that nothing is cached, once that has had time to start."""
    browser = Browser()
    time.sleep(2)
    seconds = {}

    def step(name: str, act: Callable[[], object], shows: str) -> None:
        start = time.perf_counter()
        act()
        browser.wait(lambda: browser.texts(shows))
        browser.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
        seconds[name] = time.perf_counter() - start

    try:
        step("open", lambda: browser.open(page), "body.ready h1")
        step("hover", lambda: browser.point_at("1"), "#tooltip strong")
        step("click", lambda: browser.point_at("1", click=True), "#selection h3")
        step("colour", lambda: browser.click("[value=cluster]"), "[value=cluster][aria-pressed=true]")
        step("zoom", lambda: browser.click("[data-title='Zoom in']"), "h1")
        step("search", lambda: browser.search("2"), "#matches button")
    finally:
        browser.driver.quit()
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=50_000)
    parser.add_argument("--tsne", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report = write_report(Path(scratch), arguments.points, arguments.tsne)
        runs = [time_reading(report) for _ in range(3)]
    for action in runs[0]:
        times = [run[action] for run in runs]
        print(f"{action:8}{statistics.median(times):5.2f} s (slowest {max(times):.2f})")
