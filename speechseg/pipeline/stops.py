"""The tagger as the judge of ambiguous stops."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from speechseg.models import tags
from speechseg.models.model import Model
from speechseg.text.stops import Odds, StopJudge


def stop_judge(model: Model, language: str) -> StopJudge | None:
    """None where the model has not learnt to punctuate the language. The tagger loads when it is first asked."""
    if model.manifest.tagger is None or language not in model.manifest.tagger.languages:
        return None
    return lambda words, first: _odds(model, tuple(words), first)


# Punctuating and splitting sentences ask about the same stops.
@lru_cache(maxsize=1024)
def _odds(model: Model, words: tuple[str, ...], first: int) -> Odds:
    predicted = model.tagger.tag(words)
    capitals = predicted.cases[first][0][[tags.CAPITALISED, tags.UPPER]]
    return Odds(float(predicted.end_logits[first - 1]), float(np.logaddexp(*capitals)))
