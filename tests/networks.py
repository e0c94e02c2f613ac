"""Small networks for the tests of the command and of the Python package."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

GROUPS = 3
GROUP_SIZE = 20
TOPICS = ("river boat fish", "piano song choir", "oven bread flour")


def group_of(node: int) -> int:
    return node // GROUP_SIZE


def planted_links() -> list[tuple[int, int]]:
    """Three dense groups, with one link from each to the next. The nodes first appear in order."""
    chance = random.Random(1)
    count = GROUPS * GROUP_SIZE
    ring = [(node, node + 1) for node in range(count - 1)]
    pairs = [(a, b) for a in range(count) for b in range(a + 2, count) if group_of(a) == group_of(b)]
    return ring + [pair for pair in pairs if chance.random() < 0.3]


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))
    return path


def write_edges(folder: Path) -> Path:
    return write_table(folder / "edges.csv", ["source", "target"], planted_links())


def write_nodes(folder: Path) -> Path:
    rows = [(node, f"group{group_of(node)}", TOPICS[group_of(node)]) for node in range(GROUPS * GROUP_SIZE)]
    return write_table(folder / "nodes.csv", ["node", "label", "text"], rows)
