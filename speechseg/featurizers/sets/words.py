"""Indicators of a sentence's first three words, and of all its words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets.dataset import Dataset, Indicators

# Lai et al. keep words that occur over 100 times in their 151,820 sentences.
_USUAL_RATE = 100 / 151_820
COLUMNS = {
    "w123": Column("wordN=WORD", "Word N of the sentence, from 1 to 3, is this one.", dtype="bool"),
    "bow": Column("bow=WORD", "The sentence holds this word.", dtype="bool"),
}


def first_words(dataset: Dataset) -> Indicators:
    return _indicators(
        dataset, COLUMNS["w123"], lambda words: (f"word{n}={word}" for n, word in enumerate(words[:3], 1))
    )


def bag_of_words(dataset: Dataset) -> Indicators:
    return _indicators(dataset, COLUMNS["bow"], lambda words: (f"bow={word}" for word in words))


def _indicators(dataset: Dataset, kind: Column, names_in: Callable[[list[str]], Iterable[str]]) -> Indicators:
    training = [words for example in dataset.training for words in example.tokens]
    least = dataset.settings.min_frequency or max(3, int(_USUAL_RATE * len(training)) + 1)
    counts = Counter(name for words in training for name in names_in(words))
    places = {name: place for place, name in enumerate(sorted(name for name in counts if counts[name] >= least))}
    return Indicators(
        [Column(name, kind.meaning, dtype="bool") for name in places],
        [
            sorted({places[name] for name in names_in(words) if name in places})
            for example in dataset.examples
            for words in example.tokens
        ],
    )
