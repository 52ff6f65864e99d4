"""One dialogue in the layouts of many recognisers, and in layouts that nobody has written yet."""

import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg import SpeechsegError
from speechseg.io.objects import documents_from_object
from speechseg.io.reading import ReadSettings, read_content
from tests.builders import load, said, times, turns, write

TURNS = [
    (0, "Good morning, and thanks for coming.", 0.5),
    (1, "Thanks for having me.", 4.0),
    (0, "When did you start keeping bees?", 6.5),
]
TEXT = " ".join(text for _, text, _ in TURNS)
SAID = [
    (who, text, [(word, at + 0.375 * n, at + 0.375 * n + 0.25) for n, word in enumerate(text.split())])
    for who, text, at in TURNS
]
WORDS = [(who, *word) for who, _, words in SAID for word in words]
PASSAGES = [(who, text, words[0][1], words[-1][2], words) for who, text, words in SAID]


def bare(text):
    return "".join(letter for letter in text.lower() if letter not in ".,?")


def ms(seconds):
    return round(seconds * 1000)


def clock(seconds):
    return f"00:00:{seconds:06.3f}"


def apart(word, mark, words=WORDS):
    """With punctuation as entries of its own."""
    for who, text, start, end in words:
        yield word(who, text.rstrip(".,?"), start, end)
        if text[-1] in ".,?":
            yield mark(who, text[-1], end)


def pieces(words):
    for who, text, start, end in words:
        yield who, " " + text[:2], start, start + 0.125 if text[2:] else end
        if text[2:]:
            yield who, text[2:], start + 0.125, end


def google(words, **more):
    return [{"startTime": f"{s}s", "endTime": f"{e}s", "word": w, **more} for w, s, e in words]


def azure(start, end):
    ticks = {"offsetInTicks": start * 1e7, "durationInTicks": (end - start) * 1e7}
    return {"offset": f"PT{start}S", "duration": f"PT{end - start}S", **ticks}


def speechmatics(kind, who, text, start, end):
    best = {"content": text, "confidence": 1, "language": "en", "speaker": f"S{who + 1}"}
    return {"type": kind, "start_time": start, "end_time": end, "alternatives": [best]}


def gladia(change=str):
    return [
        {
            "text": change(text),
            "start": start,
            "end": end,
            "channel": 0,
            "speaker": who,
            "words": [{"word": " " + change(w), "start": s, "end": e} for w, s, e in words],
        }
        for who, text, start, end, words in PASSAGES
    ]


def nemo(key, rows):
    return [
        {key: t, "start_offset": int(s / 0.08), "end_offset": int(e / 0.08), "start": s, "end": e} for t, s, e in rows
    ]


WITH_WORDS_AND_SPEAKERS = {
    "elevenlabs": {
        "text": TEXT,
        "words": [
            {"text": text, "start": start, "end": end, "type": kind, "speaker_id": f"speaker_{who}", "logprob": 0}
            for who, w, s, e in WORDS
            for text, start, end, kind in ((w, s, e, "word"), (" ", e, e + 0.125, "spacing"))
        ],
    },
    "elevenlabs by channel": {
        "transcripts": [
            {
                "channel_index": channel,
                "text": " ".join(text for who, text, _ in TURNS if who == channel),
                "words": [{"text": w, "start": s, "end": e} for who, w, s, e in WORDS if who == channel],
            }
            for channel in (0, 1)
        ]
    },
    "google": {
        "results": [
            *({"alternatives": [{"transcript": text, "words": google(words)}]} for _, text, words in SAID),
            {"alternatives": [{"words": [one for who, _, words in SAID for one in google(words, speakerTag=who + 1)]}]},
        ]
    },
    "google v2": {
        "results": {
            "gs://bucket/a.wav": {
                "transcript": {
                    "results": [
                        {
                            "resultEndOffset": "9s",
                            "alternatives": [
                                {
                                    "transcript": TEXT,
                                    "words": [
                                        {
                                            "startOffset": f"{s}s",
                                            "endOffset": f"{e}s",
                                            "word": w,
                                            "speakerLabel": str(who),
                                        }
                                        for who, w, s, e in WORDS
                                    ],
                                },
                                {"transcript": "A worse guess."},
                            ],
                        }
                    ]
                }
            }
        }
    },
    "azure batch": {
        "timestamp": "2026-03-03T10:00:00Z",
        "combinedRecognizedPhrases": [{"channel": channel, "display": TEXT} for channel in (0, 1)],
        "recognizedPhrases": [
            {
                "channel": channel,
                "speaker": who + 1,
                **azure(start, end),
                "nBest": [
                    {
                        "lexical": bare(text),
                        "display": text,
                        "words": [{"word": bare(w), **azure(s, e)} for w, s, e in words],
                        "displayWords": [{"displayText": w, **azure(s, e)} for w, s, e in words],
                    }
                ],
            }
            for channel in (0, 1)
            for who, text, start, end, words in PASSAGES
        ],
    },
    "azure fast": {
        "combinedPhrases": [{"text": TEXT}],
        "phrases": [
            {
                "speaker": who,
                "offsetMilliseconds": ms(start),
                "durationMilliseconds": ms(end - start),
                "text": text,
                "words": [
                    {"text": w, "offsetMilliseconds": ms(s), "durationMilliseconds": ms(e - s)} for w, s, e in words
                ],
            }
            for who, text, start, end, words in PASSAGES
        ],
    },
    "azure sdk": [
        {
            "SpeakerId": f"Guest-{who}",
            "Offset": int(start * 1e7),
            "Duration": int((end - start) * 1e7),
            "DisplayText": text,
            "NBest": [
                {
                    "Words": [
                        {"Word": bare(w), "Offset": int(s * 1e7), "Duration": int((e - s) * 1e7)} for w, s, e in words
                    ]
                }
            ],
        }
        for who, text, start, end, words in PASSAGES
    ],
    "speechmatics": {
        "job": {"data_name": "a.wav", "duration": 9},
        "results": list(
            apart(
                lambda *word: speechmatics("word", *word),
                lambda who, m, at: speechmatics("punctuation", who, m, at, at),
            )
        ),
    },
    "speechmatics 1": {
        "speakers": [{"name": f"F{who}", "time": str(s), "duration": str(e - s)} for who, _, s, e, _ in PASSAGES],
        "words": list(
            apart(
                lambda _, w, s, e: {"name": w, "time": str(s), "duration": str(e - s)},
                lambda _, mark, at: {"name": mark, "time": str(at), "duration": "0.1"},
            )
        ),
    },
    "rev.ai": {
        "monologues": [
            {
                "speaker": who,
                "elements": [
                    element
                    for one in apart(
                        lambda _, w, s, e: {"type": "text", "value": w, "ts": s, "end_ts": e},
                        lambda _, mark, at: {"type": "punct", "value": mark},
                        [(who, *word) for word in words],
                    )
                    for element in ({"type": "punct", "value": " "}, one)[one["type"] == "punct" :]
                ],
            }
            for who, _, words in SAID
        ]
    },
    "soniox": {
        "tokens": [
            *({"text": t, "start_ms": ms(s), "end_ms": ms(e), "speaker": str(who)} for who, t, s, e in pieces(WORDS)),
            {"text": " Guten Morgen", "translation_status": "translation"},
            {"text": " um", "start_ms": 9500, "end_ms": 9600, "is_final": False},
            {"text": "<end>", "is_final": True},
        ]
    },
    "gladia": {
        "status": "done",
        "result": {
            "transcription": {"full_transcript": TEXT, "utterances": gladia()},
            "translation": {"results": [{"utterances": gladia(lambda text: text[::-1])}]},
        },
    },
    "funasr": [
        {
            "key": "a",
            "text": TEXT,
            "timestamp": [[ms(s), ms(e)] for *_, s, e in WORDS],
            "sentence_info": [
                {
                    "text": t,
                    "start": ms(s),
                    "end": ms(e),
                    "spk": who,
                    "timestamp": [[ms(a), ms(b)] for _, a, b in words],
                }
                for who, t, s, e, words in PASSAGES
            ],
        }
    ],
    "ibm": {
        "results": [{"final": True, "alternatives": [{"transcript": t, "timestamps": words}]} for _, t, words in SAID],
        "speaker_labels": [{"from": s, "to": e, "speaker": who, "final": False} for who, _, s, e in WORDS],
    },
    "a meeting bot": [
        {
            "participant": {"id": who, "name": ["Ann", "Bo"][who]},
            "words": [
                {"text": w, "start_timestamp": {"relative": s}, "end_timestamp": {"relative": e}} for w, s, e in words
            ],
        }
        for who, _, words in SAID
    ],
    "words by speaker": {
        "speakers": [
            {"name": name, "words": [{"word": w, "start": s, "end": e} for who, w, s, e in WORDS if who == number]}
            for number, name in enumerate(["Ann", "Bo"])
        ]
    },
    "words timed within their passage": [
        {
            "FinalSentence": text,
            "StartMs": ms(start),
            "EndMs": ms(end),
            "SpeakerId": who,
            "Words": [
                {"Word": bare(w), "OffsetStartMs": ms(s - start), "OffsetEndMs": ms(e - start)} for w, s, e in words
            ],
        }
        for who, text, start, end, words in PASSAGES
    ],
    "columns": dict(
        zip(["speakers", "words", "start_time_seconds", "end_time_seconds"], zip(*WORDS, strict=True), strict=True)
    ),
}
WITH_WORDS = {
    "parakeet": {
        "text": TEXT,
        "timestamp": {
            "timestep": list(range(30)),
            "char": [{"char": ["G"], "start": 0.5, "end": 0.6}],
            "word": nemo("word", [word[1:] for word in WORDS]),
            "segment": nemo("segment", [passage[1:4] for passage in PASSAGES]),
        },
    },
    "parakeet-mlx": {
        "text": TEXT,
        "sentences": [
            {
                "text": text,
                "start": start,
                "end": end,
                "tokens": [{"text": t, "start": s, "end": e} for _, t, s, e in pieces((0, *word) for word in words)],
            }
            for _, text, start, end, words in PASSAGES
        ],
    },
    "sentencepiece": [{"token": t.replace(" ", "▁"), "start": s, "end": e} for _, t, s, e in pieces(WORDS)],
    "google's objects": [
        {"word": w, "start_time": {"seconds": int(s), "nanos": s % 1 * 1e9}, "end_time": f"{e}s"}
        for _, w, s, e in WORDS
    ],
    "mfa": {"tiers": {"words": {"entries": [[s, e, w] for _, w, s, e in WORDS]}, "phones": {"entries": [[0, 1, "G"]]}}},
    "letters": {"tokens": [{"text": letter, "start": s, "end": e} for _, w, s, e in WORDS for letter in w + " "]},
    "columns beside the text": {
        "transcript": TEXT,
        "timestamps": dict(
            zip(["words", "starts", "ends"], zip(*(word[1:] for word in WORDS), strict=True), strict=True)
        ),
    },
    "a processing time": {"time": 3.2, "duration": 60, "words": google(word[1:] for word in WORDS)},
    "rows": {"words": [word[1:] for word in WORDS]},
    "whisperkit": {
        "segments": [
            {
                "text": f"<|startoftranscript|><|{start:.2f}|> {text}<|{end:.2f}|>",
                "words": [{"word": " " + w, "start": s, "end": e, "tokens": [1]} for w, s, e in words],
            }
            for _, text, start, end, words in PASSAGES
        ]
    },
    "a stream": "\n".join(
        json.dumps({"is_final": is_final, "channel": {"alternatives": [{"transcript": t, "words": google(words)}]}})
        for _, text, all_words in SAID
        for is_final, t, words in ((False, "um", [("um", 0, 1)]), (True, text, all_words))
    ),
    "a preview beside the words": {"text": "Good morning, and", "words": google(word[1:] for word in WORDS)},
}
WITH_PASSAGES_AND_SPEAKERS = {
    "voxtral": {
        "segments": [{"text": t, "start": s, "end": e, "speaker_id": f"speaker_{w}"} for w, t, s, e, _ in PASSAGES]
    },
    "aeneas": {"fragments": [{"begin": str(s), "end": str(e), "lines": [t], "who": w} for w, t, s, e, _ in PASSAGES]},
    "an earlier version beside it": {
        "segments": [{"text": t, "start": s, "end": e, "speaker": w} for w, t, s, e, _ in PASSAGES],
        "ori_dict": {"segments": [{"text": "Um, so " + t, "start": s, "end": e} for _, t, s, e, _ in PASSAGES]},
    },
    "label": [{"start": s, "end": e, "label": f"SPEAKER_0{w}", "text": t} for w, t, s, e, _ in PASSAGES],
    "capitals": [{"Start": s, "End": e, "Speaker": who, "Content": t} for who, t, s, e, _ in PASSAGES],
    "a range": [{"timestamp": f"{clock(s)} - {clock(e)}", "name": "AB"[w], "text": t} for w, t, s, e, _ in PASSAGES],
    "nested": {
        "data": {"lines": [{"span": {"begin": s, "end": e}, "who": w, "line": t} for w, t, s, e, _ in PASSAGES]}
    },
    "by number": {
        str(n): {"ts": s, "dur": e - s, "spkId": w, "asrText": t} for n, (w, t, s, e, _) in enumerate(PASSAGES)
    },
    "rows": [[s, e, f"SPEAKER_0{who}", t] for who, t, s, e, _ in PASSAGES],
    "labels in the text": [{"start": s, "end": e, "text": f"{['Ann', 'Bo'][w]}: {t}"} for w, t, s, e, _ in PASSAGES],
    "turns apart": {
        "segments": [{"start": ms(s), "end": ms(e), "text": t} for _, t, s, e, _ in PASSAGES],
        "diarization": [{"start": s - 0.1, "end": e + 0.1, "label": f"S{who}"} for who, _, s, e, _ in PASSAGES],
        "chapters": [{"start": 0, "end": 9000, "text": "A talk about bees"}],
    },
    "funasr's server": {
        "is_final": False,
        "text": TEXT,
        "stamp_sents": [
            {"text_seg": t[:-1], "punc": t[-1], "start": ms(s), "end": ms(e), "spk": w} for w, t, s, e, _ in PASSAGES
        ],
    },
}


def read(tmp_path, content):
    return load(write(tmp_path / "a.json", content))


def assert_takes_turns(document):
    first, second, third = turns(document)
    assert first == third
    assert [word.text for word in document.words if word.speaker == second] == TURNS[1][1].split()


@pytest.mark.parametrize("layout", WITH_WORDS_AND_SPEAKERS | WITH_WORDS)
def test_words_keep_their_times(layout, tmp_path):
    document = read(tmp_path, (WITH_WORDS_AND_SPEAKERS | WITH_WORDS)[layout])
    assert [(word.text, word.start, word.end) for word in document.words] == [word[1:] for word in WORDS]
    assert document.warnings == ()
    if layout in WITH_WORDS_AND_SPEAKERS:
        assert_takes_turns(document)


@pytest.mark.parametrize("layout", WITH_PASSAGES_AND_SPEAKERS)
def test_passages_keep_their_times(layout, tmp_path):
    document = read(tmp_path, WITH_PASSAGES_AND_SPEAKERS[layout])
    assert said(document) == TEXT
    assert [time for pair in times(document) for time in pair if time] == [t for one in PASSAGES for t in one[2:4]]
    assert document.warnings == ()
    assert_takes_turns(document)


UNITS = [
    float,
    ms,
    str,
    clock,
    lambda s: f"{s}s",
    lambda s: f"PT0M{s}S",
    lambda s: f"{ms(s)}ms",
    lambda s: ms(s) * 1000,
]
UNITS += [lambda s: ms(s) * 10**4, lambda s: ms(s) * 10**6, lambda s: round(s * 100), lambda s: timedelta(seconds=s)]


@given(
    keys=st.tuples(
        st.sampled_from(["text", "transcript", "Content", "utterance", "raw_text"]),
        st.sampled_from(["start", "beginTime", "from", "t0", "start_at", "offset"]),
        st.sampled_from(["end", "stop_time", "to", "t1", "EndTimestamp"]),
        st.sampled_from(["speaker", "speaker_name", "spk", "speakerTag", "user"]),
    ),
    wrappers=st.lists(st.sampled_from(["result", "data", "payload", "segments", "x"]), max_size=3),
    unit=st.sampled_from(UNITS),
    rows=st.sampled_from([WORDS, PASSAGES]),
)
def test_any_names_depth_and_unit(keys, wrappers, unit, rows):
    data = [dict(zip(keys, (text, unit(start), unit(end), who), strict=True)) for who, text, start, end, *_ in rows]
    for wrapper in wrappers:
        data = {"message": "success", wrapper: data}
    [document] = documents_from_object(data)
    assert said(document) == TEXT
    assert [start for start, _ in times(document) if start] == pytest.approx([row[2] for row in rows], abs=0.01)
    assert_takes_turns(document)


def passages(change=str):
    return [{"text": change(text), "start": start, "end": end} for _, text, start, end, _ in PASSAGES]


@pytest.mark.parametrize(
    "content",
    [
        {"A - words": passages()[::2], "B - words": passages()[1:2]},
        {"agent": passages()[::2], "customer": passages()[1:2]},
        {
            "first": {"segments": passages()},
            "second": {"segments": passages(lambda text: text.replace("bees", "peas"))},
        },
        {"segments": passages(), "utterances": passages(lambda text: text[::-1])},
    ],
)
def test_two_likely_lists_are_refused_and_named(content, tmp_path):
    with pytest.raises(SpeechsegError, match="equally likely") as refusal:
        read(tmp_path, content)
    assert all(f"`{key}`" in str(refusal.value) for key in content)


def test_another_list_of_text_is_named(tmp_path):
    document = read(tmp_path, {"segments": passages(), "slides": passages(lambda text: text[::-1])})
    assert said(document) == TEXT
    assert "left out the other text in `slides`" in document.warning


def test_a_list_that_stops_short_of_the_text(tmp_path):
    assert "lacks a part" in read(tmp_path, {"text": TEXT, "sentence_info": passages()[:1]}).warning


@pytest.mark.parametrize(
    "content",
    [
        {"message": "Unauthorized", "timestamp": 1_700_000_000},
        {"name": "package", "files": [{"name": "a", "content": "b"}]},
        [{"start": 0, "end": 5, "label": "SPEAKER_00"}, {"start": 5, "end": 9, "label": "SPEAKER_01"}],
        {"chapters": [{"start": 0, "end": 5, "text": "Opening"}]},
        [{"start": 0, "end": 5, "qq": "Words under a name that nobody knows."}],
    ],
)
def test_what_holds_no_speech_is_refused(content, tmp_path):
    with pytest.raises(SpeechsegError, match="no layout"):
        read(tmp_path, content)


def test_speakers_names_are_looked_up(tmp_path):
    segments = [{**one, "speaker": f"id-{who}"} for one, (who, *_) in zip(passages(), PASSAGES, strict=True)]
    people = [{"id": "id-0", "name": "Ann"}, {"id": "id-1", "name": "Bo"}]
    assert turns(read(tmp_path, {"segments": segments, "speakers": people})) == ["Ann", "Bo", "Ann"]


def test_times_of_day_count_from_the_first(tmp_path):
    entries = [{"text": text, "startTime": f"2026-03-03T10:00:{at:06.3f}Z"} for _, text, at in TURNS]
    assert [start for start, _ in times(read(tmp_path, entries)) if start is not None] == [0, 3.5, 6]


def test_funasrs_characters(tmp_path):
    stamps = [[400 + 200 * at, 600 + 200 * at] for at in range(6)]
    document = read(tmp_path, [{"key": "a", "text": "潮水涨了，船动。", "timestamp": stamps}])
    assert times(document)[4] == (1.2, 1.4)


def test_the_encoding_that_is_given_holds_for_whisper_cpp():
    entry = {"text": " Café.", "offsets": {"from": 0, "to": 900}, "tokens": []}
    content = json.dumps({"transcription": [entry]}, ensure_ascii=False).encode("cp1252")
    assert read_content(content, ".json", ReadSettings("cp1252"))[0].segments[0].text.strip() == "Café."


def test_a_last_chunk_without_an_end_keeps_its_start(tmp_path):
    chunks = [{"text": " Tides rise.", "timestamp": [0.5, 1.5]}, {"text": " Boats lift.", "timestamp": [2.0, None]}]
    assert times(read(tmp_path, {"chunks": chunks}))[2] == (2, None)


def test_a_segment_that_was_not_aligned_stays_whole(tmp_path):
    segment = {"text": TEXT, "start": 1, "end": 1.02, "words": [{"word": word} for word in TEXT.split()]}
    assert times(read(tmp_path, {"segments": [segment]}))[-1] == (None, None)
