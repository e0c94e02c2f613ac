"""The matrix's terms: an entry is one tool doing one task, and a cell sets amble's entry against others."""

from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Entry:
    tool: str
    """ "amble" is the command, "bound" a limit that is worked out, and any other a module of tools/."""
    task: str
    network: str
    settings: dict[str, Any] = field(default_factory=dict)
    threads: int = 1
    simd: str = ""
    busy: bool = False
    """Whether another process spins meanwhile."""

    def by(self, tool: str, **settings: Any) -> "Entry":
        """Another tool on the same task and network, with these settings added."""
        return replace(self, tool=tool, settings=self.settings | settings, simd="")

    def having(self, **settings: Any) -> "Entry":
        return replace(self, settings=self.settings | settings)


@dataclass(frozen=True)
class Cell:
    name: str
    ours: Entry
    peers: list[Entry]
    target: float = 2
    """What the rival's figure over amble's should be at least."""
    figure: str = "seconds"
    """Or "megabytes", or "process_seconds", which counts a peer's imports too."""
    margin: float = 0.005
    """Qualities this close are the same."""
