"""Progress and messages, on standard error."""

import sys
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn, Self

from colinea.data.runtime import Progress

if TYPE_CHECKING:
    from tqdm import tqdm

# Seconds. A run that ends sooner shows no bar, and does not pay for importing one.
_PATIENCE = 0.3


class Terminal:
    """A command's messages and progress bar. The bar shows only where a person can see it."""

    def __init__(self, quiet: bool) -> None:
        self.progress: Progress | None = None if quiet or not sys.stderr.isatty() else self._show
        self._started = time.monotonic()
        self._bar: tqdm[NoReturn] | None = None
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def say(self, kind: str, message: str) -> None:
        """Prints a message of some kind, such as "warning", clear of the bar."""
        if self._bar is not None:
            self._bar.clear()
        print(f"colinea: {kind}: {message}", file=sys.stderr)

    def warn(self, messages: Iterable[str]) -> None:
        """Prints each message as a warning."""
        for message in messages:
            self.say("warning", message)

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _show(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._started < _PATIENCE:
            return
        if self._bar is None or (stage, total) != (self._stage, self._bar.total):
            from tqdm import tqdm

            self._clear()
            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            self._bar = tqdm(desc=stage, initial=done, total=total, leave=False, bar_format=layout)
            self._stage = stage
        self._bar.update(done - self._bar.n)
