"""A file is replaced only if speechseg wrote it for this recording and it is unchanged, or it is empty, or by force."""

import json
import shutil

import pytest

from tests.builders import ROOT, TALK_TEXT, write

MINE = "My own work.\n"
TIDES = "The moon pulls the tides. They rise twice a day."
BREAD = "Yeast lifts the bread. It needs a warm place."
STORED = ROOT / "tests/compatibility/version1"


def run_report(out):
    return json.loads((out / ".speechseg/report.json").read_text())


@pytest.mark.parametrize("change", [["-f", "md,txt"], ["-f", "md", "--length", "long"]])
def test_an_edit_survives_a_run_with_other_settings(change, cli, tmp_path):
    write(tmp_path / "talk.txt", TIDES)
    cli("paragraph", "talk.txt", "-o", "out", "-f", "md")
    edited = write(tmp_path / "out/talk.md", MINE)
    result = cli("paragraph", "talk.txt", "-o", "out", *change)
    assert edited.read_text() == MINE
    assert result.code == 0
    assert "warning: talk: kept out/talk.md, as it was edited (--force replaces it)" in result.err
    assert run_report(tmp_path / "out")["kept"] == [{"path": "out/talk.md", "reason": "it was edited"}]
    cli("paragraph", "talk.txt", "-o", "out", *change, "--force")
    assert edited.read_text().strip() == TIDES


def test_the_other_formats_are_still_written(cli, tmp_path):
    write(tmp_path / "in/talk.txt", TIDES)
    own = write(tmp_path / "in/talk.md", MINE)
    cli("paragraph", "in", "-o", "in", "-f", "md,jsonl")
    assert own.read_text() == MINE
    assert TIDES in (tmp_path / "in/talk.jsonl").read_text()


def test_an_empty_file_and_an_unchanged_result_are_replaced(cli, tmp_path):
    write(tmp_path / "talk.txt", TIDES)
    result = write(tmp_path / "out/talk.txt", "")
    cli("paragraph", "talk.txt", "-o", "out")
    assert result.read_text().strip() == TIDES
    write(tmp_path / "talk.txt", TIDES + " A correction.")
    assert "warning" not in cli("paragraph", "talk.txt", "-o", "out").err
    assert result.read_text().strip().endswith("A correction.")


def test_another_recording_of_the_same_name_does_not_replace_a_result(cli, tmp_path):
    write(tmp_path / "week1/lecture.txt", TIDES)
    write(tmp_path / "week2/lecture.txt", BREAD)
    cli("paragraph", "week1", "-o", "out")
    assert "it is the result of" in cli("paragraph", "week2", "-o", "out").err
    assert (tmp_path / "out/lecture.txt").read_text().strip() == TIDES


def test_a_recording_that_was_moved_is_still_the_same(cli, tmp_path):
    write(tmp_path / "week1/lecture.txt", TIDES)
    cli("paragraph", "week1", "-o", "out")
    (tmp_path / "week1").rename(tmp_path / "archive")
    assert "warning" not in cli("paragraph", "archive", "-o", "out", "--max-words", 1).err
    assert "\n\n" in (tmp_path / "out/lecture.txt").read_text().strip()


def test_records_of_the_first_release_count(cli, tmp_path):
    out = shutil.copytree(STORED / "results", tmp_path / "out")
    (out / "state").rename(out / ".speechseg")
    write(out / "dialogue.md", MINE)
    cli("paragraph", STORED / "dialogue.vtt", "-o", out, "-f", "txt,md")
    assert (out / "dialogue.md").read_text() == MINE
    # The stored result has timestamps, and this run asks for none.
    assert "[00:" not in (out / "dialogue.txt").read_text()
    # Those records do not say which recording it was.
    [earlier] = out.glob(".speechseg/replaced/*/*")
    assert earlier.read_bytes() == (STORED / "results/dialogue.txt").read_bytes()


def test_a_recipe_keeps_every_edited_file(cli, tmp_path):
    write(tmp_path / "in/talk.txt", TALK_TEXT)
    arguments = ["run", "ted", "corpus=in", "out=out"]
    cli(*arguments)
    names = ["talk.txt", "features.parquet", "scores.json", "recipe.resolved.yaml"]
    edited = [write(tmp_path / "out" / name, MINE) for name in names]
    assert "force=true replaces it" in cli(*arguments).err
    assert [path.read_text() for path in edited] == [MINE] * 4
    assert {kept["path"] for kept in run_report(tmp_path / "out")["kept"]} == {f"out/{name}" for name in names}
    cli(*arguments, "force=true")
    assert MINE.encode() not in [path.read_bytes() for path in edited]
    assert "force" not in edited[-1].read_text()


def test_an_adapted_model_is_not_replaced_by_one_of_another_corpus(cli, tmp_path):
    for corpus in ("tides", "bread"):
        for number in range(2):
            write(tmp_path / corpus / f"{number}.txt", f"{corpus} {number}. {TIDES}\n\n{BREAD}")
    cli("run", "adapt", "corpus=tides", "jobs=1")
    out = tmp_path / "runs/adapt"
    before = {path: path.read_bytes() for path in [*out.glob("model/*"), out / "recipe.resolved.yaml"]}
    result = cli("run", "adapt", "corpus=bread", "jobs=1")
    assert result.code == 1
    assert "force=true" in result.err
    assert {path: path.read_bytes() for path in before} == before
    cli("run", "adapt", "corpus=bread", "jobs=1", "force=true")
    [aside] = (out / ".speechseg/replaced").iterdir()
    assert {path: (aside / path.relative_to(out)).read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["features", "talks", "--no-audio", "-o", "mine.csv"],
        ["report", "talks", "--no-audio", "-o", "mine.html"],
        ["align", "talks", "-o", "mine.TextGrid"],
        ["paragraph", "talks", "--no-audio", "-o", "out", "--report", "mine.json"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_named_file_of_the_users_is_refused(arguments, cli, talk, tmp_path):
    if library := {"report": "matplotlib", "align": "pocketsphinx"}.get(arguments[0]):
        pytest.importorskip(library, reason="its extra is not installed")
    own = write(tmp_path / arguments[-1], MINE)
    result = cli(*arguments)
    assert result.code == 1
    assert "add --force" in result.err
    assert own.read_text() == MINE


def test_a_table_of_its_own_is_replaced(cli, tmp_path):
    write(tmp_path / "talk.txt", TIDES)
    cli("features", "talk.txt", "-o", "table.csv")
    assert cli("features", "talk.txt", "-o", "table.csv", "--level", "word").code == 0
    assert len((tmp_path / "table.csv").read_text().splitlines()) == 1 + len(TIDES.split())


def test_an_earlier_output_folder_is_not_read_as_input(cli, tmp_path):
    write(tmp_path / "in/talk.txt", TIDES)
    cli("paragraph", "in", "-o", "in/first")
    assert "1 done" in cli("paragraph", "in", "-o", "in/second").err


def test_installing_the_aligner_redoes_only_what_needs_it(cli, talk, monkeypatch):
    def is_installed(answer):
        for module in ("batch.outputs", "pipeline.stages.align"):
            monkeypatch.setattr(f"speechseg.{module}.can_align", lambda: answer)

    pytest.importorskip("pocketsphinx", reason="the [align] extra is not installed")
    talk.with_suffix(".TextGrid").unlink()
    write(talk.with_name("text_alone.txt"), TIDES)
    for answer, redone in ((False, [True, True]), (True, [True, False])):
        is_installed(answer)
        messages = [cli("paragraph", f"talks/{name}.txt", "-o", "out").err for name in ("talk", "text_alone")]
        assert ["1 done" in message for message in messages] == redone
