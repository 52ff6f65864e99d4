"""Cutting a document into sentences. The input's own paragraph breaks play no part unless asked to."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Word, join_words
from speechseg.lang import get_language
from speechseg.text.nonspeech import TURN_MARK, has_letters, spoken_flags
from speechseg.text.stops import StopJudge, Stops, has_final_mark
from speechseg.text.tokens import count_words
from speechseg.text.word_times import holds_pauses, timeline

SentenceBoundaryDetector: TypeAlias = Callable[[Sequence[str], Floats, bool], list[int]]
"""Given unpunctuated words, the pause after each, and whether those are word-level: the words that start sentences."""

_LEANS_FORWARD = frozenset([TURN_MARK, *"“‘«([¿¡$#-—–•*"])
_COMMAS = ",;:，、；：،"
_MAX_SENTENCE_WORDS = 150
_MAX_WORDS_PER_COMMA = 40
_MAX_WORDS_IN_LAPSE = 20


def split_sentences(
    document: Document,
    detector: SentenceBoundaryDetector | None = None,
    keep_breaks: bool = False,
    judge: StopJudge | None = None,
) -> Sentences:
    """Notes such as "(Applause)" and lone punctuation stay with the sentence before them."""
    words, language = document.punctuated_words, get_language(document.language)
    texts = [word.text for word in words]
    kept = sorted({*document.speaker_changes, *((document.breaks or ()) if keep_breaks else ())})
    is_final = keep_breaks and document.breaks_are_final
    flags = spoken_flags(texts)
    # A kept paragraph that holds only "(Applause)" needs a sentence too.
    for first, stop in pairwise([0, *kept, len(words)]):
        flags[first] = flags[first] or not any(flags[first:stop])
    indices = [index for index, flag in enumerate(flags) if flag]
    spoken = [_with_start_of_leader(words, index) for index in indices]
    stops = Stops(texts, language, judge)

    # From each sentence's first spoken word, counted among the spoken ones, to its first word of any kind.
    starts: dict[int, int] = {0: 0}
    forced = set()
    for position, (before, index) in enumerate(pairwise(indices), 1):
        turn = _forced_start(words, before, index, kept)
        if turn is None and not is_final:
            turn = next((at for at in range(before + 1, index + 1) if texts[at].startswith(TURN_MARK)), None)
        if turn is not None:
            starts[position] = turn
            forced.add(position)
        elif stops.ends_before(before, index):
            starts[position] = _start(texts, before, index)

    spoken_offsets = [*starts, len(indices)]
    must_break = [stop in forced for stop in spoken_offsets[1:]]
    # All the words are judged, or the time given to a dash would pass for a pause.
    times = timeline(spoken, holds_pauses(document.words))
    sentences = Sentences([*starts.values(), len(words)], spoken, indices, spoken_offsets, times, must_break)
    return _with_detected_ends(sentences, texts, detector) if detector else sentences


def sentence_texts(words: Sequence[Word], sentences: Sentences) -> tuple[str, ...]:
    return tuple(join_words(words[first:stop]) for first, stop in pairwise(sentences.offsets))


def unpunctuated_spans(sentences: Sentences, texts: Sequence[str]) -> list[tuple[int, int]]:
    """Over the spoken words, the "sentences" that are only so long because nobody punctuated them."""
    has_any_mark, has_capitals = any(map(has_final_mark, texts)), any(map(str.istitle, texts))
    return [
        (first, stop)
        for first, stop in pairwise(sentences.spoken_offsets)
        if _lacks_punctuation([word.text for word in sentences.spoken[first:stop]], has_any_mark, has_capitals)
    ]


def nearest_gaps(breaks: Sequence[int], gaps: Sequence[int]) -> list[bool]:
    """For each of the ascending `gaps`, whether it is the nearest to some break."""
    labels = [False] * len(gaps)
    for index in breaks if gaps else ():
        after = min(bisect_left(gaps, index), len(gaps) - 1)
        before = max(after - 1, 0)
        labels[before if abs(index - gaps[before]) <= abs(gaps[after] - index) else after] = True
    return labels


def _with_detected_ends(sentences: Sentences, texts: Sequence[str], detector: SentenceBoundaryDetector) -> Sentences:
    indices, times = sentences.word_indices, sentences.timeline
    starts = dict(zip(sentences.spoken_offsets, sentences.offsets, strict=True))
    forced = dict(zip(sentences.spoken_offsets[1:], sentences.must_break, strict=True))
    for first, stop in unpunctuated_spans(sentences, texts):
        said = [word.text for word in sentences.spoken[first:stop]]
        for offset in detector(said, times.pauses[first:stop], times.word_level):
            starts[first + offset] = _start(texts, indices[first + offset - 1], indices[first + offset])
    spoken_offsets = sorted(starts)
    must_break = [forced.get(stop, False) for stop in spoken_offsets[1:]]
    return replace(sentences, offsets=sorted(starts.values()), spoken_offsets=spoken_offsets, must_break=must_break)


def _with_start_of_leader(words: Sequence[Word], index: int) -> Word:
    """A caption that opens with a dash gives its time to the dash."""
    word, leader = words[index], words[index - 1]
    if index and word.start is None and leader.start is not None and not has_letters(leader.text):
        return replace(word, start=leader.start)
    return word


def _start(texts: Sequence[str], before: int, index: int) -> int:
    while index - 1 > before and texts[index - 1] in _LEANS_FORWARD:
        index -= 1
    return index


def _forced_start(words: Sequence[Word], before: int, index: int, kept: Sequence[int]) -> int | None:
    between = range(before + 1, index + 1)
    if words[before].speaker != words[index].speaker:
        return next(at for at in between if words[at].speaker == words[index].speaker)
    latest_kept = bisect_left(kept, index + 1) - 1
    return kept[latest_kept] if latest_kept >= 0 and kept[latest_kept] > before else None


def _lacks_punctuation(words: Sequence[str], has_any_mark: bool, has_capitals: bool) -> bool:
    length = count_words(words)
    if not has_any_mark or length >= _MAX_SENTENCE_WORDS:
        return len(words) > 1
    commas = sum(word[-1] in _COMMAS for word in words)
    # Where the capitals stop too, the recogniser has lapsed, and a shorter stretch shows it.
    has_lapsed = has_capitals and words[0].islower()
    return length >= (_MAX_WORDS_IN_LAPSE if has_lapsed else _MAX_WORDS_PER_COMMA) * (commas + 1)
