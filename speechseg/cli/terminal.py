"""Messages for people. They go to standard error, which leaves standard output to results."""

from __future__ import annotations

import re
import sys

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    # A file's name or words must not steer the terminal.
    print(_CONTROL.sub("?", message), file=sys.stderr, flush=True)


def emit(content: str | bytes) -> None:
    """A result, as UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    sys.stdout.buffer.flush()
