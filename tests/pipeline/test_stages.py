from dataclasses import replace

import numpy as np
import pytest

from speechseg.audio.sources import audio_source
from speechseg.core.document import WordProsody
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options
from tests.builders import silence, timed, voice


def test_a_document_with_word_statistics_and_audio_gets_measured_pauses():
    # By the word times there is no pause; in the sound there is one of a second.
    document = timed(("One.", 0, 1.5), ("Two.", 1.5, 3))
    sound = audio_source((np.concatenate([voice(120, 1), silence(1), voice(120, 1)]), 16000))
    statistics = (WordProsody(0, 1.5, 0, 0, 0, 0), WordProsody(1.5, 3, 0, 0, 0, 0))
    table = Pipeline.of(Options())(replace(document, audio=sound, word_prosody=statistics)).table
    assert table["pause_source"][0] == "audio"
    assert table["pause_after"][0] == pytest.approx(1, abs=0.1)
