from pathlib import Path

import pytest

import networks

pytest.register_assert_rewrite("command")


@pytest.fixture
def edges(tmp_path: Path) -> Path:
    return networks.write_edges(tmp_path)


@pytest.fixture
def nodes(tmp_path: Path) -> Path:
    return networks.write_nodes(tmp_path)
