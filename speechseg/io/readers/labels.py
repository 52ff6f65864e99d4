"""Speakers named in the text itself, as in "Host: Good morning."."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from speechseg.io.raw import Segment

_LABEL = re.compile(r"\s*+([^\W\d][^:?!\n\"“]{0,59}|\[\w{1,30}\]):\s+(?=\S)")
_NAME = re.compile(r"\[\w+\]|[^\W\da-z][\w.'’-]*(?: (?:[^\Wa-z][\w.'’-]*|de|van|von|der|da|al)){0,3}")
_SENTENCE_END = re.compile(r"[.?!…)\]\-—][\"'”’]*\s*$")


def with_named_speakers(segments: Sequence[Segment], labels_repeat: bool = False) -> list[Segment]:
    """Move labels from the text to `speaker`.

    Writers put a label back at each change of speaker, so no word is lost. Only where a meeting
    program labels every cue (`labels_repeat`) is a label dropped for naming the same speaker again.
    """
    found = [_LABEL.match(segment.text) for segment in segments]
    names = [match[1] for match in found if match]
    on_every_cue = labels_repeat and len(names) >= 0.8 * len(segments) and len(set(names)) < len(names)
    if not on_every_cue:
        for index, match in enumerate(found):
            segment = segments[index]
            between_sentences = (
                index == 0 or segment.opens_paragraph or _SENTENCE_END.search(segments[index - 1].text[-20:])
            )
            if match and not (between_sentences and _NAME.fullmatch(match[1])):
                found[index] = None
        names = [match[1] for match in found if match]
        # "Remember: ..." is no speaker. Speakers take turns from the start, come back, or are written in capitals.
        take_turns = len(set(names)) > 1 and (found[0] is not None or len(set(names)) < len(names))
        if not (take_turns or any(name.isupper() and len(name) > 3 for name in names)):
            return list(segments)

    named, speaker = [], None
    for segment, match in zip(segments, found, strict=True):
        name = " ".join(match[1].split()) if match else None
        if match and (on_every_cue or name != speaker):
            speaker = name
            segment = replace(segment, text=segment.text[match.end() :])
        named.append(replace(segment, speaker=speaker))
    return named
