"""Who may know of whom: the library of no front end, and the package's modules of none that knows them."""

import ast
import graphlib
import re

import pytest

import amble
import command
from command import ROOT


def test_the_packages_modules_have_no_import_cycle():
    """Imports inside functions and for type checkers count too."""
    folder = ROOT / "python"
    paths = {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
        for path in [*folder.glob("amble/**/*.py"), *folder.glob("amble/*.pyi")]
    }
    imports = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imports[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0
                inner = [f"{node.module}.{alias.name}" for alias in node.names]
                imports[name] |= {module if module in paths else node.module for module in inner}
    assert "amble._graph" in imports["amble._model"]
    graphlib.TopologicalSorter(imports).prepare()


def test_no_string_of_the_library_spells_a_flag():
    token = re.compile(r"""//.*|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*" """.strip())
    strings = [
        (path.name, text)
        for folder in ("src", "include", "frontend")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".cpp", ".h")
        for text in token.findall(path.read_text())
        if text.startswith('"')
    ]
    assert len(strings) > 500
    assert [found for found in strings if re.search(r"(?<![\w!-])--[a-z{]", found[1])] == []


def test_each_front_end_spells_options_and_leaves_users_text(tmp_path):
    path = tmp_path / "a --seed b.csv"
    path.write_text("source,target,weight\n--seed,b,-1\n")
    with pytest.raises(amble.InputError, match=r"a --seed b\.csv.* min_weight=0$"):
        amble.train(path)
    assert re.search(r"a --seed b\.csv.* --min-weight 0$", command.refusal("info", path))
    with pytest.raises(amble.InputError, match="not '--seed'"):
        amble.train(path, method="--seed")
    model = amble.train([(1, 2), (2, 3)], quiet=True)
    with pytest.raises(amble.InputError, match=r"give directed=False$"):
        model.update([(3, 4)], directed=True)
