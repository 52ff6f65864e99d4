"""version1/ holds what release 7ea073d wrote. Those files are never made again: later code must agree with them.

The adapted model is tiny, and was fitted on made-up text and the synthetic sample.
"""

import json
import re
import shutil
from pathlib import Path

import docx
import pandas as pd
import pytest
from praatio import textgrid

import speechseg
from speechseg.workflows.recipe import load_recipe
from tests.builders import TALK_TEXT

STORED = Path(__file__).parent / "version1"
ADAPTED = STORED / "adapted-model"
PREDICTIONS = json.loads((STORED / "predictions.json").read_bytes())
UNPUNCTUATED = re.sub(r'[.,?!"]', "", " ".join(TALK_TEXT.lower().split()[:80]))
# int8 arithmetic differs a little between processors.
TOLERANCE = 0.01


@pytest.mark.parametrize("form", ["audio", "times", "text"])
def test_an_adapted_models_probabilities_and_paragraphs(form, talk):
    arguments = {
        "audio": {"source": talk.parent},
        "times": {"source": talk.parent, "use_audio": False},
        "text": {"text": TALK_TEXT},
    }[form]
    transcript = speechseg.paragraph(model=ADAPTED, **arguments)
    expected = PREDICTIONS[f"adapted/{form}"]
    probabilities = [sentence.break_probability for sentence in transcript.sentences[:-1]]
    assert probabilities == pytest.approx(expected["probabilities"], abs=TOLERANCE)
    assert [len(paragraph.words) for paragraph in transcript.paragraphs] == expected["paragraph_words"]
    assert transcript.text.split() == TALK_TEXT.split()


def test_an_adapted_model_punctuates_by_the_bundled_tagger():
    text = speechseg.paragraph(text=UNPUNCTUATED, model=ADAPTED, punctuate=True).text
    assert re.sub("[.,?]", "", text.lower()).split() == UNPUNCTUATED.split()
    assert len(re.findall(r"[.?]\s+[A-Z]", text)) >= 3


def content(path):
    if path.suffix == ".docx":
        return [[(run.text, run.bold) for run in block.runs] for block in docx.Document(str(path)).paragraphs]
    if path.suffix == ".TextGrid":
        return {tier.name: tier.entries for tier in textgrid.openTextgrid(str(path), includeEmptyIntervals=True).tiers}
    if path.suffix == ".json":
        paragraphs = speechseg.read(path).paragraphs
        return [[(one.words, one.start, one.end) for one in paragraph.sentences] for paragraph in paragraphs]
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", ["txt", "md", "json", "jsonl", "docx", "vtt", "srt", "TextGrid"])
def test_output_formats(suffix, cli, tmp_path):
    cli(
        "paragraph",
        STORED / "dialogue.vtt",
        "-o",
        "out",
        "-f",
        suffix,
        "--timestamps",
        "--cues",
        "paragraph",
        "--model",
        ADAPTED,
    )
    assert content(tmp_path / f"out/dialogue.{suffix}") == content(STORED / f"results/dialogue.{suffix}")


@pytest.mark.parametrize("suffix", ["json", "TextGrid"])
def test_stored_results_open_whole(suffix, tmp_path):
    stored = shutil.copy(STORED / f"results/dialogue.{suffix}", tmp_path)
    expected = re.sub(r"\[[\d:]+\] ", "", content(STORED / "results/dialogue.txt")).strip()
    assert speechseg.paragraph(stored, keep_breaks=True).text == expected


@pytest.mark.parametrize(("level", "every"), [("sentence", 4), ("word", 10), ("frame", 200)])
def test_tables(level, every, talk):
    expected = pd.read_parquet(STORED / f"{level}s.parquet")
    table = speechseg.features(talk.parent, level=level, model=ADAPTED).iloc[::every].reset_index(drop=True)
    # The stored values came through another Opus decoder. A minimum or a short word's slope shows that most.
    heard = [name for name in expected if name.startswith(("f0", "intensity"))]
    exact = expected.columns.drop(heard)
    pd.testing.assert_frame_equal(table[exact], expected[exact], atol=TOLERANCE)
    pd.testing.assert_frame_equal(table[heard], expected[heard], atol=0.6)
    assert (table[heard] - expected[heard]).abs().mean(axis=None) < 0.02
    assert table.attrs["units"].items() >= expected.attrs["units"].items()


def test_a_stored_table_gives_a_report(cli, tmp_path):
    pytest.importorskip("matplotlib", reason="the [report] extra is not installed")
    assert cli("report", STORED / "sentences.csv", "-o", "report.html").code == 0
    assert "Gaps between sentences: 5." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_keys_of_a_run_report(cli, tmp_path):
    cli("paragraph", STORED / "dialogue.vtt", "-o", "out", "--report", "report.json")
    report, before = (
        json.loads(path.read_bytes()) for path in (tmp_path / "report.json", STORED / "results/state/report.json")
    )
    assert report.keys() >= before.keys()
    assert report["recordings"][0].keys() >= before["recordings"][0].keys()


def test_a_recipe_with_its_pipeline_file(cli, tmp_path):
    result = cli("run", STORED / "recipe.yaml", f"pipeline={STORED / 'pipelines/paragraph.yaml'}", f"model={ADAPTED}")
    assert result.code == 0
    assert "warning" not in result.err
    assert (tmp_path / "runs/ted/synthetic_talk.txt").read_text(encoding="utf-8").split() == TALK_TEXT.split()
    assert pd.read_parquet(tmp_path / "runs/ted/features.parquet")["f0_mean"].notna().all()
    scores = json.loads((tmp_path / "runs/ted/scores.json").read_bytes())
    for name in ("k_kappa", "pk", "windowdiff", "precision", "recall", "f1"):
        assert {"documents", name, f"{name}_95"} <= scores.keys()


def test_the_budget_of_sentences_is_the_taggers():
    path = str(STORED / "train-recipe.yaml")
    assert load_recipe(path).train.tagger.minutes == 12
    assert load_recipe(path, ["train.tagger.minutes=3"]).train.tagger.minutes == 3
    tagger = load_recipe("train", ["train.sentences.steps=7", "train.sentences.batch=999"]).train.tagger
    assert (tagger.steps, tagger.batch) == (7, load_recipe("train").train.tagger.batch)
