"""ELAN's annotation files. Each independent tier of speech is a speaker; the tiers below it annotate it."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

from speechseg.io.raw import FormatError, RawTranscript, Segment, aligner_label, merge_channels, number
from speechseg.io.readers import xml_tree
from speechseg.io.readers.pieces import on_times_of
from speechseg.io.readers.reader import Reader
from speechseg.text.matching import letters

_OPENING = re.compile(rf"{xml_tree.PROLOGUE}<ANNOTATION_DOCUMENT")


def _kind(names: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)


_WORDS = _kind("words?|wd|tokens?")
_TEXT = _kind(r"tx|te?xt|transcript(?:ion)?|orth\w*|utterances?|speech|sentences?|phrases?|default")
_NUMBERING = _kind("ref|id|segnum")
_NOTES = _kind(
    r"phon\w*|syll\w*|morph\w*|mb|gloss\w*|gls|ge|pos|ps|transla\w*|ft\w?|notes?|nt|comments?|gest\w*|gaze|head|hands?"
    r"|tones?|events?|noises?|pauses?|topics?|chapters?|lemmas?"
)


def read(text: str) -> list[RawTranscript]:
    root = xml_tree.parse(text)
    tiers = {tier: said for tier, said in _annotations(root).items() if said}
    below = defaultdict(list)
    for tier in tiers:
        below[tier.get("PARENT_REF")].append(tier)
    speech = [tier for tier in below[None] if not _is(_NOTES, tier)]
    if tiers and not speech:
        raise FormatError("none of its tiers holds words", "Name the tier of speech after its speaker, or 'words'.")
    # An aligner's words may stand beside their passages, and not below them.
    aligned = [tier for tier in speech if _is(_WORDS, tier)]
    channels, used = [], set()
    for tier in [one for one in speech if one not in aligned] + aligned:
        if tier in used or any(_annotates(tiers[tier], tiers[other]) for other in speech if other in used):
            continue
        children = [one for one in below[tier.get("TIER_ID")] if not _is(_NOTES, one)]
        written = next((one for one in children if _is(_TEXT, one)), tier) if _is(_NUMBERING, tier) else tier
        beside = [one for one in aligned if one is not tier and _letters(tiers[one]) == _letters(tiers[written])]
        words = next((one for one in [*children, *below[written.get("TIER_ID")], *beside] if _is(_WORDS, one)), None)
        segments = tiers[written] if words is None else _on_words(tiers[written], tiers[words])
        channels.append([replace(segment, speaker=_speaker(tier)) for segment in segments])
        used |= {tier, words}
    left = [f"`{tier.get('TIER_ID')}`" for tier in below[None] if tier not in used]
    warnings = (f"left out the tiers {', '.join(left[:5])}, as annotation",) if left else ()
    return [RawTranscript(merge_channels(channels) if channels else [], warnings=warnings)]


def _is(kind: re.Pattern[str], tier: Element) -> bool:
    return bool(
        kind.search(tier.get("TIER_ID", "")) or (kind is _NOTES and kind.search(tier.get("LINGUISTIC_TYPE_REF", "")))
    )


def _speaker(tier: Element) -> str:
    name = tier.get("TIER_ID", "")
    plain = _TEXT.sub("", _WORDS.sub("", name.rpartition("@")[2])).strip(" -_")
    return " ".join((tier.get("PARTICIPANT", "").strip() or plain or name).split())


def _annotates(segments: list[Segment], speech: list[Segment]) -> bool:
    """Two people do not keep starting and stopping together, as a translation and its source do."""
    spans = {(one.start, one.end) for one in speech}
    return sum((one.start, one.end) in spans for one in segments) > len(segments) / 2


def _letters(segments: list[Segment]) -> str:
    return letters("".join(segment.text for segment in segments))


def _annotations(root: Element) -> dict[Element, list[Segment]]:
    """Each tier's, in order. One that refers to another has its times, unless several share them."""
    slots = {slot.get("TIME_SLOT_ID"): number(slot.get("TIME_VALUE"), 1e-3) for slot in root.iter("TIME_SLOT")}
    order = {name: place for place, name in enumerate(slots)}
    by_id = {one.get("ANNOTATION_ID"): one for one in root.iterfind("TIER/ANNOTATION/*")}

    def anchor(annotation: Element) -> Element:
        for _ in range(20):
            annotation = by_id.get(annotation.get("ANNOTATION_REF", ""), annotation)
        return annotation

    tiers: dict[Element, list[Segment]] = {}
    for tier in root.iter("TIER"):
        rows, reached = [], 0.0
        own = [(anchor(one), one.findtext("ANNOTATION_VALUE", "")) for one in tier.iterfind("ANNOTATION/*")]
        is_shared = len({timed for timed, _ in own}) < len(own)
        for timed, value in sorted(own, key=lambda pair: order.get(pair[0].get("TIME_SLOT_REF1"), 0)):
            start, end = slots.get(timed.get("TIME_SLOT_REF1")), slots.get(timed.get("TIME_SLOT_REF2"))
            reached = reached if start is None else start
            rows.append((reached, Segment(aligner_label(value), *((None, None) if is_shared else (start, end)))))
        tiers[tier] = [segment for _, segment in sorted(rows, key=lambda row: row[0]) if segment.text]
    return tiers


def _on_words(passages: list[Segment], words: list[Segment]) -> list[Segment]:
    return on_times_of(passages, words) if sum(word.start is not None for word in words) > len(passages) else passages


READER = Reader("ELAN", (".eaf",), lambda text: bool(_OPENING.match(text[:8000])), read)
