"""Labels in the text: which name a speaker, and which are words."""

import pytest

from speechseg.io.readers import rttm
from tests.builders import load, said, srt, turns, write


def read(lines, kind, tmp_path):
    return load(write(tmp_path / f"a.{kind}", srt(*lines) if kind == "srt" else "\n".join(lines)))


@pytest.mark.parametrize("kind", ["txt", "srt"])
@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("[SPEAKER_00]: ", "[SPEAKER_01]: ", ["SPEAKER_00", "SPEAKER_01"]),
        ("(speaker 0) ", "(speaker 1) ", ["Speaker 0", "Speaker 1"]),
        ("[speaker 0]\n", "[speaker 1]\n", ["Speaker 0", "Speaker 1"]),
        ("Ann:\n", "Bo:\n", ["Ann", "Bo"]),
        (">> ANN LEE: ", ">> DR. O'NEIL (OFF-MIKE): ", ["ANN LEE", "DR. O'NEIL (OFF-MIKE)"]),
        ("1st Floor Lab: ", "bo's iPhone: ", ["1st Floor Lab", "bo's iPhone"]),
        ("[Ann]: ", "[Bo]: ", ["Ann", "Bo"]),
        ("Q: ", "A: ", ["Q", "A"]),
        ("Éloïse de la Tour: ", "Иван Петров: ", ["Éloïse de la Tour", "Иван Петров"]),
    ],
)
def test_a_label_on_every_line(first, second, names, kind, tmp_path):
    document = read([first + "Tides rise,", first + "and fall.", second + "Why?", first + "The moon."], kind, tmp_path)
    assert said(document) == "Tides rise, and fall. Why? The moon."
    assert turns(document) == [*names, names[0]]


@pytest.mark.parametrize("kind", ["txt", "srt"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Tides rise.", "WARNING: They are fast.", "Stay back."],
        ["WARNING: They are fast.", "Stay back.", "NOTE: They fall too."],
        ["Do this.", "STEP ONE: Measure.", "STEP TWO: Cut.", "STEP THREE: Glue."],
        ["Step 1: Measure.", "Step 2: Cut."],
        ["Tides rise.", "ACHTUNG: They are fast.", "Stay back."],
        ["TIDES RISE.", "MY ADVICE: STAY BACK.", "HERE IS WHY: THEY ARE FAST.", "BIG IDEA: THE MOON."],
        ["We sailed to", "Paris: a city on a river, and to", "Rome: another."],
        ["[Music]", "Tides rise."],
    ],
    ids=lambda lines: lines[1],
)
def test_a_colon_that_names_nobody(lines, kind, tmp_path):
    document = read(lines, kind, tmp_path)
    assert said(document) == " ".join(lines)
    assert turns(document) == [None]


def test_a_heading_within_a_dialogue_stays_a_word(tmp_path):
    document = read(["ANN: Tides rise.", "WARNING: They are fast.", "BO: Why?", "ANN: The moon."], "txt", tmp_path)
    assert said(document) == "Tides rise. WARNING: They are fast. Why? The moon."
    assert turns(document) == ["ANN", "BO", "ANN"]


def test_a_role_is_a_speaker_after_an_unnamed_opening(tmp_path):
    document = read(["This course is free.", "PROFESSOR: Tides rise.", "They fall."], "srt", tmp_path)
    assert turns(document) == [None, "PROFESSOR"]


def test_labels_within_a_cue(tmp_path):
    document = read(["- ANN: Ready?\n- BO: Yes.", "Go on. ANN: Good."], "srt", tmp_path)
    assert said(document) == "Ready? Yes. Go on. Good."
    assert turns(document) == ["ANN", "BO", "ANN"]
    assert document.warnings == ()


def test_chinese_labels(tmp_path):
    assert turns(read(["张三：潮水涨了。", "李四：为什么？", "张三：因为月亮。"], "txt", tmp_path)) == [
        "张三",
        "李四",
        "张三",
    ]


def test_a_diarisers_name_for_the_only_voice_is_left_out(tmp_path):
    document = read(["[SPEAKER_00]: Tides rise.", "[SPEAKER_00]: They fall."], "txt", tmp_path)
    assert said(document) == "Tides rise. They fall."
    assert turns(document) == [None]


def test_an_unsure_label_keeps_the_speaker(tmp_path):
    document = read(["(speaker 0) Tides", "(speaker ?) rise.", "(speaker 1) Why?"], "srt", tmp_path)
    assert [word.speaker for word in document.words] == ["Speaker 0", "Speaker 0", "Speaker 1"]


@pytest.mark.parametrize("kind", ["txt", "srt"])
def test_tinydiarizes_marks(kind, tmp_path):
    document = read([" Tides rise and [SPEAKER_TURN]", " Why? [SPEAKER_TURN] The moon."], kind, tmp_path)
    assert said(document) == "Tides rise and Why? The moon."
    assert document.speaker_changes == (3, 4)


@pytest.mark.parametrize("confidence", ["1e-05", "0.9", "-2.5E+1", "nan"])
def test_a_confidence_in_rttm_is_no_part_of_the_name(confidence):
    [turn] = rttm.read_turns(f"SPEAKER a 1 0.5 2 <NA> <NA> Ann Lee {confidence} <NA>", "a")
    assert turn.speaker == "Ann Lee"
