"""What meeting tools put round a transcript: notes, lists of attendees, and closing lines. Nobody said them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from speechseg.io.readers.cues import is_speech
from speechseg.io.readers.labels import is_name, label_of
from speechseg.io.readers.stamps import stamp_of

TRANSCRIPT_HEADING = re.compile(
    r"\W{0,6}(?:.{1,100} [-–—|] )?(?:(?:full|meeting|call|audio) )?"
    r"(?:transcript(?:ion|ie)?|transkript(?:ion)?|transcripción|transcrição|trascrizione"
    r"|расшифровка|文字起こし|文字记录|逐字稿)"
    r"\W{0,6}",
    re.IGNORECASE,
)
_NOTES = (
    "summary|notes|overview|recap|minutes|action items|(?:suggested )?next steps|key (?:points|takeaways|topics)"
    "|highlights|outline|decisions|(?:summary )?keywords|attendees|participants|speakers|invited|attachments"
    "|zusammenfassung|teilnehmer|résumé|resumen|resumo"
)
NOTES_HEADING = re.compile(rf"\W{{0,6}}(?:(?:ai|meeting|call|quick|executive) )?(?:{_NOTES})[\s:*#=_-]*", re.IGNORECASE)
_DETAIL = re.compile(
    r"\W{0,3}(?:meeting )?(?:date|duration|attendees|participants|title|recorded(?: on| at)?|start(?:ed| time))"
    r"\W{0,2}: ",
    re.IGNORECASE,
)
_EVENT = re.compile(r"([^:]{1,60}) (?:(?:joined|left) the (?:meeting|call|conversation)|(?:started|stopped) recording)")
_CLOSING = re.compile(
    r"\W{0,6}(?:(?:meeting|transcription|recording|session|call) (?:ended|stopped) (?:after|at) [\d:]+(?: ?[ap]m)?\W*"
    r"|this (?:\w+ ){0,2}transcript(?:ion)? (?:was|is|has been) (?:[\w-]+ ){0,2}[\w-]*(?:generated|created|produced).*"
    r"|(?:transcri(?:bed|pt|ption)(?: \w+)?|(?:auto-?)?generated|powered|created) (?:by|with) \S+(?: \S+){0,4}"
    r"|(?=.*(?:trans[ck]ri|trascri|文字起こし))[^:]{1,60} \d\d:\d\d:\d\d[^:]{0,30}"
    r"|ai-generated content may be incorrect\W*|end of (?:the )?(?:transcript|recording|audio|file)\W*)",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_*─—\s]*")
_NEAR = 3
_MIN_TURNS = 0.1
_LOOKED_AT = 400


def without_notes(text: str) -> tuple[str, tuple[str, ...]]:
    """The transcript alone, and a warning that names the rest. Text without turns or times is left as it is."""
    lines = text.split("\n")
    filled = [place for place, line in enumerate(lines) if not _RULE.fullmatch(line)]
    ends = sorted({*filled[:_LOOKED_AT], *filled[-_LOOKED_AT:]})
    turns = _turns(lines, ends)
    # A lecture has a few such lines too, and may well have a "Summary" in it.
    if not turns or len(turns) < _MIN_TURNS * sum(turns[0] <= place <= turns[-1] for place in ends):
        return text, ()
    first = _opening(lines, filled[:_LOOKED_AT], turns)
    last = _closing(lines, [place for place in ends if place >= first], [turn for turn in turns if turn >= first])
    within = [place for place in filled if first <= place < last]
    last = within[-1] + 1 if within and last < len(lines) else last
    aside = {place for place in within if (event := _EVENT.fullmatch(lines[place].strip()[:200])) and is_name(event[1])}
    aside |= {place for place in within[:_NEAR] if place < turns[0] and _CLOSING.fullmatch(lines[place].strip()[:400])}
    left = [lines[place] for place in filled if not first <= place < last or place in aside]
    # Otter's closing line is too usual to need a warning.
    named = [" ".join(line.split()) for line in left if "//otter.ai" not in line]
    more = f" and {len(named) - 1} more line{'s' if len(named) > 2 else ''}" if len(named) > 1 else ""
    warnings = (f'left out "{named[0][:40]}"{more}, as notes round the transcript',) if named else ()
    return "\n".join(lines[place] for place in range(first, last) if place not in aside), warnings


def _turns(lines: Sequence[str], places: Sequence[int]) -> list[int]:
    """The lines that open with a time, or with the name of someone who speaks again."""
    said = [place for place in places if not _DETAIL.match(lines[place]) and not _CLOSING.fullmatch(lines[place][:400])]
    labels = {place: label_of(lines[place]) for place in said}
    counts = Counter(filter(None, labels.values()))
    has_dialogue = len(counts) > 1 and max(counts.values()) > 1
    return [place for place in said if stamp_of(lines[place]) or (has_dialogue and labels[place])]


def _opening(lines: Sequence[str], filled: Sequence[int], turns: Sequence[int]) -> int:
    """The first line below the notes."""
    opening, in_notes = 0, False
    for rank, place in enumerate(filled):
        line = lines[place].strip()[:200]
        above = bisect_left(turns, place)
        if TRANSCRIPT_HEADING.fullmatch(line) and (in_notes or not above):
            following = filled[rank + 1 : rank + 1 + _NEAR]
            opening = place + 1 if any(later in turns for later in following) else opening
        in_notes |= not above and bool(NOTES_HEADING.fullmatch(line) or _DETAIL.match(line))
    if opening or not in_notes:
        return opening
    notes = [lines[place] for place in filled if place < turns[0] and not _DETAIL.match(lines[place])]
    is_export = len(turns) > 2 and len(turns) >= sum(place >= turns[0] for place in filled) / 4
    is_short = sum(map(len, notes)) < 2 * sum(map(len, lines[turns[0] :]))
    if is_speech(notes) and not (is_export and is_short and any(NOTES_HEADING.fullmatch(line) for line in notes)):
        return 0
    # A name may stand on the line above the first time.
    above_first = turns[0] - 1
    is_name_line = above_first >= 0 and lines[above_first].strip() and lines[above_first] in lines[turns[0] :]
    return above_first if is_name_line else turns[0]


def _closing(lines: Sequence[str], filled: Sequence[int], turns: Sequence[int]) -> int:
    """The first line of what follows the speech."""
    for rank, place in enumerate(filled):
        line = lines[place].strip()[:400]
        if not (NOTES_HEADING.fullmatch(line) or _CLOSING.fullmatch(line)):
            continue
        if not turns or place <= turns[0] or (filled[rank - 1] in turns and _awaits_text(lines[filled[rank - 1]])):
            continue
        is_set_off = bool(_RULE.fullmatch(lines[place - 1]))
        follows_turn = any(before in turns for before in filled[max(0, rank - _NEAR) : rank])
        later = turns[bisect_right(turns, place) :]
        if NOTES_HEADING.fullmatch(line) and is_set_off and follows_turn and len(turns) - len(later) > 2:
            # Notes may list tasks by name, but have no times. A heading within the speech has speech below it.
            is_timed = any(stamp_of(lines[turn]) for turn in turns)
            if not any(stamp_of(lines[turn]) if is_timed else lines[turn][0].isalpha() for turn in later):
                return place
        if _CLOSING.fullmatch(line) and not later and len(filled) - rank <= _NEAR:
            is_plain = not line[0].islower() and (is_set_off or "transcri" in line.lower())
            if is_plain or not line[0].isalpha():
                return place
    return len(lines)


def _awaits_text(line: str) -> bool:
    stamp = stamp_of(line)
    return stamp is not None and not stamp.text.strip()
