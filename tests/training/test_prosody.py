"""The prosodic weights and their ablation, on made-up talks in which only the pitch marks a break."""

import numpy as np
import pytest

from speechseg.core.layers import Encoded
from speechseg.evaluation.scoring import Reference
from speechseg.featurizers.table import COLUMNS, typed_frame
from speechseg.models.decoding import Constraints
from speechseg.models.inputs import FusionInputs
from speechseg.models.manifest import Decoding
from speechseg.training.fusion_inputs import STATE_SIZE
from speechseg.training.samples import Sample
from speechseg.training.settings import FusionSettings

pytest.importorskip("torch", reason="the [train] extra is not installed")
SIZE = 120


def talk(speaker):
    draw = np.random.default_rng(speaker)
    ends, first_words = draw.random(SIZE) < 0.2, 10 * np.arange(SIZE)
    whole_numbers = {column.name: [0] * SIZE for column in COLUMNS if column.dtype in ("int64", "bool")}
    contours = {
        column.name: draw.normal(4 * ends * column.name.startswith("f0_"))
        for column in COLUMNS
        if column.name.startswith(("f0_", "intensity_"))
    }
    own = {"word_count": [10] * SIZE, "first_word": first_words, "reference_break": [*ends[:-1], None]}
    table = typed_frame(COLUMNS, whole_numbers | contours | own, SIZE)
    evidence = FusionInputs(table, Encoded(np.full(SIZE, -1.4), np.zeros((SIZE, STATE_SIZE))))
    reference = Reference(first_words[1:].tolist(), first_words[1:][ends[:-1]].tolist())
    return Sample(str(speaker), str(speaker), "en", evidence, Constraints(np.full(SIZE, 10), [False] * SIZE), reference)


def test_the_ablation_credits_the_evidence_that_tells():
    from speechseg.training.fusion import fit_ensemble
    from speechseg.training.prosody import ablation

    talks = list(map(talk, range(4)))
    network = fit_ensemble(talks, FusionSettings(members=1), 0, lambda share, loss: None)
    rows = ablation(network, {"talks": talks}, [], 1, Decoding(threshold=0.3))["talks"]
    assert abs(rows["text"]["k_kappa"]) < 0.2
    assert rows["+ pauses"]["gain"] == 0
    assert rows["+ F0"]["gain"] > 0.5
    assert abs(rows["+ intensity"]["gain"]) < 0.05
