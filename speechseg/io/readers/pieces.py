"""What recognisers of the Whisper family leave in their text: pieces of words, and marks for turns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from speechseg.io.raw import Segment
from speechseg.lang.english import ENGLISH
from speechseg.text.matching import letters
from speechseg.text.nonspeech import has_letters
from speechseg.text.tokens import is_unspaced

_TURN_MARK = re.compile(r"\s?\[(?:SPEAKER[ _]TURN|_SOLM_)\]")
_MIN_SPACED_PIECES = 0.15
_MIN_SPACED_PHRASES = 0.5
_TOUCHING_SECONDS = 0.05


def with_turn_marks(segments: Sequence[Segment]) -> list[Segment]:
    """tinydiarize writes [SPEAKER_TURN] where someone else takes over."""
    marked = []
    for segment in segments:
        if "[" not in segment.text or not _TURN_MARK.search(segment.text):
            marked.append(segment)
            continue
        first, *rest = _TURN_MARK.split(segment.text)
        parts = [replace(segment, text=first, end=None)]
        parts += [Segment(text, speaker=segment.speaker, opens_turn=True) for text in rest]
        last = max((index for index, part in enumerate(parts) if part.text.strip()), default=0)
        parts[last] = replace(parts[last], end=segment.end)
        marked += parts
    return marked


def join_pieces(segments: Sequence[Segment]) -> list[Segment]:
    """A word's first piece brings its own space, so "ynthesis" without one goes on from " photos"."""
    texts = [segment.text for segment in segments if segment.text.strip()]
    spaced = sum(text[0].isspace() for text in texts) / max(len(texts), 1)
    are_pieces = sum(len(text.split()) == 1 for text in texts) >= 0.9 * len(texts)
    # Outside English most pieces lie within a word, but then the punctuation stands alone.
    has_lone_marks = are_pieces and not all(map(has_letters, texts))
    if spaced <= (_MIN_SPACED_PIECES if has_lone_marks else _MIN_SPACED_PHRASES):
        return list(segments)
    whole_words = {letters(word) for text in texts for word in text.split()[1:-1]} | ENGLISH.stop_words
    joined = [segments[0]]
    for before, segment in pairwise(segments):
        last = joined[-1]
        if _touch(before.text, segment) and (are_pieces or _cuts_word(before, segment, whole_words)):
            joined[-1] = replace(last, text=last.text + segment.text, end=segment.end)
        elif segment.text or segment.opens_turn:
            joined.append(segment)
    return joined


def _touch(before: str, segment: Segment) -> bool:
    edges = before[-1:] + segment.text[:1]
    if segment.opens_turn or len("".join(edges.split())) < 2:
        return False
    # In these scripts a piece is a word, and keeps its own times.
    return not (is_unspaced(edges[1]) and has_letters(edges[1]))


def _cuts_word(before: Segment, segment: Segment, whole_words: set[str] | frozenset[str]) -> bool:
    """Between phrases, a space may also have been trimmed, by the program or by someone's correction."""
    gap = (segment.start or 0) - (before.end or segment.start or 0)
    if before.speaker != segment.speaker or gap > _TOUCHING_SECONDS:
        return False
    head, tail = before.text.split()[-1], segment.text.split()[0]
    if tail[0] in ".,?!;:'’%-" or (tail[0].isdigit() and head.rstrip(".,")[-1:].isdigit()):
        return True
    is_inside = head[-1].isalpha() or head[-1] in "-'’"
    return is_inside and tail[0].islower() and not {letters(head), letters(tail)} <= whole_words
