from pathlib import Path

import networks
from command import AMBLE, ROOT, run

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
