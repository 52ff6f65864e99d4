"""A sentence's length, place and punctuation."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from speechseg.core.layers import present
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, FeatureExtractor, SentenceExtractor
from speechseg.text.nonspeech import spoken_text

_QUOTE = re.compile('["“”]')
_CLOSING_QUOTE = re.compile(r'”|(?<=[^\s(\[])"(?!\w)')
_LONGEST_QUOTE_IN_SENTENCES = 8


def _extract(context: FeatureContext) -> dict[str, Any]:
    texts = [spoken_text(text) for text in present(context.document.sentence_texts)]
    endings = [text.rstrip("\"'”’)]」』» ")[-1:] for text in texts]
    quote_open, sentences_left = [], 0
    for text in texts:
        quotes = list(_QUOTE.finditer(text))
        if quotes:
            sentences_left = 0 if _CLOSING_QUOTE.match(text, quotes[-1].start()) else _LONGEST_QUOTE_IN_SENTENCES
        quote_open.append(sentences_left > 0)
        sentences_left -= 1
    return {
        "word_count": context.word_counts,
        "position": np.arange(1, len(texts) + 1) / len(texts),
        "is_question": [ending in ("?", "？", "؟") for ending in endings],
        "is_exclamation": [ending in ("!", "！") for ending in endings],
        "has_quote": [bool(_QUOTE.search(text)) for text in texts],
        "quote_open": quote_open,
    }


EXTRACTOR: SentenceExtractor = FeatureExtractor(
    "surface",
    [
        Column("word_count", "Spoken words in the sentence.", "words", "int64"),
        Column("position", "The share of the recording's sentences up to and with this one."),
        Column("is_question", "It ends in a question mark.", dtype="bool"),
        Column("is_exclamation", "It ends in an exclamation mark.", dtype="bool"),
        Column("has_quote", "It holds a double quotation mark.", dtype="bool"),
        Column("quote_open", "A quotation is still open at its end.", dtype="bool"),
    ],
    _extract,
)
