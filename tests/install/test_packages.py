"""The oldest versions, and where ./run gets its packages. The package managers here are stand-ins."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from command import ROOT, run

BASH = Path(shutil.which("bash") or "bash")
UTILITIES = ("awk", "cp", "cut", "dirname", "env", "grep", "mkdir", "mktemp", "rm", "sed", "tail")
CONDA = 'while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2"'


def oldest_versions() -> dict[str, str]:
    """By conda-forge's names, as ./run reads them from CMake's files."""
    lines = run("-c", 'cd "$0"; . scripts/packages.sh; libraries', ROOT, program=BASH).stdout.splitlines()
    return {conda: oldest for oldest, _, conda in map(str.split, lines)}


def test_the_recipe_and_the_docs_agree_with_cmake() -> None:
    recipe = (ROOT / "recipe/recipe.yaml").read_text()
    asked = dict(re.findall(r"(\S+) >=([\d.]+)$", recipe, re.MULTILINE))
    for_python = dict(re.findall(r'"([\w-]+)>=([\d.]+)', (ROOT / "pyproject.toml").read_text()))
    libraries = oldest_versions()
    assert len(libraries) > 10
    assert asked == libraries | {name: for_python[name] for name in asked if name in for_python}
    rows = re.findall(
        r"^\| \w.* \| ([\d.]+) \| `\S+` \| `(\S+)` \|$", (ROOT / "docs/install.md").read_text(), re.M
    )
    assert {conda: oldest for oldest, conda in rows} == libraries
    assert (
        f"project(amble VERSION {re.findall('  version: (.*)', recipe)[0]} "
        in (ROOT / "CMakeLists.txt").read_text()
    )


def test_cmake_names_a_library_that_is_too_old(tmp_path: Path) -> None:
    (tmp_path / "fmt-config.cmake").write_text("set(fmt_VERSION 8.1.1)")
    options = ["-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", f"-Dfmt_DIR={tmp_path}"]
    told = run(*options, program=Path("cmake"), status=1).stderr
    assert f"fmt {oldest_versions()['fmt']} (found 8.1.1)" in told


class Machine:
    """A copy of ./run with only the given programs, which log their calls. CMake finds no libraries."""

    def __init__(self, folder: Path, user: int = 1000, **programs: str) -> None:
        self.folder = folder
        for name in ("cmake", "scripts"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("run", "CMakeLists.txt"):
            shutil.copy(ROOT / name, folder)
        (folder / "bin").mkdir()
        for name in UTILITIES:
            (folder / "bin" / name).symlink_to(shutil.which(name) or name)
        basics = {"id": f"echo {user}", "uname": "echo Linux", "getconf": "echo 3", "cmake": '[ "$3" != -B ]'}
        for name, script in (basics | programs).items():
            path = folder / "bin" / name.replace("_", "-")
            path.write_text(f'#!/bin/sh\necho {path.name} "$@" >>"{folder}/calls"\n{script}\n')
            path.chmod(0o755)

    def build(self) -> tuple[subprocess.CompletedProcess[str], str]:
        calls = self.folder / "calls"
        calls.write_text("")
        words = [BASH, self.folder / "run", "build"]
        done = subprocess.run(words, env={"PATH": str(self.folder / "bin")}, capture_output=True, text=True)
        return done, calls.read_text()


def debian(too_old: str = "none") -> dict[str, str]:
    """Nothing is installed, and everything is on offer."""
    return {
        "apt_get": "",
        "apt_cache": f'[ "$2" = {too_old} ] && echo "  Candidate: 1:0.1" || echo "  Candidate: 99999999"',
        "dpkg": '[ "$2" != 0.1 ]',
        "dpkg_query": "",
    }


def test_root_installs_the_distributions_packages(tmp_path: Path) -> None:
    done, calls = Machine(tmp_path, user=0, micromamba=CONDA, **debian()).build()
    assert done.returncode == 0, done.stderr
    assert re.search("apt-get install .* libfmt-dev", calls)
    assert "micromamba" not in calls


@pytest.mark.parametrize(
    ("user", "programs"),
    [(0, debian(too_old="libfmt-dev")), (1000, debian()), (1000, {})],
    ids=["too old", "no root", "no apt"],
)
def test_conda_forge_serves_the_rest_once(tmp_path: Path, user: int, programs: dict[str, str]) -> None:
    machine = Machine(tmp_path, user, conda=CONDA, **programs)
    done, calls = machine.build()
    assert done.returncode == 0, done.stderr
    assert re.search(f"conda create .* --channel conda-forge .* fmt>={oldest_versions()['fmt']} ", calls)
    assert "apt-get install" not in calls
    assert calls.endswith("cmake --build --preset release --parallel 3\n")
    done, calls = machine.build()
    assert done.returncode == 0, done.stderr
    assert not re.search("^(conda|apt)", calls, re.MULTILINE)


def test_libraries_that_cmake_finds_are_used(tmp_path: Path) -> None:
    done, calls = Machine(tmp_path, cmake="", micromamba=CONDA).build()
    assert done.returncode == 0, done.stderr
    assert "micromamba" not in calls


def test_without_conda_or_pip_the_last_line_says_what_to_install(tmp_path: Path) -> None:
    done, _ = Machine(tmp_path).build()
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("./run: install micromamba, mamba or conda")
