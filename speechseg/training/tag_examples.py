"""Punctuated text as training windows for the tagger."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

from speechseg.models import tags
from speechseg.text.tokens import TOKEN
from speechseg.training.examples import LabelledText, mixed_stream

IGNORED = -100
_QUESTION = regex.compile("[?？؟]")
_STOP = regex.compile("[;!；！。]")
_COMMA = regex.compile(r"[,:]\S*\s|[，、：—–،]|--|\s-\s")
_MIN_SPELLINGS = 3
_SHORT_SHARE = 0.12


class TaggedToken(NamedTuple):
    text: str
    mark: int
    case: int
    """IGNORED for the capital that opens a sentence, which says nothing about the word."""


@dataclass(frozen=True)
class TagWindow:
    ids: list[int]
    ends: list[int]
    """Of each labelled token: its last piece."""
    marks: list[int]
    next_cases: list[int]


def tagged(sentence: str) -> list[TaggedToken]:
    """As in the IWSLT benchmark, colons and dashes count as commas, and ! and ; as full stops."""
    found = list(TOKEN.finditer(sentence.replace("’", "'")))
    starts = [*(token.start() for token in found), len(sentence)]
    return [
        TaggedToken(_lower(token[0]), _mark(sentence[token.end() : stop], token is found[-1]), _case(token[0], index))
        for index, (token, stop) in enumerate(zip(found, starts[1:], strict=True))
    ]


def tag_stream(
    corpora: Sequence[Sequence[LabelledText]], shares: Sequence[float], tokenizer: Tokenizer, size: int, seed: int
) -> Iterator[TagWindow]:
    """Windows start and stop anywhere in a sentence, as they do in use. Some are as short as a text of a few words."""

    def windows(text: LabelledText, style: int, draw: random.Random) -> Iterator[TagWindow]:
        tokens = [token for sentence in text.sentences for token in tagged(sentence)]
        pieces = tags.as_pieces(tokenizer, [token.text for token in tokens])
        labels = {
            end: (token.mark, after.case) for end, (token, after) in zip(pieces.ends, pairwise(tokens), strict=False)
        }
        sentence_ends = {end for end, (mark, _) in labels.items() if mark >= tags.FULL_STOP}
        span = size - 2
        spare = len(pieces.ids) % span if len(pieces.ids) > span else 0
        for first in range(draw.randint(0, spare), max(1, len(pieces.ids) - span + 1), span):
            start, stop = first, first + span
            if draw.random() < _SHORT_SHARE:
                start = next((end + 1 for end in range(first, stop) if end in sentence_ends), first)
                stop = start + round(span ** draw.uniform(0.3, 0.9))
            if ends := [end for end in range(start, stop) if end in labels]:
                yield TagWindow(
                    ids=pieces.ids[start:stop],
                    ends=[end - start for end in ends],
                    marks=[labels[end][0] for end in ends],
                    next_cases=[labels[end][1] for end in ends],
                )

    return mixed_stream(corpora, shares, windows, f"{seed}/tags")


def mixed_case_spellings(texts: Iterable[LabelledText]) -> list[str]:
    """Words such as "iPhone" and "PhD", which no case tag spells, where that is their usual form."""
    counts = Counter(token for text in texts for sentence in text.sentences for token in TOKEN.findall(sentence))
    usual = {token.lower(): token for token, count in reversed(counts.most_common()) if count >= _MIN_SPELLINGS}
    return sorted(token for lower, token in usual.items() if token not in (lower, lower.capitalize(), lower.upper()))


def _lower(token: str) -> str:
    """Turkish İ would keep its dot as a mark of its own, and so give the capital away."""
    return token.replace("İ", "i").lower()


def _mark(gap: str, ends_sentence: bool) -> int:
    if _QUESTION.search(gap):
        return tags.QUESTION_MARK
    if ends_sentence or _STOP.search(gap):
        return tags.FULL_STOP
    return tags.COMMA if _COMMA.search(gap) else tags.NO_MARK


def _case(token: str, index: int) -> int:
    if token.lower() == token.upper():
        return IGNORED
    if token.isupper() and len(token) > 1:
        return tags.UPPER
    if index == 0 and token.partition("'")[0] != "I":
        return IGNORED
    return tags.LOWER if token.islower() else tags.CAPITALISED
