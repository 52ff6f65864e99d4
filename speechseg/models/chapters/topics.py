"""The chapter model's evidence, at the scale of chunks for retrieval."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.transcript import Transcript
from speechseg.lang import get_language
from speechseg.models.chapters.model import load_chapter_model
from speechseg.models.chapters.wording import Wording

_WORDS_PER_TOKEN = 0.75
_CHUNKS_PER_TOPIC = 2


def topic_changes(transcript: Transcript, chunk_tokens: float) -> Floats:
    """For each gap between sentences, a logit that the topic changes there."""
    sentences, model = transcript.sentences, load_chapter_model(None)
    if len(sentences) < 2:
        return np.zeros(0)
    offsets = [0, *accumulate(len(sentence.words) for sentence in sentences)]
    wording = Wording.of(transcript.words, offsets, get_language(transcript.language))
    topic_words = _CHUNKS_PER_TOPIC * _WORDS_PER_TOKEN * chunk_tokens
    probabilities = np.array([sentence.break_probability or 0 for sentence in sentences[:-1]])
    starts, ends = (np.array([getattr(one, edge) for one in sentences], float) for edge in ("start", "end"))
    is_turn = np.array([one.speaker != sentences[at + 1].speaker for at, one in enumerate(sentences[:-1])])
    return model.start_logits(wording, topic_words, probabilities, starts[1:] - ends[:-1], is_turn)[1:]
