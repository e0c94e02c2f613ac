"""The library's encoder of texts. The bindings call it."""

from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from amble._errors import InputError

if TYPE_CHECKING:
    from amble._sentence_model import SentenceModel


# Opening a model takes far longer than encoding a query.
@lru_cache(maxsize=1)
def _opened(name: str) -> "SentenceModel":
    needed = ("onnxruntime", "tokenizers", "huggingface_hub")
    if missing := [package for package in needed if find_spec(package) is None]:
        raise InputError(f"a text model needs amble's extra 'text'. Run: pip install {' '.join(missing)}")
    from amble._sentence_model import SentenceModel

    return SentenceModel(name)


def encode(name: str, texts: list[str], threads: int) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
    return _opened(name).encode(texts, threads)
