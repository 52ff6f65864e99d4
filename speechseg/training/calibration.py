"""Choosing the tagger's thresholds on dev, and weighing pauses against words for the ends of sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from speechseg.core.arrays import Flags, Floats, sigmoid
from speechseg.core.document import Document
from speechseg.models import tags
from speechseg.models.manifest import PAUSE_WEIGHTS, SentenceManifest, TaggerManifest
from speechseg.models.sentence_ends import pause_inputs
from speechseg.models.tagger import Tagger, question_share
from speechseg.text.sentences import split_sentences
from speechseg.training.tag_examples import IGNORED, TaggedToken, tagged

_TOKENS_A_CORPUS, _TOKENS_A_DOCUMENT = 12_000, 1_000
_TEXT_ALONE = [1.0] + [0.0] * (PAUSE_WEIGHTS - 1)
UNCALIBRATED = SentenceManifest(threshold=0.5, threshold_with_pauses=0.5, pause_weights=_TEXT_ALONE)


class Calibrated(NamedTuple):
    tagger: TaggerManifest
    sentences: SentenceManifest
    figures: dict[str, float]


def calibrate(tagger: Tagger, dev: Sequence[Iterable[Document]]) -> Calibrated:
    """Each threshold is the one with the best F1, over the openings of each corpus's first documents."""
    labelled = [pair for corpus in dev for pair in _openings(corpus)]
    predicted = [tagger.tag([token.text for token in tokens]) for tokens, _ in labelled]
    marks, cases = np.array([(token.mark, token.case) for tokens, _ in labelled for token in tokens]).T
    logits, pauses = np.concatenate([own.end_logits for own in predicted]), np.concatenate([p for _, p in labelled])
    sentences, figures = _fit_sentence_ends(logits, pauses, marks >= tags.FULL_STOP)

    inside, has_case = sigmoid(logits) <= sentences.threshold, cases != IGNORED
    rows = np.concatenate([own.marks for own in predicted])
    any_mark = sigmoid(np.concatenate([own.mark_logits for own in predicted]))
    is_question = marks[~inside] == tags.QUESTION_MARK
    capital = -np.expm1([word[0, tags.LOWER] for own in predicted for word in own.cases])
    comma_threshold, figures["dev_comma_f1"] = _best_threshold(any_mark[inside], marks[inside] == tags.COMMA)
    capital_threshold, figures["dev_capital_f1"] = _best_threshold(capital[has_case], cases[has_case] != tags.LOWER)
    question_threshold, figures["dev_question_f1"] = _best_threshold(question_share(rows[~inside]), is_question)
    thresholds = {
        "comma_threshold": comma_threshold,
        "question_threshold": question_threshold,
        "capital_threshold": capital_threshold,
    }
    return Calibrated(tagger.manifest.model_copy(update=thresholds), sentences, figures)


def _openings(corpus: Iterable[Document]) -> Iterator[tuple[list[TaggedToken], Floats]]:
    left = _TOKENS_A_CORPUS
    for tokens, pauses in map(_tokens_and_pauses, corpus):
        if tokens:
            yield tokens[:_TOKENS_A_DOCUMENT], pauses[:_TOKENS_A_DOCUMENT]
        if (left := left - min(len(tokens), _TOKENS_A_DOCUMENT)) <= 0:
            return


def _tokens_and_pauses(document: Document) -> tuple[list[TaggedToken], Floats]:
    sentences = split_sentences(document)
    texts = [word.text for word in sentences.spoken]
    spans = pairwise(sentences.spoken_offsets)
    tokens = [token for first, stop in spans for token in tagged(" ".join(texts[first:stop]))]
    pauses = np.full(len(tokens), np.nan)
    if tokens and sentences.timeline.word_level:
        counts = np.array([len(tagged(text)) for text in texts])
        pauses[np.cumsum(counts)[counts > 0] - 1] = sentences.timeline.pauses[counts > 0]
    return tokens, pauses


def _fit_sentence_ends(logits: Floats, pauses: Floats, ends: Flags) -> tuple[SentenceManifest, dict[str, float]]:
    threshold, f1 = _best_threshold(sigmoid(logits), ends)
    figures, weights, with_pauses = {"dev_f1": f1}, _TEXT_ALONE, threshold
    timed = ~np.isnan(pauses)
    if len(set(ends[timed])) == 2:
        inputs = pause_inputs(logits[timed], pauses[timed])
        fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(inputs, ends[timed])
        weights = fitted.coef_[0].round(4).tolist()
        figures["dev_f1_timed_without_pauses"] = _best_threshold(sigmoid(logits[timed]), ends[timed])[1]
        with_pauses, figures["dev_f1_timed_with_pauses"] = _best_threshold(sigmoid(inputs @ weights), ends[timed])
    return SentenceManifest(threshold=threshold, threshold_with_pauses=with_pauses, pause_weights=weights), figures


def _best_threshold(probabilities: Floats, labels: Flags) -> tuple[float, float]:
    if not labels.any():
        return 0.5, 0.0
    precision, recall, thresholds = precision_recall_curve(labels, probabilities)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return round(float(thresholds[f1.argmax()]), 3), round(float(f1.max()), 3)
