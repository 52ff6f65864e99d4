"""Each kind of evidence that a bundled model takes must move its result, and it must do well on real speech."""

import json

import numpy as np
import pytest

import speechseg
from speechseg.models.inputs import Evidence, kind_of
from speechseg.models.registry import BUNDLED, load_model
from tests.builders import TALK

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
    values = Evidence.values

    def zeroed(evidence, names):
        return values(evidence, names) * np.array([kind_of(name) != kind for name in names], np.float32)

    monkeypatch.setattr(Evidence, "values", zeroed)
    assert np.abs(probabilities(model) - with_everything[model]).max() > 0.01


def test_english_listens_to_pauses_pitch_and_loudness():
    assert {kind for model, kind in PAIRS if model == "english"} >= {"pauses", "f0", "intensity"}


def test_a_floor_on_real_talks(cli, data):
    result = cli("run", "ted", f"corpus={data / 'ted_aligned/prosody.jsonl.gz'}", "out=out", "pipeline=evaluate")
    assert result.code == 0
    with open("out/scores.json") as scores:
        assert json.load(scores)["k_kappa"] > 0.36
