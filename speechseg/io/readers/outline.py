"""A document's text apart from its title and headings, which nobody said."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from speechseg.io.raw import RawTranscript, Segment
from speechseg.text.matching import letters


@dataclass
class Outline:
    paragraphs: list[str] = field(default_factory=list)
    title: str | None = None
    headings: dict[int, str] = field(default_factory=dict)
    """By the number of the paragraph below each."""
    warnings: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    def add_heading(self, title: str) -> None:
        self.headings[len(self.paragraphs)] = " ".join(title.split())

    def restore(self, raw: RawTranscript) -> RawTranscript:
        """Put the title and headings on what was read from `text`."""
        segments = list(raw.segments)
        openers = [at for at, segment in enumerate(segments) if segment.opens_paragraph or not at]
        numbers = range(len(openers)) if len(openers) == len(self.paragraphs) else self._numbers(segments, openers)
        waiting = sorted(self.headings, reverse=True)
        for number, at in zip(numbers, openers, strict=False):
            while waiting and waiting[-1] <= number:
                segments[at] = replace(segments[at], heading=self.headings[waiting.pop()])
        return replace(raw, segments=segments, title=self.title, warnings=(*self.warnings, *raw.warnings))

    def _numbers(self, segments: list[Segment], openers: list[int]) -> Iterator[int]:
        """The paragraph that each opener came from, where some paragraphs held only a name, a time or a note."""
        texts, number = list(map(letters, self.paragraphs if self.headings else ())), -1
        for at in openers:
            opening, near = letters(segments[at].text[:60]), range(number + 1, min(number + 50, len(texts)))
            yield (number := next((later for later in near if opening in texts[later]), number))
