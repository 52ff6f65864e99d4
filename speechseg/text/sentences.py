"""Cutting a document into sentences. The input's own paragraph breaks play no part unless asked to."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from speechseg.core.arrays import Floats
from speechseg.core.document import Document, Word
from speechseg.text.nonspeech import TURN_MARK, has_letters, spoken_flags
from speechseg.text.word_times import Timeline, timeline

SentenceBoundaryDetector: TypeAlias = Callable[[Sequence[str], Floats, bool], list[int]]
"""Given unpunctuated words, the pause after each, and whether those are word-level: the words that open sentences."""

_FINAL_MARK = re.compile(r"[.?!…。？！][\"'”’»)\]]*$")
_OPENING_MARKS = "\"'“‘«(["
_TITLES = frozenset(
    "mr mrs ms dr st prof jr sr mt vs rev hon gen sen rep gov lt col sgt capt messrs cf approx".split()  # noqa: SIM905
)
_BEFORE_PER_NUMBER = frozenset("fig eq vol pp ch jan feb aug sept oct nov dec".split())  # noqa: SIM905
_INITIALS = re.compile(r"[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]|Ph\.D")
_LEANS_FORWARD = frozenset([TURN_MARK, *"“‘«([¿¡$#"])
_LONGEST_SENTENCE = 150
_LONGEST_WITHOUT_COMMAS = 40


@dataclass(frozen=True)
class Sentences:
    """A document's sentences, over all of its words and over the spoken ones alone."""

    edges: list[int]
    """Sentence i is words[edges[i] : edges[i + 1]]."""
    spoken: list[Word]
    places: list[int]
    """Where each spoken word stands among all of them."""
    spoken_offsets: list[int]
    timeline: Timeline
    """Of the spoken words."""
    must_break: list[bool]
    """For each sentence: another speaker follows, or a break of the input that is to be kept."""


def ends_sentence(word: str, following: str, cased: bool = True) -> bool:
    """`cased` says that the text starts its sentences with capitals."""
    if not _FINAL_MARK.search(word):
        return False
    opening = following.lstrip(_OPENING_MARKS)[:1]
    if cased and opening.islower():
        return False
    if not word.endswith("."):
        return True
    stem = word[:-1].lstrip(_OPENING_MARKS)
    if stem.lower() in _BEFORE_PER_NUMBER:
        return not opening.isdigit()
    return stem.lower() not in _TITLES and not _INITIALS.fullmatch(stem)


def has_final_mark(word: str) -> bool:
    return bool(_FINAL_MARK.search(word))


def split_sentences(
    document: Document, find_ends: SentenceBoundaryDetector | None = None, keep_breaks: bool = False
) -> Sentences:
    """Marks such as "(Applause)" and lone punctuation stay with the sentence before them."""
    words = document.words
    texts = [word.text for word in words]
    kept = list(document.breaks or ()) if keep_breaks else []
    flags = spoken_flags(texts)
    # A kept paragraph that holds only "(Applause)" needs a sentence too.
    for first, stop in pairwise([0, *kept, len(words)]):
        flags[first] = flags[first] or not any(flags[first:stop])
    places = [index for index, flag in enumerate(flags) if flag]
    spoken = [_with_start_of_leader(words, place) for place in places]
    pace = timeline(spoken)
    cased = _is_cased(texts)

    starts: dict[int, int] = {0: 0}
    forced = set()
    for position, (before, place) in enumerate(pairwise(places), 1):
        turn = _forced_opening(words, before, place, kept)
        if turn is not None:
            starts[position] = turn
            forced.add(position)
        elif any(ends_sentence(text, texts[place], cased) for text in _closing(texts, before, place)):
            starts[position] = _opening(texts, before, place)

    said = [word.text for word in spoken]
    has_any_mark = any(map(has_final_mark, texts))
    for first, stop in pairwise([*starts, len(places)]):
        if find_ends is not None and _lacks_punctuation(said[first:stop], has_any_mark):
            for offset in find_ends(said[first:stop], pace.pauses[first:stop], pace.word_level):
                starts[first + offset] = _opening(texts, places[first + offset - 1], places[first + offset])

    spoken_offsets = [*sorted(starts), len(places)]
    edges = [*sorted(starts.values()), len(words)]
    return Sentences(edges, spoken, places, spoken_offsets, pace, [stop in forced for stop in spoken_offsets[1:]])


def nearest_gaps(breaks: Sequence[int], gaps: Sequence[int]) -> list[bool]:
    """For each of the ascending `gaps`, whether it is the nearest to some break."""
    labels = [False] * len(gaps)
    for place in breaks if gaps else ():
        after = min(bisect_left(gaps, place), len(gaps) - 1)
        before = max(after - 1, 0)
        labels[before if abs(place - gaps[before]) <= abs(gaps[after] - place) else after] = True
    return labels


def _with_start_of_leader(words: Sequence[Word], place: int) -> Word:
    """A caption that opens with a dash gives its time to the dash."""
    word, leader = words[place], words[place - 1]
    if place and word.start is None and leader.start is not None and not has_letters(leader.text):
        return replace(word, start=leader.start)
    return word


def _is_cased(texts: Sequence[str]) -> bool:
    after_marks = [following[0] for text, following in pairwise(texts) if text[-1] in ".?!"]
    return sum(map(str.isupper, after_marks)) >= 0.25 * sum(map(str.isalpha, after_marks))


def _closing(texts: Sequence[str], before: int, place: int) -> Iterator[str]:
    yield texts[before]
    yield from (text for text in texts[before + 1 : place] if not has_letters(text))


def _opening(texts: Sequence[str], before: int, place: int) -> int:
    while place - 1 > before and (texts[place - 1] in _LEANS_FORWARD or texts[place - 1] in ("-", "—", "–", "•", "*")):
        place -= 1
    return place


def _forced_opening(words: Sequence[Word], before: int, place: int, kept: Sequence[int]) -> int | None:
    at = bisect_left(kept, place + 1) - 1
    if words[before].speaker != words[place].speaker:
        return next(index for index in range(before + 1, place + 1) if words[index].speaker == words[place].speaker)
    if at >= 0 and kept[at] > before:
        return kept[at]
    return next((index for index in range(before + 1, place + 1) if words[index].text.startswith(TURN_MARK)), None)


def _lacks_punctuation(words: Sequence[str], has_any_mark: bool) -> bool:
    if not has_any_mark or len(words) >= _LONGEST_SENTENCE:
        return len(words) > 1
    commas = sum(word[-1] in ",;:" for word in words)
    return len(words) >= _LONGEST_WITHOUT_COMMAS * (commas + 1)
