"""version2/adapted-model is what release a261cd4 trained and adapted: a tiny model, on made-up text."""

import json
from pathlib import Path

import pytest

import speechseg

STORED = Path(__file__).parent / "version2"
PREDICTIONS = json.loads((STORED / "model-predictions.json").read_bytes())


@pytest.mark.parametrize("form", PREDICTIONS)
def test_its_probabilities_paragraphs_and_punctuation(form):
    expected = PREDICTIONS[form]
    transcript = speechseg.paragraph(text=expected["input"], model=STORED / "adapted-model", punctuate=True)
    assert transcript.text == expected["text"]
    probabilities = [sentence.break_probability for sentence in transcript.sentences[:-1]]
    # int8 arithmetic differs a little between processors.
    assert probabilities == pytest.approx(expected["probabilities"], abs=0.01)
