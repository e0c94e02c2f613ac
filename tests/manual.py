"""Finds the code blocks of the README and of docs/, and runs them."""

import re
import subprocess
from dataclasses import dataclass
from typing import Any

from command import ROOT

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in (ROOT / "docs").rglob("*.md"))]

# A shell block that has one of these is only checked for its syntax and its scripts.
NOT_RUN = {
    r"\./run |\.ci/run|cmake |build/|\.venv/": "builds amble, or works on a build in the source folder",
    r"\b(pip|uv|conda|mamba|micromamba|apt-get|brew|git) ": "installs from the network",
    r"bench/": "is a benchmark on data that the repository does not hold",
    r"mpirun |srun ": "needs several machines; tests/mpi runs ranks on one",
    r"--text-model ": "downloads a model; test_text_model.py makes its own",
}

# Python takes twenty times as long to start as most examples take to run.
STAND_ALONE = """amble() {
  case "$*" in report*|*.parquet*) command amble "$@" ;; *) "$AMBLE" "$@" ;; esac
}
"""


@dataclass(frozen=True)
class Block:
    language: str
    code: str

    @property
    def runs(self) -> bool:
        if self.language == "sh":
            return not any(re.search(pattern, self.code) for pattern in NOT_RUN)
        return self.language == "python"


def blocks_of(page: str) -> list[Block]:
    text = (ROOT / page).read_text()
    return [
        Block(*found) for found in re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)
    ]


def follow(blocks: list[Block], shell_start: str = "") -> dict[str, Any]:
    """Runs them in the working folder, and returns the variables of those in Python."""
    variables: dict[str, Any] = {}
    for block in blocks:
        if block.runs and block.language == "sh":
            subprocess.run(
                ["bash", "-eo", "pipefail", "-c", shell_start + block.code], check=True, timeout=300
            )
        elif block.runs:
            exec(block.code, variables)
    return variables
