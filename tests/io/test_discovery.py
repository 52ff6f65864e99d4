import json
import os
import re
import sys

import pytest

from speechseg import SpeechsegError
from speechseg.batch.jobs import Job
from speechseg.batch.reading import read_transcripts
from speechseg.core.transcript import SpeakerTurn
from speechseg.io.discovery import find_recordings
from speechseg.io.splits import of_split
from tests.builders import load, said, write

SRT = "1\n00:00:01,000 --> 00:00:09,000\n{}\n"
LINE = "One two three four five six seven eight nine ten eleven twelve."


def found(folder, *names, given=None):
    for name in names:
        write(folder / name, "x")
    recordings = find_recordings([folder / name for name in given or ["."]])
    return {str(recording.name): [file.name for file in recording.files] for recording in recordings}


def test_files_of_one_stem_are_one_recording(tmp_path):
    names = [
        "a.opus",
        "a.TextGrid",
        "a.txt",
        "b.en-US.vtt",
        "b.mp4",
        "b.info.json",
        "c.wav",
        "c.wav.srt",
        "notes.pdf",
        ".x.txt",
    ]
    assert found(tmp_path, *names) == {
        "a": ["a.TextGrid", "a.txt", "a.opus"],
        "b": ["b.en-US.vtt", "b.mp4"],
        "c": ["c.wav.srt", "c.wav"],
    }


def test_speaker_turns_join_their_recording_and_its_key(tmp_path):
    assert found(tmp_path, "a.srt", "a.rttm", given=["a.srt"]) == {"a": ["a.srt", "a.rttm"]}
    [recording] = find_recordings([tmp_path])
    before = Job(recording).text_key
    write(tmp_path / "a.rttm", "y")
    assert Job(recording).text_key != before


def test_speaker_turns_alone_are_refused_by_name(tmp_path):
    [recording] = find_recordings([write(tmp_path / "a.rttm", "SPEAKER a 1 0.5 2.0 <NA> <NA> Ann <NA> <NA>")])
    with pytest.raises(SpeechsegError, match=r"a.rttm: RTTM .* no words"):
        read_transcripts(Job(recording))


def test_dots_in_a_name_are_kept(tmp_path):
    assert list(found(tmp_path, "6.172.1.txt", "6.172.2.txt", "do.it.txt")) == ["6.172.1", "6.172.2", "do.it"]


def test_a_named_file_leads_and_brings_its_neighbours(tmp_path):
    assert found(tmp_path, "a.json", "a.srt", "a.mp3", "b.txt", given=["a.srt"]) == {"a": ["a.srt", "a.json", "a.mp3"]}


def test_translated_captions_stand_apart(tmp_path):
    assert found(tmp_path, "a.en.vtt", "a.de.vtt", "a.mp4") == {"a.de": ["a.de.vtt"], "a": ["a.en.vtt", "a.mp4"]}


def test_tedlium_folders_pair_up(tmp_path):
    assert found(tmp_path, "test/stm/t.stm", "test/sph/t.sph") == {"test/t": ["t.stm", "t.sph"]}
    assert found(tmp_path, given=["test/stm"]) == {"t": ["t.stm", "t.sph"]}


def test_one_name_in_two_inputs_does_not_collide(tmp_path):
    assert list(found(tmp_path, "x/a.txt", "y/a.txt", given=["x", "y"])) == ["x/a", "y/a"]
    assert list(found(tmp_path, given=["x/a.txt", "y/a.txt", "x"])) == ["x/a", "y/a"]


def test_a_split_is_chosen_only_where_there_are_several(tmp_path):
    found(tmp_path, "train.jsonl.gz", "dev.jsonl.gz", "test.jsonl.gz")
    assert [one.files[0].name for one in of_split(find_recordings([tmp_path]), "dev")] == ["dev.jsonl.gz"]
    assert len(of_split(find_recordings([tmp_path / "dev.jsonl.gz"]), "test")) == 1


def test_a_corrected_text_gives_the_words(tmp_path):
    write(tmp_path / "a.txt", LINE.replace("four", "Four!").replace("ten", "10"))
    write(tmp_path / "a.srt", SRT.format(LINE))
    document = load(tmp_path)
    assert "Four!" in said(document)
    assert document.words[0].start == 1


def test_unrelated_neighbours_are_left_aside_with_a_note(tmp_path):
    write(tmp_path / "a.txt", "Shopping list")
    write(tmp_path / "a.json", {"title": "metadata"})
    write(tmp_path / "a.srt", SRT.format(LINE))
    document = load(tmp_path)
    assert said(document) == LINE
    assert [note.split(",")[0] for note in document.warnings[:2]] == ["left a.json aside", "left a.txt aside"]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(SpeechsegError, match="holds no transcript"):
        find_recordings([tmp_path])


@pytest.mark.parametrize("other", ["a.txt", "a.wav"])
def test_speaker_turns_reach_the_document(other, tmp_path):
    write(tmp_path / other, LINE)
    write(
        tmp_path / "a.rttm", "SPEAKER a 1 3 1 <NA> <NA> Bo <NA> <NA>\r\nSPEAKER a 1 0.5 2 <NA> <NA> Ann <NA> <NA>\r\n"
    )
    [document] = read_transcripts(Job(*find_recordings([tmp_path])))
    assert document.turns == (SpeakerTurn(0.5, 2.5, "Ann"), SpeakerTurn(3, 4, "Bo"))


def test_speaker_turns_under_another_name_are_not_prose(tmp_path):
    with pytest.raises(SpeechsegError, match=r"a.txt: RTTM"):
        load(write(tmp_path / "a.txt", "SPEAKER a 1 0.5 2.0 <NA> <NA> Ann <NA> <NA>"))


def test_zooms_files_are_one_recording(tmp_path):
    names = ["X_Recording.transcript.vtt", "X_Recording.cc.vtt", "X_Recording.m4a", "X_Recording_1920x1080.mp4"]
    assert found(tmp_path, *names) == {"X_Recording": names}


def test_files_that_were_passed_over_are_named_once(cli, tmp_path):
    for name in ("a.txt", "a.scc", "slides.pdf", "sub/index.csv", "README.md", ".hidden", "~$a.docx"):
        write(tmp_path / "in" / name, LINE)
    result = cli("paragraph", "in", "-o", "out")
    assert result.code == 0
    assert re.findall("passed over.*: (.*)", result.err) == ["a.scc, slides.pdf, sub/index.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no names but Unicode ones")
def test_a_latin_1_file_name(cli, talk, tmp_path):
    for file in list(talk.parent.iterdir()):
        file.rename(file.with_stem(os.fsdecode(b"caf\xe9")))
    write(talk.parent / os.fsdecode(b"caf\xe9.lab"), "x")
    assert cli("paragraph", talk.parent, "-o", "out", "-f", "json,html,jsonl", "--cache", "cache").code == 0
    assert json.loads((tmp_path / "out/caf\ufffd.json").read_bytes())["evidence"] == ["text", "times", "audio"]
    assert cli("features", talk.parent, "-o", "table.parquet").code == 0


@pytest.mark.parametrize("suffix", ["ttml", "ass"])
def test_a_language_in_the_name_of_any_captions(suffix, tmp_path):
    for name in (f"talk.en.{suffix}", "talk.wav"):
        write(tmp_path / name, "")
    [recording] = find_recordings([tmp_path])
    assert recording.timed
    assert recording.audio
