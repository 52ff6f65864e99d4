"""Layouts of "a time, perhaps a name, then text", and the prose that must not pass for them."""

import docx
import pytest
from docx.oxml import OxmlElement

from speechseg import SpeechsegError
from speechseg.core.document import Heading
from tests.builders import load, said, turns, write

LINES = [(1, 4, "Ann Lee", "Tides rise, and boats lift."), (5, 8, "Bo", 'Is that "high water" then?')]
LINES += [(9, 12, "Ann Lee", "Yes, it is at 10:30 today.")]
TEXT = " ".join(text for *_, text in LINES)

UNNAMED = {
    "whisper": "[00:{start:02}.000 --> 00:{end:02}.000]  {text}\n",
    "whisper.cpp": "[00:00:{start:02}.000 --> 00:00:{end:02}.000]   {text}\n",
    "faster-whisper": "[{start}.00s -> {end}.00s]  {text}\n",
    "sbv": "0:00:{start:02}.000,0:00:{end:02}.000\n{text}\n\n",
    "youtube": "0:{start:02}\n{text}\n",
    "youtube in one line": "0:{start:02} {text}\n",
    "youtube for screen readers": "0:{start:02}{spelt}{text}\n",
    "youtube in three lines": "0:{start:02}\n{spelt}\n{text}\n",
    "timestamps": "[00:00:{start:02}] {text}\n\n",
    "within a paragraph": "[00:00:{start:02}] {text} ",
    "round brackets": "(00:{start:02}) {text}\n",
    "a dash": "00:00:{start:02} - {text}\n",
    "lrc": "[00:{start:02}.00]{text}\n[00:{end:02}.00]\n",
    "audacity": "{start}.000000\t{end}.000000\t{text}\n\\\t100.0\t900.0\n",
    "audacity with commas": "{start},000000\t{end},000000\t{text}\n",
}
NAMED = {
    "otter": "{name}  0:{start:02}  \n{text}\n\n",
    "rev": "{name} (00:{start:02}):\n{text}\n\n",
    "rev in one line": "{name} (00:{start:02}): {text}\n",
    "early rev": "{name}: (00:{start:02})\n{text}\n\n",
    "temi": "{name}:      00:{start:02}      {text}\n",
    "zoom": "[{name}] 00:00:{start:02}\n{text}\n\n",
    "teams": "{name}   0:{start:02}\n{text}\n",
    "early teams": "0:0:{start}.0 --> 0:0:{end}.0\n{name}\n{text}\n",
    "word": "00:00:{start:02} {name}\n{text}\n",
    "premiere": "00:00:{start:02}:00 - 00:00:{end:02}:00\n{name}\n{text}\n\n",
    "a name above the time": "{name}\n00:{start:02}\n{text}\n\n",
    "a label": "[00:00:{start:02}] {name}: {text}\n\n",
    "square brackets": "{name} [00:00:{start:02}]: {text}\n",
    "one space": "{name} 0:{start:02}\n{text}\n\n",
    "tabs": "00:00:{start:02}\t{name}\t{text}\n",
}


def laid_out(layout):
    def spelt(start):
        return f"{start} second{'s' if start > 1 else ''}"

    return "".join(layout.format(start=s, end=e, name=name, text=text, spelt=spelt(s)) for s, e, name, text in LINES)


def starts(document):
    return [word.start for word in document.words if word.start is not None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("layout", UNNAMED | NAMED)
def test_layout(layout, encoding, tmp_path):
    text = laid_out((UNNAMED | NAMED)[layout]).replace("\n", "\r\n")
    document = load(write(tmp_path / "a.txt", text.encode(encoding)))
    assert said(document) == TEXT
    assert starts(document) == [1, 5, 9]
    assert turns(document) == (["Ann Lee", "Bo", "Ann Lee"] if layout in NAMED else [None])
    assert document.warnings == ()


@pytest.mark.parametrize("layout", ["otter", "rev", "teams", "word", "early teams", "timestamps"])
def test_layout_in_a_word_document(layout, tmp_path):
    saved = docx.Document()
    for line in laid_out((UNNAMED | NAMED)[layout]).splitlines():
        saved.add_paragraph(line)
    saved.save(tmp_path / "a.docx")
    document = load(tmp_path / "a.docx")
    assert said(document) == TEXT
    assert starts(document) == [1, 5, 9]


def test_a_word_document_with_a_table(tmp_path):
    saved = docx.Document()
    table = saved.add_table(0, 3)
    for row in [("Time", "Speaker", "Text"), *((f"00:{start:02}", name, text) for start, _, name, text in LINES)]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    saved.save(tmp_path / "a.docx")
    document = load(tmp_path / "a.docx")
    assert said(document) == TEXT
    assert turns(document) == ["Ann Lee", "Bo", "Ann Lee"]


def test_a_word_document_is_read_as_word_shows_it(tmp_path):
    saved = docx.Document()
    saved.add_heading("Tides")
    paragraph = saved.add_paragraph("They ")
    for change, text in (("w:del", "fall"), ("w:ins", "rise.")):
        paragraph._p.append(tracked := OxmlElement(change))
        tracked.append(paragraph.add_run(text)._r)
    saved.save(tmp_path / "a.docx")
    document = load(tmp_path / "a.docx")
    assert said(document) == "Tides They rise."
    assert document.breaks == (1,)


def test_a_word_document_that_is_cut_short(tmp_path):
    docx.Document().save(tmp_path / "whole.docx")
    with pytest.raises(SpeechsegError, match=r"a\.docx: .*damaged or cut short"):
        load(write(tmp_path / "a.docx", (tmp_path / "whole.docx").read_bytes()[:9000]))


@pytest.mark.parametrize("layout", ["otter", "youtube", "sbv", "whisper", "zoom"])
def test_a_header_is_left_out_and_named(layout, tmp_path):
    header = "Harbour meeting\nMon, Mar 3, 2025 10:02AM • 12:40\n\nSUMMARY KEYWORDS\ntides, boats\n\n"
    document = load(write(tmp_path / "a.txt", header + laid_out((UNNAMED | NAMED)[layout])))
    assert said(document) == TEXT
    assert 'left out "Harbour meeting" and 3 more lines' in document.warning


def test_speech_above_the_first_time_is_kept(tmp_path):
    document = load(write(tmp_path / "a.txt", "Good morning to you.\n\n" + laid_out(UNNAMED["timestamps"])))
    assert said(document) == "Good morning to you. " + TEXT
    assert document.breaks == (4, 9, 14)


def test_a_recognisers_log_is_no_speech(tmp_path):
    log = "whisper_init_from_file_with_params_no_state: loading model\nmain: processing 'a.wav' ...\n\n"
    text = log + laid_out(UNNAMED["whisper.cpp"]) + "\nwhisper_print_timings:     load time =    80.00 ms\n"
    assert said(load(write(tmp_path / "a.txt", text))) == TEXT


def test_revs_later_paragraphs_have_a_time_and_no_name(tmp_path):
    text = "Ann (00:01):\nTides rise.\n\n(00:05)\nBoats lift.\n\n(00:09)\nNets fill.\n\nBo (00:12):\nGood."
    document = load(write(tmp_path / "a.txt", text))
    assert said(document) == "Tides rise. Boats lift. Nets fill. Good."
    assert document.breaks == (2, 4, 6)


def test_speech_that_looks_like_a_stamp(tmp_path):
    lines = ["we meet at 10:30", "10:45 is too late", "Tuesday 9:15", "then"]
    text = "".join(f"0:{3 * at:02}\n{line}\n" for at, line in enumerate(lines))
    assert said(load(write(tmp_path / "a.txt", text))) == " ".join(lines)


def test_chapter_titles_in_youtubes_panel(tmp_path):
    text = "Intro\n0:00\ntides rise\n0:03\nand fall\nThe boats\n0:06\nboats lift\n0:09\nand sink\n"
    document = load(write(tmp_path / "a.txt", text))
    assert said(document) == "tides rise and fall boats lift and sink"
    assert document.headings == (Heading(0, "Intro"), Heading(4, "The boats"))


def test_pieces_of_words_on_the_console(tmp_path):
    pieces = ["", " Photos", "ynthesis", " keeps", " 1", ".", "5", " percent", "."]
    text = "".join(f"[00:00:0{at}.000 --> 00:00:0{at + 1}.000]  {piece}\n" for at, piece in enumerate(pieces))
    assert said(load(write(tmp_path / "a.txt", text))) == "Photosynthesis keeps 1.5 percent."


def test_lrc_with_tags_a_refrain_and_word_times(tmp_path):
    text = "[ar:Someone]\n[offset:+500]\n[00:01.50][00:09.50]Row on\n[00:05.50]<00:05.50>the <00:06.50>tide\n"
    document = load(write(tmp_path / "a.lrc", text))
    assert said(document) == "Row on the tide Row on"
    assert starts(document) == [1, 5, 6, 9]


@pytest.mark.parametrize(
    "text",
    [
        "Here is the plan.\n9:00 Welcome\n10:30 Coffee\n12:00 Lunch\nThank you all.",
        "9:00 Welcome\n10:30 Coffee\n12:00 Lunch",
        "9:00 - 10:30 Lecture\n11:00 - 12:00 Questions",
        "9:00 -> 10:30 is the lecture.\n\nThen we have lunch.",
        "10:30 is when we start.\nPlease be on time.",
        "1:30 is when we start.\nPlease be on time.",
        "1:10 There was a harbour, and the boats lay in it all through the long winter.\n1:11 Then came spring.",
        "John 1:14\nThis is the verse that I want to read to you all this morning, slowly.\nJohn 1:15\nAnd this one.",
        "We stop for two things.\nLunch (12:30)\nTea (15:45)\nBoth are free.",
        "A cue looks like this, in every file.\n00:00:01,000 --> 00:00:02,000\nThe text goes below it.",
        "The alarm rang at [00:03:10] and nobody came.",
        "WEBVTT is a format for captions.",
        '{"name": "Ann"} is an object. We use it today.',
        '{"Hello," she said} and left.',
        "{} is the empty set.",
        "<html> is the first tag of a page.",
        "Testing 1 2 3 4 can you hear me\nTesting 1 2 3 4 at the back",
        "testing 1 2 3 4",
        "Take a 10 2.5 dose",
        "time, text, and nothing more\nis all that we have",
        "1,2,three\nand off we go",
    ],
)
def test_prose_keeps_every_word(text, tmp_path):
    document = load(write(tmp_path / "a.txt", text))
    assert said(document).split() == text.split()
    assert not document.is_timed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("SCC", "Scenarist_SCC V1.0\n\n00:00:01:00\t94ae 94ae 9420"),
        ("SAMI", "<SAMI><BODY><SYNC Start=0><P>Hello</BODY></SAMI>".encode("utf-16")),
        ("MicroDVD", "{0}{25}Hello|there"),
        ("RTF", r"{\rtf1\ansi Hello}"),
        ("HTML", "<!DOCTYPE html>\n<p>Hello</p>"),
        ("PDF", b"%PDF-1.7\n\xe2\xe3\x00\x01"),
        ("zip archive", b"PK\x03\x04\x14\x00"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_format_that_is_not_read_is_refused_by_name(name, content, tmp_path):
    with pytest.raises(SpeechsegError, match=rf"a\.txt: it is .*{name}"):
        load(write(tmp_path / "a.txt", content))
