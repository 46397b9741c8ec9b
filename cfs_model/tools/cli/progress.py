"""One line of progress on a terminal, for a run that turns out to be long."""

import sys
import time
from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, and how many steps of how many
PATIENCE, REDRAW = 1.0, 0.2  # seconds


def silent(what: str, done: int, total: int) -> None:
    """Show no progress."""


class ProgressLine:
    """Call it with what is being done, and how many of how many. It clears itself at the end."""

    def __init__(self) -> None:
        self.due, self.is_shown = time.monotonic() + PATIENCE, False

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() >= self.due and sys.stderr.isatty():
            print(f"\r{what}: {done:,} of {total:,}\x1b[K", end="", file=sys.stderr, flush=True)
            self.due, self.is_shown = time.monotonic() + REDRAW, True

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *error: object) -> None:
        if self.is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
