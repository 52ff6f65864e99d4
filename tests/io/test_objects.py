"""A recogniser's objects give what its JSON gives."""

from datetime import timedelta
from types import SimpleNamespace

import pandas as pd
import pytest

from speechseg.io.objects import documents_from_object
from tests.io.test_timed_json import WITH_WORDS, WITH_WORDS_AND_SPEAKERS, WORDS

LAYOUTS = WITH_WORDS_AND_SPEAKERS | WITH_WORDS


def as_objects(value):
    if isinstance(value, dict):
        return SimpleNamespace(**{key: as_objects(inner) for key, inner in value.items()})
    return list(map(as_objects, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("layout", ["elevenlabs", "speechmatics", "rev.ai", "soniox", "gladia", "parakeet", "funasr"])
def test_objects(layout):
    assert (
        documents_from_object(as_objects(LAYOUTS[layout]))[0].words == documents_from_object(LAYOUTS[layout])[0].words
    )


@pytest.mark.parametrize("wrap", [as_objects, pd.DataFrame])
def test_time_spans_and_data_frames(wrap):
    rows = [
        {"word": text, "start_time": timedelta(seconds=start), "end_time": timedelta(seconds=end), "speaker_tag": who}
        for who, text, start, end in WORDS
    ]
    [document] = documents_from_object(wrap(rows))
    assert [(int(word.speaker[-1]), word.text, word.start, word.end) for word in document.words] == WORDS
