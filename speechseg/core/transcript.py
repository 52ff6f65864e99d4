"""The public records: a finished transcript and its parts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Seconds: TypeAlias = float
Evidence: TypeAlias = Literal["text", "times", "audio"]


@dataclass(frozen=True, slots=True)
class Word:
    """A run of text without white space, as the input spelt it. A time that is not known is None.

    In Chinese and Japanese each character is a word, with the punctuation that touches it.
    """

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None
    space_after: bool = True


@dataclass(frozen=True, slots=True)
class SpeakerTurn:
    """A stretch in which one speaker talks, as a diariser gives it. Turns may overlap."""

    start: Seconds
    end: Seconds
    speaker: str


def join_words(words: Iterable[Word]) -> str:
    return "".join(word.text + " " if word.space_after else word.text for word in words).rstrip(" ")


@dataclass(frozen=True)
class Sentence:
    """`start` and `end` are interpolated where its first or last word has no time of its own."""

    words: tuple[Word, ...]
    start: Seconds | None = None
    end: Seconds | None = None
    break_probability: float | None = None
    """The probability that a paragraph ends here; None for a transcript's last sentence."""

    @property
    def text(self) -> str:
        return join_words(self.words)

    @property
    def speaker(self) -> str | None:
        return self.words[0].speaker


@dataclass(frozen=True)
class Paragraph:
    """Sentences by one speaker that belong together."""

    sentences: tuple[Sentence, ...]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for sentence in self.sentences for word in sentence.words)

    @property
    def text(self) -> str:
        return join_words(self.words)

    @property
    def start(self) -> Seconds | None:
        return self.sentences[0].start

    @property
    def end(self) -> Seconds | None:
        return self.sentences[-1].end

    @property
    def speaker(self) -> str | None:
        return self.sentences[0].speaker


@dataclass(frozen=True)
class Chapter:
    """Consecutive paragraphs on one topic. The title is one line of plain text."""

    title: str
    paragraphs: tuple[Paragraph, ...]
    first_paragraph: int
    """Where it starts among the transcript's paragraphs, from 0."""

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def start(self) -> Seconds | None:
        return self.paragraphs[0].start

    @property
    def end(self) -> Seconds | None:
        return self.paragraphs[-1].end


@dataclass(frozen=True)
class Transcript:
    """One recording in paragraphs, with the kinds of evidence that placed the breaks."""

    id: str
    paragraphs: tuple[Paragraph, ...]
    evidence: tuple[Evidence, ...] = ("text",)
    language: str = "en"
    chapters: tuple[Chapter, ...] = ()
    """Empty unless they were asked for. Otherwise every paragraph is in one of them."""
    title: str | None = None

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for paragraph in self.paragraphs for sentence in paragraph.sentences)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for paragraph in self.paragraphs for word in paragraph.words)

    @property
    def labels(self) -> tuple[str, ...]:
        """For each paragraph, `Name: ` where the speaker changes, and otherwise nothing."""
        speakers = [paragraph.speaker for paragraph in self.paragraphs]
        return tuple(
            f"{speaker}: " if speaker and speaker != before else ""
            for before, speaker in zip([None, *speakers], speakers, strict=False)
        )

    @property
    def text(self) -> str:
        return "\n\n".join(
            label + paragraph.text for label, paragraph in zip(self.labels, self.paragraphs, strict=True)
        )


@dataclass(frozen=True)
class Chunk:
    """A passage for retrieval. Where it spans paragraphs, its text has blank lines between them."""

    text: str
    start: Seconds | None
    end: Seconds | None
    speaker: str | None
    """None also where it holds several speakers, whom its text then names."""
    paragraph: int
    """The number of the paragraph in which it starts."""
    chapter: str | None = None
    """The title of its chapter. No chunk spans two."""
    words: tuple[Word, ...] = field(default=(), repr=False)
