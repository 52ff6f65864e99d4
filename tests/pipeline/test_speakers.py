import json

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import speechseg
from speechseg import SpeechsegWarning
from tests.builders import write

DIALOGUE = [
    ("SPEAKER_00", "Welcome to the kitchen. What are we making today?"),
    ("SPEAKER_01", "We are making a loaf of rye bread."),
    ("SPEAKER_00", "Good."),
    ("SPEAKER_01", "It takes two days. The starter must be lively."),
]
WORD_SECONDS = 0.3


def recording(folder, dialogue=DIALOGUE, jitter=(0,) * 8, extra=()):
    words, turns = [], []
    for (speaker, text), early, late in zip(dialogue, jitter[::2], jitter[1::2], strict=False):
        start = 1 + WORD_SECONDS * len(words)
        for at, word in enumerate(text.split()):
            opens = start + WORD_SECONDS * at
            words.append({"word": f" {word}", "start": round(opens, 2), "end": round(opens + WORD_SECONDS - 0.02, 2)})
        turns.append((speaker, start + early, max(words[-1]["end"] + late, start + early + 0.05)))
    lines = (f"SPEAKER talk 1 {a:.3f} {b - a:.3f} <NA> <NA> {who} <NA> <NA>\n" for who, a, b in (*turns, *extra))
    write(folder / "talk.rttm", "".join(lines))
    return write(folder / "talk.json", {"segments": [{"text": "".join(w["word"] for w in words), "words": words}]})


def turns_of(transcript):
    return [(paragraph.speaker, paragraph.text) for paragraph in transcript.paragraphs]


@settings(max_examples=30)
@given(st.lists(st.sampled_from([-0.2, -0.1, 0, 0.1, 0.2]), min_size=8, max_size=8))
def test_jitter_changes_nothing(tmp_path, jitter):
    assert turns_of(speechseg.paragraph(recording(tmp_path, jitter=jitter))) == DIALOGUE


def test_a_murmur_under_a_sentence_does_not_take_it(tmp_path):
    assert turns_of(speechseg.paragraph(recording(tmp_path, extra=[("SPEAKER_00", 4.2, 5.0)]))) == DIALOGUE


def test_without_punctuation_a_lasting_change_of_voice_cuts_a_sentence(tmp_path):
    bare = [("Ann", "and then we put the loaf into the"), ("Bo", "oven which has to be very hot by now")]
    assert turns_of(speechseg.paragraph(recording(tmp_path, bare))) == bare


def test_a_clear_change_of_voice_ends_a_punctuated_sentence(tmp_path):
    run_on = [("Ann", "Did you bring the spare key with you,"), ("Bo", "yes, I have it right here in my bag.")]
    dialogue = [*run_on, ("Ann", "Then we can open the shed.")]
    assert turns_of(speechseg.paragraph(recording(tmp_path, dialogue))) == dialogue


@pytest.mark.parametrize("late", [-0.6, 0.6])
def test_a_change_that_is_two_words_off_moves_to_the_sentences_end(tmp_path, late):
    dialogue = [("Ann", "What are we making in here today?"), ("Bo", "We are making a loaf of rye bread.")]
    assert turns_of(speechseg.paragraph(recording(tmp_path, dialogue, (0, late, late, 0)))) == dialogue


def test_a_word_that_is_stretched_into_the_next_turn_stays_in_its_sentence(tmp_path):
    dialogue = [("Ann", "How many people do you have over there?"), ("Bo", "Let me take a look.")]
    said = json.loads(recording(tmp_path, dialogue).read_text())
    stretched, *later = said["segments"][0]["words"][7:]
    stretched["end"] += 1.5
    for word in later:
        word["start"], word["end"] = word["start"] + 1.5, word["end"] + 1.5
    turns = "SPEAKER talk 1 1 2.2 <NA> <NA> Ann <NA> <NA>\nSPEAKER talk 1 3.2 3.2 <NA> <NA> Bo <NA> <NA>\n"
    write(tmp_path / "talk.rttm", turns)
    assert turns_of(speechseg.paragraph(write(tmp_path / "talk.json", said))) == dialogue


@pytest.mark.parametrize(
    "texts",
    [
        ["你养蜜蜂养了多长时间了", "差不多有九年了最早是邻居送了我一箱", "那你现在一共有多少箱蜜蜂"],
        ["How long have you kept", "bees, is that what you mean,", "yes it is."],
    ],
)
def test_a_change_of_voice_between_segments_ends_a_sentence(tmp_path, texts):
    segments = [{"text": text, "start": 3 * at, "end": 3 * at + 3} for at, text in enumerate(texts)]
    names = ["Ann", "Bo", "Ann"]
    lines = (f"SPEAKER talk 1 {3 * at} 3 <NA> <NA> {name} <NA> <NA>\n" for at, name in enumerate(names))
    write(tmp_path / "talk.rttm", "".join(lines))
    transcript = speechseg.paragraph(write(tmp_path / "talk.json", {"segments": segments}))
    assert transcript.text.split("\n\n") == [f"{name}: {text}" for name, text in zip(names, texts, strict=True)]


def test_turns_of_another_recording_are_left_out_with_a_warning(tmp_path):
    with pytest.warns(SpeechsegWarning, match="RTTM file were not used, as only 0%"):
        transcript = speechseg.paragraph(recording(tmp_path, jitter=(500,) * 8))
    assert {word.speaker for word in transcript.words} == {None}


def test_turns_need_times(tmp_path):
    recording(tmp_path).unlink()
    with pytest.warns(SpeechsegWarning, match="no times"):
        speechseg.paragraph(write(tmp_path / "talk.txt", "Hello there."))


def test_names_reach_every_format(cli, tmp_path):
    formats = "txt,md,json,jsonl,html,srt,vtt,textgrid,docx"
    names = ("--speaker", "SPEAKER_01=Ann Lee", "--speaker", "SPEAKER_00=Bo")
    assert cli("paragraph", recording(tmp_path / "in"), "-o", "out", "-f", formats, *names).code == 0
    texts = [path.read_text() for path in (tmp_path / "out").glob("talk.*") if path.suffix != ".docx"]
    texts.append(" ".join(paragraph.text for paragraph in docx.Document(str(tmp_path / "out/talk.docx")).paragraphs))
    assert ["Ann Lee" in text and "SPEAKER_0" not in text for text in texts] == [True] * 9


def test_two_labels_with_one_name_are_one_speaker(tmp_path):
    transcript = speechseg.paragraph(recording(tmp_path), speakers={"SPEAKER_00": "Ann", "SPEAKER_01": "Ann"})
    assert transcript.text.count("Ann: ") == 1


def test_a_label_that_is_not_there_gets_a_warning(cli, tmp_path):
    result = cli("paragraph", recording(tmp_path), "--speaker", "SPEAKER_1=Ann")
    assert "there is no SPEAKER_1 to name, as its speakers are SPEAKER_00, SPEAKER_01" in result.err


@pytest.mark.parametrize("flags", [("--speaker", "Ann"), ("--speaker", "A=Ann", "--speaker", "A=Bo")])
def test_a_malformed_flag_is_refused(cli, tmp_path, flags):
    assert cli("paragraph", recording(tmp_path), *flags).code == 2


def test_names_in_saved_json_outlast_the_rttm_beside_it(tmp_path):
    path = recording(tmp_path)
    path.write_text(speechseg.render(speechseg.paragraph(path, speakers={"SPEAKER_00": "Bo"}), "json"))
    assert speechseg.paragraph(path).paragraphs[0].speaker == "Bo"
