"""A document's text apart from its title and headings, which nobody said."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from speechseg.io.raw import RawTranscript


@dataclass
class Outline:
    paragraphs: list[str] = field(default_factory=list)
    title: str | None = None
    headings: dict[int, str] = field(default_factory=dict)
    """By the number of the paragraph below each."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    def add_heading(self, title: str) -> None:
        self.headings[len(self.paragraphs)] = " ".join(title.split())

    def restore(self, raw: RawTranscript) -> RawTranscript:
        """Put the title and headings on what was read from `text`."""
        segments = list(raw.segments)
        openers = [at for at, segment in enumerate(segments) if segment.opens_paragraph or not at]
        if len(openers) == len(self.paragraphs):
            for number, at in enumerate(openers):
                segments[at] = replace(segments[at], heading=self.headings.get(number, segments[at].heading))
        return replace(raw, segments=segments, title=self.title)
