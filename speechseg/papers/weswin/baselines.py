"""The rivals of Abbasi et al.'s section 4.5, as rows of the results."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from speechseg.core.progress import progress
from speechseg.llm.client import LlmClient
from speechseg.papers.baselines import pooled_similarity
from speechseg.papers.embeddings import Embedder
from speechseg.papers.llm_chunker import Tally, topic_starts
from speechseg.papers.weswin.search import best_threshold, counts_above
from speechseg.papers.weswin.tables import scored
from speechseg.settings import LlmSettings
from speechseg.training.examples import LabelledText


def embedding_tiling(
    name: str, dev: Sequence[LabelledText], test: Sequence[LabelledText], device: str
) -> dict[str, Any]:
    embed = Embedder(name, device)
    on_dev, on_test = ([1 - pooled_similarity(embed(text.sentences)) for text in part] for part in (dev, test))
    threshold, f1 = best_threshold(dev, on_dev, np.quantile(np.concatenate(on_dev), np.linspace(0.3, 0.98, 35)))
    scores = scored(counts_above(test, on_test, threshold))
    return {"model": "embedding TextTiling", "threshold": round(threshold, 3), "dev_f1": f1, "chosen": True, **scores}


def llm_chunker(settings: LlmSettings, test: Sequence[LabelledText], cache: Path) -> tuple[dict[str, Any], Tally]:
    """It has no setting to choose on dev."""
    breaks, total = [], Tally()
    with LlmClient(settings, cache) as client, progress("LLM chunker") as advance:
        for done, text in enumerate(test, 1):
            starts, tally = topic_starts(client, text.sentences)
            breaks.append(np.isin(np.arange(1, len(text.sentences)), starts).astype(float))
            total += tally
            advance(done / len(test), f"{done}/{len(test)}")
    scores = scored(counts_above(test, breaks, 0.5))
    return {"model": "LLM chunker", "threshold": np.nan, "chosen": True, **scores}, total
