import json
import subprocess
import sys

import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st

from speechseg.evaluation.metrics import METRICS, calibration_error, count, report, scores
from tests.builders import write

PAIRS = st.lists(st.tuples(st.booleans(), st.booleans()), min_size=4, max_size=40)


def masses(flags):
    return np.diff([0, *(np.flatnonzero(flags) + 1), len(flags) + 1]).tolist()


@given(PAIRS)
def test_pk_and_windowdiff_agree_with_segeval(pairs):
    reference, predicted = zip(*pairs, strict=True)
    ours, theirs = scores([count(reference, predicted)]), (masses(predicted), masses(reference))
    assert ours["pk"] == pytest.approx(float(segeval.pk(*theirs, window_size=3)))
    assert ours["windowdiff"] == pytest.approx(float(segeval.window_diff(*theirs, window_size=3)))


def test_k_kappa_and_f1_by_hand():
    # Of eight padded windows each side marks three, and they differ in two: (6/8 - 34/64) / (1 - 34/64).
    near_miss = scores([count([0, 0, 1, 0, 0, 0], [0, 0, 0, 1, 0, 0])])
    assert near_miss["k_kappa"] == pytest.approx(7 / 15)
    assert near_miss["f1"] == 0
    extra = scores([count([1, 0, 0, 0], [1, 0, 0, 1])])
    assert (extra["precision"], extra["recall"], extra["f1"]) == pytest.approx((0.5, 1, 2 / 3))
    assert scores([count([0, 1, 0, 0], [0, 0, 0, 0])])["k_kappa"] == 0


def test_intervals_narrow_with_more_documents():
    draw = np.random.default_rng(0)
    counts = [count(*(draw.random((2, 30)) < 0.2)) for _ in range(160)]
    few, many = report(counts[:10]), report(counts)
    assert many["k_kappa_95"][0] < many["k_kappa"] < many["k_kappa_95"][1]
    assert np.ptp(many["k_kappa_95"]) < np.ptp(few["k_kappa_95"]) / 2


def test_calibration_by_hand():
    assert calibration_error(np.array([0.25, 0.25, 0.95, 0.95]), [0, 1, 1, 1]) == pytest.approx((0.5 + 0.1) / 4)


def test_evaluate_compares_folders(cli, tmp_path):
    write(tmp_path / "gold/a.txt", "One. Two.\n\nThree. Four.\n\nFive. Six.")
    write(tmp_path / "mine/a.txt", "one two\n\nthree four five six")
    result = json.loads(cli("evaluate", "gold", "mine", "--json").out)
    assert result["precision"] == 1
    assert result["recall"] == 0.5
    assert result["documents"] == 1
    write(tmp_path / "mine/a.txt", "Other words altogether.")
    assert "of its reference's words" in cli("evaluate", "gold", "mine").err


def test_scores_agree_with_the_referee(data, cli, tmp_path):
    referee, gold = data.parent / "tools" / "referee.py", data / "ted" / "dev.jsonl.gz"
    if not referee.exists():
        pytest.skip("the referee does not lie beside SPEECHSEG_DATA")
    assert cli("run", "ted", f"corpus={gold}", "out=out", "limit=5").code == 0
    theirs = json.loads(subprocess.check_output([sys.executable, referee, "score", gold, tmp_path / "out"]))
    for ours in (
        json.loads((tmp_path / "out/scores.json").read_text()),
        json.loads(cli("evaluate", gold, "out", "--json").out),
    ):
        assert {name: ours[name] for name in METRICS} == pytest.approx(
            {name: theirs[name] for name in METRICS}, abs=0.00056
        )
