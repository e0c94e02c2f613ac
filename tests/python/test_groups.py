import numpy as np
import pandas as pd
import pytest

import amble
import networks

KNOWN = {node: 10 * networks.group_of(node) for node in range(0, 60, 4)}


@pytest.fixture(scope="module")
def model():
    return amble.train(networks.planted_links(), quiet=True)


@pytest.mark.parametrize(
    "labels",
    [
        KNOWN,
        pd.Series(KNOWN),
        pd.DataFrame({"node": list(KNOWN), "label": list(KNOWN.values())}),
        [KNOWN.get(node) for node in range(60)],
        np.array([KNOWN.get(node, np.nan) for node in range(60)]),
    ],
)
def test_classify_answers_with_the_callers_objects(model, labels):
    found = {node: label for node, label, _ in model.classify(labels, quiet=True)}
    assert found == {node: 10 * networks.group_of(node) for node in range(60) if node not in KNOWN}


def test_classify_gives_several_labels(model):
    found = model.classify({node: [f"g{label}", "all"] for node, label in KNOWN.items()}, quiet=True)
    assert {label for node, label, _ in found if node == 25} == {"g10", "all"}


def test_cluster(model):
    assert model.cluster() == {node: networks.group_of(node) for node in range(60)}
    assert set(model.cluster(2).values()) == {0, 1}
    assert amble.Model("ab", [[0, 0], [1, 2]]).cluster(quiet=True) == {"a": None, "b": 0}
    with pytest.raises(amble.InputError, match="k=61"):
        model.cluster(61)


def test_a_title_stands_for_its_node():
    nodes = {"node": list(range(60)), "title": [f"Film {node}" for node in range(59)] + [""]}
    model = amble.train(networks.planted_links(), nodes, quiet=True)
    assert model.titles == {node: f"Film {node}" for node in range(59)}
    assert model.similar("film 7") == model.similar(7)
    assert list(model.similar_many(["Film 7"])) == [7]
    with pytest.raises(KeyError):
        model["Film 7"]
