from __future__ import annotations

from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import calling, with_options
from amble._model import given_model

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import FileOptions


@with_options
def drift(
    old: object, new: object, *, quiet: bool = False, **options: Unpack[FileOptions]
) -> dict[Any, float]:
    """How far each shared node has moved once the models are aligned: 1 less its cosine, the farthest first.

    Args:
        old: The earlier Model, a path to vectors from any tool, or a pair of ids and an array.
        new: The later one, in the same ways.
        quiet: Shows no progress.
    """
    earlier, later = given_model("old", old), given_model("new", new)
    with calling("FileOptions", options, quiet=quiet) as call:
        return _core.drift(call, earlier._model, later._model, later._ids.objects)
