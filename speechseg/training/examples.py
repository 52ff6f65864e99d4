"""The order in which the encoder meets its training windows."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import regex
from tokenizers import Tokenizer

from speechseg.core.document import Document
from speechseg.models.tokens import tokenise
from speechseg.models.windows import plan_windows
from speechseg.text.nonspeech import spoken_text
from speechseg.text.sentences import nearest_gaps, sentence_texts, split_sentences

Window = TypeVar("Window")
_PUNCTUATION = regex.compile(r"[^\w' ]")
_MAX_SKIPPED = 7
# Documents. Cutting a whole corpus into windows at once takes minutes and gigabytes.
_SHUFFLED_TOGETHER = 150


@dataclass(frozen=True)
class LabelledText:
    sentences: list[str]
    ends_paragraph: list[bool]
    soft_targets: list[float] | None = None
    """For each gap, the probability to train on in place of its label."""

    @classmethod
    def of(cls, document: Document) -> LabelledText:
        sentences = split_sentences(document)
        texts = map(spoken_text, sentence_texts(document.words, sentences))
        return cls(list(texts), [*nearest_gaps(document.breaks or (), sentences.offsets[1:-1]), True])


@dataclass(frozen=True)
class TrainingWindow:
    """One window. Its last sentence is context, and has no label."""

    sentences: list[list[int]]
    labels: Sequence[float]
    style: int


@dataclass(frozen=True)
class Windowing:
    tokenizer: Tokenizer
    window_tokens: int
    sentence_tokens: int
    leading_space: bool = True

    def examples(self, text: LabelledText, style: int, first: int = 0, bare: bool = False) -> list[TrainingWindow]:
        sentences = text.sentences[first:]
        if bare:
            sentences = [_PUNCTUATION.sub(" ", sentence.lower()) for sentence in sentences]
        tokens = tokenise(self.tokenizer, sentences, self.sentence_tokens, self.leading_space)
        labels = (text.soft_targets or text.ends_paragraph)[first:]
        return [
            TrainingWindow(tokens[window.start : window.stop], labels[window.start : window.stop - 1], style)
            for window in plan_windows([len(sentence) for sentence in tokens], self.window_tokens)
            if window.stop - window.start > 1
        ]


def example_stream(
    corpora: Sequence[Sequence[LabelledText]],
    shares: Sequence[float],
    windowing: Windowing,
    bare_share: float,
    seed: int,
) -> Iterator[TrainingWindow]:
    def windows(text: LabelledText, style: int, draw: random.Random) -> list[TrainingWindow]:
        # Starting a little way in moves every window's edges from one pass to the next.
        first = draw.randrange(min(_MAX_SKIPPED + 1, max(1, len(text.sentences) - 1))) if draw.random() < 0.5 else 0
        return windowing.examples(text, style, first, bare=draw.random() < bare_share)

    return mixed_stream(corpora, shares, windows, str(seed))


def mixed_stream(
    corpora: Sequence[Sequence[LabelledText]],
    shares: Sequence[float],
    windows: Callable[[LabelledText, int, random.Random], Iterable[Window]],
    seed: str,
) -> Iterator[Window]:
    """Endless and seeded. Each corpus is used up before any of it comes again."""

    def passes(style: int) -> Iterator[Window]:
        draw = random.Random(f"{seed}/{style}")
        while True:
            texts, count = draw.sample(corpora[style], len(corpora[style])), 0
            for first in range(0, len(texts), _SHUFFLED_TOGETHER):
                pool = texts[first : first + _SHUFFLED_TOGETHER]
                examples = [window for text in pool for window in windows(text, style, draw)]
                draw.shuffle(examples)
                count += len(examples)
                yield from examples
            if not count:
                raise ValueError("a corpus has no document of two sentences")

    streams = [passes(style) for style in range(len(corpora))]
    choose = random.Random(seed)
    while True:
        yield next(choose.choices(streams, shares)[0])
