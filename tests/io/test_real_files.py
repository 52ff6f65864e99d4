"""Real output of other programs, against the text that each file itself gives."""

import json
import re

import pytest

from speechseg import SpeechsegError
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from speechseg.text.matching import letters
from tests.builders import load, said


def deepgram(data):
    return data["results"]["channels"][0]["alternatives"][0]["transcript"]


OWN_TEXT = {
    "assemblyai/assemblyai_transcription.json": lambda data: data["text"],
    "aws_transcribe/amazonTranscribe.sample.json": lambda data: data["results"]["transcripts"][0]["transcript"],
    "deepgram/dg_transcription.json": deepgram,
    "deepgram/dg_utterances.json": deepgram,
    "elevenlabs/scribe-en.json": lambda data: data["text"],
    "gentle/allign.json": lambda data: data["transcript"],
    "openai_whisper/audio.json": lambda data: data["text"],
    "speechmatics/speechmatics-v1.json": lambda data: " ".join(w["name"] for w in data["words"]).replace(" .", "."),
    "vosk/manifesto.json": lambda data: " ".join(part["content"] for part in data),
    "whisper_cpp/sample-video.json": lambda data: " ".join(part["text"] for part in data["transcription"]),
    "whisper_timestamped/whisper_timestamped.json": lambda data: data["text"],
    "whisperx/whisperx_output.json": lambda data: " ".join(part["text"] for part in data["segments"]),
    "youtube_json3/json3.json": lambda data: "".join(
        part["utf8"] for line in data["events"] for part in line.get("segs", ())
    ),
}


@pytest.mark.parametrize("name", OWN_TEXT)
def test_no_word_is_lost(name, data):
    path = data / "formats" / name
    assert said(load(path)).split() == OWN_TEXT[name](json.loads(path.read_bytes())).split()


def test_rolling_captions_equal_the_srt_made_from_them(data):
    assert said(load(data / "formats/youtube_vtt/manifesto.vtt")) == said(load(data / "formats/srt/manifesto.srt"))


def test_stm_keeps_every_utterance(data):
    path = data / "formats/tedlium_stm/BillGatesTEDTalk.stm"
    utterances = re.findall(r"> (?!ignore_time)(.*)", path.read_text())
    assert letters(said(load(path))) == letters("".join(utterances))


def test_only_the_phones_file_is_refused(data):
    refused = []
    for recording in find_recordings([data / "formats"]):
        try:
            assert all(document.words for document in load_documents(recording))
        except SpeechsegError as error:
            refused.append((recording.name.name, "phones" in error.cause))
    assert refused == [("bobby_phones_elan", True)]


def test_texts_get_their_aligners_times_back(data):
    words = [
        word
        for recording in find_recordings([data / "speech/recordings"])
        for word in next(load_documents(recording)).words
    ]
    assert sum(word.start is not None for word in words) / len(words) > 0.99
