"""The order in which the encoder meets its training windows."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from tokenizers import Tokenizer

from speechseg.core.document import Document
from speechseg.models.tokens import tokenise
from speechseg.models.windows import plan_windows
from speechseg.text.nonspeech import spoken_text
from speechseg.text.sentences import nearest_gaps, split_sentences

_PUNCTUATION = re.compile(r"[^\w' ]")


@dataclass(frozen=True)
class LabelledText:
    sentences: list[str]
    ends_paragraph: list[bool]

    @classmethod
    def of(cls, document: Document) -> LabelledText:
        edges = split_sentences(document).edges
        texts = [" ".join(word.text for word in document.words[first:stop]) for first, stop in pairwise(edges)]
        return cls(list(map(spoken_text, texts)), [*nearest_gaps(document.breaks or (), edges[1:-1]), True])


@dataclass(frozen=True)
class TrainingWindow:
    """One window. Its last sentence is context, and has no label."""

    sentences: list[list[int]]
    labels: list[bool]
    style: int


@dataclass(frozen=True)
class Windowing:
    tokenizer: Tokenizer
    window_tokens: int
    sentence_tokens: int

    def examples(self, text: LabelledText, style: int, first: int = 0, bare: bool = False) -> list[TrainingWindow]:
        sentences = text.sentences[first:]
        if bare:
            sentences = [_PUNCTUATION.sub(" ", sentence.lower()) for sentence in sentences]
        tokens = tokenise(self.tokenizer, sentences, self.sentence_tokens)
        labels = text.ends_paragraph[first:]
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
    """Endless and seeded. Each corpus is used up before any of it comes again."""

    def passes(style: int) -> Iterator[TrainingWindow]:
        draw = random.Random(f"{seed}/{style}")
        for number in count():
            examples = []
            for text in corpora[style]:
                # Later passes start a little way in, which moves every window's edges.
                first = draw.randrange(min(8, max(1, len(text.sentences) - 1))) if number else 0
                examples += windowing.examples(text, style, first, bare=draw.random() < bare_share)
            if not examples:
                raise ValueError("a corpus has no document of two sentences")
            draw.shuffle(examples)
            yield from examples

    streams = [passes(style) for style in range(len(corpora))]
    choose = random.Random(seed)
    while True:
        yield next(choose.choices(streams, shares)[0])
