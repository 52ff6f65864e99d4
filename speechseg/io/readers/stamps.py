"""The ways in which a line of text opens with a time, and perhaps a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from speechseg.core.transcript import Seconds
from speechseg.io.readers.clock import CLOCK, TIMECODE, is_precise, seconds, stated_seconds
from speechseg.io.readers.labels import is_name
from speechseg.lang.english.labels import ROLE

_UNITS = r"(?:\d{1,2}h)?\d{1,3}m\d{1,2}s(?:\d{1,3}ms)?|\d{1,9}ms|\d{1,6}(?:\.\d{1,18})?s"
_DECIMAL = r"\d{1,6}\.\d{1,18}"
_CLOCK = (
    rf"(?:{TIMECODE}|\d{{1,3}}:[0-5]\d(?::\d\d\d|:[0-5]\d(?:[:;]\d\d\d?)?)?(?:[.,]\d{{1,6}})?|{_UNITS}|{_DECIMAL}\d)"
)
_TIME = rf"(?:{CLOCK}|{_UNITS}|{_DECIMAL})"
_TO = r"\s*+(?:-{1,3}>|=>|to|[-–—→,~])\s*+|(?:(?<=\.\d\d)|(?<=\.\d\d\d)|(?<=:\d\d:\d\d:\d\d)) ++(?=\d+[.:]\d\d)"
_TIMES = (
    rf"(?P<opening>[\[({{<]\s?)?@?(?:(?P<start>{_TIME})(?:{_TO})(?P<end>{_TIME})|(?P<clock>{_CLOCK}))"
    r"(?(opening)\s?[\])}>])"
)
_SEPARATOR = r"(?P<colon>:(?=\s|$))?(?:\s[-–—|:](?=\s))?"
_TIME_FIRST = re.compile(
    rf"\s*+(?:[-*•] (?=\[))?{_TIMES}(?(opening)|(?=:?(?:\s|$))){_SEPARATOR}(?:\t(?P<name>[^\t]{{1,60}})\t(?=\S))?"
)
_NAME_FIRST = re.compile(
    r"\s*+(?:\[(?P<enclosed>[^\][]{1,60})\]|(?P<name>[^\W_][^:?!\t\"“]{0,59}?))"
    r"(?P<gap>[:,]?[ \t\xa0]++(?:[-–—|•·] )?|(?=[\[(]\d+:))"
    rf"{_TIMES}(?! [AP]M\b)(?=:?(?:\s|$)){_SEPARATOR}"
)
# YouTube's panel spells each time out for screen readers, and a copy holds both: "1:051 minute, 5 seconds".
_YOUTUBE = re.compile(r"(?P<clock>\d{1,2}(?::[0-5]\d){1,2})(?=\d{1,2} (?:hour|minute|second))")
_WITHIN_LINE = re.compile(r"\[(\d{1,2}:[0-5]\d:[0-5]\d(?:[.,]\d{1,3})?)\]:?")
_HAS_TIME = re.compile(r"\d[:.;]\d|\dm?s")
_BOLD = re.compile(r"\*\*?([^*]{1,80})\*\*?")
_NAME = r"[^\W\d_][^\][|:]{0,40}?"
_NAME_WITHIN = re.compile(
    rf"\[(?:(?P<before>{_NAME})(?: [-|@] |,? |\|))?(?P<clock>\d\d:\d\d(?::\d\d)?)"
    rf"(?(before)|(?: [-|] | )(?![AaPp][Mm]\])(?P<after>{_NAME}))\]"
)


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
    if line.startswith("**"):
        line = _BOLD.sub(r"\1", line, count=2)
    if match := _NAME_WITHIN.match(line):
        line = f"[{match['before'] or match['after']}] {match['clock']}: {line[match.end() :].lstrip(': ')}"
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
    is_bare = not (":" in first or ";" in first or first.endswith("s"))
    if ":" not in first and ";" not in first and not (is_enclosed or match["end"]):
        return None
    # "[2.5]" may be a section's number, and "1.5-2.5" a dose.
    is_exact = is_precise(first) and not (is_bare and not (match["end"] and (is_enclosed or ">" in match[0])))
    is_set_off &= not is_bare or bool(match["end"])
    if name and match.re is _NAME_FIRST and not _names_speaker(name, match, is_set_off, text):
        return None
    parts = (
        "zoom" if groups.get("enclosed") else "name" if match.re is _NAME_FIRST else "",
        "range" if match["end"] else "clock",
    )
    layout = " ".join((*parts, "enclosed" if is_enclosed else "", "text" if text and not is_enclosed else ""))
    end = _seconds(match["end"]) if match["end"] else None
    return Stamp(_seconds(first), end, name, text, layout, is_exact, is_set_off)


def _seconds(time: str) -> Seconds:
    return round(stated_seconds(time)[0] or 0.0, 6) if time.endswith("s") else seconds(time)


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
