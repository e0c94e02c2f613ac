"""A model that is large enough to have an index, and so is read only in part."""

import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import amble
from command import refusal, result

NODES = 34_000


@pytest.fixture(scope="module")
def model() -> amble.Model:
    sources = np.tile(np.arange(NODES), 2)
    targets = (sources + np.random.default_rng(1).integers(1, 50, len(sources))) % NODES
    return amble.train(np.column_stack([sources, targets]), method="spectral", quiet=True)


@pytest.fixture
def path(model: amble.Model, tmp_path: Path) -> Path:
    model.save(tmp_path / "m.amble")
    return tmp_path / "m.amble"


def damage(path: Path, vector: np.ndarray) -> None:
    content = bytearray(path.read_bytes())
    content[content.index(vector.tobytes())] ^= 1
    path.write_bytes(content)


def test_it_answers_alike_from_its_file_and_once_it_is_read_whole(model: amble.Model, path: Path) -> None:
    loaded = amble.load(path)
    assert (len(loaded), repr(loaded), loaded.options) == (len(model), repr(model), model.options)

    def answers(of: amble.Model, node: int) -> object:
        basket = of.predict(basket=[node, str(node + 1)], explain=True)
        return of.similar(node), of.similar(vector=of[node]), of.predict(node), basket

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda node: answers(loaded, node), range(8)))
    assert found == [answers(model, node) for node in range(8)]
    with pytest.raises(KeyError, match="no node"):
        amble.load(path).similar("nobody")
    assert amble.load(path).score([(1, 2)]) == model.score([(1, 2)])
    assert amble.load(path).graph.summary == model.graph.summary
    assert np.array_equal(pickle.loads(pickle.dumps(amble.load(path))).vectors, model.vectors)


def test_damage_is_an_error_for_whoever_reads_it(model: amble.Model, path: Path, tmp_path: Path) -> None:
    far = NODES // 2 + 60
    nearest = [(str(node), pytest.approx(score)) for node, score in model.similar(0)]
    damage(path, model[far])
    assert amble.load(path).similar(0) == model.similar(0)
    assert [(row["neighbour"], row["score"]) for row in result("similar", path, 0)] == nearest
    assert result("info", path)["network"]["links"] == model.graph.summary["links"]
    for use in (lambda m: m.similar(far), lambda m: m.predict(far), lambda m: m.vectors):
        with pytest.raises(amble.InputError, match="damaged"):
            use(amble.load(path))
    assert "damaged" in refusal("predict", path, far)
    assert "damaged" in refusal("export", path, "-o", tmp_path / "v.npy")


def test_its_file_may_be_replaced_or_deleted_but_not_overwritten(model: amble.Model, path: Path) -> None:
    saved_over, replaced, deleted = amble.load(path), amble.load(path), amble.load(path)
    saved_over.save(path)
    assert replaced.predict(5) == amble.load(path).predict(5) == model.predict(5)
    other = path.with_name("other.amble")
    amble.Model(model.ids, -model.vectors).save(other)
    os.utime(path, (0, 0))
    overwritten = amble.load(path)
    shutil.copyfile(other, path)
    with pytest.raises(amble.InputError, match="overwritten while it was open"):
        overwritten.similar(5)
    path.unlink()
    assert np.array_equal(deleted.vectors, model.vectors)


def test_the_command_searches_an_array_in_its_file(model: amble.Model, path: Path, tmp_path: Path) -> None:
    array = tmp_path / "v.npy"
    model.save(array)
    for nodes in ([7], range(5)):
        assert result("similar", array, *nodes) == result("similar", path, *nodes)
    vectors = model.vectors.copy()
    vectors[-1, 3] = np.nan
    np.save(array, vectors)
    assert f"'{model.ids[-1]}' holds a value that is not finite" in refusal("similar", array, 7)
