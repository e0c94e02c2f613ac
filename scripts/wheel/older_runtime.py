"""Lets conda-forge's libraries run on the libstdc++ and libgcc_s of an old system.

A recent GCC compiled them, so they call a few small functions that only its own runtime has. auditwheel
bundles no runtime, and two whole ones in a process would clash. So copies of the libraries take just these
functions from a small library in the wheel, much as Red Hat's GCC Toolset links libstdc++_nonshared.a.
"""

import json
import platform
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import Any

import lief

SUPPLEMENT = "libamble_runtime.so"


def read_policy(name: str) -> tuple[set[str], set[str]]:
    """The libraries that every such system has, and their symbols' versions, such as GLIBCXX_3.4.24."""
    policies = json.loads((files("auditwheel.policy") / "manylinux-policy.json").read_text())
    (policy,) = (policy for policy in policies if policy["name"] == name)
    families = policy["symbol_versions"][platform.machine()]
    versions = {f"{family}_{number}" for family, numbers in families.items() for number in numbers}
    return set(policy["lib_whitelist"]), versions


def needed_libraries(modules: list[Path], on_system: set[str], prefix: Path) -> set[str]:
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        names = set(lief.ELF.parse(waiting.pop()).libraries) - on_system - found
        found |= (new := {name for name in names if not name.startswith("ld-linux")})
        waiting += [prefix / "lib" / name for name in new]
    return found


def has_version(symbol: Any, versions: set[str]) -> bool:
    version = symbol.symbol_version
    return bool(
        version and version.has_auxiliary_version and version.symbol_version_auxiliary.name in versions
    )


def drop_newer_versions(library: Any, allowed: set[str]) -> set[str]:
    """Returns the symbols that had them."""
    newer = set()
    for requirement in library.symbols_version_requirement:
        if requirement.name.startswith(("libstdc++", "libgcc_s")):
            versions = {version.name for version in requirement.get_auxiliary_symbols()} - allowed
            for symbol in library.imported_symbols:
                if has_version(symbol, versions):
                    newer.add(symbol.name)
                    symbol.symbol_version.as_global()
            for name in versions:
                requirement.remove_aux_requirement(name)
    return newer


def link_supplement(symbols: set[str], prefix: Path, folder: Path) -> None:
    """From the compiler's static runtime. It exports nothing else."""
    exports = folder / "exports.map"
    exports.write_text(f"{{ global: {'; '.join(sorted(symbols))}; local: *; }};")
    source = Path(__file__).with_name("float16.c")
    options = ["-O2", "-fPIC", "-shared", "-static-libstdc++", "-s", "-Wl,--gc-sections"]
    options += [f"-Wl,-soname,{SUPPLEMENT}", f"-Wl,--version-script,{exports}"]
    options += [f"-Wl,--require-defined,{symbol}" for symbol in sorted(symbols)]
    subprocess.run(
        [prefix / "bin/g++", *options, "-xc", source, "-lgcc", "-o", folder / SUPPLEMENT], check=True
    )


def copy_for_policy(modules: list[Path], policy: str, prefix: Path, folder: Path) -> list[Path]:
    """Copies into the folder the libraries that a wheel must hold, and returns the originals."""
    on_system, allowed = read_policy(policy)
    originals = [prefix / "lib" / name for name in sorted(needed_libraries(modules, on_system, prefix))]
    folder.mkdir()
    symbols: set[str] = set()
    for original in originals:
        library = lief.ELF.parse(original)
        if newer := drop_newer_versions(library, allowed):
            symbols |= newer
            library.add_library(SUPPLEMENT)
            library.write(str(folder / original.name))
        else:
            shutil.copy(original, folder)
    if symbols:
        link_supplement(symbols, prefix, folder)
    return originals
