"""English function words and a light stemmer: enough to compare sentences without a tagger."""

from __future__ import annotations

import re
from functools import lru_cache
from importlib.resources import files

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ing", ""), ("ed", ""), ("ly", ""), ("s", ""))


def word_list(name: str) -> list[str]:
    lines = files("speechseg.text").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [entry.strip() for line in lines if not line.startswith("#") for entry in line.split(",") if entry.strip()]


STOP_WORDS = frozenset(word_list("stop_words.txt"))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


@lru_cache(maxsize=100_000)
def stem(token: str) -> str:
    """One key for "move", "moves", "moved" and "moving"."""
    token = token.removesuffix("'s")
    if token in STOP_WORDS:
        return token
    for ending, replacement in _ENDINGS:
        if token.endswith(ending) and len(token) - len(ending) >= 3 and not token.endswith(("ss", "us", "is")):
            token = token.removesuffix(ending) + replacement
            if ending in ("ing", "ed") and token[-1] == token[-2] and token[-1] not in "ls":
                token = token[:-1]
            break
    return token.removesuffix("e") if len(token) > 3 else token
