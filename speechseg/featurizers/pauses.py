"""Correcting the pauses between sentences from the audio. A silence belongs to one gap."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from speechseg.audio.holes import holding_words
from speechseg.audio.silence import Silences, Stretch
from speechseg.core.arrays import Floats
from speechseg.core.layers import Contours, Sentences, Timeline

_CAPTION_SLACK = 0.5
_WORD_SLACK = 0.15
_AGREEMENT = 0.25
# In gaps. A silence that covers more sentences than this holds words, and is no pause.
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Spans:
    """One element a sentence: when its speech starts and ends, and the pause after it."""

    starts: Floats
    ends: Floats
    pauses: Floats
    sources: list[str | None]


def correct_by_ear(spans: Spans, sentences: Sentences, contours: Contours, holes: Sequence[Stretch]) -> None:
    """In place. Where the audio lacks the words, only the transcript's own times tell of a pause."""
    line, silences = sentences.timeline, Silences(contours)
    last_words = [edge - 1 for edge in sentences.spoken_offsets[1:-1]]
    by_clock = [Stretch(line.ends[word], line.starts[word + 1]) for word in last_words]
    # A voice far from the microphone passes for silence too.
    unheard = [*holes, *holding_words(silences.within(0, np.inf), sentences)]
    nearby: dict[int, list[Stretch]] = {}
    for gap, word in enumerate(last_words):
        reach = _reach(line, word)
        if not any(reach.overlap(stretch) > 0 for stretch in unheard):
            nearby[gap] = silences.within(*reach)
        elif spans.sources[gap] == "estimate" and sentences.spoken[word].start is None:
            spans.pauses[gap], spans.sources[gap] = np.nan, None
    if not silences:
        return
    owned = _one_gap_each(nearby, by_clock)
    for gap, found in nearby.items():
        silence = owned.get(gap, Stretch(0, 0))
        others = range(max(0, gap - _NEIGHBOURS), min(gap + _NEIGHBOURS + 1, len(by_clock)))
        counted = [by_clock[other] for other in others if other != gap and spans.sources[other] == "times"]
        duration = max(0.0, silence.duration - sum(max(0, silence.overlap(pause)) for pause in counted))
        # Applause fills a pause with sound, so a long one by the clock stands.
        if spans.sources[gap] == "times" and duration <= spans.pauses[gap] + _AGREEMENT:
            continue
        longest = max((one.duration for one in found), default=0)
        if spans.sources[gap] == "estimate" and spans.pauses[gap] > longest + 4 * _AGREEMENT:
            continue
        spans.pauses[gap], spans.sources[gap] = round(duration, 3), "audio"
        if duration and spans.starts[gap] < silence.start and silence.end < spans.ends[gap + 1]:
            spans.ends[gap], spans.starts[gap + 1] = round(silence.start, 3), round(silence.end, 3)


def _reach(line: Timeline, word: int) -> Stretch:
    """Where the silence after a word may lie, as recognisers and captions hide it inside words and cues."""
    if not line.word_level:
        return Stretch(line.ends[word] - _CAPTION_SLACK, line.starts[word + 1] + _CAPTION_SLACK)
    opens, closes = line.starts[word] + _WORD_SLACK, line.ends[word + 1] - _WORD_SLACK
    return Stretch(min(opens, line.ends[word]), max(closes, line.starts[word + 1]))


def _one_gap_each(nearby: Mapping[int, Sequence[Stretch]], by_clock: Sequence[Stretch]) -> dict[int, Stretch]:
    """Longest first, each silence goes to the nearest gap that has none yet."""
    claims = [(gap, silence) for gap, found in nearby.items() for silence in found]
    claims.sort(key=lambda claim: (-claim[1].duration, -claim[1].overlap(by_clock[claim[0]])))
    owned: dict[int, Stretch] = {}
    taken: set[Stretch] = set()
    for gap, silence in claims:
        if gap not in owned and silence not in taken:
            owned[gap] = silence
            taken.add(silence)
    return owned
