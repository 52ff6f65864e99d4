"""Making edits to a sentence's words, so that each can be shown and undone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

from speechseg.core.document import Change
from speechseg.core.transcript import Edit, Paragraph, Sentence, Suggestion, Word, lowest_confidence
from speechseg.text.changes import NUMERALS, composed
from speechseg.text.changes import USER as USER
from speechseg.text.matching import letters
from speechseg.text.tokens import as_words, is_full_width_mark
from speechseg.text.word_times import holding

_Span = TypeVar("_Span", Edit, Suggestion)


def edited(sentence: Sentence, first: int, stop: int, words: Sequence[Word], source: str) -> Sentence:
    """With `words` in place of `first:stop`, on those words' times. The edit takes in any that it overlaps."""
    return _with_edit(sentence, first, stop, _on_times(words, sentence.words[first:stop], sentence, source), source)


def with_changes(sentences: Sequence[Sentence], changes: Sequence[Change]) -> list[Sentence]:
    """The changes count the words of all the sentences.

    A change makes an edit on each side of a cut or of a sentence's end. The first has its text, on the whole span's
    times, unless it replaces word for word.
    """
    words = [word for sentence in sentences for word in sentence.words]
    offsets = [0, *accumulate(len(sentence.words) for sentence in sentences)][:-1]
    edges = set(offsets)
    for sentence, offset in zip(sentences, offsets, strict=True):
        edges.update(offset + edit.first for edit in sentence.edits if edit.first == edit.stop)
    parts: list[tuple[int, int, list[Word], str]] = []
    for change, places in composed(changes):
        replaced, new = [words[place] for place in places], as_words(change.text)
        if new and replaced:
            # A mark of full width takes the place of the space that stood for it.
            gains_mark = is_full_width_mark(new[-1].text[-1]) and not is_full_width_mark(replaced[-1].text[-1])
            new[-1] = replace(new[-1], space_after=replaced[-1].space_after and not gains_mark)
        new = _on_times(new, replaced, sentences[bisect_right(offsets, change.first) - 1], change.source)
        is_word_for_word = len(new) == len(replaced)
        for first, stop in _runs(places, edges) or [(change.first, change.stop)]:
            count = stop - first if is_word_for_word else len(new)
            parts.append((first, stop, new[:count], change.source))
            new = new[count:]
    result = list(sentences)
    for first, stop, new, source in sorted(parts, key=lambda part: part[:2], reverse=True):
        number = bisect_right(offsets, first) - 1
        result[number] = _with_edit(result[number], first - offsets[number], stop - offsets[number], new, source)
    return with_caption_times(result)


def with_caption_times(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A caption has its times on its outer words. Where such a word was cut, the one beside the cut takes its time."""
    result = list(sentences)
    places = [(number, at) for number, sentence in enumerate(sentences) for at in range(len(sentence.words))]
    cuts: dict[int, list[Edit]] = {}
    for sentence, offset in zip(sentences, accumulate((len(one.words) for one in sentences), initial=0), strict=False):
        for edit in sentence.edits:
            if edit.first == edit.stop and edit.original:
                cuts.setdefault(offset + edit.first, []).append(edit)
    for place, edits in cuts.items():
        words = [word for edit in edits for word in edit.original]
        if not (timed := [word for word in words if (word.start, word.end) != (None, None)]):
            continue
        if place and timed[0].start is None:
            number, at = places[place - 1]
            result[number] = _lent(result[number], at, timed[0], edits[0].source)
        if place < len(places) and timed[-1].end is None:
            number, at = places[place]
            result[number] = _lent(result[number], at, timed[-1], edits[-1].source)
    return result


def _lent(sentence: Sentence, at: int, lender: Word, source: str) -> Sentence:
    """The word's own times are kept in an edit."""
    word = sentence.words[at]
    start, end = lender.start if word.start is None else word.start, lender.end if word.end is None else word.end
    if word.speaker != lender.speaker or (start, end) == (word.start, word.end):
        return sentence
    words, edits = (
        (*sentence.words[:at], replace(word, start=start, end=end), *sentence.words[at + 1 :]),
        sentence.edits,
    )
    if not any(edit.first <= at < edit.stop for edit in edits):
        edits = tuple(sorted([*edits, Edit(at, at + 1, (word,), source)], key=lambda edit: (edit.first, edit.stop)))
    start, end = holding(words, sentence.start, sentence.end)
    return replace(sentence, words=words, start=start, end=end, edits=edits)


def _runs(places: Iterable[int], edges: set[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for place in places:
        goes_on = runs and runs[-1][1] == place and place not in edges
        runs.append((runs.pop()[0] if goes_on else place, place + 1))
    return runs


def _with_edit(sentence: Sentence, first: int, stop: int, new: Sequence[Word], source: str) -> Sentence:
    own = sentence.words
    before = [edit for edit in sentence.edits if edit.stop <= first]
    after = [edit for edit in sentence.edits[len(before) :] if edit.first >= stop]
    inside = sentence.edits[len(before) : len(sentence.edits) - len(after)]
    opens, closes = min([first, *(edit.first for edit in inside)]), max([stop, *(edit.stop for edit in inside)])
    original = Sentence(own[opens:closes], edits=_moved(inside, -opens)).original_words
    growth = len(new) - (stop - first)
    # What the user took out must stay known as theirs, since the page leaves it out.
    edit = Edit(opens, closes + growth, original, USER if any(one.source == USER for one in inside) else source)
    result = (*own[:first], *new, *own[stop:])
    # Words that are cut from either end take their time with them.
    start = result[0].start if result and not new and first == 0 else None
    end = result[-1].end if result and not new and stop == len(own) else None
    start, end = holding(result, sentence.start if start is None else start, sentence.end if end is None else end)
    edits = (*before, edit, *_moved(after, growth))
    suggestions = (
        *(one for one in sentence.suggestions if one.stop <= first),
        *_moved((one for one in sentence.suggestions if one.first >= stop), growth),
    )
    return replace(sentence, words=result, start=start, end=end, edits=edits, suggestions=suggestions)


def recut(sentences: Sequence[Sentence], offsets: Sequence[int]) -> list[tuple[Edit, ...]]:
    """The edits of the same words, cut into other sentences at these offsets."""
    found: list[list[Edit]] = [[] for _ in offsets[1:]]
    reached = number = 0
    for sentence in sentences:
        for edit in _moved(sentence.edits, reached):
            while number + 1 < len(found) and offsets[number + 1] <= edit.first:
                number += 1
            while edit.stop > (cut := offsets[number + 1]):
                found[number] += _moved([replace(edit, stop=cut)], -offsets[number])
                edit, number = replace(edit, first=cut, original=()), number + 1
            found[number] += _moved([edit], -offsets[number])
        reached += len(sentence.words)
    return list(map(tuple, found))


def without_emptied(paragraphs: Sequence[Sequence[Sentence]]) -> dict[int, Paragraph]:
    """The paragraphs that still have words, by their old numbers. An emptied sentence's edits go to the next."""
    kept: dict[int, list[Sentence]] = {}
    waiting: tuple[Edit, ...] = ()
    for number, sentences in enumerate(paragraphs):
        for sentence in sentences:
            waiting += sentence.edits
            if sentence.words:
                kept.setdefault(number, []).append(replace(sentence, edits=waiting))
                waiting = ()
    if waiting and kept:
        last = (closing := kept[max(kept)])[-1]
        closing[-1] = replace(last, edits=last.edits + _moved(waiting, len(last.words)), break_probability=None)
    return {number: Paragraph(tuple(sentences)) for number, sentences in kept.items()}


def _moved(spans: Iterable[_Span], step: int) -> tuple[_Span, ...]:
    return tuple(replace(span, first=span.first + step, stop=span.stop + step) for span in spans)


def _on_times(words: Sequence[Word], replaced: Sequence[Word], sentence: Sentence, source: str) -> list[Word]:
    """Word for word where there are as many. Otherwise only the span's start and end are known."""
    if len(words) == len(replaced):
        return [
            replace(old, text=new.text, space_after=new.space_after, confidence=_confidence(new, [old], source))
            for new, old in zip(words, replaced, strict=True)
        ]
    speaker = (replaced or sentence.words or sentence.original_words)[0].speaker
    new = [replace(word, speaker=speaker, confidence=_confidence(word, replaced, source)) for word in words]
    if new and replaced:
        new[0] = replace(new[0], start=replaced[0].start)
        new[-1] = replace(new[-1], end=replaced[-1].end)
    return new


def _confidence(word: Word, replaced: Sequence[Word], source: str) -> float | None:
    """It holds for another way to write what was heard, and not for a correction."""
    is_as_heard = source == NUMERALS or letters(word.text) == letters("".join(old.text for old in replaced))
    return lowest_confidence(old.confidence for old in replaced) if is_as_heard else None
