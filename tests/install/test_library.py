from pathlib import Path

import pytest

import manual
import networks
from command import AMBLE, ROOT, result, run

CMAKE = Path("cmake")


def test_a_program_builds_against_an_installed_copy(edges: Path, tmp_path: Path) -> None:
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    run("--install", AMBLE.parent, "--prefix", prefix, program=CMAKE)
    run("--version", program=prefix / "bin/amble")
    run(
        "-S",
        ROOT / "examples/library",
        "-B",
        build,
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        program=CMAKE,
    )
    run("--build", build, program=CMAKE)
    lines = run(edges, 25, program=build / "neighbours").stdout.splitlines()
    assert [networks.group_of(int(line.split()[0])) for line in lines] == [1, 1, 1]


def test_all_missing_packages_are_named_at_once(tmp_path: Path) -> None:
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "TBB")]
    told = run("-S", ROOT, "-B", tmp_path, "-G", "Ninja", *hidden, program=CMAKE, status=1).stderr
    assert "sudo apt-get install libhwy-dev libtbb-dev\n" in told


def test_the_examples_of_the_manual_build_and_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = manual.blocks_of("docs/library.md")
    lines = [line for block in blocks if block.language == "cpp" for line in block.code.splitlines()]
    includes = [line for line in lines if line.startswith("#include")]
    statements = [line for line in lines if line not in includes]
    Path("main.cpp").write_text("\n".join([*includes, "int main() {", *statements, "}"]))
    start = "cmake_minimum_required(VERSION 3.22)\nproject(mine CXX)\nadd_executable(my_program main.cpp)\n"
    Path("CMakeLists.txt").write_text(start + next(b.code for b in blocks if b.language == "cmake"))
    run("--install", AMBLE.parent, "--prefix", "prefix", program=CMAKE)
    run("-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}", program=CMAKE)
    run("--build", "build", program=CMAKE)
    manual.follow([block for block in manual.blocks_of("docs/samples.md") if "facts.csv" in block.code])
    run(program=tmp_path / "build/my_program")
    assert result("info", "world.amble")["dimensions"] == 64
