"""Notes and progress on standard error. frontend/progress_tracker.h decides what is shown, and when."""

import sys
import threading
import warnings
from contextlib import suppress
from typing import Any

from amble import _core


class Reporter:
    """A terminal or a notebook gets a bar, and anything else a line now and then."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._shows_bar = False
        self._ticker: threading.Thread | None = None

    def note(self, text: str) -> None:
        write = print if self._bar is None else self._bar.write
        write(text.rstrip("\n"), file=sys.stderr)

    def stage_ended(self, line: str) -> None:
        if self._shows_bar:
            self.note(line)

    def watch(self, tracker: _core.ProgressTracker) -> None:
        """Starts a thread that keeps the display going, whatever the work reports."""
        if sys.stderr is None:
            return
        self._shows_bar = "ipykernel" in sys.modules or sys.stderr.isatty()
        self._closed = threading.Event()
        ticker = threading.Thread(target=self._tick, args=(tracker,), name="amble progress", daemon=True)
        # No thread can start while Python exits, and the work matters more than its display.
        with suppress(RuntimeError):
            ticker.start()
            self._ticker = ticker

    def close(self) -> None:
        if self._ticker is not None:
            self._closed.set()
            self._ticker.join()
        if self._bar is not None:
            self._bar.close()

    def _tick(self, tracker: _core.ProgressTracker) -> None:
        with suppress(OSError, ValueError):  # A full or closed standard error.
            while not self._closed.wait(tracker.tick):
                if not self._shows_bar:
                    if line := tracker.overdue_line():
                        self.note(line)
                elif status := tracker.status():
                    self._draw(*status)

    def _draw(self, stage: str, share: float, figures: str) -> None:
        if self._bar is None:
            self._bar = _new_bar(total=1, bar_format="{bar} {desc:<64}", leave=False)
        self._bar.n = share
        self._bar.set_description_str(f"{stage}: {figures}")


def _new_bar(**settings: Any) -> Any:
    with warnings.catch_warnings():
        # Without ipywidgets tqdm draws its text bar, which serves as well.
        warnings.filterwarnings("ignore", message="IProgress not found")
        from tqdm.auto import tqdm
    return tqdm(**settings)
