import html
import re
from dataclasses import replace
from pathlib import Path

import docx
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from praatio import textgrid

import speechseg
from speechseg import Paragraph, Sentence, SpeechsegError, Transcript, Word
from speechseg.core.transcript import Chapter
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras
from tests.builders import load, said

HOSTILE = '<script>"x"</script> &amp; *a* [b](c) --> {\\an8} <i> \\N'


def transcript_of(*paragraphs):
    built = []
    for number, (speaker, text) in enumerate(paragraphs):
        start = 3600.0 * number + 1
        words = tuple(Word(word, start + at, start + at + 0.5, speaker) for at, word in enumerate(text.split()))
        built.append(Paragraph((Sentence(words, start, words[-1].end, 0.5),)))
    return Transcript("talk", tuple(built), ("text", "times"))


TALK = transcript_of(("Host", "Hello there."), ("Host", "More."), ("Guest", HOSTILE))


def saved(path, transcript=TALK, **options):
    speechseg.save(transcript, path, **options)
    return path


def test_text_labels_each_change_of_speaker_once(tmp_path):
    assert saved(tmp_path / "a.txt", timestamps=True).read_text() == (
        f"[00:00:01] Host: Hello there.\n\n[01:00:01] More.\n\n[02:00:01] Guest: {HOSTILE}\n"
    )


def test_captions_have_a_cue_for_each_paragraph(tmp_path):
    assert (
        saved(tmp_path / "a.srt")
        .read_text()
        .startswith("1\n00:00:01,000 --> 00:00:02,500\nHost: Hello there.\n\n2\n01:00:01,000")
    )
    assert (
        saved(tmp_path / "a.vtt")
        .read_text()
        .startswith("WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nHost: Hello there.\n\n")
    )
    assert "<script>" not in (tmp_path / "a.vtt").read_text()
    assert "&lt;" not in (tmp_path / "a.srt").read_text()
    for name in ("a.srt", "a.vtt"):
        assert said(load(tmp_path / name)).endswith(HOSTILE)


@pytest.mark.parametrize("name", ["a.json", "a.TextGrid"])
def test_words_times_speakers_and_breaks_come_back(name, tmp_path):
    document = load(saved(tmp_path / name))
    assert document.words == TALK.words
    assert document.breaks == (2, 3)


def test_json_of_format_version_1_still_opens():
    document = load(Path(__file__).parent / "stored" / "transcript-v1.json")
    assert document.words == (Word("Hello.", 1.0, 1.5, "Host"), Word("Bye.", 3.0, None, "Guest"))


def test_praat_and_praatio_open_the_textgrid(tmp_path):
    path = saved(tmp_path / "a.TextGrid")
    assert parselmouth.praat.call(parselmouth.read(str(path)), "Get number of tiers") == 4
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
    assert grid.tierNames == ("paragraphs", "sentences", "Host - words", "Guest - words")
    assert tuple(grid.getTier("sentences").entries[1]) == (3601, 3601.5, "More.")


def test_docx(tmp_path):
    paragraphs = docx.Document(str(saved(tmp_path / "a.docx"))).paragraphs
    assert [paragraph.text for paragraph in paragraphs] == TALK.text.split("\n\n")


def test_timed_formats_refuse_untimed_text(tmp_path):
    with pytest.raises(SpeechsegError, match="no times"):
        saved(tmp_path / "a.srt", speechseg.paragraph(text="Hello."))


@given(st.lists(st.text("a1_*`[]()<>&#;!:.-+=~|\\", min_size=1, max_size=6), min_size=1, max_size=6), st.booleans())
def test_markdown_renders_as_the_text(words, timestamps):
    markdown = WRITERS["md"].write(transcript_of((None, " ".join(words))), Extras(timestamps=timestamps))
    rendered = MarkdownIt().enable(["strikethrough", "table"]).render(markdown)
    inner = re.fullmatch(r"<p>([^<]*)</p>\n", rendered)
    assert html.unescape(inner[1]) == "[00:00:01] " * timestamps + " ".join(words)


def test_chapters_get_a_tier(tmp_path):
    chapters = (Chapter("Greeting", TALK.paragraphs[:2], 0), Chapter("Markup", TALK.paragraphs[2:], 2))
    path = saved(tmp_path / "a.TextGrid", replace(TALK, chapters=chapters))
    entries = textgrid.openTextgrid(str(path), includeEmptyIntervals=False).getTier("chapters").entries
    assert [(entry.start, entry.label) for entry in entries] == [(1, "Greeting"), (7201, "Markup")]
