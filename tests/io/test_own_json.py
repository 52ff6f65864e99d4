"""speechseg's own JSON is final: what lies beside it does not undo a correction."""

import json

import pytest

import speechseg
from speechseg.batch.jobs import Job
from speechseg.batch.reading import read_transcripts
from speechseg.core.document import Heading
from speechseg.io.discovery import find_recordings
from tests.builders import load, said, write

OLD_TEXT = "Tides rise.\n\nThey fall. Boats wait."


def own(*paragraphs, speaker=None, **more):
    records = [
        {"speaker": speaker, "sentences": [{"words": [{"text": word} for word in text.split()]}]} for text in paragraphs
    ]
    return {"format": "speechseg-transcript", "version": 1, "paragraphs": records, **more}


def test_its_breaks_win_over_an_old_text(tmp_path):
    write(tmp_path / "talk.txt", OLD_TEXT)
    document = load(write(tmp_path / "talk.json", own("Tides rise. They fall.", "Boats wait.")))
    assert document.breaks == (4,)
    assert document.saved
    assert document.warnings == ()


def test_a_text_that_was_named_wins(tmp_path):
    write(tmp_path / "talk.json", own("Tides rise. They fall.", "Boats wait."))
    document = load(write(tmp_path / "talk.txt", OLD_TEXT))
    assert document.breaks == (2,)
    assert not document.saved


def test_a_text_with_other_words_is_named_as_left_aside(tmp_path):
    write(tmp_path / "talk.txt", OLD_TEXT)
    document = load(write(tmp_path / "talk.json", own("Tides rise. They fall. Ships wait.")))
    assert "Ships" in said(document)
    assert "left talk.txt aside" in document.warning


@pytest.mark.parametrize(("keep_breaks", "expected"), [(True, "Ready? >> Yes."), (False, "Ready?\n\n>> Yes.")])
def test_a_break_removed_at_a_turn_mark_stays_away_when_breaks_are_kept(keep_breaks, expected, tmp_path):
    path = write(tmp_path / "talk.json", own("Ready? >> Yes."))
    assert speechseg.paragraph(path, keep_breaks=keep_breaks).text == expected


def test_title_and_chapters(tmp_path):
    chapters = [{"title": "Tides", "paragraph": 0}, {"title": "Boats\nwaiting", "paragraph": 1}]
    document = load(write(tmp_path / "talk.json", own("Tides rise.", "Boats wait.", title="Sea", chapters=chapters)))
    assert document.title == "Sea"
    assert document.headings == (Heading(0, "Tides"), Heading(2, "Boats waiting"))


def test_json_saved_from_captions_needs_no_repair(tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:03,000\nTides rise. They\n\n2\n00:00:03,000 --> 00:00:05,000\nfall at night.\n"
    speechseg.save(speechseg.paragraph(write(tmp_path / "talk.srt", cues)), tmp_path / "saved.json")
    assert (
        json.loads((tmp_path / "saved.json").read_text())["paragraphs"][0]["sentences"][0]["words"][1]["start"] is None
    )
    assert load(tmp_path / "saved.json").warnings == ()


def test_its_speakers_win_over_a_diarisers_turns(tmp_path):
    write(tmp_path / "talk.json", own("Tides rise.", speaker="Ann"))
    write(tmp_path / "talk.rttm", "SPEAKER talk 1 0.5 2.0 <NA> <NA> SPEAKER_00 <NA> <NA>")
    [document] = read_transcripts(Job(*find_recordings([tmp_path])))
    assert document.turns == ()
