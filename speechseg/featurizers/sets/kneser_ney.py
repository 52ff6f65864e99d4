"""Interpolated modified Kneser-Ney n-gram models in ARPA form, estimated as KenLM's lmplz does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from speechseg.core.arrays import Flags, Floats, Integers

_UNKNOWN, _OPENING, _CLOSING = range(3)
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
_NEVER = -99.0


@dataclass(frozen=True)
class _Grams:
    """The distinct n-grams of one length. `contexts` and `suffixes` index those one word shorter."""

    texts: list[str]
    counts: Integers
    contexts: Integers
    suffixes: Integers
    opens_sentence: Flags


class NgramCounts:
    """Counted once, for models of every order up to `order`."""

    def __init__(self, sentences: Sequence[Sequence[str]], order: int) -> None:
        ids = {"<unk>": _UNKNOWN, "<s>": _OPENING, "</s>": _CLOSING}
        words = np.array(
            [ids.setdefault(word, len(ids)) for sentence in sentences for word in ("<s>", *sentence, "</s>")]
        )
        vocabulary, nothing = list(ids), np.zeros(len(ids), int)
        counts = np.bincount(words, minlength=len(ids)) * (np.arange(len(ids)) != _OPENING)
        self._grams = [_Grams(vocabulary, counts, nothing, nothing, np.arange(len(ids)) == _OPENING)]
        ending_here = words
        for _ in range(1, order):
            shorter = self._grams[-1]
            places = 1 + np.flatnonzero((ending_here[:-1] >= 0) & (words[1:] != _OPENING))
            keys, first, own, counts = np.unique(ending_here[places - 1] * len(ids) + words[places], True, True, True)
            contexts, last_words = np.divmod(keys, len(ids))
            pairs = zip(contexts.tolist(), last_words.tolist(), strict=True)
            texts = [f"{shorter.texts[context]} {vocabulary[word]}" for context, word in pairs]
            suffixes = ending_here[places[first]]
            self._grams.append(_Grams(texts, counts, contexts, suffixes, shorter.opens_sentence[contexts]))
            ending_here = np.full(len(words), -1)
            ending_here[places] = own

    def arpa(self, order: int) -> Iterator[str]:
        grams = self._grams[:order]
        probabilities, backoffs = _estimate(grams)
        logs = [np.log10(values) for values in probabilities]
        logs[0][_OPENING] = _NEVER
        texts = [level.texts for level in grams]
        if order == 1:
            # KenLM loads no model without bigrams, so it gets one that changes nothing.
            texts.append(["<s> </s>"])
            logs.append(logs[0][[_CLOSING]])
            backoffs.append(np.ones(len(texts[0])))
        yield "\\data\\\n" + "".join(f"ngram {length}={len(level)}\n" for length, level in enumerate(texts, 1))
        for index, level in enumerate(texts):
            yield f"\n\\{index + 1}-grams:\n"
            if index < len(backoffs):
                rows = zip(logs[index].tolist(), level, np.log10(backoffs[index]).tolist(), strict=True)
                yield "".join([f"{log:.5f}\t{text}\t{backoff:.5f}\n" for log, text, backoff in rows])
            else:
                yield "".join([f"{log:.5f}\t{text}\n" for log, text in zip(logs[index].tolist(), level, strict=True)])
        yield "\n\\end\\\n"


def _estimate(grams: Sequence[_Grams]) -> tuple[list[Floats], list[Floats]]:
    """Each n-gram's probability and, below the highest order, its weight as a context to back off from."""
    # Below the unigrams lies the uniform distribution over every word but <s>.
    probabilities: list[Floats] = [np.array([1 / (len(grams[0].texts) - 1)])]
    backoffs: list[Floats] = []
    for level, longer in zip(grams, [*grams[1:], None], strict=True):
        counts = level.counts
        if longer is not None:
            counts = np.where(level.opens_sentence, counts, np.bincount(longer.suffixes, minlength=len(counts)))
        taken = discounts(counts)[np.minimum(counts, 3)]
        totals, spare = (np.bincount(level.contexts, part, len(probabilities[-1])) for part in (counts, taken))
        backoffs.append(np.where(totals > 0, spare / np.maximum(totals, 1), 1.0))
        own = (counts - taken) / totals[level.contexts]
        probabilities.append(own + backoffs[-1][level.contexts] * probabilities[-1][level.suffixes])
    return probabilities[1:], backoffs[1:]


def discounts(counts: Integers) -> Floats:
    """Chen and Goodman's, for counts of 0, 1, 2, and 3 or more. Too little text gets fixed ones."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)
    if not seen[1:4].all():
        return _FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    found = k - (k + 1) * seen[1] / (seen[1] + 2 * seen[2]) * seen[2:5] / seen[1:4]
    return np.append(0, found) if (found > 0).all() else _FALLBACK_DISCOUNTS
