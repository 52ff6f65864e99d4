"""Counting how the corpora use each word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from speechseg.models.chapters.lexicon import CONTEXTS, contexts, ending
from speechseg.text.tokens import tokens
from speechseg.training.chapters.examples import Example

_MIN_RECORDINGS = 6
_MIN_ENDING_USES = 20
# A word in few chapters would carry their own titles into the ranker's training.
_MIN_CHAPTERS = 40
_PRIOR_CHAPTERS = 40


def count_lexicon(examples: Sequence[Example]) -> dict[str, list[float]]:
    counts = pd.concat(map(_counts, examples))
    words = counts.groupby("form")[[*CONTEXTS, "uses"]].sum()
    is_common = counts.groupby("form").size() >= _MIN_RECORDINGS
    by_corpus = counts.pivot_table("uses", "form", "corpus", "sum", fill_value=0)
    # The lowest rate, since a word that is frequent in one corpus alone is that corpus's subject.
    rates = ((by_corpus + 1) / by_corpus.sum()).min(axis=1)
    rarest = 1 / by_corpus.sum().max()

    rare = words[~is_common]
    endings = rare.groupby(rare.index.map(ending)).sum()
    table = pd.concat(
        [words[is_common], endings[endings["uses"] >= _MIN_ENDING_USES], (rare.sum() + 1).to_frame("-").T]
    )
    facts = np.column_stack(
        [
            np.log(rates.reindex(table.index, fill_value=rarest) / rarest) / 5,
            _title_odds(examples).reindex(table.index, fill_value=0),
            table[list(CONTEXTS)].div(table["uses"], axis=0),
        ]
    )
    return dict(zip(table.index, facts.round(2).tolist(), strict=True))


def _counts(example: Example) -> pd.DataFrame:
    uses = pd.DataFrame(contexts(example.wording), columns=list(CONTEXTS)).assign(form=example.wording.forms, uses=1)
    return uses.groupby("form", as_index=False).sum().assign(corpus=example.corpus)


def _title_odds(examples: Sequence[Example]) -> pd.Series[float]:
    """How much more often than other words a word of a chapter is in its title, as a logarithm."""
    said: Counter[str] = Counter()
    titled: Counter[str] = Counter()
    for example in examples:
        spans = pairwise(example.wording.offsets[[*example.titles, -1]])
        for title, (first, stop) in zip(example.titles.values(), spans, strict=True):
            forms = set(example.wording.forms[first:stop])
            said.update(forms)
            titled.update(forms.intersection(tokens(title)))
    usual = (titled.total() + 1) / said.total()
    odds = {
        form: np.log((titled[form] / usual + _PRIOR_CHAPTERS) / (count + _PRIOR_CHAPTERS)) / 2
        for form, count in said.items()
        if count >= _MIN_CHAPTERS
    }
    return pd.Series(odds, dtype=float)
