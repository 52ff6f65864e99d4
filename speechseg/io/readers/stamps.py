"""The ways in which a line of text opens with a time, and perhaps a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from speechseg.core.transcript import Seconds
from speechseg.io.readers.clock import CLOCK, is_precise, seconds
from speechseg.io.readers.labels import is_name
from speechseg.lang.english.labels import ROLE

_CLOCK = r"\d{1,3}:[0-5]\d(?::[0-5]\d(?:[:;]\d\d)?)?(?:[.,]\d{1,6})?"
_TIME = rf"(?:{CLOCK}|\d{{1,6}}\.\d{{1,6}}s?)"
_TIMES = (
    rf"(?P<opening>[\[(]\s?)?(?:(?P<start>{_TIME})\s*+(?:-{{1,3}}>|[-–—→,])\s*+(?P<end>{_TIME})|(?P<clock>{_CLOCK}))"
    r"(?(opening)\s?[\])])"
)
_SEPARATOR = r"(?P<colon>:(?=\s|$))?(?:\s[-–—|](?=\s))?"
_TIME_FIRST = re.compile(rf"\s*+{_TIMES}(?(opening)|(?=:?(?:\s|$))){_SEPARATOR}(?:\t(?P<name>[^\t]{{1,60}})\t(?=\S))?")
_NAME_FIRST = re.compile(
    r"\s*+(?:\[(?P<enclosed>[^\][]{1,60})\]|(?P<name>[^\W_][^:?!\t\"“]{0,59}?))(?P<gap>:?[ \t\xa0]++(?:[-–—|•·] )?)"
    rf"{_TIMES}(?=:?(?:\s|$)){_SEPARATOR}"
)
# YouTube's panel spells each time out for screen readers, and a copy holds both: "1:051 minute, 5 seconds".
_YOUTUBE = re.compile(r"(?P<clock>\d{1,2}(?::[0-5]\d){1,2})(?=\d{1,2} (?:hour|minute|second))")
_WITHIN_LINE = re.compile(r"\[(\d{1,2}:[0-5]\d:[0-5]\d(?:[.,]\d{1,3})?)\]:?")
_HAS_TIME = re.compile(r"\d[:.]\d")


class Stamp(NamedTuple):
    start: Seconds
    end: Seconds | None
    name: str | None
    text: str
    """What follows it on its line."""
    layout: str
    """The same for stamps that are written alike."""
    is_precise: bool
    is_set_off: bool
    """By brackets, or by the wide gap after a name."""


def stamp_of(line: str) -> Stamp | None:
    if not _HAS_TIME.search(line, 0, 100):
        return None
    if match := _YOUTUBE.match(line):
        start = seconds(match["clock"])
        return Stamp(start, None, None, line[match.end() :].removeprefix(spelt(start)), "youtube", True, True)
    match = _TIME_FIRST.match(line) or _NAME_FIRST.match(line)
    if not match:
        return None
    groups, text = match.groupdict(), line[match.end() :].rstrip()
    name = " ".join((groups.get("enclosed") or groups["name"] or "").split()) or None
    gap, first, is_enclosed = groups.get("gap") or "", match["start"] or match["clock"], bool(match["opening"])
    is_set_off = is_enclosed or bool(groups.get("enclosed")) or "\t" in gap or len(gap.lstrip(":")) > 1
    if ":" not in first and not (is_enclosed or first.endswith("s")):
        return None
    if name and gap and not _names_speaker(name, match, is_set_off, text):
        return None
    parts = ("zoom" if groups.get("enclosed") else "name" if gap else "", "range" if match["end"] else "clock")
    layout = " ".join((*parts, "enclosed" if is_enclosed else "", "text" if text and not is_enclosed else ""))
    end = seconds(match["end"]) if match["end"] else None
    return Stamp(seconds(first), end, name, text, layout, is_precise(first), is_set_off)


def stamps_within(text: str) -> Iterator[str | Stamp]:
    """The text, cut at times such as "[00:01:30]" that typists put inside a paragraph."""
    first, *rest = _WITHIN_LINE.split(text)
    yield first
    for clock, following in zip(rest[::2], rest[1::2], strict=True):
        yield Stamp(seconds(clock), None, None, following, "within", True, True)


def spelt(time: Seconds) -> str:
    """As YouTube's panel has it."""
    counts = {"hour": int(time // 3600), "minute": int(time // 60 % 60), "second": int(time % 60)}
    parts = [f"{count} {unit}{'' if count == 1 else 's'}" for unit, count in counts.items() if count]
    return ", ".join(parts) or "0 seconds"


def _names_speaker(name: str, match: re.Match[str], is_set_off: bool, text: str) -> bool:
    """Speech may end in a time too: "we meet at 10:30"."""
    if match["enclosed"] or ROLE.fullmatch(name):
        return True
    has_colon = bool(match["colon"]) or match["gap"].startswith(":")
    if name[-1] in ".,;" and not (is_name(name) and len(name.split()[-1]) <= 3 and " " in name):
        return False
    if match["opening"]:
        return is_name(name) and (has_colon or not text) if not match["colon"] else len(name.split()) <= 5
    if is_set_off:
        return len(name.split()) <= 5 and (is_name(name) or not text)
    return is_name(name) and (not text or (has_colon and is_precise(match["start"] or match["clock"])))
