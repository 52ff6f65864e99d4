"""The records that every other part passes around."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

Seconds: TypeAlias = float
Evidence: TypeAlias = Literal["text", "times", "audio"]


@dataclass(frozen=True, slots=True)
class Word:
    """A run of text without white space, as the input spelt it. A time that is not known is None."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None


@dataclass(frozen=True)
class Sentence:
    """`start` and `end` are interpolated where its first or last word has no time of its own."""

    words: tuple[Word, ...]
    start: Seconds | None = None
    end: Seconds | None = None
    break_probability: float | None = None
    """The chance that a paragraph ends here; None for a transcript's last sentence."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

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
        return " ".join(sentence.text for sentence in self.sentences)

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
class Transcript:
    """One recording in paragraphs, with the kinds of evidence that placed the breaks."""

    id: str
    paragraphs: tuple[Paragraph, ...]
    evidence: tuple[Evidence, ...] = ("text",)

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
class Document:
    """One recording's words, read and repaired, before any paragraphing."""

    id: str
    words: tuple[Word, ...]
    breaks: tuple[int, ...] | None = None
    """Indices of the words that open the input's own paragraphs, the first aside. Never evidence."""
    group: str | None = None
    """The speaker or course, which splits of a corpus keep together."""
    notes: tuple[str, ...] = ()
    """What was repaired or left aside, for the one warning that a recording gets."""
    word_prosody: tuple[WordProsody, ...] = ()

    def with_warnings(self, *notes: str) -> Document:
        return replace(self, notes=(*self.notes, *notes))


class WordProsody(NamedTuple):
    """Pitch and loudness that a corpus gives in place of audio, relative to the speaker's mean."""

    start: Seconds
    end: Seconds
    f0_mean: float | None
    f0_slope: float | None
    intensity_mean: float | None
    intensity_slope: float | None
