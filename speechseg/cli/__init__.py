"""The command line. No stage or writer is imported until a command runs."""

from __future__ import annotations

import atexit
import gc
import os
import sys

from speechseg.cli.terminal import say, show_log
from speechseg.errors import SpeechsegError


def main() -> None:
    # The work is spread over processes; a pool of BLAS threads in each would only contend.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and transcripts make many objects and little garbage, which is not worth searching so often, or at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from speechseg.cli.arguments import app

    show_log()
    try:
        app(prog_name="speechseg")
    except SpeechsegError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        say(f"error: {subject}{error.strerror or error}. Check the path, its permissions and the room on its disk.")
        sys.exit(1)
