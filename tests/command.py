"""Runs the stand-alone command: build/amble, or the one that $AMBLE names."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
AMBLE = (ROOT / os.environ.get("AMBLE", "build/amble")).resolve()
PYTHON = Path(sys.executable)


def run(
    *words: object, status: int = 0, stdin: str = "", program: Path = AMBLE
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [program, *map(str, words)], input=stdin, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == status, done.stderr
    return done


def result(*words: object) -> Any:
    return json.loads(run(*words, "--json").stdout)


def refusal(*words: object) -> str:
    """The message of a run that must end as bad input."""
    done = run(*words, status=2)
    assert done.stdout == ""
    return done.stderr


def start(*words: object, stderr: int = subprocess.PIPE) -> subprocess.Popen[str]:
    return subprocess.Popen([AMBLE, *map(str, words)], stdin=subprocess.PIPE, stderr=stderr, text=True)
