"""Kills `amble train` at random moments and resumes it, with every method in turn.

Each resumed run must write the bytes of an unbroken one, and no kill may damage the earlier output.
Usage: python bench/kills.py [--kills 100] [--amble build/amble]
"""

import argparse
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

EARLIER = b"an earlier result"
NODES = 300


def write_network(folder: Path) -> None:
    """Users and items in ten groups, with a few words on each item."""
    chance = random.Random(1)
    links = [(node, chance.randrange(node % 10, NODES, 10)) for node in range(NODES) for _ in range(5)]
    (folder / "edges.csv").write_text("source,target\n" + "".join(f"u{a},i{b}\n" for a, b in links))
    rows = [f"u{node},user,\ni{node},item,topic{node % 10} word{node % 37}\n" for node in range(NODES)]
    (folder / "nodes.csv").write_text("node,type,text\n" + "".join(rows))


def methods(amble: Path) -> list[str]:
    text = subprocess.run([amble, "train", "--help"], capture_output=True, text=True, check=True).stdout
    return str(re.findall(r"--method auto\|(\S+)", text)[0]).split("|")


class Trial:
    """One method's unbroken run, and killed runs to compare with it."""

    def __init__(self, amble: Path, method: str, folder: Path) -> None:
        self.output, self.checkpoint = folder / "model.amble", folder / "checkpoint"
        self.command = [str(amble), "train", str(folder / "edges.csv"), "--nodes", str(folder / "nodes.csv")]
        self.command += ["--method", method, "--dimensions", "16", "-o", str(self.output), "--quiet"]
        subprocess.run(self.command, check=True)
        self.expected = self.output.read_bytes()
        self.command += ["--checkpoint", str(self.checkpoint), "--checkpoint-every", "0.01", "--resume"]
        self.checkpoint.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(self.command, check=True)
        self.seconds = time.perf_counter() - start

    def kill(self, chance: random.Random, sent: signal.Signals) -> bool:
        """Whether the signal came before the run had ended."""
        self.output.write_bytes(EARLIER)
        self.checkpoint.unlink(missing_ok=True)
        with subprocess.Popen(self.command, stderr=subprocess.DEVNULL) as process:
            time.sleep(chance.random() * self.seconds)
            process.send_signal(sent)
        if self.output.read_bytes() not in (EARLIER, self.expected):
            sys.exit(f"{sent.name} damaged the output of: {' '.join(self.command)}")
        return process.returncode != 0

    def resume(self, threads: int) -> None:
        subprocess.run([*self.command, "--threads", str(threads)], check=True)
        if self.output.read_bytes() != self.expected:
            sys.exit(f"other bytes after resuming: {' '.join(self.command)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--amble", type=Path, default=Path("build/amble"))
    arguments = parser.parse_args()
    chance = random.Random(1)
    names = methods(arguments.amble)
    print(f"{'method':14}kills  from a checkpoint")
    with tempfile.TemporaryDirectory() as folder:
        write_network(Path(folder))
        for method, kills in Counter(names[kill % len(names)] for kill in range(arguments.kills)).items():
            trial = Trial(arguments.amble, method, Path(folder))
            with_checkpoint = 0
            for _ in range(kills):
                while not trial.kill(
                    chance, chance.choice([signal.SIGKILL] * 3 + [signal.SIGTERM, signal.SIGINT])
                ):
                    pass
                with_checkpoint += trial.checkpoint.exists()
                trial.resume(threads=chance.choice([1, 2, 5]))
            print(f"{method:14}{kills:5}  {with_checkpoint}", flush=True)
    print(f"All {arguments.kills} resumed to the same bytes, and no earlier file was damaged.")


if __name__ == "__main__":
    main()
