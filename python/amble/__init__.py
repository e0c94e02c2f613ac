"""Turns a network's nodes into vectors.

model = amble.train("edges.csv", nodes="nodes.csv")
model.ids, model.vectors, model["ann"], model.similar("ann")
"""

from amble import _core
from amble import eval as eval
from amble._compare import compare
from amble._drift import drift
from amble._errors import Error, InputError
from amble._graph import Graph
from amble._model import Model, load
from amble._split import Split, split, split_to_files
from amble._train import train, walk, walk_array

__version__ = _core.version

# Without eval, which `from amble import *` would put over Python's own.
__all__ = [
    "Error",
    "Graph",
    "InputError",
    "Model",
    "Split",
    "compare",
    "drift",
    "load",
    "split",
    "split_to_files",
    "train",
    "walk",
    "walk_array",
]
