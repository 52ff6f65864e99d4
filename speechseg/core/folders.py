"""Where speechseg keeps what is slow to make again."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def user_cache() -> Path:
    return Path(os.environ.get("SPEECHSEG_CACHE") or platformdirs.user_cache_path("speechseg")).expanduser()
