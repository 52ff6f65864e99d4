"""Writing restored marks and capitals into words. Those that the input has always stay."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, TypeAlias

from speechseg.core.arrays import Floats
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Word
from speechseg.lang.english import ENGLISH
from speechseg.lang.language import Language
from speechseg.text.nonspeech import has_letters, spoken_flags
from speechseg.text.sentences import unpunctuated_spans
from speechseg.text.speech_ends import comma_evidence, end_evidence, has_bare_segments
from speechseg.text.stops import has_final_mark

Mark: TypeAlias = Literal["comma", "full_stop", "question_mark"]


class Restored(NamedTuple):
    mark: Mark | None
    cased: str
    doubt: float
    """The probability that no sentence ends with the word."""


class Gaps(NamedTuple):
    """What is known of the gap after each word."""

    pauses: Floats
    word_level: bool
    end_evidence: Floats
    """What the times and the layout add to the logit of an end, by fixed weights."""
    comma_evidence: Floats


class Punctuation(NamedTuple):
    texts: tuple[str, ...]
    doubts: tuple[float, ...]
    """About each new end."""
    starts: tuple[int, ...]
    """The words that follow the new ends."""


Restorer: TypeAlias = Callable[[Sequence[str], Gaps], list[Restored]]

_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|would|will|should|have|has|isn't|don't|doesn't|wouldn't)"
_QUESTION = re.compile(
    rf"(?:(?:so|and|but|now|well|okay) )*"
    rf"(?:(?:what|why|how|where|who)(?: many| much)? {_AUXILIARY}|{_AUXILIARY} (?:you|we|i|they|it|there|he|she))\b"
)
_PRONOUN_I = re.compile(r"i(?:['’](?:m|d|ll|ve))?[,.?!]?")
_TAKES_A_MARK = re.compile(r"[\w%+#°€£\u0300-\u1cff]$|\w['’]$")
_JOINED = re.compile(r"\w[./]\w")
# An address, a file's name, a tag or a word of code, and "'s" in Dutch.
_KEEPS_ITS_CASE = re.compile(r"://|@|_|\w\w\.\w\w|^\W*[<#/\\~.{]\w|^['’][nst]$")
_WORDS_TO_JUDGE_CASE = 40


def restore(
    words: Sequence[Word], sentences: Sentences, restorer: Restorer, language: Language, is_learnt: bool
) -> Punctuation:
    """Every word's text, with marks and capitals in the stretches that lack them.

    In a language that `restorer` has not learnt, only the ends of sentences are trusted.
    """
    texts, doubts, starts = [word.text for word in words], [0.0] * len(words), list[int]()
    is_bare = has_bare_segments(sentences, language)
    unmarked = set(pairwise(sentences.spoken_offsets) if is_bare else unpunctuated_spans(sentences, texts))
    times, numbers = sentences.timeline, {start: number for number, start in enumerate(sentences.spoken_offsets)}
    evidence = cache(lambda: (end_evidence(sentences, language), comma_evidence(sentences, language)))
    for spans, lacks_case in _stretches(sentences, unmarked):
        first, stop = spans[0][0], spans[-1][1]
        said = [word.text for word in sentences.spoken[first:stop]]
        ends, commas = (values[first:stop] for values in evidence())
        restored = restorer(said, Gaps(times.pauses[first:stop], times.word_level, ends, commas))
        names = is_learnt and (lacks_case or not any(map(_has_own_capital, said[1:])))
        for start, end in spans:
            own = restored[start - first : end - first]
            given = said[start - first : end - first]
            new = [
                _with_own_capitals(old, one.cased, language) if names and _is_plain(old) else old
                for old, one in zip(given, own, strict=True)
            ]
            if (start, end) in unmarked:
                marks = [one.mark if is_learnt or one.mark != "comma" else None for one in own]
                has_own_end = _is_closed(texts, sentences, numbers[start])
                new = _with_marks(new, [*marks[:-1], None if has_own_end else _final(marks[-1])], language)
                for (index, following), one in zip(pairwise(sentences.word_indices[start:end]), own, strict=False):
                    if one.mark in ("full_stop", "question_mark"):
                        doubts[index] = one.doubt
                        starts.append(following)
            new[0] = capitalised(new[0], language)
            for index, text in zip(sentences.word_indices[start:end], new, strict=True):
                texts[index] = text
    return Punctuation(tuple(texts), tuple(doubts), tuple(starts))


def finished(words: Sequence[Word], language: Language = ENGLISH) -> tuple[Word, ...]:
    """One sentence with a capital and a final mark. A question is known only by its opening words, in English."""
    texts = [word.text for word in words]
    if spoken := [index for index, flag in enumerate(spoken_flags(texts)) if flag]:
        first, last = spoken[0], spoken[-1]
        texts[first] = capitalised(texts[first], language)
        closers = [texts[last], *(text for text in texts[last + 1 :] if not has_letters(text))]
        if language.full_stop and not any(has_final_mark(text) or text[-1] in language.final_marks for text in closers):
            is_question = language is ENGLISH and _QUESTION.match(" ".join(texts[first : first + 8]).lower())
            mark = language.question_mark if is_question else language.full_stop
            texts[last] = (texts[last].rstrip(",;:，、،") or texts[last]) + mark
    return tuple(replace(word, text=text) for word, text in zip(words, texts, strict=True))


def _stretches(sentences: Sentences, unmarked: set[tuple[int, int]]) -> Iterator[tuple[list[tuple[int, int]], bool]]:
    """Runs of sentences that lack marks or case, each with whether it lacks case."""
    spans = list(pairwise(sentences.spoken_offsets))
    said = [word.text for word in sentences.spoken]
    is_lower = [
        any(map(str.islower, said[first:stop])) and not any(map(_has_own_capital, said[first:stop]))
        for first, stop in spans
    ]
    uncased: set[tuple[int, int]] = set()
    for lower, group in groupby(zip(spans, is_lower, strict=True), key=lambda pair: pair[1]):
        run = [span for span, _ in group]
        # A short run in lower case, amid cased text, is more likely meant so.
        if lower and run[-1][1] - run[0][0] >= min(_WORDS_TO_JUDGE_CASE, len(said)):
            uncased.update(run)
    for (lacks_case, is_needed), members in groupby(
        spans, lambda span: (span in uncased, span in uncased or span in unmarked)
    ):
        if is_needed:
            yield list(members), lacks_case


def _has_own_capital(text: str) -> bool:
    """Captions that have no other capital often write "I"."""
    return text != text.lower() and not _PRONOUN_I.fullmatch(text.lower())


def _is_plain(text: str) -> bool:
    return text.islower() and not (_JOINED.search(text) or _KEEPS_ITS_CASE.search(text))


def _is_closed(texts: Sequence[str], sentences: Sentences, number: int) -> bool:
    last = sentences.word_indices[sentences.spoken_offsets[number + 1] - 1]
    return any(map(has_final_mark, texts[last : sentences.offsets[number + 1]]))


def _final(mark: Mark | None) -> Mark:
    return "question_mark" if mark == "question_mark" else "full_stop"


def _with_marks(texts: Sequence[str], marks: Sequence[Mark | None], language: Language) -> list[str]:
    written, start = list(texts), 0
    for index, mark in enumerate(marks):
        if mark is None or not _TAKES_A_MARK.search(written[index]):
            continue
        written[index] += getattr(language, mark)
        if mark != "comma":
            written[start] = capitalised(written[start], language)
            if mark == "question_mark" and not written[start].startswith(language.question_opener or ()):
                written[start] = language.question_opener + written[start]
            start = index + 1
    written[start : start + 1] = [capitalised(text, language) for text in written[start : start + 1]]
    return written


def capitalised(text: str, language: Language) -> str:
    if not text.islower() or _KEEPS_ITS_CASE.search(text):
        return text
    return _with_own_capitals(text, re.sub(r"\w", lambda letter: letter[0].title(), text, count=1), language)


def _with_own_capitals(lower: str, cased: str, language: Language) -> str:
    """`cased` has Unicode's capitals, where Turkish writes "İşte" and Dutch "IJsland"."""
    for small, capital in language.capitals if len(lower) == len(cased) else ():
        # An "i" that was lowered from "İ" may have kept its dot as a mark.
        for found in re.finditer(f"{small}(?!\u0307)", lower):
            if cased[found.start()].isupper():
                cased = cased[: found.start()] + capital + cased[found.end() :]
    return cased
