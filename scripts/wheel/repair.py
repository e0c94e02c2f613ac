"""Puts into a wheel the libraries that it needs, with their licences: repair.py WHEEL OUTPUT_FOLDER.

It runs on the Python of the environment that prepare.sh makes, from which the libraries come.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PREFIX = Path(sys.prefix)
POLICY = "manylinux_2_28"
# Packages of which the modules hold compiled code, whether or not they also load a library of theirs.
COMPILED_IN = {"cli11", "eigen", "fast_float", "libstdcxx", "nanobind", "nlohmann_json", "xxhash"}
# Packages that do not keep the text where conda's others do.
LICENCE_ELSEWHERE = {
    "libstdcxx": "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION",
    "pugixml": "include/pugixml.hpp",
}


def run(*words: object) -> None:
    path = f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(list(map(str, words)), check=True, env=os.environ | {"PATH": path})


def only(folder: Path, pattern: str) -> Path:
    (found,) = folder.glob(pattern)
    return found


def unpack(wheel: Path, folder: Path) -> Path:
    run("wheel", "unpack", "--dest", folder, wheel)
    return only(folder, "amble-*/")


def pack(tree: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    run("wheel", "pack", "--dest-dir", folder, tree)
    return max(folder.glob("amble-*.whl"), key=lambda wheel: wheel.stat().st_mtime)


def copy_licence(package: dict[str, Any], folder: Path) -> None:
    if package["name"] in LICENCE_ELSEWHERE:
        folder.mkdir(parents=True)
        shutil.copy(PREFIX / LICENCE_ELSEWHERE[package["name"]], folder)
    else:
        shutil.copytree(Path(package["extracted_package_dir"]) / "info/licenses", folder)


def add_licences(tree: Path, libraries: list[Path]) -> None:
    """Of each conda package that owns one of the libraries, or is compiled in."""
    unowned = {f"lib/{library.name}" for library in libraries}
    for path in (PREFIX / "conda-meta").glob("*.json"):
        package = json.loads(path.read_text())
        if package["name"] in COMPILED_IN or unowned.intersection(package["files"]):
            unowned.difference_update(package["files"])
            name = f"{package['name']}-{package['version']}"
            copy_licence(package, only(tree, "*.dist-info") / "licenses" / name)
    if unowned:
        sys.exit(f"No package, and so no licence, is known for {', '.join(sorted(unowned))}")


def repair_for_linux(wheel: Path, output: Path, work: Path) -> None:
    from older_runtime import copy_for_policy

    tree = unpack(wheel, work)
    modules = list(tree.rglob("*.so"))
    add_licences(tree, copy_for_policy(modules, POLICY, PREFIX, work / "lib"))
    for module in modules:
        run("patchelf", "--force-rpath", "--set-rpath", work / "lib", module)
    tag = f"{POLICY}_{platform.machine()}"
    run("auditwheel", "repair", "--plat", tag, "--only-plat", "--wheel-dir", output, pack(tree, work))


def repair_for_macos(wheel: Path, output: Path, work: Path) -> None:
    run("delocate-wheel", "--wheel-dir", work, wheel)
    tree = unpack(only(work, "*.whl"), work)
    add_licences(tree, list(tree.rglob("*.dylib")))
    pack(tree, output)


if __name__ == "__main__":
    repair = repair_for_macos if sys.platform == "darwin" else repair_for_linux
    with tempfile.TemporaryDirectory() as folder:
        repair(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
