"""TTML, also called DFXP or iTT. pysubs2 reads neither its frames and ticks nor its speakers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from speechseg.io.raw import FormatError, RawTranscript, number
from speechseg.io.readers import captions, xml_tree
from speechseg.io.readers.cues import Cue
from speechseg.io.readers.reader import Reader

_OPENING = re.compile(rf"{xml_tree.PROLOGUE}<(?:\w+:)?tt[\s>]")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)")
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d\d?):(\d\d(?:\.\d+)?)(?:[:;](\d{1,3})(?:\.\d+)?)?")
_NOT_SAID = ("metadata", "set", "desc", "title")


@dataclass(frozen=True)
class _Settings:
    units: dict[str, float]
    agents: dict[str, str]
    ruby_styles: set[str]

    def time(self, element: Element, name: str) -> float | None:
        if (value := element.get(name, "").strip().replace(",", ".")) == "":
            return None
        if match := _OFFSET.fullmatch(value):
            return float(match[1]) * self.units[match[2]]
        if match := _CLOCK.fullmatch(value):
            sizes = (3600, 60, 1, 1e-3 if len(match[4] or "") == 3 else self.units["f"])
            return sum(float(part or 0) * size for part, size in zip(match.groups(), sizes, strict=True))
        raise FormatError(f"it has {value[:30]!r} where a time belongs")


def read(text: str) -> list[RawTranscript]:
    root = xml_tree.parse(text)
    over, _, under = root.get("frameRateMultiplier", "").partition(" ")
    frames = (number(root.get("frameRate")) or 30) * (number(over) or 1) / (number(under) or 1)
    ticks = number(root.get("tickRate")) or (frames if root.get("frameRate") else 1)
    settings = _Settings(
        {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 1e-3, "f": 1 / frames, "t": 1 / ticks},
        {agent.get("id", ""): " ".join((agent.findtext("name") or "").split()) for agent in root.iter("agent")},
        {style.get("id", "") for style in root.iter("style") if _is_ruby(style)},
    )
    try:
        cues = [cue for body in root.iter("body") for cue in _cues(body, Cue(None, None, []), settings)]
    except RecursionError as error:
        raise FormatError("its XML is nested too deeply", "Check that it is a transcript.") from error
    return [captions.from_plain_cues(cues)]


def _is_ruby(element: Element) -> bool:
    """A reading that is shown above Japanese text."""
    return element.get("ruby") in ("text", "textContainer", "delimiter")


def _cues(element: Element, outer: Cue, settings: _Settings, earliest: float | None = None) -> Iterator[Cue]:
    begin, end, duration = (settings.time(element, name) for name in ("begin", "end", "dur"))
    origin = (outer.start if earliest is None else earliest) or 0.0
    # Times count from the parent's start, but Apple's files repeat that start in the first child.
    if earliest is None and origin and _counts_from_nought(begin, end, outer):
        origin = 0.0
    start = (outer.start if earliest is None else earliest) if begin is None else origin + begin
    end = origin + end if end is not None else None if duration is None else (start or 0.0) + duration
    agent = element.get("agent", "").partition(" ")[0]
    own = Cue(start, outer.end if end is None else end, [], settings.agents.get(agent) or agent or outer.speaker)
    if element.tag == "p" and (element.text or "").strip() + "".join((one.tail or "").strip() for one in element) != "":
        is_leaf = True
    else:
        is_leaf = element.tag in ("p", "span") and not any(one.get("begin") or one.get("agent") for one in element)
    if is_leaf or element.tag == "span":
        lines = [" ".join(line.split()) for line in _text(element, settings).split("\u2028")]
        yield replace(own, start=number(own.start), end=number(own.end), lines=list(filter(None, lines)))
        return
    reached = (start or 0.0) if element.get("timeContainer") == "seq" else None
    for child in element:
        for cue in _cues(child, own, settings, reached) if child.tag in ("div", "p", "span") else ():
            reached = None if reached is None else cue.end or reached
            yield cue


def _counts_from_nought(begin: float | None, end: float | None, outer: Cue) -> bool:
    """Whether the child lies inside its parent as it is written, and would not if it counted from the parent."""
    if begin is None or end is None or outer.start is None or outer.end is None:
        return False
    return outer.start <= begin and end <= outer.end


def _text(element: Element, settings: _Settings) -> str:
    if element.tag in _NOT_SAID or _is_ruby(element) or settings.ruby_styles & set(element.get("style", "").split()):
        return ""
    own = "\u2028" if element.tag == "br" else element.text or ""
    return own + "".join(_text(child, settings) + (child.tail or "") for child in element)


READER = Reader("TTML", (".ttml", ".dfxp", ".itt"), lambda text: bool(_OPENING.match(text[:8000])), read)
