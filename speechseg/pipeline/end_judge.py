"""The tagger as the judge of whether a sentence ends, where its marks leave that open."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from speechseg.models import tags
from speechseg.models.model import Model
from speechseg.text.stops import EndJudge, Odds


def punctuates(model: Model, language: str) -> bool:
    return language in model.manifest.tagger.languages


def end_judge(model: Model, language: str) -> EndJudge | None:
    """None where the model has not learnt to punctuate the language. The tagger loads when it is first asked."""
    if not punctuates(model, language):
        return None
    return lambda words, first: _odds(model, words, first)


def _odds(model: Model, words: Sequence[str], first: int) -> Odds:
    predicted = model.tagger.tag(words)
    capitals = predicted.cases[first][0][[tags.CAPITALISED, tags.UPPER]]
    return Odds(float(predicted.end_logits[first - 1]), float(np.logaddexp(*capitals)))
