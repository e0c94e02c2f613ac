"""A Model's content, which for a large model stays in its file as long as only single questions come."""

import threading
from collections.abc import Mapping

from amble import _core
from amble._call import calling

# So many take about as long as reading the whole model, after which each is quicker and needs no file.
_QUESTIONS_FROM_FILE = 16


class Holding:
    _held: _core.Model | _core.OpenModel
    _load_options: Mapping[str, object] = {}
    _questions = 0

    @property
    def _model(self) -> _core.Model:
        """The whole model. The first thread that needs it reads it."""
        if isinstance(self._held, _core.Model):
            return self._held
        with vars(self).setdefault("_reading_lock", threading.Lock()):
            if isinstance(self._held, _core.OpenModel):
                with calling("FileOptions", self._load_options) as call:
                    self._held = self._held.whole(call)
            return self._held

    def _for_one_question(self) -> _core.Model | _core.OpenModel:
        self._questions += 1
        return self._held if self._questions <= _QUESTIONS_FROM_FILE else self._model
