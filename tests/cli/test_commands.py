import json
import subprocess
import sys

import pandas as pd
import pytest
import soundfile

from speechseg.featurizers.table import COLUMNS
from tests.builders import ROOT, TALK_TEXT, run_process, voice, write


def modules_after(code):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    return set(
        subprocess.run(
            [sys.executable, "-c", listing + code], cwd=ROOT, capture_output=True, text=True, check=True
        ).stderr.split()
    )


def test_one_input_is_printed(talk, tiny_model):
    result = run_process("paragraph", talk, "--model", tiny_model)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.split() == TALK_TEXT.split()
    assert result.stdout.count("\n\n") >= 3


def test_help_and_paragraphing_stay_light(talk, tiny_model):
    run = "from speechseg.cli import main; sys.argv[1:] = {!r}; main()"
    assert not modules_after(run.format(["--help"])) & {"numpy", "pandas", "onnxruntime"}
    loaded = modules_after(run.format(["paragraph", str(talk), "--model", str(tiny_model)]))
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "transformers", "sklearn"}


def test_several_formats_from_one_run(cli, talk, tmp_path):
    assert (
        cli(
            "paragraph", talk.parent, "-o", "out", "--format", "txt,md,docx", "-f", "json", "-f", "srt,vtt,TextGrid"
        ).code
        == 0
    )
    assert {path.suffix for path in (tmp_path / "out").glob("talk.*")} == {
        ".txt",
        ".md",
        ".docx",
        ".json",
        ".srt",
        ".vtt",
        ".TextGrid",
    }
    data = json.loads((tmp_path / "out/talk.json").read_text())
    assert data["version"] == 2
    assert data["evidence"] == ["text", "times", "audio"]
    (tmp_path / "out/talk.txt").rename(tmp_path / "first.txt")
    assert cli("paragraph", "out/talk.json", "--keep-breaks").out == (tmp_path / "first.txt").read_text()


@pytest.mark.parametrize("out", ["talks", "link"])
def test_an_input_is_never_overwritten(out, cli, talk, tmp_path):
    (tmp_path / "link").symlink_to(talk.parent)
    result = cli("paragraph", talk.with_suffix(".opus"), "-o", out)
    assert result.code == 1
    assert "never overwritten" in result.err
    assert talk.read_text() == TALK_TEXT


def test_bad_input_is_explained(cli, talk, tmp_path):
    write(tmp_path / "empty.txt", " \n")
    (tmp_path / "broken.srt").symlink_to("nowhere")
    talk.with_suffix(".opus").unlink()
    soundfile.write(talk.with_suffix(".wav"), voice(120, 5), 16000)
    for arguments, message in [
        (["paragraph", "missing.txt"], "missing.txt: there is no such file"),
        (["paragraph", "empty.txt"], "empty.txt: the file is empty"),
        (["paragraph", ".", "-o", "out", "-j", 1], "broken.srt: it could not be read"),
        (["paragraph", talk], "talk.wav: the audio is shorter than its transcript"),
        (["paragraph", talk, "--format", "pdf"], "Choose from txt"),
        (["paragraph", talk, "empty.txt"], "Add -o DIR"),
        (["paragraph", talk, "-o", "empty.txt"], "go to a folder"),
        (["features", talk, "-o", "table.xlsx"], ".parquet or .csv"),
    ]:
        result = cli(*arguments)
        assert result.code == 1, result.err
        assert message in result.err
    assert cli("paragraph", talk, "--no-audio").code == 0


def test_a_missing_extra_gives_its_install_command(cli, talk, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    talk.with_suffix(".opus").rename("alone.opus")
    assert 'pip install ".[asr]"' in cli("paragraph", "alone.opus").err


def test_feature_tables(cli, talk, tmp_path):
    write(talk.with_name("=sum.txt"), "=1+1 is text. @home too.")
    for name in ("table.parquet", "table.csv"):
        assert cli("features", talk.parent, "-o", name).code == 0
    parquet, csv = pd.read_parquet(tmp_path / "table.parquet"), pd.read_csv(tmp_path / "table.csv")
    assert {name: str(kind) for name, kind in parquet.dtypes.items()} == {
        column.name: column.dtype for column in COLUMNS
    }
    assert parquet.attrs["version"] == 1
    assert parquet.attrs["units"]["f0_mean"] == "semitones"
    assert parquet["text"][0] == "=1+1 is text."
    assert csv.loc[:1, ["doc_id", "text"]].to_numpy().tolist() == [
        ["'=sum", "'=1+1 is text."],
        ["'=sum", "'@home too."],
    ]
    pd.testing.assert_series_equal(parquet["f0_mean"], csv["f0_mean"])


def test_an_output_folder_inside_the_input_must_be_new(cli, tmp_path):
    write(tmp_path / "in/a.txt", "Outer.")
    inner = write(tmp_path / "in/course/a.txt", "Inner.")
    assert cli("paragraph", "in", "-o", "in/course").code == 1
    assert inner.read_text() == "Inner."
    assert "2 done" in cli("paragraph", "in", "-o", "in/out").err
    assert "0 done, 2 already done" in cli("paragraph", "in", "-o", "in/out").err


def test_kept_breaks_include_a_paragraph_of_applause(cli, tmp_path):
    cues = [(0, "Thank you."), (2000, "(Applause)"), (9000, "One more thing.")]
    write(tmp_path / "a.json", {"paragraphs": [{"cues": [{"time": time, "text": text}]} for time, text in cues]})
    assert cli("paragraph", "a.json", "--keep-breaks").out == "Thank you.\n\n(Applause)\n\nOne more thing.\n"
    assert cli("paragraph", "a.json").out == "Thank you. (Applause) One more thing.\n"


def test_json_of_unpunctuated_captions_can_be_scored(cli, tmp_path):
    words = [word.strip('.,?:;"') for word in TALK_TEXT.lower().split()]
    cues = [
        {"text": " ".join(words[at : at + 8]), "start": at / 3, "end": at / 3 + 2} for at in range(0, len(words), 8)
    ]
    write(tmp_path / "saved.json", cli("paragraph", write(tmp_path / "a.json", cues), "-f", "json").out)
    assert json.loads(cli("evaluate", "saved.json", "saved.json", "--json").out)["f1"] == 1
    assert json.loads(cli("evaluate", "saved.json", "--json").out)["f1"] > 0.5


def test_features_can_keep_a_break_inside_a_sentence(cli, tmp_path):
    path = write(tmp_path / "a.txt", "We mix the flour and\n\nthen we wait. It rises.")
    assert cli("features", path, "-o", "table.csv", "--keep-breaks").code == 0
    assert pd.read_csv(tmp_path / "table.csv")["text"].tolist() == [
        "We mix the flour and",
        "then we wait.",
        "It rises.",
    ]
