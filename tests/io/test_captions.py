"""Captions that repeat their words, cut them up, or hold what looks like markup."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.io.loading import as_documents
from speechseg.io.reading import read_content
from tests.builders import load, said, srt, times, turns, write


@pytest.mark.parametrize(
    "text",
    [
        r"Open C:\Users\Nina\home and type \hline or \Nabla.",
        r"So \frac{\pi}{2} and {\bf x} in LaTeX.",
        "A Box<S> holds a List<U> or a Map<K, V> here.",
        "If a<b and c>d then stop.",
        "The tag <b> makes text bold.",
    ],
)
def test_text_that_looks_like_markup(text, tmp_path):
    assert said(load(write(tmp_path / "a.srt", srt("First.", text)))) == "First. " + text


@pytest.mark.parametrize(
    "text",
    [
        '<font color="#ffff00"><I>Tides</I> rise.</font>',
        r"{\an8}{\pos(10,20)\i1}Tides\Nrise.",
        "<i>Tides<br>rise.",
        "Ti<b>des</b>&nbsp;rise.",
    ],
)
def test_markup_in_srt(text, tmp_path):
    assert said(load(write(tmp_path / "a.srt", srt(text)))) == "Tides rise."


def test_unknown_tags_in_webvtt_go_and_a_recognisers_brackets_stay(tmp_path):
    text = "WEBVTT\n\n00:01.000 --> 00:05.000 align:start position:0%\n<shout>A</shout> <hush/>Box<S> <x.y>if a < b > c"
    assert said(load(write(tmp_path / "a.vtt", text))) == "A Box<S> if a < b > c"


def test_text_above_the_first_cue(tmp_path):
    assert (
        said(load(write(tmp_path / "a.srt", "We begin here.\n\n" + srt("One.", "Two.")))) == "We begin here. One. Two."
    )


def highlighted(lines, tag):
    """As Whisper's --highlight_words writes them, with a plain cue in each pause."""
    cues = []
    for words in lines:
        for lit in range(len(words)):
            cues.append("".join(re.sub(r"\S+", tag, word) if at == lit else word for at, word in enumerate(words)))
            cues.append("".join(words))
    return srt(*(cue.strip() for cue in cues))


@given(
    st.lists(st.lists(st.sampled_from([" no", " tide.", " well"]), min_size=1, max_size=4), max_size=4),
    st.sampled_from([r"<u>\g<0></u>", r'<font color="#00ff00">\g<0></font>']),
)
def test_highlighted_words_are_read_once_and_true_repeats_stay(lines, tag):
    lines = [[" It", " starts"], *lines]
    [document] = as_documents(read_content(highlighted(lines, tag).encode()), "a", "a")
    assert said(document) == "".join(word for line in lines for word in line).strip()
    assert times(document) == [(2 * at, 2 * at + 1) for at in range(len(document.words))]


def test_a_word_that_is_highlighted_in_two_parts(tmp_path):
    document = load(write(tmp_path / "a.srt", highlighted([[" A", " well", "-known", " tide"]], r"<u>\g<0></u>")))
    assert said(document) == "A well-known tide"
    assert times(document)[1] == (2, 5)


def test_highlighted_words_with_speakers(tmp_path):
    cues = ["[SPEAKER_00]: <u>Tides</u> rise.", "[SPEAKER_00]: Tides <u>rise.</u>", "[SPEAKER_01]: <u>Why?</u>"]
    document = load(write(tmp_path / "a.srt", srt(*cues)))
    assert said(document) == "Tides rise. Why?"
    assert turns(document) == ["SPEAKER_00", "SPEAKER_01"]


def test_emphasis_is_no_highlight(tmp_path):
    assert (
        said(load(write(tmp_path / "a.srt", srt("<b>Go</b> now.", "<b>Go</b> now.", "Yes.")))) == "Go now. Go now. Yes."
    )


def test_a_cue_that_a_stream_cuts_in_two(tmp_path):
    header = "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:900000,LOCAL:00:00:00.000\n\n"
    text = f"{header}00:04.000 --> 00:06.000\nTides rise.\n{header}00:06.000 --> 00:07.000\nTides rise.\n"
    assert times(load(write(tmp_path / "a.vtt", text))) == [(4, None), (None, 7)]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        ([" We look at photos", "ynthesis in a leaf.", " It keeps 1.", "5 percent", " of the light."], None),
        ([" При", "ли", "в", " рас", "тё", "т", "."], "Прилив растёт."),
        (["(speaker 0) Ti", "(speaker 0)des", "(speaker 0).", "(speaker 1) Yes", "(speaker 1)."], "Tides. Yes."),
        ([" We look at the", "the leaf.", " It is green."], "We look at the the leaf. It is green."),
        (["We look", " at a leaf", "and it", "is green."], "We look at a leaf and it is green."),
    ],
)
def test_pieces_of_words(cues, expected, tmp_path):
    assert said(load(write(tmp_path / "a.srt", srt(*cues)))) == (expected or "".join(cues).strip())
