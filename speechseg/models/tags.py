"""What the punctuation tagger reads and predicts, the same way in training and in use."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from speechseg.text.tokens import is_unspaced

MARKS = NO_MARK, COMMA, FULL_STOP, QUESTION_MARK = range(4)
CASES = LOWER, CAPITALISED, UPPER = range(3)
INSIDE_A_PIECE = -1


class Pieces(NamedTuple):
    ids: list[int]
    ends: list[int]
    """The piece that ends each token. A piece can hold several Chinese characters, and no mark goes inside it."""


def as_pieces(tokenizer: Tokenizer, tokens: Sequence[str]) -> Pieces:
    """Of tokens in lower case, without punctuation."""
    spaced = [
        token if is_unspaced(before[-1]) and is_unspaced(token[0]) else " " + token
        for before, token in pairwise([" ", *tokens])
    ]
    encoding = tokenizer.encode("".join(spaced), add_special_tokens=False)
    piece_stops = [stop for _, stop in encoding.offsets]
    token_stops = list(accumulate(map(len, spaced)))
    last_pieces = [bisect_right(piece_stops, stop) - 1 for stop in token_stops]
    ends = [INSIDE_A_PIECE if last == before else last for before, last in pairwise([-1, *last_pieces])]
    return Pieces(encoding.ids, ends)
