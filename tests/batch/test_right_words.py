"""Of a recording's transcripts, the one that was named or corrected gives the words."""

import json
import os
import time

import docx
import pytest

import speechseg
from speechseg import SpeechsegWarning
from tests.builders import load, said, srt, times, write

CUES = ("Take 50 milligrams every morning.", "Drink a glass of water with it.")
OLD = " ".join(CUES)
NEW = OLD.replace("50", "15")


def changed(path, old="50", new="15", later=0):
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, (time.time() + later,) * 2)


def text(path):
    return " ".join(path.read_text().split())


@pytest.fixture
def whisper(tmp_path):
    """A recogniser's files, all written at once. Word n starts at n / 6 seconds."""
    words = [{"word": f" {word}", "start": at / 6, "end": at / 6 + 0.1} for at, word in enumerate(OLD.split())]
    write(tmp_path / "talk.json", {"segments": [{"words": words}]})
    write(tmp_path / "talk.txt", "\n".join(CUES))
    return write(tmp_path / "talk.srt", srt(*CUES))


@pytest.mark.parametrize(("old", "new"), [("50", "15"), ("50", "5.0"), (CUES[1], "")])
@pytest.mark.parametrize("name", ["talk.srt", "talk.txt"])
def test_the_named_file_gives_the_words_however_old(name, old, new, whisper, tmp_path):
    changed(tmp_path / name, old, new, later=-600)
    document = load(tmp_path / name)
    assert said(document) == OLD.replace(old, new).strip()
    assert f"used the words of {name}, which you named" in document.warning


@pytest.mark.parametrize("name", ["talk.srt", "talk.txt"])
def test_in_a_folder_the_later_file_gives_the_words_on_the_best_times(name, whisper, tmp_path):
    changed(tmp_path / name, later=60)
    document = load(tmp_path)
    assert said(document) == NEW
    assert [start for start, _ in times(document)] == pytest.approx([at / 6 for at in range(12)], abs=1e-3)
    assert f"used the words of {name}, which was changed later" in document.warning
    assert '"Take 15 milligrams every", where talk.json has "Take 50 milligrams every"' in document.warning


@pytest.mark.parametrize("cut", range(3))
def test_a_sentence_that_was_cut_takes_its_times_with_it(cut, tmp_path):
    sentences = ["The tide is in.", "The moon is in.", "The sea is in."]
    words = [{"word": word, "start": at, "end": at + 0.5} for at, word in enumerate(" ".join(sentences).split())]
    write(tmp_path / "talk.json", words)
    del sentences[cut]
    document = load(write(tmp_path / "talk.txt", " ".join(sentences)))
    assert [word.start for word in document.words] == [at for at in range(12) if at // 4 != cut]


def test_without_a_clearly_later_file_the_order_stands_and_the_difference_is_shown(whisper, tmp_path):
    changed(whisper, later=1)
    document = load(tmp_path)
    assert said(document) == OLD
    assert 'where talk.srt has "Take 15 milligrams every"' in document.warning


def test_files_that_agree_get_no_warning(whisper, tmp_path):
    changed(whisper, "50", "50", later=60)
    document = load(tmp_path)
    assert (document.warnings, document.words[1].start) == ((), pytest.approx(1 / 6, abs=1e-3))


def test_later_notes_do_not_hide_a_correction(whisper, tmp_path):
    changed(whisper, later=60)
    changed(write(tmp_path / "talk.txt", "Ask about parking."), later=600)
    assert said(load(tmp_path)) == NEW


def test_a_later_aligners_output_still_takes_the_words_from_its_text(tmp_path):
    write(tmp_path / "talk.txt", "Take fifteen, please.")
    lines = [f"talk 1 {at} 0.5 {word}" for at, word in enumerate(["take", "fifty", "please"])]
    changed(aligned := write(tmp_path / "talk.ctm", "\n".join(lines)), later=60)
    assert said(load(tmp_path)) == said(load(aligned)) == "Take fifteen, please."


def test_a_named_file_that_cannot_be_read_is_an_error(whisper):
    with pytest.raises(speechseg.SpeechsegError, match=r"talk\.srt: the file is empty"):
        load(write(whisper, ""))


def test_a_finished_run_notices_which_file_is_now_the_later(cli, whisper, tmp_path):
    changed(whisper)
    arguments = ["paragraph", ".", "-o", "out", "-f", "txt,json", "--cache", ".cache"]
    cli(*arguments)
    assert text(tmp_path / "out/talk.txt") == OLD
    changed(whisper, later=60)
    assert "Take 50" in cli(*arguments).err
    assert text(tmp_path / "out/talk.txt") == NEW
    assert "50 milligrams" not in (tmp_path / "out/talk.json").read_text()


def test_python_and_recipes_follow_the_same_rule(cli, whisper, tmp_path_factory, tmp_path):
    changed(whisper, later=60)
    with pytest.warns(SpeechsegWarning, match="used the words of talk.srt"):
        assert speechseg.paragraph(tmp_path).text.split() == NEW.split()
    out = tmp_path_factory.mktemp("out")
    cli("run", "ted", "corpus=.", f"out={out}")
    assert text(out / "talk.txt") == NEW


def test_an_unedited_result_is_no_input(cli, tmp_path):
    source = write(tmp_path / "talk.srt", srt(*CUES))
    cli("paragraph", "talk.srt", "-o", ".", "-f", "txt,json,md,vtt,jsonl")
    changed(source, later=-600)
    assert "warning" not in cli("paragraph", ".", "-o", "pub").err
    assert [text(path) for path in (tmp_path / "pub").glob("*.txt")] == [NEW]
    assert cli("paragraph", "talk.json").out.split() == OLD.split()


def test_an_unedited_result_is_no_reference_unless_it_is_named(cli, tmp_path):
    write(tmp_path / "talk.srt", srt(*CUES))
    for out in (".", "out"):
        cli("paragraph", "talk.srt", "-o", out, "--max-words", 1)
        result = cli("evaluate", out)
        assert (result.code, "no reference" in result.err) == (1, True)
    assert json.loads(cli("evaluate", "out/talk.txt", ".", "--json").out)["f1"] == 1


@pytest.mark.parametrize("suffix", ["md", "json", "txt", "vtt"])
def test_an_edited_result_gives_the_words(suffix, cli, tmp_path):
    source = write(tmp_path / "talk.srt", srt(*CUES))
    cli("paragraph", ".", "-o", ".", "-f", "md,json,txt,vtt")
    # As after a copy of the folder, its time says nothing.
    changed(edited := tmp_path / f"talk.{suffix}", "Take 50", "Take 15", later=-600)
    assert f"used the words of talk.{suffix}" in cli("paragraph", ".", "-o", "pub", "-f", "json").err
    assert [(one.text, one.start) for one in speechseg.read("pub/talk.json").sentences] == [
        (CUES[0].replace("50", "15"), 0),
        (CUES[1], pytest.approx(1, abs=0.2 * (suffix == "vtt"))),
    ]
    assert cli("paragraph", ".", "-o", ".", "-f", suffix, "--force").code == 0
    assert "Take 15" in edited.read_text()
    changed(source, "50", "5", later=60)
    assert cli("paragraph", ".").out.startswith("Take 5 ")


def test_subtitles_from_a_corrected_docx(cli, tmp_path):
    write(tmp_path / "in/talk.srt", srt(*CUES))
    cli("paragraph", "in", "-o", "out", "-f", "docx,json", "--timestamps")
    document = docx.Document(str(tmp_path / "out/talk.docx"))
    for run in (run for paragraph in document.paragraphs for run in paragraph.runs):
        run.text = run.text.replace("50", "15")
    document.save(str(tmp_path / "out/talk.docx"))
    beside = cli("paragraph", "out/talk.docx", "-f", "srt")
    assert "Take 15" in beside.out
    assert "--> 00:00:02,000" in beside.out
    assert "guessed" not in beside.err

    (tmp_path / "out/talk.json").unlink()
    assert "times are guessed" in cli("paragraph", "out/talk.docx", "-f", "srt").err
    with pytest.warns(SpeechsegWarning, match="times are guessed"):
        speechseg.render(speechseg.paragraph("out/talk.docx"), "vtt")


def test_align_runs_twice_and_its_grid_is_an_input(cli, tmp_path, monkeypatch):
    def align(document, audio):
        words = [speechseg.Word(word.text, at, at + 0.5) for at, word in enumerate(document.words)]
        return type(document)(document.id, tuple(words)), 20.0

    pytest.importorskip("pocketsphinx", reason="the [align] extra is not installed")
    monkeypatch.setattr("speechseg.audio.alignment.align", align)
    write(tmp_path / "a.wav", b"not opened")
    for words in (OLD, NEW):
        write(tmp_path / "a.txt", words)
        result = cli("align", "a.wav", "a.txt", "-o", "a.TextGrid")
        assert (result.code, result.err) == (0, "")
    assert '"15"' in (tmp_path / "a.TextGrid").read_text()
    assert load(tmp_path).words[3].start == 3


@pytest.mark.parametrize("given", ["talk.srt", "."])
def test_a_correction_of_white_space_alone_is_kept(given, whisper, tmp_path):
    changed(whisper, "every morning", "everymorning", later=60)
    assert said(load(tmp_path / given)) == OLD.replace("every morning", "everymorning")


@pytest.mark.parametrize("other", ["talk.srt", "talk.json"])
@pytest.mark.parametrize("later", [-60, 60])
def test_two_files_that_were_both_corrected_are_named(other, later, cli, tmp_path):
    write(tmp_path / "talk.srt", srt(*CUES))
    cli("paragraph", ".", "-o", ".", "-f", "md,json")
    changed(tmp_path / "talk.md", "glass", "cup")
    assert "both" not in cli("paragraph", ".").err
    changed(tmp_path / other, "Take 50", "Take 15", later=later)
    result = cli("paragraph", ".")
    loser = other if "cup" in result.out else "talk.md"
    assert f"were both changed, and any correction in {loser} alone is lost" in result.err


def test_a_correction_of_a_corrected_result_loses_nothing(cli, tmp_path):
    write(tmp_path / "talk.srt", srt(*CUES))
    cli("paragraph", ".", "-o", ".", "-f", "md")
    changed(tmp_path / "talk.md", "glass", "cup")
    cli("paragraph", ".", "-o", ".", "-f", "json")
    changed(tmp_path / "talk.json", "Take 50", "Take 15", later=60)
    result = cli("paragraph", ".")
    assert result.out.split() == NEW.replace("glass", "cup").split()
    assert "both" not in result.err
    assert cli("convert", "talk.json").err == ""


@pytest.mark.parametrize("corrected", ["in/a/talk.en.srt", "out/a/talk.md"])
def test_a_saved_result_says_that_another_file_was_corrected_since(corrected, cli, tmp_path):
    write(tmp_path / "in/a/talk.en.srt", srt(*CUES))
    cli("paragraph", "in", "-o", "out", "-f", "md,json")
    assert cli("convert", "out").err == ""
    changed(path := tmp_path / corrected)
    assert f"{path.name} was changed since" in cli("convert", "out", "-o", "pub").err
    with pytest.warns(SpeechsegWarning, match=f"{path.name} was changed since"):
        speechseg.read("out/a/talk.json")


def test_a_new_format_says_that_it_lacks_the_corrections_beside_it(cli, tmp_path):
    write(tmp_path / "in/talk.srt", srt(*CUES))
    cli("paragraph", "in", "-o", "out", "-f", "md")
    assert "warning" not in cli("paragraph", "in", "-o", "out", "-f", "txt").err
    changed(tmp_path / "out/talk.md")
    assert "talk.md was edited, and the new files lack" in cli("paragraph", "in", "-o", "out", "-f", "docx").err


def test_words_corrected_in_place_still_win_after_python_saves_them(cli, tmp_path):
    write(tmp_path / "talk.srt", srt(*CUES))
    cli("paragraph", ".", "-o", ".", "-f", "json")
    changed(tmp_path / "talk.json", '"text": "50"', '"text": "15"')
    with pytest.warns(SpeechsegWarning, match="moved the earlier"):
        speechseg.save(speechseg.read("talk.json"), "talk.json")
    assert cli("paragraph", ".").out.split() == NEW.split()


def test_a_correction_is_published_in_a_subfolder_of_the_results(cli, tmp_path):
    write(tmp_path / "in/a/talk.srt", srt(*CUES))
    cli("paragraph", "in", "-o", "out", "-f", "json,txt")
    changed(tmp_path / "out/a/talk.json", "Take 50", "Take 15")
    assert cli("convert", "out/a/talk.json", "-o", "out/a").code == 0
    assert text(tmp_path / "out/a/talk.txt") == NEW
    changed(tmp_path / "out/a/talk.json", "Take 15", "Take 5")
    assert cli("convert", "out", "-o", "out").code == 0
    assert text(tmp_path / "out/a/talk.txt").startswith("Take 5 ")
