"""Each kind of evidence that a bundled model takes must move its result, and it must do well on real speech."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import speechseg
from speechseg.io.objects import documents_from_text
from speechseg.models.inputs import FusionInputs, kind_of
from speechseg.models.manifest import borrowed_tagger
from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options
from tests.builders import TALK, write

PAIRS = sorted(
    {(name, kind_of(one)) for name in BUNDLED for one in load_model(BUNDLED[name]).fusion.manifest.inputs.names}
    - {(name, None) for name in BUNDLED}
)


def probabilities(model):
    return np.array([one.break_probability for one in speechseg.paragraph(TALK.parent, model=model).sentences[:-1]])


@pytest.fixture(scope="module")
def with_everything():
    return {name: probabilities(name) for name in BUNDLED}


@pytest.mark.parametrize(("model", "kind"), PAIRS)
def test_zeroing_a_kind_of_evidence_moves_the_result(model, kind, with_everything, monkeypatch):
    values = FusionInputs.values

    def zeroed(evidence, names):
        return values(evidence, names) * np.array([kind_of(name) != kind for name in names], np.float32)

    monkeypatch.setattr(FusionInputs, "values", zeroed)
    assert np.abs(probabilities(model) - with_everything[model]).max() > 0.002


def test_english_listens_to_pauses_pitch_and_loudness():
    assert {kind for model, kind in PAIRS if model == "english"} >= {"pauses", "f0", "intensity"}


@pytest.mark.bundled
def test_a_floor_on_real_talks(cli, data):
    result = cli("run", "ted", f"corpus={data / 'ted_aligned/prosody.jsonl.gz'}", "out=out", "pipeline=evaluate")
    assert result.code == 0
    with open("out/scores.json") as scores:
        assert json.load(scores)["k_kappa"] > 0.3


def test_the_table_has_praats_pitch_and_the_probabilities_of_the_paragraphs(with_everything, tmp_path):
    def table(tracker):
        folder = shutil.copytree(BUNDLED["english"], tmp_path / tracker)
        manifest = json.loads((folder / "manifest.json").read_bytes())
        write(folder / "manifest.json", manifest | {"pitch_tracker": tracker})
        return speechseg.features(TALK.parent, model=folder)

    fast, praat = table("fast"), table("praat")
    assert fast["f0_median"].tolist() == praat["f0_median"].tolist()
    assert fast["break_probability"][:-1].tolist() == pytest.approx(with_everything["english"], abs=1e-4)
    assert fast["break_probability"][:-1].tolist() != praat["break_probability"][:-1].tolist()


def test_paragraphing_does_not_start_praat():
    call = f"import speechseg, sys; speechseg.paragraph({str(TALK.parent)!r}); sys.exit('parselmouth' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", call]).returncode == 0


def test_the_default_models_allow_commercial_use_and_never_saw_ted_or_ocw():
    for name in ("english", "multilingual", "open"):
        manifest = load_model(BUNDLED[name]).manifest
        assert manifest.commercial_use
        assert not {corpus["name"] for corpus in manifest.training["settings"]["text"]} & {"ted", "ocw"}


def test_multilingual_describes_the_tagger_that_it_borrows():
    manifest = load_model(BUNDLED["multilingual"]).manifest
    assert manifest.model_dump(include={"tagger", "sentences"}) == borrowed_tagger("open")


def test_a_style_is_a_small_folder_over_the_bundled_backbone(cli, tmp_path):
    for name in "ab":
        write(tmp_path / f"mine/{name}.txt", f"We begin with {name}. It is short.\n\nNow we end. Thank you.")
    assert cli("run", "adapt", "corpus=mine", "model=english", "out=style").code == 0
    assert sum(path.stat().st_size for path in (tmp_path / "style/model").rglob("*")) < 10_000_000
    assert speechseg.paragraph(text="good morning", model="style/model", punctuate=True).text == "Good morning."


def test_only_the_ends_that_the_tagger_wrote_are_in_doubt():
    def doubts(text):
        (document,) = documents_from_text(text)
        finished = Pipeline.of(Options(model="english"), ["punctuate"])(document)
        return [word.text for word, doubt in zip(finished.words, finished.end_doubts, strict=True) if doubt]

    assert doubts("Thank you all for coming tonight. My name is John.") == []
    assert doubts("thank you all for coming tonight my name is john") == ["tonight"]
