"""Praat's TextGrid, long and short."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from speechseg.io.raw import FormatError, RawTranscript, Segment, aligner_label, merge_channels, number
from speechseg.io.readers.reader import Reader

# praatio's parser is not used: it reads a short file that is cut off as whole, and fails on a text with "item [".
# Praat reads only quoted strings and free-standing numbers; all else is comment. Both forms are alike in that.
_TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|![^\n]*|(?<![^\s=])([-+]?[0-9.][-+0-9.eE]*+)(?!\S)')
_WORD_TIER = re.compile(r"(?:^|[\W_])(?:words?|ort(?:-mau)?)(?:$|[\W_])", re.IGNORECASE)
_PHONE_TIER = re.compile(r"(?:^|[\W_])(?:phon(?:e|es|s|eme|emes)?|mau|kan|syllables?)(?:$|[\W_])", re.IGNORECASE)
_OTHER_LAYER = re.compile(r"sentences?|phrases?|paragraphs?|utterances?|notes?|comments?|tones?", re.IGNORECASE)


@dataclass(frozen=True)
class _Tier:
    name: str
    segments: list[Segment]


def recognises(text: str) -> bool:
    return text.lstrip().startswith("File type") and "ooTextFile" in text[:200]


def read(text: str) -> list[RawTranscript]:
    tiers = [tier for tier in _interval_tiers(text) if tier.segments]
    spoken = [tier for tier in tiers if _WORD_TIER.search(tier.name)]
    if not spoken:
        others = [tier for tier in tiers if not _PHONE_TIER.search(tier.name)]
        spoken = [tier for tier in others if not _OTHER_LAYER.fullmatch(tier.name)] or others[:1]
    if tiers and not spoken:
        raise FormatError("it has a tier of phones but none of words", "Export the alignment with its words tier.")
    channels = [[replace(segment, speaker=_speaker(tier.name)) for segment in tier.segments] for tier in spoken]
    segments = merge_channels(channels)
    paragraph_starts = {segment.start for tier in tiers if tier.name == "paragraphs" for segment in tier.segments} - {
        None
    }
    return [
        RawTranscript(
            [replace(segment, opens_paragraph=segment.start in paragraph_starts) for segment in segments],
            from_aligner=True,
        )
    ]


def _speaker(tier_name: str) -> str | None:
    return " ".join(_WORD_TIER.sub("", tier_name).strip(" -_").split()) or None


def _interval_tiers(text: str) -> Iterator[_Tier]:
    tokens = (match for match in _TOKEN.finditer(text) if match.lastindex)

    def take(group: int) -> str:
        token = next(tokens, None)
        if token is None:
            raise FormatError("this TextGrid is cut short")
        if token[group] is None:
            line = text.count("\n", 0, token.start()) + 1
            raise FormatError(f"this TextGrid is damaged at line {line}")
        return token[group].replace('""', '"')

    def times() -> tuple[float | None, float | None]:
        return number(take(2)), number(take(2))

    def count() -> int:
        return int(number(take(2)) or 0)

    take(1)
    if (kind := take(1)) != "TextGrid":
        raise FormatError(f"it is a Praat {kind[:30]}, not a TextGrid", "Give the TextGrid.")
    times()
    for _ in range(0 if "<absent>" in text[:300] else count()):
        kind, name = take(1), take(1)
        times()
        segments = []
        for _ in range(count()):
            start, end = times() if kind == "IntervalTier" else (number(take(2)), None)
            if label := aligner_label(take(1)):
                segments.append(Segment(label, start, end))
        if kind == "IntervalTier":
            yield _Tier(name, segments)
    if next(tokens, None) is not None:
        raise FormatError("this TextGrid holds more than its sizes say", "Correct the sizes, or export it again.")


READER = Reader("TextGrid", (".textgrid",), recognises, read)
