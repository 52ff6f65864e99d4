"""Each sentence's probability and word entropy under n-gram models, by KenLM."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from speechseg.core.arrays import Flags, Floats
from speechseg.errors import SpeechsegError
from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets.dataset import Dataset, Numbers
from speechseg.featurizers.sets.kneser_ney import NgramCounts

ORDERS = (1, 2, 3, 4, 5)


def columns_of(order: int | str) -> list[Column]:
    return [
        Column(f"lm{order}_log_probability", f"The sentence's probability under a {order}-gram model.", "log10"),
        Column(f"lm{order}_entropy", "Its mean surprisal for each word, and for its end.", "bits"),
    ]


def language_model_scores(dataset: Dataset) -> Numbers:
    sentences = [words for example in dataset.examples for words in example.tokens]
    if dataset.settings.language_model:
        model = load(Path(dataset.settings.language_model).expanduser())
        return Numbers(columns_of(model.order), _scores(model, sentences))
    # Each half of the training text scores the other, since a model finds its own sentences far too likely.
    sizes = [len(example.table) for example in dataset.examples]
    halves, trains = _halves(dataset, sizes), np.repeat(dataset.is_training, sizes)
    values = np.full((len(sentences), 2 * len(ORDERS)), np.nan)
    for half in (False, True):
        text, scored = np.flatnonzero(trains & (halves == half)), np.flatnonzero(halves != half)
        if len(text) and len(scored):
            models = estimate([sentences[row] for row in text])
            values[scored] = np.hstack([_scores(model, [sentences[row] for row in scored]) for model in models])
    return Numbers([column for order in ORDERS for column in columns_of(order)], values)


def _halves(dataset: Dataset, sizes: Sequence[int]) -> Flags:
    """For each sentence. A speaker stays on one side, unless there is only one to train on."""
    trained = dict.fromkeys(example.group for example in dataset.training)
    if len(trained) < 2:
        return np.concatenate([np.arange(size) >= size / 2 for size in sizes])
    order = {
        group: place
        for place, group in enumerate(trained | dict.fromkeys(example.group for example in dataset.examples))
    }
    return np.repeat([order[example.group] % 2 == 1 for example in dataset.examples], sizes)


def estimate(sentences: Sequence[Sequence[str]]) -> Iterator[Any]:
    """A model of each order."""
    counts = NgramCounts(sentences, max(ORDERS))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "model.arpa")
        for order in ORDERS:
            with path.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(counts.arpa(order))
            yield load(path)


def load(path: Path) -> Any:
    import kenlm

    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeError) as error:
        cause = "KenLM cannot read it as a language model" if path.is_file() else "there is no such file"
        raise SpeechsegError(path, cause, "Give an ARPA or KenLM binary file of order 2 to 6.") from error


def _scores(model: Any, sentences: Sequence[Sequence[str]]) -> Floats:
    logs = np.array([model.score(" ".join(words)) for words in sentences])
    return np.column_stack([logs, -logs * math.log2(10) / [len(words) + 1 for words in sentences]])
