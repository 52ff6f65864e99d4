"""What the user took out of a transcript cannot be heard in its page."""

import base64
import io
import json
import re

import av
import numpy as np
import pytest
import soundfile

import speechseg
from speechseg import Word
from speechseg.text.cuts import wordless_spans
from speechseg.text.matching import retime
from tests.builders import load, silence, srt, voice, write

pytestmark = pytest.mark.filterwarnings("ignore::speechseg.SpeechsegWarning")
SENTENCES = ["The tide is in.", "The code is secret.", "The sea is calm."]
WORDS = " ".join(SENTENCES).split()


def heard(page):
    """The words at whose middle the page has sound. Word n lasts from n / 2 for 0.4 s."""
    mp3 = b"".join(map(base64.b64decode, re.findall(r'<script type="audio/mpeg">(.*?)</script>', page)))
    with av.open(io.BytesIO(mp3)) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    return " ".join(word for at, word in enumerate(WORDS) if samples[at * 8000 + 2800 :][:800].std() > 0.01)


@pytest.fixture
def spoken(tmp_path):
    soundfile.write(tmp_path / "talk.wav", np.tile(np.append(voice(120, 0.4), silence(0.1)), len(WORDS)), 16000)
    rows = [{"word": word, "start": at / 2, "end": at / 2 + 0.4} for at, word in enumerate(WORDS)]
    return write(tmp_path / "talk.json", rows)


CORRECTIONS = [
    (SENTENCES[1], "", f"{SENTENCES[0]} {SENTENCES[2]}"),
    ("code ", "", " ".join(WORDS).replace("code ", "")),
    ("code", "[name removed]", " ".join(WORDS).replace("code ", "")),
    ("code", "coat", " ".join(WORDS)),
]


@pytest.mark.parametrize(("old", "new", "left"), CORRECTIONS)
def test_words_cut_from_a_saved_result(old, new, left, spoken, cli, tmp_path):
    data = json.loads(cli("paragraph", spoken, "-f", "json").out)
    data["paragraphs"][0]["text"] = data["paragraphs"][0]["text"].replace(old, new)
    page = cli("convert", write(tmp_path / "saved.json", data), "-f", "html").out
    assert heard(page) == left
    # The page's own JSON lacks the edits.
    own = json.loads(re.search(r'>(\{"transcript".*?)</script>', page)[1])["transcript"]
    again = speechseg.paragraph(write(tmp_path / "again.json", own), audio=tmp_path / "talk.wav")
    assert heard(speechseg.render(again, "html")) == left


@pytest.mark.parametrize(("old", "new", "left"), CORRECTIONS)
def test_words_cut_from_a_corrected_copy(old, new, left, spoken, cli, tmp_path):
    write(tmp_path / "talk.txt", " ".join(WORDS).replace(old, new))
    cli("paragraph", "talk.txt", "-o", "out", "-f", "json", "--cache", ".cache")
    assert "code" not in (tmp_path / "out/talk.json").read_text()
    assert heard(cli("convert", "out", "-f", "html").out) == left


def test_a_caption_that_was_deleted(spoken, cli, tmp_path):
    cues = [{"text": text, "start": 2 * at, "end": 2 * at + 1.9} for at, text in enumerate(SENTENCES) if at != 1]
    said = heard(cli("paragraph", write(spoken, cues), "-f", "html").out)
    assert (said.startswith(SENTENCES[0]), "code is" in said, said.endswith(SENTENCES[2])) == (True, False, True)


def test_named_captions_are_compared_with_the_transcript_beside_them(spoken, tmp_path):
    assert load(write(tmp_path / "talk.srt", srt(" ".join(WORDS).replace("code ", "")))).cuts == ((2.4, 3.0),)


def test_speech_whose_end_is_not_known_is_not_silenced():
    passage = [Word("So", 0), *map(Word, WORDS), Word("Next", 12, 12.5)]
    assert list(wordless_spans(passage)) == []
    assert list(wordless_spans([Word("Long", 0, 9, "A"), Word("Yes", 1, 2, "B"), Word("on", 9, 10, "A")])) == []


@pytest.mark.parametrize("text", ["It cost 120 in 1984.", "It cost 120 1984.", "It cost a lot in the eighties."])
def test_another_spelling_is_no_cut(text):
    said = "it cost one hundred and twenty in nineteen eighty four"
    assert retime(list(map(Word, text.split())), list(map(Word, said.split()))).dropped == []


def test_a_cut_outlasts_a_second_correction_in_another_format(spoken, cli, tmp_path):
    write(tmp_path / "talk.txt", " ".join(WORDS).replace("code ", ""))
    cli("paragraph", "talk.txt", "-o", "out", "-f", "json,textgrid,md")
    write(path := tmp_path / "out/talk.md", path.read_text().replace("calm", "warm"))
    assert "code" not in heard(speechseg.render(speechseg.paragraph(path, audio="talk.wav"), "html"))
