"""The one check of what a reader gave. What it can mend it mends; a layout that was not understood is refused."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from speechseg.io.raw import FormatError, RawTranscript, Segment
from speechseg.io.readers.clock import pace_of, scaled, stated_seconds, unit_of
from speechseg.io.readers.field_names import NOBODY, bare, lists
from speechseg.io.readers.labels import with_named_speakers
from speechseg.io.readers.markup import DIRECTION_MARKS, SPECIAL_TOKEN
from speechseg.text.tokens import is_unspaced


class _Sign(NamedTuple):
    """What is left in the text of a layout that no reader knew. Prose has these too, but within its sentences."""

    what: str
    pattern: re.Pattern[str]
    words_apart: int
    """At most, on average."""
    opening: str = ""
    """A pattern that the first one must match."""


_PRECISE = r"\d{1,3}[:;][0-5]?\d(?:[:;][0-5]\d|[.,]\d)[\d.,:;]{0,12}"
_DECIMAL = r"\d{1,6}\.\d{1,6}"
_CLOCKS = (
    rf"(?:(?<![\w:.])|(?<=\dT)){_PRECISE}(?![\d:]| ?(?i:[ap]\.?m\b))",
    r"(?<![\w:])\d{1,2}:\d\d:\d\d ?(?i:[ap]m)\W?$",
    r"(?<![\w.])\d{1,3}m ?\d{1,2}s|(?<=[a-z] )\d{1,2} minutes? \d{1,2} seconds?$",
    rf"[\[(]{_DECIMAL}s? ?[,~–-] ?{_DECIMAL}s?[\])]|^\d{{1,9}}[ \t,|]\d{{3,9}}[ \t|](?=\D)",
    r"(?<![\w.,])\d[\d.,:]{4,14} ?--> ?\d",
    rf"[\[(<{{] ?{_DECIMAL} ?s ?[\])>}}]|[\[<{{]{_DECIMAL}\d[\]>}}]",
    rf"(?<![\w.])(?:{_DECIMAL}s?|\d{{1,9}} ?ms) ?(?:-{{1,2}}>|=>|→) ?\d",
    rf"^\W{{0,3}}(?:\w{{1,20}}\W{{1,3}})?{_DECIMAL}s?[ \t,|~–:-]{{1,5}}{_DECIMAL}s?\b",
    r"^[\[(]\d{1,9}(?:ms)? ?[,:~–-]>? ?\d{1,9}(?:ms)?[\])]",
    r"^\W{0,3}\d{1,3}:[0-5]\d(?: ?[–-] ?\d{1,3}:[0-5]\d)?\W{0,3}$",
    r"^(?:[^\W\d][\w.'’-]{0,20},? {1,3}){1,4}[\[(]?\d{1,2}:[0-5]\d(?::[0-5]\d)? ?(?i:[ap]m)\W{0,2}$",
    r"^[\[(]\d{1,2}:[0-5]\d(?::[0-5]\d)? ?(?i:[ap]m)[\])]",
)
_FIELD = r"start|end|stop|begin|text|word|speaker|offset|duration|timestamp"
_MARKUP = (
    r"</[A-Za-z][\w:.-]{0,30}>\s*$|^\s*<[A-Za-z][\w:.-]{0,30}\s[^<>]{0,80}=",
    r"^\s*(?:\{\\\w|<[a-z]{1,10}>[^<>]{1,60}</[a-z])",
    rf"\b(?i:start|end)(?i:[ _]?time)?: ?{_DECIMAL}",
    rf"[\"'](?:{_FIELD})\w{{0,8}}[\"'] ?: ?[\"'\d\[(]|\b(?:{_FIELD})\w{{0,8}}=[\"'\d]",
)
_SIGNS = (
    _Sign("times", re.compile("|".join(_CLOCKS)), 200),
    # An agenda's clock does not start at nought.
    _Sign(
        "times",
        re.compile(r"[\[(<{#@]? ?(?<![\w:.])(?:\d{1,3}:|\d\d\.\d\d\.)[0-5]\d(?!\d)"),
        200,
        r"\W*(?:0[0-2]|0)[:.]",
    ),
    _Sign("markup", re.compile("|".join(_MARKUP)), 40),
    _Sign("a decoder's tokens", re.compile(r"^\s*<\|[^<>]{1,40}\|>|<\|[^<>]{1,40}\|>\s*$"), 100),
    _Sign("speakers' labels", re.compile(r"^\W{0,3}(?i:speaker|spk)[ _-]?(?:\d{1,3}|[A-Z])\b(?!['’,]| [a-z])"), 300),
)
# A word or a comma before it, unless it opens the line.
_IN_SENTENCE = re.compile(r"(?:^|\s)[^\W\dA-Z_]+,? \W?$")
_LONG_LABEL = re.compile(r"[^\W\d](?=[^:]* [A-Z])[^:.?!\"“]{8,80}:(?=\s|$)")
_ENOUGH_SIGNS = 3
_MAX_SEGMENTS = 5000
_TOKEN = re.compile(SPECIAL_TOKEN)
_TIME_TOKEN = re.compile(r"<\|(\d{1,6}\.\d{1,3})\|>")
_SPEAKER_TOKEN = re.compile(r"^\s*<\|(?:spk|speaker)[:_]?(\d{1,3})\|>")
_MIN_FRAMED = 0.3
_OUTER_MARKS = re.compile(rf"(?<![^\s])[{DIRECTION_MARKS}]+|[{DIRECTION_MARKS}]+(?![^\s])")
_HAS_DIRECTION_MARK = re.compile(f"[{DIRECTION_MARKS}]")
_FIELD_AS_SPEAKER = re.compile(r"(?:start|end|begin|stop)(?:time|ms)?|timestamp|duration|text")
_TIME_FIELD = re.compile(r"time|start|begin|offset|onset|stamp|clock|frame|^(?:t\d|ts|from|at|pos|position|secs?|ms)$")
_SPEAKER_FIELD = re.compile(r"(?:speaker|spk|talker|voice|diari|participant|person)(?!.*(?:conf|prob|score|turn))")
_SECONDS_PER_WORD = (0.015, 4.0)
_ENOUGH_WORDS = 12
_MIN_SPACED_CHARACTERS = 8


def checked(raw: RawTranscript, fields: Any = None) -> RawTranscript:
    """`fields` is the file's JSON, or its table's rows by their columns' names."""
    if raw.is_repaired:
        return raw
    segments = _without_letter_spacing(_without_direction_marks(_without_tokens(raw.segments)))
    _refuse_if_misread(segments)
    segments, warnings = _at_human_pace(segments)
    return replace(raw, segments=segments, warnings=(*raw.warnings, *(warnings or _lost_fields(segments, fields))))


def _without_tokens(segments: Sequence[Segment]) -> Sequence[Segment]:
    """A decoder's tokens frame most passages. A talk about them has them inside its sentences."""
    holding = [text for segment in segments if _TOKEN.search(text := segment.text.strip())]
    framed = [text for text in holding if _TOKEN.match(text) or text.endswith("|>")]
    count = sum(len(_TOKEN.findall(text)) for text in framed)
    if count < 2 or len(framed) < min(_MIN_FRAMED * len(segments), _ENOUGH_SIGNS):
        return segments
    if any(map(_SPEAKER_TOKEN.match, framed)):
        segments = with_named_speakers(
            [replace(one, text=_SPEAKER_TOKEN.sub(r"[Speaker \1]", one.text)) for one in segments]
        )
    if all(segment.start is None for segment in segments):
        segments = [part for segment in segments for part in _cut_at_time_tokens(segment)]
    return [replace(one, text=re.sub(rf"(?:{SPECIAL_TOKEN})+", " ", one.text)) for one in segments]


def _cut_at_time_tokens(segment: Segment) -> Iterator[Segment]:
    first, *rest = _TIME_TOKEN.split(segment.text)
    yield replace(segment, text=first)
    times = [*map(float, rest[::2]), None]
    for text, start, end in zip(rest[1::2], times, times[1:], strict=False):
        yield Segment(text, start, end, segment.speaker)


def _without_direction_marks(segments: Sequence[Segment]) -> Sequence[Segment]:
    """Captions wrap each right-to-left line in them, which hides its last stop."""
    return [
        replace(one, text=_OUTER_MARKS.sub("", one.text)) if _HAS_DIRECTION_MARK.search(one.text) else one
        for one in segments
    ]


def _without_letter_spacing(segments: Sequence[Segment]) -> Sequence[Segment]:
    """WhisperX puts a space after every character of Chinese and Japanese, digits included."""
    tokens = [token for one in segments[:200] if len(own := one.text[:200].split()) > 1 for token in own]
    characters = [token for token in tokens if len(token) == 1]
    if (
        len(characters) < max(_MIN_SPACED_CHARACTERS, 0.9 * len(tokens))
        or sum(map(is_unspaced, characters)) < len(tokens) / 2
    ):
        return segments
    return [replace(one, text=re.sub(r"(?<=(?<!\S)\S) (?=\S(?!\S))", "", one.text)) for one in segments]


def _refuse_if_misread(segments: Sequence[Segment]) -> None:
    lines = [segment.text.strip() for segment in segments[:_MAX_SEGMENTS] if segment.text.strip()]
    words = sum(len(line.split()) for line in lines)
    # A word that has a time of its own has lost the sentence that it stands in.
    are_words = words < 1.5 * len(lines)
    for sign in _SIGNS:
        found = [match for line in lines for match in sign.pattern.finditer(line) if _stands_apart(match)]
        # A clock moves on, and speakers take turns.
        if len({match[0].strip() for match in found}) < (1 if sign.what == "markup" else 2) or not re.match(
            sign.opening, found[0][0]
        ):
            continue
        on_most_lines = len({match.string for match in found}) >= max(2, len(lines) / 2)
        if on_most_lines or len(found) >= max(_ENOUGH_SIGNS, words / (3 if are_words else sign.words_apart)):
            raise _misread(sign.what, found[0].string[max(0, found[0].start() - 40) : found[0].start() + 60])
    labelled = [match for line in lines if (match := _LONG_LABEL.match(line))]
    counts = Counter(match[0] for match in labelled)
    if 1 < len(counts) <= len(labelled) / 2 and len(labelled) >= len(lines) / 2 and not segments[0].speaker:
        raise _misread("recurring labels", labelled[0].string[:100])
    names = {segment.speaker for segment in segments}
    if len(fields := {name for name in names if name and _FIELD_AS_SPEAKER.fullmatch(bare(name))}) > 1:
        first = next(segment for segment in segments if segment.speaker in fields)
        raise _misread("names of fields", f"{first.speaker}: {first.text[:60]}")


def _stands_apart(match: re.Match[str]) -> bool:
    """Not within a sentence, as "at 1:02:03" is."""
    line, first = match.string, match.end() - len(match[0].lstrip())
    ends_line = len(line) - match.end() < 2 and not line.endswith((".", "?", "!", ","))
    return not _IN_SENTENCE.search(line[max(0, first - 30) : first]) or (ends_line and line[-1] in "])}>#")


def _misread(what: str, line: str) -> FormatError:
    return FormatError(
        f'its layout was not understood, as {what} would be left among the words: "{line.strip()}"',
        "Export it as SRT, WebVTT or JSON, or take those out.",
    )


def _at_human_pace(segments: Sequence[Segment]) -> tuple[Sequence[Segment], tuple[str, ...]]:
    pace, words = pace_of(segments[:_MAX_SEGMENTS])
    if pace is None or words < _ENOUGH_WORDS or _SECONDS_PER_WORD[0] <= pace <= _SECONDS_PER_WORD[1]:
        return segments, ()
    fault = f"its times give a speaking rate of {60 / pace:,.{0 if pace < 60 else 2}f} words a minute"
    if unit_of(segments[:_MAX_SEGMENTS]) == 1e-3 and pace < 1000:
        return scaled(segments, 1e-3), (f"{fault}, so their unit was taken to be milliseconds",)
    untimed = [replace(segment, start=None, end=None) for segment in segments]
    return untimed, (f"{fault}, so their unit must be wrong, and they were left out",)


def _lost_fields(segments: Sequence[Segment], fields: Any) -> Iterator[str]:
    """A field counts if it differs from entry to entry."""
    lacks_times = all(segment.start is None and segment.end is None for segment in segments)
    lacks_speakers = not any(segment.speaker or segment.opens_turn for segment in segments)
    values: dict[str, set[Any]] = defaultdict(set)
    for key, value in _values(fields) if lacks_times or lacks_speakers else ():
        values[key].add(value)
    for what, lacks, pattern in (("times", lacks_times, _TIME_FIELD), ("speakers", lacks_speakers, _SPEAKER_FIELD)):
        for key, seen in values.items() if lacks else ():
            usable = [
                one
                for one in seen
                if (stated_seconds(one)[0] is not None if what == "times" else str(one) not in NOBODY)
            ]
            if len(usable) > 1 and pattern.search(bare(key)):
                yield f"its field `{key}` looks like {what}, but none could be read from it"
                break


def _values(data: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """From a sample of each list."""
    if isinstance(data, dict) and depth < 12:
        for name, value in data.items():
            yield from () if lists("no speech", name) else _values(value, str(name), depth + 1)
    elif isinstance(data, list) and depth < 12:
        for value in data[:: 1 + len(data) // (200 if depth < 3 else 10)]:
            yield from _values(value, key, depth + 1)
    elif isinstance(data, str | int | float) and not isinstance(data, bool):
        yield key, data
