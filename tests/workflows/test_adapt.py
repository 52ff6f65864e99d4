import json
import random

import pytest

import speechseg
from speechseg.training.adapter import fit_adapter
from tests.builders import TALK_TEXT, write
from tests.corpora import WORDS


def in_house_style(draw):
    """A paragraph opens at each "And", which the bundled model takes to go on."""

    def sentence(first):
        return " ".join([first, *draw.choices(WORDS, k=draw.randint(4, 9))]) + "."

    paragraphs = [
        [sentence("And"), *(sentence(draw.choice(["Now", "The"])) for _ in range(draw.randint(2, 4)))] for _ in range(8)
    ]
    return "\n\n".join(map(" ".join, paragraphs))


@pytest.mark.bundled
def test_it_learns_a_style_that_the_bundled_model_lacks(cli, tmp_path):
    draw = random.Random(0)
    for number in range(12):
        write(tmp_path / "mine" / f"{number}.txt", in_house_style(draw))
    result = cli("run", "recipes/adapt.yaml", "corpus=mine", "jobs=1")
    assert result.code == 0
    assert "warning" not in result.err
    assert "before" in result.out
    scores = json.loads((tmp_path / "runs/adapt/scores.json").read_text())
    assert len(scores["set_aside"]) == 12
    assert scores["before"]["f1"] < 0.5 < 0.9 < scores["after"]["f1"]
    text = in_house_style(draw)
    assert speechseg.paragraph(text=text, model=tmp_path / "runs/adapt/model").text == text
    assert "never overwritten" in cli("run", "adapt", "corpus=mine", "model=runs/adapt/model").err


def test_it_warns_where_the_default_model_already_has_the_style(cli, tmp_path):
    for number in range(4):
        write(tmp_path / "mine" / f"{number}.txt", speechseg.paragraph(text=f"Lecture {number}. {TALK_TEXT}").text)
    assert "the new model is no better" in cli("run", "adapt", "corpus=mine", "jobs=1").err


def test_each_recording_is_set_aside_once_and_the_saved_model_has_them_all(cli, tmp_path, monkeypatch):
    def spy(fusion, recordings, penalty):
        left_out.append(set("abcde") - {table["doc_id"][0] for table, _ in recordings})
        return fit_adapter(fusion, recordings, penalty)

    left_out, draw = [], random.Random(0)
    monkeypatch.setattr("speechseg.workflows.adapt.fit_adapter", spy)
    for name in "abcde":
        write(tmp_path / "mine" / f"{name}.txt", in_house_style(draw))
    cli("run", "adapt", "corpus=mine", "jobs=1", "adapt.set_aside=0.4")
    order = json.loads((tmp_path / "runs/adapt/scores.json").read_text())["set_aside"]
    assert sorted(order) == list("abcde")
    assert left_out == [set(order[:2]), set(order[2:4]), set(order[4:]), set()]


def test_it_needs_two_paragraphed_recordings(cli, talk):
    write(talk.with_name("wall.txt"), " ".join(TALK_TEXT.split()))
    result = cli("run", "adapt", f"corpus={talk.parent}", "use_audio=false", "jobs=1")
    assert result.code == 1
    assert "leaving out 1 of 2" in result.err
    assert "at least two" in result.err
