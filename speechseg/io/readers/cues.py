"""What captions and timed text share: cues, the lines above the first of them, and names on lines of their own."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from speechseg.core.transcript import Seconds
from speechseg.io.raw import Segment
from speechseg.io.readers.labels import is_name, with_named_speakers, without_own_label
from speechseg.io.readers.markup import Markup, unescaped
from speechseg.io.readers.pieces import join_pieces, with_turn_marks
from speechseg.lang.english.labels import ROLE
from speechseg.text.language import language_of
from speechseg.text.stops import has_final_mark
from speechseg.text.tokens import as_words, count_words

_MIN_SENTENCE_WORDS = 3
_MAX_HEADER_WORDS = 80
_MOST_CUES = 0.8
_WORDS_IN_PASSAGE = 1.5
_SAMPLE_CUES = 100
_LETTERS_TO_TELL_LANGUAGE = 60


@dataclass(frozen=True)
class Cue:
    start: Seconds | None
    end: Seconds | None
    lines: list[str]
    """None is blank. Each keeps its leading space, which tells a word from a piece of one."""
    speaker: str | None = None
    opens_paragraph: bool = False
    heading: str | None = None


def is_speech(preamble: Sequence[str]) -> bool:
    """Whether the lines above the first time were said, and are not a title, a date or keywords."""
    lines = [line.split() for line in preamble if line.strip()]
    if len(lines) == 1 and lines[0][0].islower() and len(lines[0]) >= _MIN_SENTENCE_WORDS:
        return True
    has_sentence = any(
        has_final_mark(words[-1]) and (len(words) >= _MIN_SENTENCE_WORDS or not words[-1].isascii()) for words in lines
    )
    return has_sentence or sum(map(len, lines)) > _MAX_HEADER_WORDS


def header_warnings(header: Sequence[str]) -> tuple[str, ...]:
    if not (lines := [" ".join(line.split()) for line in header if line.strip()]):
        return ()
    more = f" and {len(lines) - 1} more line{'s' if len(lines) > 2 else ''}" if len(lines) > 1 else ""
    return (f'left out "{lines[0][:40]}"{more} above the first time, as a header',)


def language_warnings(cues: Sequence[Cue], plain: Callable[[str], str]) -> tuple[str, ...]:
    """Bilingual captions have a translation below each line, in its cue or in another with the same times."""
    shown = [
        [text for cue in same for line in cue.lines if any(map(str.isalpha, text := plain(line)))]
        for _, same in groupby(cues[:_SAMPLE_CUES], lambda cue: (cue.start, cue.end))
    ]
    pairs = [(lines[0], lines[-1]) for lines in shown if len(lines) > 1]
    if len(pairs) < max(2, 0.6 * len(shown)):
        return ()
    upper, lower = (" ".join(lines) for lines in zip(*pairs, strict=True))
    differ = sum(_script(first) != _script(last) for first, last in pairs) >= _MOST_CUES * len(pairs)
    if not differ and min(len(upper), len(lower)) >= _LETTERS_TO_TELL_LANGUAGE:
        codes = [language_of(as_words(text)).code for text in (upper, lower)]
        words = [set(text.lower().split()) for text in (upper, lower)]
        differ = codes[0] != codes[1] and len(words[0] & words[1]) < 0.15 * min(map(len, words))
    cure = "both were read as speech, so keep only the lines of the one that was spoken"
    return (f"each cue seems to hold two languages; {cure}",) if differ else ()


def _script(text: str) -> str:
    names = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    return (
        "HIRAGANA"
        if names.keys() & {"HIRAGANA", "KATAKANA"}
        else "CJK"
        if "CJK" in names
        else max(names, key=names.__getitem__)
    )


def with_name_lines(cues: Sequence[Cue], preamble: Sequence[str]) -> tuple[list[Cue], list[str]]:
    """Teams and Word put the speaker's name on a line below the time, and other programs on a line above it."""
    below = [cue.lines[0].strip() if len(cue.lines) > 1 else "" for cue in cues]
    if _are_names(below):
        return [
            replace(cue, speaker=name, lines=cue.lines[1:]) if is_name(name) else cue
            for cue, name in zip(cues, below, strict=True)
        ], list(preamble)
    above = [preamble[-1].strip() if preamble else ""]
    above += [cue.lines[-1].strip() if len(cue.lines) > 1 else "" for cue in cues[:-1]]
    if not (cues and _are_names(above)):
        return list(cues), list(preamble)
    named = [
        replace(cue, speaker=name if is_name(name) else None, lines=cue.lines[:-1] if is_name(following) else cue.lines)
        for cue, (name, following) in zip(cues, pairwise([*above, ""]), strict=True)
    ]
    return named, list(preamble[:-1] if is_name(above[0]) else preamble)


def as_speech(segments: Sequence[Segment]) -> list[Segment]:
    """With speakers and turns taken out of the text, and words whole."""
    if any(segment.speaker for segment in segments):
        segments = list(map(without_own_label, segments))
    else:
        segments = with_named_speakers(segments)
    return join_pieces(with_turn_marks(segments))


def as_captions(segments: Sequence[Segment]) -> Sequence[Segment]:
    """Passages may hold markup and labels, which single words do not. YouTube escapes its text twice."""
    segments = [replace(one, text=unescaped(unescaped(one.text))) if "&" in one.text else one for one in segments]
    if count_words((whole := " ".join(one.text for one in segments)).split()) < _WORDS_IN_PASSAGE * len(segments):
        return segments
    markup = Markup.of(whole)
    segments = [replace(one, text=markup.strip(one.text)) for one in segments]
    is_named = any(one.speaker for one in segments)
    return list(map(without_own_label, segments)) if is_named else with_named_speakers(segments)


def _are_names(lines: Sequence[str]) -> bool:
    names = [line for line in lines if len(line) < 60 and is_name(line) and not has_final_mark(line)]
    if not names or len(names) < _MOST_CUES * len(lines):
        return False
    return len(set(names)) <= _MOST_CUES * len(names) or all(map(ROLE.fullmatch, names))
