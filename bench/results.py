"""Reads the matrix's results, and judges a cell against the fastest peer that reaches the same quality."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Line = dict[str, Any]


def read_cells(*paths: Path) -> list[Line]:
    """A cell's latest line counts."""
    lines = (json.loads(text) for path in paths if path.exists() for text in path.read_text().splitlines())
    return list({(line["slice"], line["name"]): line for line in lines}.values())


@dataclass
class Verdict:
    rival: Line
    ratio: float
    reached: bool
    """Whether the rival has amble's quality. If no peer has, the rival is the one that comes nearest."""
    lower: bool
    """Whether amble's quality is below the rival's."""
    met: bool


def judge(cell: Line) -> Verdict | None:
    """A peer that was stopped before it could be scored is taken to reach any quality."""
    ours, figure = cell["ours"], cell["figure"]
    peers = [peer for peer in cell["peers"] if figure in peer]
    if figure not in ours or not peers:
        return None

    def lead(peer: Line) -> float:
        qualities = ours.get("quality"), peer.get("quality")
        return 0 if None in qualities else float(qualities[0] - qualities[1])

    reaching = [peer for peer in peers if lead(peer) <= cell["margin"]]
    rival = min(reaching, key=lambda peer: peer[figure]) if reaching else min(peers, key=lead)
    ratio = rival[figure] / ours[figure]
    lower = lead(rival) < -cell["margin"]
    return Verdict(rival, ratio, bool(reaching), lower, ratio >= cell["target"] and not lower)
