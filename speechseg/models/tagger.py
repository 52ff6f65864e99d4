"""Predicting punctuation and capitals with a token tagger, which reads overlapping windows of word pieces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from speechseg.core.arrays import Floats, Integers, sigmoid
from speechseg.core.threads import map_in_threads
from speechseg.models import tags
from speechseg.models.manifest import SentenceManifest, TaggerManifest
from speechseg.models.runtime import Graph
from speechseg.models.sentence_ends import sentence_starts, with_pauses
from speechseg.models.windows import SpecialTokens, pack_pieces
from speechseg.text.punctuation import Gaps, Mark, Restored
from speechseg.text.tokens import TOKEN, tokens

_CONTEXT_SHARE = 0.16
_MAX_CONTEXT = 20
_WORDS_TO_FOLLOW = 6
_CERTAIN = 20.0


@dataclass(frozen=True)
class WordTags:
    """Log probabilities."""

    marks: Floats
    """A row a word."""
    cases: list[Floats]
    """For each word, a row for each of its tokens."""

    @property
    def end_logits(self) -> Floats:
        return np.asarray(np.logaddexp(*self.marks.T[tags.FULL_STOP :]) - np.logaddexp(*self.marks.T[: tags.FULL_STOP]))

    @property
    def mark_logits(self) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.marks.T[tags.COMMA :]) - self.marks.T[tags.NO_MARK])


@dataclass(frozen=True)
class Tagger:
    graph: Graph
    tokenizer: Tokenizer
    special: SpecialTokens
    manifest: TaggerManifest
    sentences: SentenceManifest

    def restore(self, words: Sequence[str], gaps: Gaps, is_english: bool) -> list[Restored]:
        # Training seldom ends a window with its sentence, so the text's own opening stands in for what follows.
        followed = self.tag([*words, *words[:_WORDS_TO_FOLLOW]])
        predicted = WordTags(followed.marks[: len(words)], followed.cases[: len(words)])
        logits = with_pauses(predicted.end_logits, gaps.pauses, gaps.word_level, self.sentences)
        # Whatever the model learnt of pauses, it learnt from English.
        if not is_english:
            logits = predicted.end_logits + gaps.end_evidence
        ends = {start - 1 for start in sentence_starts(logits, words, self.sentences.threshold)}
        doubts = [*sigmoid(-logits[:-1]).round(3).tolist(), 0.0]
        ends.add(len(words) - 1)
        has_comma = sigmoid(predicted.mark_logits + gaps.comma_evidence) > self.manifest.comma_threshold
        is_question = question_share(predicted.marks) > self.manifest.question_threshold

        def mark(index: int) -> Mark | None:
            if index in ends:
                return "question_mark" if is_question[index] else "full_stop"
            return "comma" if has_comma[index] else None

        return [
            Restored(mark(index), self._cased(word, predicted.cases[index], is_english), doubts[index])
            for index, word in enumerate(words)
        ]

    def tag(self, words: Sequence[str]) -> WordTags:
        own_tokens = [tokens(word) or ["x"] for word in words]
        logits = self._token_logits([token for own in own_tokens for token in own])
        stops: Integers = np.cumsum([len(own) for own in own_tokens])
        # Each gap predicts the case of the token after it.
        cases = np.roll(_log_softmax(logits[:, len(tags.MARKS) :]), 1, axis=0)
        cases[0] = -_CERTAIN * (np.array(tags.CASES) != tags.LOWER)
        return WordTags(_log_softmax(logits[stops - 1, : len(tags.MARKS)]), np.split(cases, stops[:-1]))

    def _token_logits(self, all_tokens: Sequence[str]) -> Floats:
        pieces = tags.as_pieces(self.tokenizer, all_tokens)
        span = self.manifest.window_tokens - 2
        context = min(round(_CONTEXT_SHARE * span), _MAX_CONTEXT)
        step = span - 2 * context

        def forward(first: int) -> Floats:
            start = max(0, min(first - context, len(pieces.ids) - span))
            places = range(first - start, min(first + step, len(pieces.ids)) - start)
            inputs = pack_pieces([(pieces.ids[start : start + span], places)], self.special)
            return np.asarray(self.graph(inputs)[-1][0])

        unmarked = np.zeros(len(tags.MARKS) + len(tags.CASES))
        unmarked[[tags.NO_MARK, len(tags.MARKS) + tags.LOWER]] = _CERTAIN
        by_piece = np.vstack([*map_in_threads(forward, range(0, len(pieces.ids), step)), unmarked])
        # INSIDE_A_PIECE picks the last row.
        return np.asarray(by_piece[pieces.ends])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {spelling.lower(): spelling for spelling in self.manifest.spellings}

    def _cased(self, word: str, cases: Floats, is_english: bool) -> str:
        rows = iter(cases)

        def cased(token: str) -> str:
            row = next(rows, cases[-1])
            stem, apostrophe, ending = token.partition("'")
            is_lower = -np.expm1(row[tags.LOWER]) <= self.manifest.capital_threshold
            # Most spellings are English, and "DoS" is no way to write the Portuguese "dos".
            if stem in self._spellings and (is_english or not is_lower):
                spelt = self._spellings[stem]
            elif is_lower:
                return token
            else:
                spelt = stem.upper() if row[tags.UPPER] > row[tags.CAPITALISED] else stem[0].title() + stem[1:]
            # "ß" and its like turn into two letters.
            return spelt + apostrophe + ending if len(spelt) == len(stem) else token

        plain = TOKEN.sub(lambda match: cased(match[0]), word.replace("’", "'"))
        return "".join(old if old == "’" else new for old, new in zip(word, plain, strict=True))


def question_share(marks: Floats) -> Floats:
    """The probability that a sentence which ends here is a question."""
    return sigmoid(marks[..., tags.QUESTION_MARK] - marks[..., tags.FULL_STOP])


def _log_softmax(logits: Floats) -> Floats:
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
