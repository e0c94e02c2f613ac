"""The estimate by which `train` refuses a run, against what the run really takes."""

import random
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from command import AMBLE, run
from networks import write_table

pytestmark = pytest.mark.skipif(
    b"__asan_init" in AMBLE.read_bytes(), reason="the sanitizer reserves terabytes of address space"
)

MB = 10**6
NODES = 12_000
WALKS = "--num-walks 1 --walk-length 10 --window 2"
GAME = f"{WALKS} --epochs 1 --d-passes 1 --g-passes 1 --samples 2"
RUNS = [
    "edges.csv -o v.npy --dimensions 256",
    "edges.csv -o v.emb --threads 8",
    "edges.csv -o v.amble --nodes texts.csv --dimensions 256",
    "edges.csv -o v.npy --init start.npy",
    "edges.csv -o v.npy --nodes types.csv --smooth 3 --num-walks 1 --walk-length 10",
    "few.csv -o v.npy --dimensions 1024",
    "edges.csv -o v.amble --nodes numbers.csv --feature-columns a,b,c,d,e,f --dimensions 512",
    "edges.csv -o v.npy --task roles --dimensions 1024",
    "edges.csv -o v.amble --task links --epochs 1",
    f"edges.csv -o v.npy --method deepwalk --init start.npy {WALKS}",
    f"edges.csv -o v.amble --method deepwalk --preset paper --dimensions 512 {WALKS}",
    f"edges.csv -o v.bin --method node2vec --q 2 --dimensions 1024 --precision half --threads 8 {WALKS}",
    f"edges.csv -o v.npy --method metapath2vec --nodes types.csv --typed-negatives --dimensions 512 {WALKS}",
    f"edges.csv -o v.amble --method dwlti --nodes texts.csv --dimensions 256 {WALKS}",
    f"edges.csv -o v.npy --method dwlti --nodes texts.csv --preset paper --words 3 {WALKS}",
    "edges.csv -o v.npy --method line --dimensions 1024 --edge-samples 50000",
    f"edges.csv -o v.amble --method graphgan --dimensions 256 {GAME}",
    f"edges.csv -o v.amble --method rhgan --nodes types.csv --dimensions 128 {GAME}",
]
# A child's peak starts at its parent's size, so a small process stands between pytest and the command.
MEASURING = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
sys.exit(status)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("networks")
    chance = random.Random(1)
    for name, count in (("edges.csv", NODES), ("few.csv", 1500)):
        links = [(node, chance.randrange(count)) for node in range(count) for _ in range(3)]
        write_table(folder / name, ["source", "target"], links)
    texts = [" ".join(f"w{chance.randrange(2 * NODES)}" for _ in range(8)) for _ in range(NODES)]
    write_table(folder / "texts.csv", ["node", "text"], enumerate(texts))
    write_table(folder / "types.csv", ["node", "type"], [(node, "abc"[node % 3]) for node in range(NODES)])
    numbers = [(node, *(chance.random() for _ in range(6))) for node in range(NODES)]
    write_table(folder / "numbers.csv", ["node", *"abcdef"], numbers)
    quick = ("--method", "line", "--edge-samples", 1, "--dimensions", 384)
    run("train", folder / "edges.csv", "-o", folder / "start.npy", *quick)
    return folder


def train(folder: Path, words: list[str], cap: int) -> subprocess.CompletedProcess[str]:
    threads = [] if "--threads" in words else ["--threads", "2"]
    return subprocess.run(
        [sys.executable, "-S", "-c", MEASURING, AMBLE, "train", *words, *threads, "--quiet"],
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        capture_output=True,
        text=True,
        timeout=300,
    )


def figures(refused: subprocess.CompletedProcess[str]) -> tuple[int, int]:
    found = re.search(r"would need ([\d.]+) (.)B of memory, and only (\d+) MB", refused.stderr)
    assert refused.returncode == 2, refused.stderr
    assert found, refused.stderr
    return round(float(found[1]) * (MB if found[2] == "M" else 1000 * MB)), int(found[3]) * MB


@pytest.mark.parametrize("line", RUNS)
def test_a_run_finishes_under_the_smallest_cap_that_is_accepted(folder, line):
    words = line.split()
    # A hopeless run tells how much the program and a network take before training.
    hopeless = ["edges.csv", "-o", "v.npy", "--method", "graphgan", "--dimensions", "16384"]
    more_threads = words[words.index("--threads") :][:2] if "--threads" in words else []
    before = 900 * MB - figures(train(folder, hopeless + more_threads, 900 * MB))[1]

    cap, needed = before + 24 * MB, 0
    while (done := train(folder, words, cap)).returncode != 0:
        needed, available = figures(done)
        cap += max(needed - available, MB // 2)
    assert 0 < needed < 1.4 * int(done.stdout) + 30 * MB
