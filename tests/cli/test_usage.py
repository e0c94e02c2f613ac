import re
from pathlib import Path

import pytest

from command import ROOT, refusal, result, run

COMMANDS = [
    "train",
    "walk",
    "info",
    "similar",
    "export",
    "split",
    "eval classify",
    "eval cluster",
    "eval link",
    "report",
]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_use_real_options(name: str) -> None:
    assert f"  {name} " in run("--help").stdout
    text = run(*name.split(), "--help").stdout
    examples = re.findall(f"^  amble {name} .*", text, re.MULTILINE)
    assert examples
    for option in re.findall(r" (--[a-z-]+)", " ".join(examples)):
        assert re.search(f"^  (-., )?{option}[ ,]", text, re.MULTILINE)


def test_reference_page_is_current() -> None:
    page = (ROOT / "docs/options.md").read_text()
    assert page == run("--reference").stdout, "run: build/amble --reference > docs/options.md"


def test_version() -> None:
    assert re.fullmatch(r"amble \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "a command is missing"),
        ("trian", "Did you mean 'train'?"),
        ("eval", "one of classify, cluster, link"),
        ("train", "EDGES... is missing"),
        ("train e.csv", "--output is missing"),
        ("train e.csv -o", "--output needs a value"),
        ("export m.amble n.amble -o v.tsv", "'n.amble' is one argument too many"),
        ("train e.csv -o a.amble -o b.amble", "--output a.amble and --output b.amble are both given"),
        ("info e.csv --header --no-header", "--header and --no-header are both given"),
        ("train e.csv -o m.amble --dimentions 8", "Did you mean '--dimensions'?"),
        ("train e.csv -o m.amble --dim=8", "Did you mean '--dimensions'?"),
        ("train e.csv -o m.amble --walk_length 8", "Did you mean '--walk-length'?"),
        ("train e.csv -o m.amble --window-size 8", "Did you mean '--window'?"),
        ("train e.csv -o m.amble --dimensions 0", "--dimensions must be from 1"),
        ("train e.csv -o m.amble --dimensions 1.5", "a whole number"),
        ("train e.csv -o m.amble --method word2vec", "must be one of auto, deepwalk"),
        ("walk e.csv -o w.tsv --dimensions 8", "walk has no option --dimensions"),
        ("report m.amble -o r.html", "pip install '.[report]'"),
        ("info absent.csv", "absent.csv"),
    ],
)
def test_misuse_is_named(words: str, message: str) -> None:
    assert message in refusal(*words.split())


def test_a_flag_has_its_opposite(tmp_path: Path) -> None:
    table = tmp_path / "e.csv"
    table.write_text("ann,bo\ncy,di\n")
    assert '"nodes": 2' in run("info", table, "--header", "--json").stdout
    assert '"nodes": 4' in run("info", table, "--no-header", "--no-header", "--json").stdout


def test_edge_files_and_node_tables_add_up(tmp_path: Path) -> None:
    texts = ["drug,gene\n1,1\n", "gene,disease\n1,1\n", "drug,text\n1,white\n", "gene,text\n1,long\n"]
    files = [tmp_path / f"{number}.csv" for number in range(4)]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    summary = result("info", *files[:2], "--bipartite", "--nodes", files[2], "--nodes", files[3])
    assert summary["types"] == {"drug": 1, "gene": 1, "disease": 1}
    assert summary["nodes_with_text"] == 2
