"""NIST's line formats: CTM, a word a line, and STM, an utterance a line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from speechseg.io.raw import (
    UNKNOWN_WORD,
    FormatError,
    RawTranscript,
    Segment,
    aligner_label,
    merge_channels,
    number,
    span,
    speaker_name,
    without_lone_speaker,
)
from speechseg.io.readers.reader import Reader

_TIME = r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_CTM_LINE = re.compile(
    rf"(\S+)\s+(\S{{1,12}})\s+({_TIME}|\*)\s+({_TIME}|\*)\s+(\S+)(?:(?:\s+\S+){{2}}\s+(\S+)|(?:\s+\S+){{0,2}})"
)
_STM_LINE = re.compile(rf"(\S+)\s+(\S{{1,12}})\s+(\S+)\s+({_TIME})\s+({_TIME})(?:\s+<[^>\s]*>)?(\s.*)?")
_TAGS = re.compile(r"(?<!\\);.*(?<=\w)")
_NOISE = re.compile(r"\{[A-Z]+\}")
_PRONUNCIATION_NUMBER = re.compile(r"(?<=\S)\(\d\)$")
_LOOSE_APOSTROPHE = re.compile(r"(?<=\w) (?='(?:s|t|m|d|re|ve|ll|clock)\b)", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"\{ ([^{}/]*)/[^{}]*\}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for line_number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(";;"):
            yield line_number, line.strip()


def _starts_with(pattern: re.Pattern[str], text: str) -> bool:
    first = [line for _, line in _lines(text[:20_000])][:10]
    fitting = [match for line in first if (match := pattern.fullmatch(line[:2000]))]
    # Prose can have numbers as its fourth and fifth words, but hardly a channel as its second.
    return len(fitting) > len(first) / 2 and all(len(match[2]) == 1 or len(fitting) > 2 for match in fitting)


def recognises_ctm(text: str) -> bool:
    return _starts_with(_CTM_LINE, text)


def recognises_stm(text: str) -> bool:
    return _starts_with(_STM_LINE, text)


def _fields(pattern: re.Pattern[str], text: str, layout: str) -> Iterator[tuple[str, ...]]:
    for line_number, line in _lines(text):
        match = pattern.fullmatch(line)
        if match is None:
            raise FormatError(f"line {line_number} is not of the form '{layout}'", "Correct or remove that line.")
        yield match.groups("")


def _word(token: str) -> str:
    return "" if _NOISE.fullmatch(token) else aligner_label(_PRONUNCIATION_NUMBER.sub("", token))


def read_ctm(text: str) -> list[RawTranscript]:
    recordings: dict[str, dict[str, list[Segment]]] = defaultdict(lambda: defaultdict(list))
    in_later_alternative = False
    for name, channel, start, duration, token, named in _fields(_CTM_LINE, text, "file channel start duration word"):
        if token in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            in_later_alternative = token == "<ALT>"
        elif not in_later_alternative and token != "@":
            word = _word(_TAGS.sub("", token[:200]).replace("\\;", ";") + token[200:])
            # The eight-column form names the speaker last.
            speaker = channel if named.lower() in ("", "na", "<na>", "null", "unknown") else named
            recordings[name][channel].append(Segment(word, *span(start, duration), speaker_name(speaker)))
    return [
        RawTranscript(merge_channels(channels.values()), id=name, from_aligner=True)
        for name, channels in recordings.items()
    ]


def read_stm(text: str) -> list[RawTranscript]:
    recordings: dict[str, list[Segment]] = defaultdict(list)
    for name, _, speaker, start, end, said in _fields(_STM_LINE, text, "file channel speaker start end words"):
        # The first release of TED-LIUM closes each line with the utterance's name.
        tokens = [token for token in _ALTERNATIVES.sub(r"\1", said).split() if not token.startswith(f"({name}-")]
        words = [word for word in map(_word, tokens) if word not in ("", "@", UNKNOWN_WORD)]
        if words and words[0].lower() != "ignore_time_segment_in_scoring":
            joined = _LOOSE_APOSTROPHE.sub("", " ".join(words))
            recordings[name].append(Segment(joined, number(start), number(end), speaker_name(speaker)))
    return [
        RawTranscript(
            without_lone_speaker(sorted(segments, key=lambda segment: segment.start or 0.0)), id=name, from_aligner=True
        )
        for name, segments in recordings.items()
    ]


CTM_READER = Reader("CTM", (".ctm",), recognises_ctm, read_ctm)
STM_READER = Reader("STM", (".stm",), recognises_stm, read_stm)
