"""The stretches of a recording that its transcript no longer says, which a page must not play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from speechseg.core.transcript import SOUND_MARGIN, Span, Transcript, Word
from speechseg.text.edits import USER
from speechseg.text.matching import retime
from speechseg.text.word_times import timeline

_LONGEST_PAUSE = 1.5
_LONGEST_WORD = 1.0


def spans_of(dropped: Sequence[range], words: Sequence[Word]) -> tuple[Span, ...]:
    """Of these runs of words, with the pauses on either side, as no word's times are exact."""
    if not dropped or all(word.start is None for word in words):
        return ()
    line = timeline(words)
    starts, ends = line.starts.tolist(), line.ends.tolist()
    before, after = [max(0.0, starts[0] - SOUND_MARGIN), *ends], [*starts, ends[-1] + SOUND_MARGIN]
    return tuple(
        (round(min(before[run.start], starts[run.start]), 3), round(max(after[run.stop], ends[run.stop - 1]), 3))
        for run in dropped
    )


def all_cuts(transcript: Transcript) -> tuple[Span, ...]:
    """Those of its input, and those of its user's edits."""
    own = [replace(one, edits=tuple(edit for edit in one.edits if edit.source == USER)) for one in transcript.sentences]
    if not any(sentence.edits for sentence in own):
        return transcript.cuts
    original = [word for sentence in own for word in sentence.original_words]
    return tuple(sorted({*transcript.cuts, *spans_of(retime(transcript.words, original).dropped, original)}))


def wordless_spans(words: Sequence[Word]) -> Iterator[Span]:
    """Long stretches between words. A caption that was deleted leaves no other trace."""
    spoken: list[list[float]] = []
    for word in words:
        if word.start is not None:
            spoken.append([word.start, word.start])
        if spoken:
            spoken[-1][1] = spoken[-1][1] + _LONGEST_WORD if word.end is None else word.end
    reached = None
    for start, end in sorted(spoken):
        if reached is not None and start - reached > _LONGEST_PAUSE:
            yield reached + SOUND_MARGIN, start - SOUND_MARGIN
        reached = max(reached or 0.0, end)
