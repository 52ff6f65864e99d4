"""Each kind of evidence that a bundled model takes must move its result, and it must do well on real speech."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import speechseg
from speechseg.models.inputs import FusionInputs, kind_of
from speechseg.models.registry import BUNDLED, load_model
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
    assert np.abs(probabilities(model) - with_everything[model]).max() > 0.01


def test_english_listens_to_pauses_pitch_and_loudness():
    assert {kind for model, kind in PAIRS if model == "english"} >= {"pauses", "f0", "intensity"}


def test_a_floor_on_real_talks(cli, data):
    result = cli("run", "ted", f"corpus={data / 'ted_aligned/prosody.jsonl.gz'}", "out=out", "pipeline=evaluate")
    assert result.code == 0
    with open("out/scores.json") as scores:
        assert json.load(scores)["k_kappa"] > 0.36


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
