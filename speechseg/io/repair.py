"""The one place where faulty times are mended. A time that cannot be trusted becomes None."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from speechseg.document import Seconds, Word
from speechseg.io.cues import UNKNOWN_WORD, Cue, Reading
from speechseg.io.matching import letters

_ROUNDING = 0.025
_JITTER = 1.0
_NEAR = 5.0
_FASTEST_WORDS_A_SECOND = 15
_NOT_UNICODE = re.compile("[\ud800-\udfff]")


def repair(reading: Reading) -> tuple[list[Word], list[int], list[str]]:
    """The words, those of them that open the input's paragraphs, and notes on what was mended."""
    faults: Counter[str] = Counter()
    cues = [_plausible(cue, faults) for cue in _with_text(reading.cues)]
    if any(cue.start is not None for cue in cues):
        faults["missing"] = sum(cue.start is None and bool(letters(cue.text)) for cue in cues)
        if reading.shown_by_time:
            cues = _in_order_of_time(cues, faults)
        cues = _without_overlaps(_without_restarts(cues, faults), faults)

    words: list[Word] = []
    breaks = []
    speaker = None
    for cue in cues:
        if cue.opens_paragraph and words:
            breaks.append(len(words))
        speaker = _as_unicode(cue.speaker) if cue.speaker else speaker
        texts = _as_unicode(cue.text).split()
        last = len(texts) - 1
        words += [
            Word(text, cue.start if index == 0 else None, cue.end if index == last else None, speaker)
            for index, text in enumerate(texts)
        ]
    counted = ", ".join(f"{count} {kind}" for kind, count in faults.items() if count)
    return words, breaks, [f"repaired times ({counted})"] if counted else []


def without_unknown_words(words: Sequence[Word]) -> list[Word]:
    """The word before takes over an unknown word's time, which would otherwise look like a pause."""
    kept: list[Word] = []
    for word in words:
        if word.text != UNKNOWN_WORD:
            kept.append(word)
        elif kept and kept[-1].speaker == word.speaker and word.end is not None:
            kept[-1] = replace(kept[-1], end=word.end)
    return kept


def _as_unicode(text: str) -> str:
    return _NOT_UNICODE.sub("\ufffd", text)


def _with_text(cues: Sequence[Cue]) -> list[Cue]:
    kept, opens = [], False
    for cue in cues:
        opens = opens or cue.opens_paragraph
        if cue.text.strip():
            kept.append(cue if cue.opens_paragraph == opens else replace(cue, opens_paragraph=opens))
            opens = False
    return kept


def _plausible(cue: Cue, faults: Counter[str]) -> Cue:
    if (cue.start or 0) < 0 or (cue.end or 0) < 0:
        faults["negative"] += 1
        cue = replace(cue, start=None, end=cue.end if (cue.end or 0) > 0 else None)
    if cue.start is not None and cue.end is not None:
        shortest = (len(cue.text.split()) - 1) / _FASTEST_WORDS_A_SECOND
        if cue.end - cue.start <= shortest:
            faults["zero-length"] += 1
            return replace(cue, end=None)
    return cue


def _reach(cue: Cue) -> Seconds:
    return max(cue.start or 0.0, cue.end or 0.0)


def _in_order_of_time(cues: list[Cue], faults: Counter[str]) -> list[Cue]:
    """Sort cues that fit into holes. Cues that would land on others belong to a clock that restarted."""
    starts = [cue.start for cue in cues if cue.start is not None]
    displaced = sum(later < earlier for earlier, later in pairwise(starts))
    if not displaced or len(starts) < len(cues):
        return cues
    ordered = sorted(cues, key=lambda cue: cue.start or 0.0)

    def collisions(sequence: list[Cue]) -> int:
        return sum(
            first.speaker == second.speaker
            and (first.start or 0.0) <= (second.start or 0.0) < _reach(first) - _JITTER / 2
            for first, second in pairwise(sequence)
        )

    if collisions(ordered) > collisions(cues):
        return cues
    faults["out of order"] += displaced
    return ordered


def _without_restarts(cues: list[Cue], faults: Counter[str]) -> list[Cue]:
    """Join a clock that starts again to the end of the one before, and drop a lone leap forward."""
    timed = [(index, cue.start) for index, cue in enumerate(cues) if cue.start is not None]
    mended, offsets = list(cues), {}
    for at in range(1, len(timed)):
        (before, earlier), (index, start) = timed[at - 1], timed[at]
        previous, cue = cues[before], cues[index]
        long_cue_again = start <= min(earlier, _NEAR) and min(_reach(previous), _reach(cue)) > start + _NEAR
        if not (start < earlier - _JITTER or long_cue_again):
            continue
        if cue.speaker != previous.speaker and (start > _NEAR or _reach(cue) > earlier):
            continue
        if at >= 2 and start > timed[at - 2][1] and start >= _reach(cues[timed[at - 2][0]]) - _ROUNDING:
            faults["out of order"] += 1
            mended[before] = replace(previous, start=None, end=None)
            continue
        following = timed[at + 1][1] if at + 1 < len(timed) else None
        stays_behind = following is not None and start <= following < earlier
        is_phrase_near_zero = start <= _NEAR and len(cue.text.split()) > 1
        if stays_behind or (is_phrase_near_zero and (following is None or following < _reach(cue) + _NEAR)):
            faults["restarting"] += 1
            # A clock that starts from nought keeps its lead-in; any other goes straight on.
            offsets[index] = _reach(previous) - (0.0 if start <= _NEAR else start)
    offset = 0.0
    for index, cue in enumerate(mended):
        offset += offsets.get(index, 0.0)
        if offset:
            start_, end = (None if time is None else round(time + offset, 6) for time in (cue.start, cue.end))
            mended[index] = replace(cue, start=start_, end=end)
    return mended


def _without_overlaps(cues: list[Cue], faults: Counter[str]) -> list[Cue]:
    """Make each speaker's times run forward. Two speakers may well talk at once."""
    mended = list(cues)
    latest_start: dict[str | None, Seconds] = {}
    open_ends: dict[str | None, list[int]] = {}
    for index, cue in enumerate(cues):
        floor = latest_start.get(cue.speaker, 0.0)
        ends = open_ends.setdefault(cue.speaker, [])
        if cue.start is not None and cue.start < floor:
            faults["overlapping"] += 1
            cue = replace(cue, start=None)
        if cue.start is not None:
            for earlier in ends:
                excess = _reach(mended[earlier]) - cue.start
                if excess > 0:
                    faults["overlapping"] += excess > _ROUNDING
                    fits = cue.start > (mended[earlier].start or 0.0)
                    mended[earlier] = replace(mended[earlier], end=cue.start if fits else None)
            ends.clear()
            latest_start[cue.speaker] = cue.start
        elif cue.end is not None and cue.end < max(floor, _reach(mended[ends[-1]]) if ends else 0.0):
            cue = replace(cue, end=None)
        if cue.end is not None:
            ends.append(index)
        mended[index] = cue
    return mended
