"""What is replaced and could not be made again is moved aside, and a run tells what it did."""

import json
import os
import shutil
from pathlib import Path

import pytest

import speechseg
from speechseg import SpeechsegWarning
from speechseg.io.paths import nearby_path
from tests.builders import srt, write

MINE = "My own work.\n"
TIDES = "The moon pulls the tides. They rise twice a day."
BREAD = "Yeast lifts the bread. It needs a warm place."
posix = pytest.mark.skipif(os.name != "posix", reason="modes, links and pipes are POSIX's")


def moved(out):
    folder = out / ".speechseg/replaced"
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix().partition("/")[2]: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    "arguments",
    [
        ["paragraph", "in", "-o", "out", "-f", "md"],
        ["convert", "saved.json", "-o", "out", "-f", "md"],
        ["features", "in", "-o", "out/saved.csv"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_force_moves_an_edited_file_aside_and_no_other(arguments, cli, tmp_path):
    speechseg.save(speechseg.paragraph(write(tmp_path / "in/saved.txt", TIDES)), "saved.json")
    cli(*arguments)
    cli(*arguments, "--force")
    assert moved(tmp_path / "out") == {}
    [result] = (tmp_path / "out").glob("saved.*")
    for edit in (MINE, "More of it."):
        write(result, edit)
        said = cli(*arguments, "--force").err
        assert Path(said.split(" to ")[1].split(",")[0]).read_text() == edit
        assert "moon" in result.read_text()
    assert len(list((tmp_path / "out/.speechseg/replaced").iterdir())) == 2


def test_another_recording_in_the_same_place_moves_the_result_aside(cli, tmp_path):
    for text in (TIDES, TIDES.replace("twice", "two times"), BREAD):
        write(tmp_path / "lecture.txt", text)
        cli("paragraph", "lecture.txt", "-o", "out")
    assert moved(tmp_path / "out") == {"lecture.txt": TIDES.replace("twice", "two times").encode() + b"\n"}
    assert json.loads((tmp_path / "out/.speechseg/report.json").read_text())["moved"][0]["path"] == "out/lecture.txt"


def test_the_table_of_another_corpus_is_moved_aside(cli, tmp_path):
    write(tmp_path / "tides/a.txt", TIDES)
    write(tmp_path / "bread/b.txt", BREAD)
    cli("run", "ted", "corpus=tides", "out=out")
    before = {name: (tmp_path / "out" / name).read_bytes() for name in ("features.parquet", "recipe.resolved.yaml")}
    assert cli("run", "ted", "corpus=bread", "out=out").code == 0
    assert moved(tmp_path / "out") == before


def test_save_moves_aside_what_it_did_not_write(tmp_path):
    path = write(tmp_path / "notes.txt", MINE)
    with pytest.warns(SpeechsegWarning, match="moved the earlier"):
        speechseg.save(speechseg.paragraph(text=TIDES), path)
    speechseg.save(speechseg.paragraph(text=TIDES, max_words=1), path)
    assert moved(tmp_path) == {"notes.txt": MINE.encode()}


@pytest.mark.parametrize("neighbour", ["", "Notes on the course."])
def test_a_neighbour_in_common_does_not_make_two_recordings_one(neighbour, cli, tmp_path):
    for week, text in {"week1": TIDES, "week2": BREAD}.items():
        write(tmp_path / week / "talk.srt", srt(text))
        write(tmp_path / week / "talk.txt", neighbour)
        result = cli("paragraph", week, "-o", "out")
    assert (result.code, "0 done, 0 already done, 1 failed" in result.err) == (1, True)
    assert (tmp_path / "out/talk.txt").read_text().strip() == TIDES


def test_the_report_replaces_no_result(cli, tmp_path):
    write(tmp_path / "a.txt", TIDES)
    write(tmp_path / "b.txt", BREAD)
    assert cli("paragraph", "a.txt", "-o", "out", "-f", "json", "--report", "out/a.json", "--force").code == 1
    for _ in range(2):
        assert "warning" not in cli("paragraph", "a.txt", "-o", "out", "-f", "json", "--report", "out/run.json").err
    assert cli("paragraph", "b.txt", "-o", "out", "--report", "out/a.json").code == 1
    assert speechseg.read("out/a.json").text == TIDES


def test_the_status_says_whether_anything_was_written(cli, tmp_path):
    write(tmp_path / "talk.txt", TIDES)
    result = cli("paragraph", "talk.txt", "-o", "out", "-f", "txt,srt")
    assert (result.code, "1 done" in result.err, "SRT needs" in result.err) == (0, True, True)
    assert cli("paragraph", "talk.txt", "-o", "out", "-f", "srt").code == 1
    write(tmp_path / "out/talk.txt", MINE)
    assert "0 done, 0 already done, 0 failed, 1 not written" in cli("paragraph", "talk.txt", "-o", "out").err


@pytest.mark.parametrize("arguments", [["paragraph", "-o", "out"], ["features", "-o", "out/table.csv"]])
def test_a_read_only_folder_is_named(arguments, cli, tmp_path, monkeypatch):
    write(tmp_path / "talk.txt", TIDES)
    (tmp_path / "out").mkdir()
    monkeypatch.setattr(os, "access", lambda path, mode: (Path(path).name, mode) != ("out", os.W_OK))
    assert "error: out: it could not be written (the folder is read-only)" in cli(*arguments, "talk.txt").err


def test_a_refusal_by_the_disk_is_no_fault_in_speechseg(cli, tmp_path, monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError(13, "Permission denied", str(path))

    write(tmp_path / "talk.txt", TIDES)
    monkeypatch.delenv("SPEECHSEG_DEBUG")
    monkeypatch.setattr(Path, "unlink", refuse)
    said = cli("paragraph", "talk.txt", "-o", "out").err
    assert ("Permission denied" in said, "fault in speechseg" in said) == (True, False)


@posix
def test_a_rewrite_keeps_the_mode_and_follows_a_link(cli, tmp_path):
    write(tmp_path / "talk.txt", TIDES)
    cli("paragraph", "talk.txt", "-o", "out")
    (link := tmp_path / "out/talk.txt").rename(target := tmp_path / "site.txt")
    link.symlink_to(target)
    target.chmod(0o640)
    cli("paragraph", "talk.txt", "-o", "out", "--max-words", 1)
    assert (link.is_symlink(), "\n\n" in target.read_text(), target.stat().st_mode & 0o777) == (True, True, 0o640)


@posix
def test_a_link_does_not_lead_a_write_to_an_input(cli, tmp_path):
    source = write(tmp_path / "in/talk.txt", TIDES)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/talk.txt").symlink_to(source)
    assert "it is an input" in cli("paragraph", "in", "-o", "out", "--force").err
    assert source.read_text() == TIDES


@posix
def test_a_pipe_is_written_into(tmp_path):
    transcript, pipe = speechseg.paragraph(text=TIDES), tmp_path / "pipe.txt"
    os.mkfifo(pipe)
    with pytest.raises(speechseg.SpeechsegError, match="nothing reads from it"):
        speechseg.save(transcript, pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        speechseg.save(transcript, pipe)
        assert reader.read().strip() == TIDES
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]


def test_the_state_holds_no_absolute_path(cli, tmp_path):
    write(tmp_path / "my talks/talk.srt", srt(TIDES))
    write(tmp_path / "other/talk.txt", BREAD)
    write(tmp_path / "other/talk.json", "{")
    cli("run", "ted", "corpus=my talks", "out=out", "formats=json,txt")
    for source in ("other", "other/talk.json"):
        cli("paragraph", tmp_path / source, "-o", tmp_path / "out")
        files = [path for path in (tmp_path / "out/.speechseg").rglob("*") if path.is_file()]
        assert len(files) > 5
        assert [path for path in files if tmp_path.name.encode() in path.read_bytes()] == []


@posix
def test_only_a_short_way_is_stored(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    assert nearby_path("/home/ann/in/talk", Path("/home/ann/out")) == "../in/talk"
    assert nearby_path("/home/ann/in/talk", Path("/srv/site")) is None
    assert nearby_path("/home/ann/in/talk", Path("/home/site")) is None


@pytest.mark.parametrize(("source", "out"), [("there/in", "there/out"), ("here/in", "far/away/out")])
def test_a_folder_that_was_moved_knows_its_recordings(source, out, cli, tmp_path):
    write(tmp_path / "here/in/talk.txt", TIDES)
    cli("paragraph", "here/in", "-o", "here/out")
    shutil.move("here", "there") if source == "there/in" else os.renames("here/out", out)
    assert "1 already done" in cli("paragraph", source, "-o", out).err
    write(tmp_path / source / "talk.txt", TIDES.replace("twice", "once"))
    assert "warning" not in cli("paragraph", source, "-o", out).err
    assert "once" in (tmp_path / out / "talk.txt").read_text()
