"""Extractive titles, of the chapters' own words: the best phrase, or two short ones that are about as good."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from speechseg.core.transcript import Word
from speechseg.lang import get_language
from speechseg.models.chapters.model import ChapterModel
from speechseg.models.chapters.phrase_inputs import chapter_candidates
from speechseg.models.chapters.wording import Wording

MAX_TITLE_CHARACTERS = 100
_OPENING_WORDS = 5
_MAX_FIRST_WORDS, _MAX_SECOND_WORDS = 2.5, 3.5
_MAX_SCORE_GAP = 1.0
_NOUN_WEIGHT = 0.5
_AND = {"de": "und", "en": "and", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e", "ru": "и"}
_JOINERS = {language: f" {word} " for language, word in _AND.items()} | {"ja": "、", "zh": "、"}


class _Phrase(NamedTuple):
    text: str
    terms: frozenset[int]
    length: float
    score: float


def draw_titles(
    model: ChapterModel, words: Sequence[Word], wording: Wording, first_sentences: Sequence[int]
) -> list[str]:
    """No two are the same. The chapter whose ranker is surest chooses first."""
    ranked = list(_ranked_phrases(model, words, wording, first_sentences))
    joiner = _JOINERS.get(wording.language, f"{get_language(wording.language).comma} ")
    chosen: dict[int, list[_Phrase]] = {}
    for chapter in sorted(range(len(ranked)), key=lambda chapter: [-phrase.score for phrase in ranked[chapter][:1]]):
        nearby = [phrase.terms for other in (chapter - 1, chapter + 1) for phrase in chosen.get(other, ())]
        leading = {phrases[0].terms for phrases in chosen.values() if phrases}
        free = [
            phrase
            for phrase in ranked[chapter]
            if phrase.terms not in leading and not any(phrase.terms <= terms for terms in nearby)
        ]
        chosen[chapter] = free[:1] + [phrase for phrase in free[1:] if _goes_with(free[0], phrase, joiner)][:1]

    titles: list[str] = []
    for chapter, (first, stop) in enumerate(pairwise(wording.offsets[[*first_sentences, -1]])):
        opening = _text(words, wording, slice(first, min(stop, first + _OPENING_WORDS)))
        title = _capitalised(joiner.join(phrase.text for phrase in chosen[chapter]) or opening or str(chapter + 1))
        variants = (f"{title} ({number})" if number > 1 else title for number in count(1))
        titles.append(next(variant for variant in variants if variant not in titles))
    return titles


def _ranked_phrases(
    model: ChapterModel, words: Sequence[Word], wording: Wording, first_sentences: Sequence[int]
) -> Iterator[list[_Phrase]]:
    for starts, stops, inputs, noun_likeness in chapter_candidates(wording, first_sentences, model.lexicon):
        # The ranker learns which words titles have, and little about where a phrase may start and end.
        scores = model.ranker.scores(inputs) + _NOUN_WEIGHT * np.log(noun_likeness)
        lengths = wording.positions[stops] - wording.positions[starts]
        spans = list(map(slice, starts, stops))
        terms = [frozenset(wording.terms[span][wording.is_content[span]].tolist()) for span in spans]
        order = np.argsort(-scores, kind="stable").tolist()
        yield [_Phrase(_text(words, wording, spans[at]), terms[at], lengths[at], scores[at]) for at in order]


def _goes_with(first: _Phrase, second: _Phrase, joiner: str) -> bool:
    are_short = first.length <= _MAX_FIRST_WORDS and second.length <= _MAX_SECOND_WORDS
    is_close = first.score - second.score < _MAX_SCORE_GAP
    return are_short and is_close and first.terms.isdisjoint(second.terms) and joiner not in second.text


def _text(words: Sequence[Word], wording: Wording, span: slice) -> str:
    pairs = zip(words[span], wording.cores[span], strict=True)
    return "".join(core + " " * word.space_after for word, core in pairs if core).strip()


def _capitalised(text: str) -> str:
    # A name such as "iPhone" or "mRNA" keeps its small letter.
    is_plain = text.partition(" ")[0].islower()
    return (text[0].title() + text[1:] if is_plain else text)[:MAX_TITLE_CHARACTERS].rstrip()
