"""TTML, SubStation and ELAN."""

import pysubs2
import pytest

from speechseg import SpeechsegError
from tests.builders import load, said, times, turns, write


def ttml(body, attributes="", head=""):
    spaces = " ".join(
        f'xmlns{prefix}="http://www.w3.org/ns/ttml{part}"'
        for prefix, part in (("", ""), (":ttp", "#parameter"), (":ttm", "#metadata"), (":tts", "#styling"))
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<tt {spaces} {attributes}><head>{head}</head><body>{body}</body></tt>'
    )


@pytest.mark.parametrize("suffix", ["ttml", "ass", "ssa"])
def test_as_pysubs2_writes_them(suffix, tmp_path):
    subtitles = pysubs2.SSAFile()
    subtitles.append(pysubs2.SSAEvent(1500, 3000, r"Tides {\i1}rise{\i0},\Nand fall."))
    subtitles.append(pysubs2.SSAEvent(4000, 5000, "R&D < 5"))
    subtitles.save(str(tmp_path / f"a.{suffix}"))
    document = load(tmp_path)
    assert "".join(said(document).split()) == "Tidesrise,andfall.R&D<5"
    assert (times(document)[0], times(document)[-1]) == ((1.5, None), (None, 5))


@pytest.mark.parametrize(
    ("attributes", "body"),
    [
        ('ttp:tickRate="10000000"', '<div><p begin="15000000t" end="30000000t">{}</p></div>'),
        ('ttp:frameRate="24"', '<div><p begin="00:00:01:12" end="72f">{}</p></div>'),
        ("", '<div begin="1s"><p begin="500ms" dur="1.5s">{}</p></div>'),
        ("", '<div begin="1.5" end="3"><p begin="1.5" end="3">{}</p></div>'),
        ("", '<div timeContainer="seq"><p dur="1.5s"/><p dur="1.5s">{}</p></div>'),
    ],
)
def test_ttmls_times(attributes, body, tmp_path):
    document = load(write(tmp_path / "a.xml", ttml(body.format("<span>Ti</span>des<br/>\n rise."), attributes)))
    assert said(document) == "Tides rise."
    assert times(document) == [(1.5, None), (None, 3)]


def test_ttmls_speakers_and_ruby(tmp_path):
    head = '<metadata><ttm:agent xml:id="a"><ttm:name>Ann</ttm:name></ttm:agent></metadata>'
    body = '<div><p begin="1s" end="2s" ttm:agent="a">潮<span tts:ruby="text">しお</span></p>'
    body += '<p begin="3s" end="4s" ttm:agent="Bo">Why?</p></div>'
    document = load(write(tmp_path / "a.ttml", ttml(body, head=head)))
    assert [(word.text, word.speaker) for word in document.words] == [("潮", "Ann"), ("Why?", "Bo")]


def test_substations_speakers_comments_drawings_and_highlights(tmp_path):
    events = [
        "Dialogue: 0,0:00:04.00,0:00:05.00,Default,Bo,0,0,0,,Why, then?",
        r"Dialogue: 0,0:00:01.00,0:00:01.50,Default,Ann,0,0,0,,{\c&H00FF00&}Tides{\r} rise.",
        r"Dialogue: 0,0:00:01.50,0:00:02.00,Default,Ann,0,0,0,,Tides {\c&H00FF00&}rise.",
        "Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,check this",
        r"Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9",
    ]
    document = load(write(tmp_path / "a.ass", "\n".join(["[Script Info]", "", "[Events]", *events])))
    assert said(document) == "Tides rise. Why, then?"
    assert turns(document) == ["Ann", "Bo"]


def eaf(*tiers):
    """Each tier is its attributes, and then (start, end, text) or (the id that it refers to, text)."""
    slots, written = set(), []
    for number, (attributes, *annotations) in enumerate(tiers):
        written.append(f"<TIER {attributes}>")
        for place, (*at, text) in enumerate(annotations):
            kind, where = "REF", f'ANNOTATION_REF="{at[0]}"'
            if len(at) == 2:
                kind, where = "ALIGNABLE", f'TIME_SLOT_REF1="ts{at[0]}" TIME_SLOT_REF2="ts{at[1]}"'
                slots |= set(at)
            value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
            inner = f'<{kind}_ANNOTATION ANNOTATION_ID="a{number}{place}" {where}>{value}</{kind}_ANNOTATION>'
            written.append(f"<ANNOTATION>{inner}</ANNOTATION>")
        written.append("</TIER>")
    order = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{time}" TIME_VALUE="{time}"/>' for time in sorted(slots))
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{order}</TIME_ORDER>{''.join(written)}</ANNOTATION_DOCUMENT>"


def test_elans_tiers(tmp_path):
    content = eaf(
        ('TIER_ID="A" PARTICIPANT="Ann"', (1000, 2000, "Tides rise."), (6000, 7000, "Yes.")),
        ('TIER_ID="A-words" PARENT_REF="A"', (1000, 1400, "tides"), (1500, 2000, "rise"), (6000, 7000, "yes")),
        ('TIER_ID="A-translation" PARENT_REF="A"', ("a00", "Die Flut steigt.")),
        ('TIER_ID="ref@Bo"', (3000, 4000, "talk.001")),
        ('TIER_ID="tx@Bo" PARENT_REF="ref@Bo"', ("a30", "Daily?")),
        ('TIER_ID="German"', (1000, 2000, "Die Flut steigt."), (6000, 7000, "Ja.")),
        ('TIER_ID="gesture"', (1000, 2000, "points")),
    )
    document = load(write(tmp_path / "a.eaf", content))
    assert said(document) == "Tides rise. Daily? Yes."
    assert times(document) == [(1, 1.4), (1.5, 2), (3, 4), (6, 7)]
    assert turns(document) == ["Ann", "Bo", "Ann"]
    assert "`German`, `gesture`" in document.warning


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ttml("<div><p>Hello")[:-12], "damaged or cut short"),
        (ttml('<div><p begin="soon">Hello</p></div>'), "'soon' where a time belongs"),
        ("[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,Hello", "ten fields"),
        (eaf(('TIER_ID="phones"', (0, 90, "h"))), "none of its tiers"),
    ],
    ids=["cut short", "time", "fields", "phones"],
)
def test_refusals(content, message, tmp_path):
    with pytest.raises(SpeechsegError, match=message):
        load(write(tmp_path / "a.txt", content))
