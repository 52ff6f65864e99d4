import json

import numpy as np
import pytest

from speechseg import SpeechsegError
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from speechseg.io.objects import documents_from_object
from speechseg.io.reading import ReadSettings
from tests.builders import load, said, times, write

WORDS = [("Tides", 1.0, 1.5), ("rise.", 1.5, 2.0), ("Café", 3.0, 3.5), ("closed.", 3.5, 4.25)]
TEXT = "Tides rise. Café closed."


def words(key="word", scale=1, space=""):
    return [{key: space + text, "start": start * scale, "end": end * scale} for text, start, end in WORDS]


def aws_items():
    for text, start, end in WORDS:
        alternatives = [{"content": text.rstrip(".")}]
        yield {"type": "pronunciation", "start_time": str(start), "end_time": str(end), "alternatives": alternatives}
        if text.endswith("."):
            yield {"type": "punctuation", "alternatives": [{"content": "."}]}


def bare():
    return [{**word, "word": word["word"].lower().rstrip(".")} for word in words()]


LAYOUTS = {
    "whisper": {"text": TEXT, "segments": [{"start": 1, "end": 4.25, "text": " " + TEXT, "words": words(space=" ")}]},
    "whisperx": {"segments": [{"text": TEXT, "words": words()}], "word_segments": words()},
    "whisper-timestamped": {
        "segments": [{"text": TEXT, "words": [*words("text"), {"text": "[*]", "start": 5, "end": 6}]}]
    },
    "openai api": {"task": "transcribe", "text": TEXT, "words": bare()},
    "whisper.cpp": {
        "transcription": [
            {"text": " " + text, "offsets": {"from": start * 1000, "to": end * 1000}} for text, start, end in WORDS
        ]
    },
    "transformers": {
        "text": TEXT,
        "chunks": [{"text": " " + text, "timestamp": [start, end]} for text, start, end in WORDS],
    },
    "vosk": {"result": words(), "text": TEXT},
    "vosk list": [{"text": ""}, {"result": words()[:2], "text": "a"}, {"alternatives": [{"result": words()[2:]}]}],
    "vosk stream": "\n".join(json.dumps({"result": [word], "text": ""}, indent=1) for word in words()),
    "vosk-transcriber": {"schemaVersion": "2.0", "monologues": [{"terms": words("text")}], "text": [TEXT]},
    "aws": {"results": {"transcripts": [{"transcript": TEXT}], "items": list(aws_items())}},
    "deepgram": {
        "results": {
            "channels": [{"alternatives": [{"words": [{**word, "word": "x"} for word in words("punctuated_word")]}]}]
        }
    },
    "assemblyai": {"status": "completed", "audio_url": "", "text": TEXT, "words": words("text", scale=1000)},
    "gentle": {"transcript": TEXT, "words": [{**word, "case": "success"} for word in bare()]},
    "youtube api": [{"text": text, "start": start, "duration": end - start} for text, start, end in WORDS],
    "json3": {
        "events": [
            {"tStartMs": start * 1000, "dDurationMs": (end - start) * 1000, "segs": [{"utf8": text}]}
            for text, start, end in WORDS
        ]
    },
    "openai sdk": {"text": TEXT, "segments": None, "words": bare(), "logprobs": None, "usage": {"seconds": 5}},
    "openai with both": {"text": TEXT, "segments": [{"text": TEXT, "start": 1, "end": 4.25}], "words": bare()},
    "openai with its text corrected": {
        "text": TEXT,
        "segments": [{"text": "Tides rise. Cafe closed."}],
        "words": [{**word, "word": word["word"].replace("é", "e")} for word in bare()],
    },
    "assemblyai words": words("text", scale=1000),
    "assemblyai sentences": {
        "sentences": [{"text": TEXT, "start": 1000, "end": 4250, "confidence": 1, "words": words("text", scale=1000)}]
    },
    "podcasting": {"segments": [{"body": text, "startTime": start, "endTime": end} for text, start, end in WORDS]},
    "nemo": "\n".join(
        json.dumps({"audio_filepath": "a.wav", "offset": start, "duration": end - start, "text": text})
        for text, start, end in WORDS
    ),
    "nemo's result": {"audio_filepath": "a.wav", "text": "dummy", "pred_text": TEXT, "word": words()},
    "youtube in seconds": [{"text": text, "offset": start, "duration": end - start} for text, start, end in WORDS],
    "youtube in milliseconds": [
        {"text": text.replace("é", "&amp;#233;"), "offset": start * 1000, "duration": (end - start) * 1000}
        for text, start, end in WORDS
    ],
    "corpus": {"id": "talk", "paragraphs": [words("text")]},
}


@pytest.mark.parametrize("name", ["talk.json", "talk.dat"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_is_recognised_by_content(layout, name, tmp_path):
    document = load(write(tmp_path / name, LAYOUTS[layout]))
    assert [(word.text, word.start, word.end) for word in document.words] == WORDS
    assert document.warnings == ()


def test_a_segments_text_outranks_its_words(tmp_path):
    pieces = [(" a", 0, 1), (" well", 1, 2), ("-known", 2, 3), (" tied", 4, 5)]
    segment = {
        "text": "A well-known tide.",
        "words": [dict(zip(("word", "start", "end"), p, strict=True)) for p in pieces],
    }
    document = load(write(tmp_path / "a.json", {"segments": [segment]}))
    assert said(document) == "A well-known tide."
    assert times(document) == [(0, 1), (1, 3), (4, 5)]


def test_whisper_without_any_times(tmp_path):
    document = load(write(tmp_path / "a.json", {"segments": [{"text": "No times."}, {"text": "None.", "start": None}]}))
    assert said(document) == "No times. None."
    assert set(times(document)) == {(None, None)}


def test_automatic_json3_times_each_word(tmp_path):
    line = {
        "tStartMs": 640,
        "dDurationMs": 9000,
        "wWinId": 1,
        "segs": [{"utf8": "so"}, {"utf8": " it", "tOffsetMs": 500}],
    }
    document = load(
        write(tmp_path / "a.json3", {"events": [{"tStartMs": 0}, line, {"wWinId": 1, "segs": [{"utf8": "\n"}]}]})
    )
    assert said(document) == "so it"
    assert times(document) == [(0.64, None), (1.14, None)]


@pytest.mark.parametrize("wrap", [lambda inner: inner, lambda inner: {"data": {"translation": inner}}])
def test_ted_paragraphs_are_the_reference(wrap, tmp_path):
    paragraphs = [{"cues": [{"time": 500, "text": "One\ntwo."}]}, {"cues": [{"time": 4000, "text": "(Applause)"}]}]
    document = load(write(tmp_path / "a.json", wrap({"paragraphs": paragraphs})))
    assert said(document) == "One two. (Applause)"
    assert document.breaks == (2,)
    assert document.words[2].start == 4.0


def test_aws_speakers_listed_apart(tmp_path):
    labels = [{"start_time": str(start), "speaker_label": f"spk_{int(start > 2)}"} for _, start, _ in WORDS]
    results = {**LAYOUTS["aws"]["results"], "speaker_labels": {"segments": [{"items": labels}]}}
    document = load(write(tmp_path / "a.json", {"results": results}))
    assert [word.speaker for word in document.words] == ["spk_0", "spk_0", "spk_1", "spk_1"]


def test_a_failed_job_says_so(tmp_path):
    with pytest.raises(SpeechsegError, match="status is 'error'"):
        load(write(tmp_path / "a.json", {"audio_url": "", "status": "error", "words": None}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"title": "A talk"}, "no layout"),
        ({"segments": [7]}, "no layout"),
        ({"segments": []}, "no words"),
        ("[" * 100_000, "nested too deeply"),
        ({"segments": [{"text": "Late.", "start": 1e6, "end": 1e6 + 1}]}, "limit of 48 hours"),
        ({"format": "speechseg-transcript", "version": 99}, "Upgrade"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(content, message, tmp_path):
    with pytest.raises(SpeechsegError, match=rf"a\.json: .*{message}"):
        load(write(tmp_path / "a.json", content))


def test_brackets_in_text_are_not_nesting(tmp_path):
    assert said(load(write(tmp_path / "a.json", {"segments": [{"text": '"' + "[{" * 99}]}))) == '"' + "[{" * 99


def test_corpus_ids_cannot_leave_the_output_folder(tmp_path):
    lines = [json.dumps({"id": name, "paragraphs": [[{"text": "Hi."}]]}) for name in ("../../x", "/etc/x", "a", "A")]
    (recording,) = find_recordings([write(tmp_path / "c.jsonl", "\n".join(lines))])
    assert [document.id for document in load_documents(recording)] == ["_._.._x", "_etc_x", "a", "A-2"]


def test_corpus_marks_and_labels_can_be_dropped(tmp_path):
    paragraphs = [[{"text": "Chris Lee: Hello. (Laughter)"}], [{"text": "(Applause)"}], [{"text": "Bye."}]]
    (recording,) = find_recordings([write(tmp_path / "c.jsonl", {"id": "a", "paragraphs": paragraphs})])
    (document,) = load_documents(recording, ReadSettings(keep_marks=False))
    assert said(document) == "Hello. Bye."
    assert document.breaks == (1,)


def test_aws_channels_without_a_joint_list(tmp_path):
    items = list(aws_items())
    channels = [{"channel_label": "ch_0", "items": items[3:]}, {"channel_label": "ch_1", "items": items[:3]}]
    document = load(
        write(tmp_path / "a.json", {"results": {"transcripts": [], "channel_labels": {"channels": channels}}})
    )
    assert said(document) == TEXT
    assert document.words[0].speaker == "ch_1"
    assert document.words[-1].speaker == "ch_0"


def test_json_lines_from_vosk_are_one_recording(tmp_path):
    document = load(write(tmp_path / "talk.jsonl", "\n".join(json.dumps({"result": [word]}) for word in words())))
    assert document.id == "talk"
    assert said(document) == TEXT


def test_colour_codes_and_nuls_are_no_part_of_the_words(tmp_path):
    text = "\x1b[38;5;71mTides\x1b[0m rise over the harbour wall.\x00"
    for path in (write(tmp_path / "a.json", {"segments": [{"text": text}]}), write(tmp_path / "b.txt", text + "\n")):
        assert said(load(path)) == "Tides rise over the harbour wall."


def test_an_array_is_no_transcript():
    with pytest.raises(SpeechsegError, match=r"ndarray is no transcript.*audio="):
        documents_from_object(np.zeros(10))


def test_a_nemo_manifest_of_several_files(tmp_path):
    lines = [
        json.dumps({"audio_filepath": path, "duration": 2, "text": "Hi."}) for path in ("/x/a.wav", "C:\\x\\b.wav")
    ]
    (recording,) = find_recordings([write(tmp_path / "m.jsonl", "\n".join(lines))])
    assert [document.id for document in load_documents(recording)] == ["m-a", "m-b"]


def test_deepgrams_speakers_within_channels(tmp_path):
    said_by = [{**word, "speaker": at % 2} for at, word in enumerate(words())]
    channels = [{"alternatives": [{"words": part}]} for part in (said_by[:2], said_by[3:])]
    document = load(write(tmp_path / "a.json", {"results": {"channels": channels}}))
    assert [word.speaker for word in document.words] == ["Speaker 0-0", "Speaker 0-1", "Speaker 1"]


@pytest.mark.parametrize(("end", "expected"), [(31, [(30, 30.5), (30.5, 31)]), (40, [(30, None), (None, 40)])])
def test_whisper_cpps_tokens_on_another_clock(end, expected, tmp_path):
    def entry(text, start, end):
        return {"text": text, "offsets": {"from": start * 1000, "to": end * 1000}}

    segment = {**entry(" Tides rise.", 30, end), "tokens": [entry(" Tides", 2, 2.5), entry(" rise.", 2.5, 3)]}
    assert times(load(write(tmp_path / "a.json", {"transcription": [segment]}))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("CON", "CON_"), ("aux.1", "aux_.1"), ("console", "console"), ("a.", "a_"), ("潮" * 99, "潮" * 66)],
)
def test_corpus_ids_make_names_that_any_disk_holds(name, expected, tmp_path):
    (recording,) = find_recordings([write(tmp_path / "c.jsonl", {"id": name, "paragraphs": [[{"text": "Hi."}]]})])
    assert [document.id for document in load_documents(recording)] == [expected]
