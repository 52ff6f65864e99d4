"""Making edits to a sentence's words, so that each can be shown and undone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from speechseg.core.document import Change
from speechseg.core.transcript import Edit, Paragraph, Sentence, Word
from speechseg.text.tokens import as_words
from speechseg.text.word_times import holding

USER, PUNCTUATION = "user", "punctuation"


def edited(sentence: Sentence, first: int, stop: int, words: Sequence[Word], source: str) -> Sentence:
    """With `words` in place of `first:stop`, on those words' times. The edit takes in any that it overlaps."""
    own, new = sentence.words, _on_times(words, sentence.words[first:stop], sentence)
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
    return replace(sentence, words=result, start=start, end=end, edits=(*before, edit, *_moved(after, growth)))


def with_changes(sentence: Sentence, changes: Iterable[Change], offset: int) -> Sentence:
    """`offset` is the number of its first word among those that the changes count.

    A change that runs on into later sentences puts its text in the first.
    """
    count, chosen = len(sentence.words), list[Change]()
    for change in changes:
        chosen = [*(one for one in chosen if one.stop <= change.first or change.stop <= one.first), change]
    for change in sorted(chosen, reverse=True):
        first, stop = max(change.first - offset, 0), min(change.stop - offset, count)
        words = as_words(change.text) if change.first >= offset else []
        if words and first < stop:
            words[-1] = replace(words[-1], space_after=sentence.words[stop - 1].space_after)
        sentence = edited(sentence, first, stop, words, change.source)
    return sentence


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


def _moved(edits: Iterable[Edit], step: int) -> tuple[Edit, ...]:
    return tuple(replace(edit, first=edit.first + step, stop=edit.stop + step) for edit in edits)


def _on_times(words: Sequence[Word], replaced: Sequence[Word], sentence: Sentence) -> list[Word]:
    """Word for word where there are as many. Otherwise only the span's start and end are known."""
    if len(words) == len(replaced):
        pairs = zip(words, replaced, strict=True)
        return [replace(old, text=new.text, space_after=new.space_after) for new, old in pairs]
    new = [replace(word, speaker=(replaced or sentence.words or sentence.original_words)[0].speaker) for word in words]
    if new and replaced:
        new[0] = replace(new[0], start=replaced[0].start)
        new[-1] = replace(new[-1], end=replaced[-1].end)
    return new
