"""Cutting a document into sentences. The input's own paragraph breaks play no part unless asked to."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import regex

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Word, join_words
from speechseg.lang import get_language
from speechseg.lang.language import Language
from speechseg.text.nonspeech import TURN_MARK, has_letters, spoken_flags
from speechseg.text.tokens import count_words
from speechseg.text.word_times import timeline

SentenceBoundaryDetector: TypeAlias = Callable[[Sequence[str], Floats, bool], list[int]]
"""Given unpunctuated words, the pause after each, and whether those are word-level: the words that start sentences."""

_FINAL_MARK = regex.compile(r"(?r)[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"']*$")
_OPENING_MARKS = "\"'“‘«([„¿¡"
_LEANS_FORWARD = frozenset([TURN_MARK, *"“‘«([¿¡$#-—–•*"])
_COMMAS = ",;:，、；：،"
_MAX_SENTENCE_WORDS = 150
_MAX_WORDS_PER_COMMA = 40


def has_final_mark(word: str) -> bool:
    return not word[-1:].isalnum() and bool(_FINAL_MARK.match(word))


def ends_sentence(word: str, following: str, language: Language, cased: bool = True) -> bool:
    """`cased` says that the text starts its sentences with capitals."""
    if not (has_final_mark(word) or word[-1] in language.final_marks):
        return False
    following = following.lstrip(_OPENING_MARKS)
    if cased and following[:1].islower():
        return False
    return not (word.endswith(".") and language.is_abbreviation(word.lstrip(_OPENING_MARKS), following))


def split_sentences(
    document: Document, detector: SentenceBoundaryDetector | None = None, keep_breaks: bool = False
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
    cased = _is_cased(texts)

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
        elif any(ends_sentence(text, texts[index], language, cased) for text in _closing(texts, before, index)):
            starts[position] = _start(texts, before, index)

    spoken_offsets = [*starts, len(indices)]
    must_break = [stop in forced for stop in spoken_offsets[1:]]
    sentences = Sentences([*starts.values(), len(words)], spoken, indices, spoken_offsets, timeline(spoken), must_break)
    return _with_detected_ends(sentences, texts, detector) if detector else sentences


def sentence_texts(words: Sequence[Word], sentences: Sentences) -> tuple[str, ...]:
    return tuple(join_words(words[first:stop]) for first, stop in pairwise(sentences.offsets))


def unpunctuated_spans(sentences: Sentences, texts: Sequence[str]) -> list[tuple[int, int]]:
    """Over the spoken words, the "sentences" that are only so long because nobody punctuated them."""
    has_any_mark = any(map(has_final_mark, texts))
    return [
        (first, stop)
        for first, stop in pairwise(sentences.spoken_offsets)
        if _lacks_punctuation([word.text for word in sentences.spoken[first:stop]], has_any_mark)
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


def _is_cased(texts: Sequence[str]) -> bool:
    after_marks = [following[0] for text, following in pairwise(texts) if text[-1] in ".?!"]
    return sum(map(str.isupper, after_marks)) >= 0.25 * sum(map(str.isalpha, after_marks))


def _closing(texts: Sequence[str], before: int, index: int) -> Iterator[str]:
    yield texts[before]
    yield from (text for text in texts[before + 1 : index] if not has_letters(text))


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


def _lacks_punctuation(words: Sequence[str], has_any_mark: bool) -> bool:
    length = count_words(words)
    if not has_any_mark or length >= _MAX_SENTENCE_WORDS:
        return len(words) > 1
    commas = sum(word[-1] in _COMMAS for word in words)
    return length >= _MAX_WORDS_PER_COMMA * (commas + 1)
