"""Signs that a transcript is not what the model expects. They change nothing but the warning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from speechseg.core.document import Word
from speechseg.text.tokens import tokens

# Common in English, and not shared with its neighbours as "a", "in", "is" and "was" are.
_TELLTALES = frozenset(
    "the and that you this it with are have they what not be but from or there which were it's".split()  # noqa: SIM905
)
_MIN_TELLTALE_SHARE = 0.03
_MIN_LETTERS_TO_JUDGE = 50
_LONGEST_LOOPING_PHRASE = 40
_LOOP_REPEATS = 8
_LOOP_WORDS = 120
_LOOP_SECONDS = 60


def text_warnings(words: Sequence[Word]) -> Iterator[str]:
    said = tokens(" ".join(word.text for word in words))
    telltales = sum(token in _TELLTALES for token in said)
    can_judge = sum(map(len, set(said))) >= _MIN_LETTERS_TO_JUDGE
    if can_judge and telltales < _MIN_TELLTALE_SHARE * len(said):
        yield "the text does not look like English, and the model is English"
    if loop := _loop(words):
        yield loop


def _loop(words: Sequence[Word]) -> str | None:
    codes: dict[str, int] = {}
    sequence = np.array([codes.setdefault(word.text.lower().strip(".,?!"), len(codes)) for word in words])
    for period in range(1, min(_LONGEST_LOOPING_PHRASE, len(words) // _LOOP_REPEATS) + 1):
        changes = np.flatnonzero(np.diff(sequence[period:] == sequence[:-period], prepend=False, append=False))
        for first, stop in changes.reshape(-1, 2)[np.diff(changes)[::2] >= period * (_LOOP_REPEATS - 1)]:
            run = words[first : stop + period]
            times = [word.start for word in run if word.start is not None] or [0.0]
            if len(run) >= _LOOP_WORDS or times[-1] - times[0] >= _LOOP_SECONDS:
                phrase = " ".join(word.text for word in run[:period])[:40]
                return f'"{phrase}" repeats {len(run) // period} times, as when a recogniser loops; it is kept'
    return None
