"""Cutting a document into sentences. The input's own paragraph breaks play no part unless asked to."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from speechseg.core.document import Document
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Word, join_words
from speechseg.lang import get_language
from speechseg.text.nonspeech import TURN_MARK, has_letters, spoken_flags
from speechseg.text.stops import EndJudge, SentenceEnds, has_final_mark
from speechseg.text.tokens import count_words
from speechseg.text.word_times import holds_pauses, timeline

_LEANS_FORWARD = frozenset([TURN_MARK, *"“‘«([¿¡$#-—–•*"])
_COMMAS = ",;:，、；：،"
_MAX_SENTENCE_WORDS = 150
_MAX_WORDS_PER_COMMA = 40
_MAX_WORDS_IN_LAPSE = 20


def find_starts(document: Document, keep_breaks: bool = False, judge: EndJudge | None = None) -> tuple[int, ...]:
    """The spoken words that open a sentence by its text alone.

    Where the document has its starts already, only the gaps beside restored marks and capitals are looked at again.
    """
    texts = [word.text for word in document.punctuated_words]
    ends = SentenceEnds(texts, get_language(document.language), judge)
    known = set(document.sentence_starts or ())

    def is_start(before: int, index: int) -> bool:
        is_unchanged = all(texts[at] == document.words[at].text for at in (before, index))
        if document.sentence_starts is not None and is_unchanged:
            return index in known
        return ends.ends_before(before, index)

    gaps = pairwise(_spoken_indices(texts, _kept(document, keep_breaks)))
    return tuple(index for before, index in gaps if is_start(before, index))


def split_sentences(document: Document, keep_breaks: bool = False, judge: EndJudge | None = None) -> Sentences:
    """At the document's starts, which are found here if it has none, and wherever a break is forced.

    Notes such as "(Applause)" and lone punctuation stay with the sentence before them.
    """
    words, kept = document.punctuated_words, _kept(document, keep_breaks)
    texts = [word.text for word in words]
    indices = _spoken_indices(texts, kept)
    spoken = [_with_start_of_leader(words, index) for index in indices]
    given = document.sentence_starts
    by_text = set(find_starts(document, keep_breaks, judge) if given is None else given)

    # From each sentence's first spoken word, counted among the spoken ones, to its first word of any kind.
    starts: dict[int, int] = {0: 0}
    forced = set()
    for position, (before, index) in enumerate(pairwise(indices), 1):
        turn = _forced_start(words, before, index, kept)
        if turn is None:
            turn = next((at for at in range(before + 1, index + 1) if texts[at].startswith(TURN_MARK)), None)
        if turn is not None:
            starts[position] = turn
            forced.add(position)
        elif index in by_text:
            starts[position] = _start(texts, before, index)

    spoken_offsets = [*starts, len(indices)]
    must_break = [stop in forced for stop in spoken_offsets[1:]]
    # All the words are judged, or the time given to a dash would pass for a pause.
    times = timeline(spoken, holds_pauses(document.words))
    return Sentences([*starts.values(), len(words)], spoken, indices, spoken_offsets, times, must_break)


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


def _kept(document: Document, keep_breaks: bool) -> list[int]:
    return sorted({*document.speaker_changes, *((document.breaks or ()) if keep_breaks else ())})


def _spoken_indices(texts: Sequence[str], kept: Sequence[int]) -> list[int]:
    flags = spoken_flags(texts)
    # A kept paragraph that holds only "(Applause)" needs a sentence too.
    for first, stop in pairwise([0, *kept, len(texts)]):
        flags[first] = flags[first] or not any(flags[first:stop])
    return [index for index, flag in enumerate(flags) if flag]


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
    latest_kept = bisect_left(kept, index + 1) - 1
    if latest_kept >= 0 and kept[latest_kept] > before:
        return kept[latest_kept]
    if words[before].speaker == words[index].speaker:
        return None
    return next(at for at in range(before + 1, index + 1) if words[at].speaker == words[index].speaker)


def _lacks_punctuation(words: Sequence[str], has_any_mark: bool, has_capitals: bool) -> bool:
    length = count_words(words)
    if not has_any_mark or length >= _MAX_SENTENCE_WORDS:
        return len(words) > 1
    commas = sum(word[-1] in _COMMAS for word in words)
    # Where the capitals stop too, the recogniser has lapsed, and a shorter stretch shows it.
    has_lapsed = has_capitals and words[0].islower()
    return length >= (_MAX_WORDS_IN_LAPSE if has_lapsed else _MAX_WORDS_PER_COMMA) * (commas + 1)
