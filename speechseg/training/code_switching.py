"""Windows with words of other languages in them, so that what is learnt holds for languages without a corpus.

In a multilingual embedding table, a token's nearest neighbours are mostly its translations.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import torch
from tokenizers import Tokenizer
from torch import Tensor

from speechseg.training.examples import TrainingWindow

Translations: TypeAlias = Mapping[int, Sequence[int]]
_COMMON_TOKENS = 6000
_NEIGHBOURS = 40
_MIN_COSINE = 0.3
_SHARE_OF_TOKENS = 0.6
_ROWS_AT_ONCE = 200


def find_translations(table: Tensor, tokenizer: Tokenizer, sample: Iterable[TrainingWindow]) -> Translations:
    """For the sample's common tokens. A neighbour that the sample holds too is another word of the same language."""
    counts = Counter(token for window in sample for sentence in window.sentences for token in sentence)

    def spelling(token: int) -> str:
        return tokenizer.decode([token]).lower()

    own = {"", *map(spelling, counts)}
    common = [token for token, _ in counts.most_common(_COMMON_TOKENS) if spelling(token).isalpha()]
    directions = torch.nn.functional.normalize(table - table.mean(0))
    found = {}
    for tokens in torch.tensor(common, dtype=torch.int64).split(_ROWS_AT_ONCE):
        cosines, nearest = (directions[tokens] @ directions.T).topk(min(_NEIGHBOURS, len(table)))
        for token, near, is_close in zip(tokens.tolist(), nearest, cosines > _MIN_COSINE, strict=True):
            found[token] = [other for other in near[is_close].tolist() if spelling(other) not in own]
    return {token: others for token, others in found.items() if others}


def switched(
    windows: Iterable[TrainingWindow], translations: Translations, share: float, seed: int
) -> Iterator[TrainingWindow]:
    """Within a window a token always gets the same translation, so that repeated words stay repeated."""
    draw = random.Random(seed)
    for window in windows:
        if draw.random() < share:
            known = sorted({token for sentence in window.sentences for token in sentence} & translations.keys())
            chosen = {token: draw.choice(translations[token]) for token in known if draw.random() < _SHARE_OF_TOKENS}
            window = replace(window, sentences=[[chosen.get(one, one) for one in own] for own in window.sentences])
        yield window
