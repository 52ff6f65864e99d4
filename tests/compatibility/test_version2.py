"""version2/ holds what release a261cd4 wrote or shipped. Its chapter model was cut to a few cues and words."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

import speechseg
from speechseg.workflows.recipe import load_recipe
from tests.builders import TALK_TEXT, srt, write

STORED = Path(__file__).parent / "version2"
MODEL = STORED / "adapted-model"
DIALOGUE = STORED.parent / "version1/dialogue.vtt"


@pytest.fixture
def out(tmp_path):
    out = shutil.copytree(STORED / "results", tmp_path / "out")
    (out / "state").rename(out / ".speechseg")
    return out


def test_its_records_are_converted_and_still_know_their_recording(out, cli, tmp_path):
    other = write(tmp_path / "dialogue.srt", srt("Another recording."))
    assert "it is the result of another recording" in cli("paragraph", other, "-o", out, "--model", MODEL).err
    assert [path for path in out.glob(".speechseg/*/*") if "/course" in path.read_text()] == []
    assert "warning" not in cli("paragraph", DIALOGUE, "-o", out, "--model", MODEL).err
    # The stored result has timestamps, and this run asks for none.
    assert "[00:" not in (out / "dialogue.txt").read_text()


def test_its_results_are_no_reference(out, cli):
    assert "speechseg's own unedited results" in cli("evaluate", out).err


def test_its_json_gives_its_text():
    transcript = speechseg.read(STORED / "results/dialogue.json")
    assert speechseg.render(transcript, timestamps=True) == (STORED / "results/dialogue.txt").read_text()


def test_its_chapter_model(cli, tmp_path):
    write(tmp_path / "in/talk.txt", TALK_TEXT)
    keys = ("keep_breaks=true", "chapter_words=150", f"chapter_model={STORED / 'chapters.json'}", f"model={MODEL}")
    cli("run", "ted", "corpus=in", "out=out", "formats=json", *keys)
    chapters = json.loads((tmp_path / "out/talk.json").read_bytes())["chapters"]
    assert [(chapter["paragraph"], chapter["title"]) for chapter in chapters] == [
        (0, "Good evening"),
        (1, "Start with a jar"),
        (2, "Inside the jar"),
    ]


def test_its_training_recipe():
    stored = yaml.safe_load((path := STORED / "train-recipe.yaml").read_text())["train"]
    assert load_recipe(str(path)).train.tagger.model_dump(mode="json").items() >= stored["tagger"].items()
