"""A layout is read or refused, and its times, labels and notes never pass for words."""

import pytest

from speechseg import SpeechsegError
from tests.builders import load, said, srt, times, turns, write

LINES = [
    (1, 4, "Ann Lee", 1, "Good morning, and thanks for coming in."),
    (5, 7, "Bo Diaz", 2, "Thanks for having me."),
    (9, 12, "Ann Lee", 1, "When did you start keeping bees?"),
    (13, 18, "Bo Diaz", 2, "About nine years ago, with one borrowed hive."),
]
TEXT = " ".join(line[-1] for line in LINES)


def laid_out(layout):
    return "".join(layout.format(s=s, e=e, name=name, n=number, text=text) for s, e, name, number, text in LINES)


def read(tmp_path, content, name="a.txt"):
    return load(write(tmp_path / name, content))


@pytest.mark.parametrize(
    "layout",
    [
        "@0:{s:02} - {name} (Acme)\n{text}\n\n",
        "{name}, 00:{s:02}\n{text}\n\n",
        "{name}(00:00:{s:02}): {text}\n",
        "{name} ({s}s): {text}\n",
        "[{name} 00:{s:02}] {text}\n",
        "[00:{s:02} - {name}]: {text}\n",
        "[00:{s:02}] [{name}] {text}\n",
        "**{name}** *[00:{s:02}]*: {text}\n\n",
        "**[00:{s:02}] {name}:** {text}\n\n",
        "SPEAKER_0{n} {s}.00 {e}.90 {text}\n",
        "[{s}.00 - {e}.50] SPEAKER_0{n} {text}\n",
        "{s}.00 - {e}.90: {text}\n",
        "[{s}000ms -> {e}000ms] {text}\n",
        "[ 0m{s}s0ms - 0m{e}s500ms ] {text}\n",
        "- [00:{s:02}] {text}\n",
        "{n}\n00:00:{s:02},000 - 00:00:{e:02},000\n{text}\n\n",
        "{text}\n[00:{s:02} - 00:{e:02}]\n",
        "<|{s}.00|> {text}<|{e}.00|>",
        "<|spk{n}|> {text}\n",
        "{name}\n{text}\n\n",
        "**{name}**\n{text}\n\n",
        "{name} - {text}\n",
        "{name}\t{text}\n",
        "<{name}> {text}\n",
        "[S{n}] {text}\n",
    ],
)
def test_read(layout, tmp_path):
    document = read(tmp_path, laid_out(layout))
    assert said(document) == TEXT
    assert [start for start, _ in times(document) if start] == ([1, 5, 9, 13] if "{s" in layout else [])
    assert len(turns(document)) == (4 if "{name}" in layout or "{n}" in layout[1:] else 1)


@pytest.mark.parametrize(
    "layout",
    [
        "[{s}.40][S0{n}]{text}[{e}.90]",
        "{s}000 {e}000 {text}\n",
        "start={s}.4s stop={e}.9s speaker_{n} {text}\n",
        "Start: {s}.4\nEnd: {e}.9\nText: {text}\n\n",
        "Segment(id=1, start={s}.4, end={e}.9, text=' {text}')\n",
        "{{'start': {s}.4, 'end': {e}.9, 'text': '{text}'}}\n",
        "<speaker{n}>{text}</speaker{n}>\n",
        "{name}: {text} #00:00:{e:02}-5#\n\n",
        "{name} 10:{s:02} AM\n{text}\n\n",
        "{name} 3/3/2026, 10:00:{s:02} AM\n{text}\n",
        "10:00:{s:02} From {name} to Everyone:\n\t{text}\n",
        "2026-03-03T10:00:{s:02}Z {name}: {text}\n",
        "{name} 0 minutes {s} seconds\n{text}\n",
        "1\n00.00.{s:02},000 --> 00.00.{e:02},000\n{text}\n\n",
        "{text} ({s}.4 - {e}.9)\n",
        "1\n00:00:{s:02},000 --> 00:00:{e:02},000\nSPEAKER_0{n}|{text}\n\n",
    ],
)
def test_refused_with_the_line(layout, tmp_path):
    with pytest.raises(SpeechsegError, match=r"a\.txt: its layout was not understood") as refusal:
        read(tmp_path, laid_out(layout))
    assert refusal.value.cause.partition('"')[2][:-1] in laid_out(layout)


@pytest.mark.parametrize(
    "text",
    [
        "He ran 2:03:59 in Berlin, then 2:02:57, and at last 2:01:39.\nShe finished in 2:14:04.",
        "Skip to 0:45 for the demo.\nThe crash is at 0:58, and the fix at 1:20.",
        "Each text ends with <|endoftext|> and the model learns it.\nWe put <|im_start|> before a turn.",
        "<|endoftext|> is a token like any other.",
        "Write <p> to open it and </p> to close it.\nThen <b> and </b> make it bold.",
        "Speaker 1 is on the left.\nSpeaker 2 is on the right.\nSpeaker 1 is louder.",
        "1.5 - 2.5 grams is the dose.\nTake it with water.",
        "[2.1] Tides\nThey rise.\n[2.2] Boats\nThey lift.",
        "[Music]\nTides rise.\n[Applause]\nBoats lift.\n[Music]\nNets fill.\n[Applause]",
        "Yes\nit rises\nNo\nit falls\nYes\nit rises\nNo\nit falls",
        "Summary\nTides rise and fall.\nTranscript\nThat is a word for what was said.",
        "Summary\nThe tide rose over the wall in the night.\nWe met.\n10:30 was too late.",
        "The film was created by Ann Lee.\nPowered by wind",
    ],
)
def test_prose_that_mentions_such_things(text, tmp_path):
    document = read(tmp_path, text)
    assert said(document).split() == text.split()
    assert (document.warnings, turns(document)) == ((), [None])


@pytest.mark.parametrize(
    ("name", "content", "field"),
    [
        (
            "a.json",
            {"segments": [{"text": text, "frame_no": s} for s, *_, text in LINES]},
            "`frame_no` looks like times",
        ),
        (
            "a.json",
            [{"text": t, "start": s, "voice_tag": n} for s, _, _, n, t in LINES],
            "`voice_tag` looks like speakers",
        ),
        ("a.tsv", "start\ttalker\ttext\n" + laid_out("{s}\t{n}\t{text}\n"), "`talker` looks like speakers"),
    ],
)
def test_a_field_that_was_not_read_is_named(name, content, field, tmp_path):
    assert field in read(tmp_path, content, name).warning


def test_milliseconds_where_seconds_belong(tmp_path):
    lines = [f"a 1 {400 * at} 300 {word}" for at, word in enumerate(TEXT.split())]
    document = read(tmp_path, "\n".join(lines), "a.ctm")
    assert times(document)[1] == (0.4, 0.7)
    assert "milliseconds" in document.warning


@pytest.mark.parametrize("scale", [0.001, 16_000])
def test_times_in_no_known_unit_are_left_out(scale, tmp_path):
    document = read(tmp_path, [{"text": t, "start": s * scale, "end": e * scale} for s, e, *_, t in LINES], "a.json")
    assert said(document) == TEXT
    assert not document.is_timed
    assert "words a minute" in document.warning


ABOVE = [
    "",
    "",
    "Bee club\nDate: 3 March\nAttendees: Ann Lee, Bo Diaz\n\n",
    "Summary\nThe two went over the history of the hives.\n\nAction items\nBo: feed the bees\n\nTranscript\n",
    "Attendees\nAnn Lee\nTranscript\nThis editable transcript was computer generated and might contain errors.\n",
]
BELOW = [
    "\nMeeting ended after 00:31:02 👋\n",
    "\nAction items\n- Bo: feed the bees before winter.\n",
    "\n---\nTranscribed by Acme Notes\n",
    "\nDie Transkription wurde nach 00:31:02 beendet\n\nDieser Text kann Fehler enthalten.",
    "Bo Diaz left the meeting\n\n[End of transcript]",
]


@pytest.mark.parametrize("layout", ["{name}: {text}\n", "{name}  0:{s:02}\n{text}\n\n"])
@pytest.mark.parametrize(("above", "below"), list(zip(ABOVE, BELOW, strict=True)))
def test_notes_round_a_meeting_are_left_out_and_named(above, below, layout, tmp_path):
    document = read(tmp_path, above + laid_out(layout) + below)
    assert said(document) == TEXT
    assert turns(document) == ["Ann Lee", "Bo Diaz"] * 2
    assert "as notes round the transcript" in document.warning


def test_a_lecture_below_its_date_is_speech(tmp_path):
    text = "Date: 3 March\n\nWe start with the tides today.\n\n" + laid_out("{name}: {text}\n")
    assert said(read(tmp_path, text)).endswith("We start with the tides today. " + TEXT)


def test_speech_that_looks_like_notes_stays(tmp_path):
    lines = ["so here is the", "Summary", "and he left the meeting", "Created by the team"]
    text = "".join(f"0:{3 * at:02}\n{line}\n" for at, line in enumerate(lines))
    assert said(read(tmp_path, text)) == " ".join(lines)


@pytest.mark.parametrize(
    "translations",
    [
        ["早上好，谢谢你来。", "谢谢邀请。", "你什么时候开始养蜂的？", "大约九年前。"],
        [
            "Guten Morgen, und danke, dass Sie gekommen sind.",
            "Danke für die Einladung.",
            "Wann haben Sie mit den Bienen angefangen?",
            "Vor etwa neun Jahren, mit einem geliehenen Volk.",
        ],
    ],
)
def test_two_languages_in_each_cue(translations, tmp_path):
    both = [f"{line[-1]}\n{other}" for line, other in zip(LINES, translations, strict=True)]
    assert "two languages" in read(tmp_path, srt(*both), "a.srt").warning
    halves = [f"{text[: len(text) // 2]}\n{text[len(text) // 2 :]}" for text in translations]
    assert read(tmp_path, srt(*halves), "a.srt").warnings == ()


def test_direction_marks_inside_tags_and_round_each_line(tmp_path):
    document = read(tmp_path, srt("<i>\u202bשלום.\u202c</i>", "\u200fמה\u200f\n\u202bשלומך?\u202c"), "a.srt")
    assert said(document) == "שלום. מה שלומך?"


def test_a_voice_tag_in_an_srts_words_is_no_speaker(tmp_path):
    document = read(tmp_path, srt("Write <v x> first.", "<v Ann> names her.", "That is all."), "a.srt")
    assert said(document) == "Write <v x> first. <v Ann> names her. That is all."
    assert turns(document) == [None]


def test_cues_that_each_end_inside_a_word(tmp_path):
    cues = [" Today we look at photos", "ynthesis in the chlor", "oplasts of a green leaf, and at trans", "piration."]
    assert said(read(tmp_path, srt(*cues), "a.srt")) == "".join(cues).strip()
    trimmed = [" Today we look at", "the leaf and", "its green colour", "in spring."]
    assert said(read(tmp_path, srt(*trimmed), "a.srt")) == " ".join(trimmed).strip()


def test_captions_of_one_word_hold_no_names(tmp_path):
    words = ["Paris", "is", "big", "Rome", "is", "old", "Paris", "is", "wet", "Rome", "is", "dry"]
    assert said(read(tmp_path, srt(*words), "a.srt")) == " ".join(words)


def test_someone_who_speaks_once(tmp_path):
    document = read(tmp_path, laid_out("{name}\n{text}\n\n") + "Cy Young\nMay I come in here?")
    assert turns(document)[-2:] == ["Bo Diaz", "Cy Young"]


def test_a_chat_models_block_of_code(tmp_path):
    assert said(read(tmp_path, f"```srt\n{srt('Tides rise.')}```\n", "a.srt")) == "Tides rise."
