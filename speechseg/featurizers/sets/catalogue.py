"""The feature sets of Lai et al.'s Table 1, by name, and the blocks that they share."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from speechseg.errors import SpeechsegError
from speechseg.featurizers import prosody
from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets import grammar, language_model, topics, words
from speechseg.featurizers.sets.dataset import Dataset, FeatureMatrix, Numbers
from speechseg.featurizers.table import COLUMNS
from speechseg.text.annotation import Annotator


@dataclass(frozen=True)
class Part:
    columns: Sequence[Column]
    """For the docs: a name in capitals stands for many."""
    measure: Callable[[Dataset], FeatureMatrix]
    is_fitted: bool = False
    library: str | None = None
    processor: str | None = None
    """Stanza's."""

    def lack(self, annotator: Annotator) -> str | None:
        if self.library and find_spec(self.library) is None:
            return f"{self.library} is not installed"
        if self.processor and self.processor not in annotator.processors:
            return f"no Stanza {self.processor} model"
        return None


def _from_table(names: Sequence[str]) -> Part:
    columns = [column for column in COLUMNS if column.name in names]

    def measure(dataset: Dataset) -> Numbers:
        ordered = [column.name for column in columns]
        return Numbers(columns, np.vstack([example.table[ordered].to_numpy(float) for example in dataset.examples]))

    return Part(columns, measure)


def _quote_before(dataset: Dataset) -> Numbers:
    before = [example.table["has_quote"].shift(1, fill_value=False).to_numpy(float) for example in dataset.examples]
    return Numbers(_QUOTE_BEFORE, np.concatenate(before)[:, None])


_QUOTE_BEFORE = [Column("has_quote_prev", "The sentence before holds a double quotation mark.", dtype="bool")]
_NOT_IN_THE_PAPER = ("_hz", "_first_word", "_last_word", "_reset")
PARTS = {
    "length": _from_table(["word_count"]),
    "timing": _from_table(["duration", "speaking_rate", "pause_before", "pause_after"]),
    "contours": _from_table(
        [one.name for one in prosody.EXTRACTOR.columns if not one.name.endswith(_NOT_IN_THE_PAPER)]
    ),
    "form": _from_table(["position", "is_question", "is_exclamation", "has_quote", "quote_open"]),
    "cwk": _from_table(["cue_start", "cue_middle", "cue_end"]),
    "quote": Part(_QUOTE_BEFORE, _quote_before),
    "w123": Part([words.COLUMNS["w123"]], words.first_words, is_fitted=True),
    "bow": Part([words.COLUMNS["bow"]], words.bag_of_words, is_fitted=True),
    "pos": Part([grammar.TAG_COLUMN], grammar.tag_counts, processor="pos"),
    "trees": Part(grammar.TREE_COLUMNS, grammar.tree_shapes, processor="constituency"),
    "lm": Part(language_model.columns_of("N"), language_model.language_model_scores, is_fitted=True, library="kenlm"),
    "topics": Part(topics.TOPIC_COLUMNS, topics.topic_coherence, is_fitted=True, library="gensim"),
    "chains": Part(topics.CHAIN_COLUMNS, topics.lemma_chains),
    "lc.entity": Part(topics.ENTITY_COLUMNS, topics.entity_chains, processor="coref"),
}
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
            near = difflib.get_close_matches(name, SETS, 1)
            cure = f"Did you mean '{near[0]}'?" if near else f"Choose from {', '.join(SETS)}."
            raise SpeechsegError(f"feature set '{name}'", "there is no such set", cure)
    return list(dict.fromkeys(names))


def parts_of(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part for name in set_names(names) for part in SETS[name]))
