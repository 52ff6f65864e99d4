"""The feature sets of Lai et al.'s Table 1, by name, and the parts that they share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from speechseg.errors import SpeechsegError, suggestion
from speechseg.featurizers import prosody
from speechseg.featurizers.extractor import Column, FeatureExtractor
from speechseg.featurizers.sets import grammar, language_model, topics, words
from speechseg.featurizers.sets.dataset import Dataset, FeatureMatrix, Numbers
from speechseg.featurizers.table import COLUMNS

DatasetExtractor: TypeAlias = FeatureExtractor[Dataset, FeatureMatrix]


def _from_table(name: str, names: Sequence[str]) -> DatasetExtractor:
    columns = [column for column in COLUMNS if column.name in names]

    def extract(dataset: Dataset) -> Numbers:
        ordered = [column.name for column in columns]
        return Numbers(columns, np.vstack([example.table[ordered].to_numpy(float) for example in dataset.examples]))

    return FeatureExtractor(name, columns, extract)


def _quote_before(dataset: Dataset) -> Numbers:
    before = [example.table["has_quote"].shift(1, fill_value=False).to_numpy(float) for example in dataset.examples]
    return Numbers(_QUOTE_BEFORE, np.concatenate(before)[:, None])


_QUOTE_BEFORE = [Column("has_quote_prev", "The sentence before holds a double quotation mark.", dtype="bool")]
_NOT_IN_THE_PAPER = ("_hz", "_first_word", "_last_word", "_reset")
_EXTRACTORS: tuple[DatasetExtractor, ...] = (
    _from_table("length", ["word_count"]),
    _from_table("timing", ["duration", "speaking_rate", "pause_before", "pause_after"]),
    _from_table(
        "contours", [one.name for one in prosody.EXTRACTOR.columns if not one.name.endswith(_NOT_IN_THE_PAPER)]
    ),
    _from_table("form", ["position", "is_question", "is_exclamation", "has_quote", "quote_open"]),
    _from_table("cwk", ["cue_start", "cue_middle", "cue_end"]),
    FeatureExtractor("quote", _QUOTE_BEFORE, _quote_before),
    FeatureExtractor("w123", [words.COLUMNS["w123"]], words.first_words, is_fitted=True),
    FeatureExtractor("bow", [words.COLUMNS["bow"]], words.bag_of_words, is_fitted=True),
    FeatureExtractor("pos", [grammar.TAG_COLUMN], grammar.tag_counts, processor="pos"),
    FeatureExtractor("trees", grammar.TREE_COLUMNS, grammar.tree_shapes, processor="constituency"),
    FeatureExtractor(
        "lm", language_model.columns_of("N"), language_model.language_model_scores, is_fitted=True, library="kenlm"
    ),
    FeatureExtractor("topics", topics.TOPIC_COLUMNS, topics.topic_coherence, is_fitted=True, library="gensim"),
    FeatureExtractor("chains", topics.CHAIN_COLUMNS, topics.lemma_chains),
    FeatureExtractor("lc.entity", topics.ENTITY_COLUMNS, topics.entity_chains, processor="coref"),
)
PARTS = {extractor.name: extractor for extractor in _EXTRACTORS}
ANNOTATED = frozenset(["pos", "trees", "topics", "chains", "lc.entity"])

_FORM = ("length", "form", "quote")
_BASE = ("pos", *_FORM, "bow", "w123", "lm", "trees", "cwk")
_COHERENCE = ("topics", "chains", "lc.entity")
SETS = {
    "dur": ("timing", "length"),
    "prosody": ("contours", "timing", "length"),
    "w123": ("w123",),
    "cwk": ("cwk",),
    "cw": ("w123", "cwk"),
    "bow": ("bow",),
    "surface-cw-bow": _FORM,
    "surface": (*_FORM, "bow", "w123"),
    "pos": ("pos",),
    "syntax": ("trees", "cwk"),
    "lm": ("lm",),
    "lex.base": _BASE,
    "lex.coh": _COHERENCE,
    "lex.all": (*_COHERENCE, *_BASE),
}
VITAL = {"dur": "timing", "prosody": "contours", "pos": "pos", "syntax": "trees", "lm": "lm", "lex.coh": "topics"}
"""The part without which a set is skipped. Other sets make do with what there is."""


def set_names(given: Iterable[str]) -> list[str]:
    """From names that may be joined by commas or plus signs."""
    names = [name.strip().lower() for entry in given for name in entry.replace("+", ",").split(",")]
    for name in names:
        if name not in SETS:
            raise SpeechsegError(f"feature set '{name}'", "there is no such set", suggestion(name, SETS))
    return list(dict.fromkeys(names))


def parts_of(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part for name in set_names(names) for part in SETS[name]))
