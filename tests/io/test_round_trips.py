"""Whatever speechseg writes in a format that it reads comes back whole."""

from itertools import accumulate, pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from praatio import textgrid

import speechseg
from speechseg import Paragraph, Sentence, Transcript, Word
from speechseg.core.transcript import join_words
from speechseg.io.loading import as_documents
from speechseg.io.reading import read_content
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras
from speechseg.text.tokens import split_words
from tests.builders import load, said

WORDS = [
    "tide",
    "Yes.",
    "sp",
    "sil",
    "<unk>",
    "10:30",
    "7",
    '"so"',
    "a<b",
    "R&D",
    r"C:\Nina",
    "*x*",
    "café",
    "0一",
    "潮水",
]
TURNS = st.lists(
    st.tuples(
        st.sampled_from(["Ann", "Bo Lee", "SPEAKER_00"]),
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), min_size=1, max_size=2),
        st.sampled_from([0, 0.05, 3, -0.4]),
    ),
    min_size=1,
    max_size=5,
)
QUICK_DIALOGUE = [(name, [["Yes."]], 0) for name in ("Ann", "Bo Lee", "Ann", "Bo Lee")]


def transcript_of(turns, is_named=True):
    """A turn starts after a pause, or while another speaker is still on their last word."""
    paragraphs, time, before = [], 1.0, None
    for speaker, texts, pause in turns:
        speaker, sentences = speaker if is_named else None, []
        time += pause if speaker != before and paragraphs else abs(pause)
        for text in texts:
            words = []
            for word, space_after in split_words(" ".join(text)):
                words.append(Word(word, round(time, 3), round(time + 0.9, 3), speaker, space_after))
                time += 1
            sentences.append(Sentence(tuple(words), words[0].start, words[-1].end))
        paragraphs.append(Paragraph(tuple(sentences)))
        before = speaker
    return Transcript("talk", tuple(paragraphs), ("text", "times"))


def read_back(transcript, name, timestamps=False):
    if name == "docx":
        content = WRITERS[name].write(transcript, Extras(timestamps=timestamps))
    else:
        content = speechseg.render(transcript, name, timestamps=timestamps, cues="paragraph")
    [document] = as_documents(
        read_content(content.encode() if isinstance(content, str) else content, WRITERS[name].suffix.lower()), "a", "a"
    )
    return document


def breaks(transcript):
    return tuple(accumulate(len(paragraph.words) for paragraph in transcript.paragraphs[:-1])) or None


def labelled(document):
    """One name alone is no proof of a speaker, and may stay in the text."""
    parts, speaker = [], None
    for word in document.words:
        parts += [Word(f"{word.speaker}:"), word] if word.speaker != speaker else [word]
        speaker = word.speaker
    return "".join(join_words(parts).split())


@pytest.mark.parametrize("name", ["json", "textgrid"])
@given(TURNS, st.booleans())
@example(QUICK_DIALOGUE, True)
def test_words_times_speakers_and_breaks(name, turns, is_named):
    transcript = transcript_of(turns, is_named)
    document = read_back(transcript, name)
    assert [(word.text, word.start, word.end, word.speaker) for word in document.words] == [
        (word.text, word.start, word.end, word.speaker) for word in transcript.words
    ]
    edges = (0, *(document.breaks or ()), len(document.words))
    assert [join_words(document.words[first:stop]) for first, stop in pairwise(edges)] == [
        paragraph.text for paragraph in transcript.paragraphs
    ]
    assert document.warnings == ()


@pytest.mark.parametrize("name", ["txt", "md", "docx"])
@settings(max_examples=30)
@given(TURNS, st.booleans(), st.booleans())
def test_text_and_breaks(name, turns, is_named, timestamps):
    transcript = transcript_of(turns, is_named)
    document = read_back(transcript, name, timestamps)
    assert labelled(document) == "".join(transcript.text.split())
    assert len(document.breaks or ()) == len(transcript.paragraphs) - 1
    if len({word.speaker for word in transcript.words}) > 1 or not is_named:
        assert [word.speaker for word in document.words] == [word.speaker for word in transcript.words]
        assert document.breaks == breaks(transcript)
    if timestamps:
        starts = [document.words[at].start for at in (0, *(document.breaks or ()))]
        assert starts == [int(paragraph.start) for paragraph in transcript.paragraphs]


@pytest.mark.parametrize("name", ["srt", "vtt", "jsonl"])
@given(TURNS, st.booleans())
def test_text_and_starts(name, turns, is_named):
    transcript = transcript_of(turns, is_named and len({speaker for speaker, *_ in turns}) > 1)
    document = read_back(transcript, name)
    assert labelled(document) == "".join(transcript.text.split())
    starts = [word.start for word in document.words if word.start is not None]
    assert starts == [paragraph.start for paragraph in transcript.paragraphs]


TALK = transcript_of([(None, [["One", "two."], ["Three", "four."]], 0), (None, [["Five."], ["Six."]], 1)], False)


def corrected(tmp_path, paragraphs):
    """The talk's words start at 1, 2, 3, 4, 6 and 7 s."""
    speechseg.save(TALK, tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    grid.replaceTier("paragraphs", textgrid.IntervalTier("paragraphs", paragraphs, 0, grid.maxTimestamp))
    grid.save(str(tmp_path / "a.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    return load(tmp_path / "a.TextGrid")


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        ([(1, 2.83, "One two."), (2.83, 4.9, "Three four."), (6, 7.9, "Five. Six.")], (2, 4)),
        ([(1, 3.07, "One two. Three four."), (3.07, 4.9, ""), (6, 7.9, "Five. Six.")], (2, 4)),
        ([(1, 6.93, "One two. Three four."), (6.93, 7.9, "Five. Six.")], (5,)),
        ([(1, 5.4, "first"), (5.4, 7.9, "second")], (4,)),
        ([(1, 7.9, "One two. Three four.Five. Six.")], None),
    ],
    ids=["added", "added without text", "moved", "relabelled", "removed"],
)
def test_boundaries_placed_by_hand(paragraphs, expected, tmp_path):
    document = corrected(tmp_path, paragraphs)
    assert said(document) == "One two. Three four. Five. Six."
    assert all(word.space_after for word in document.words)
    assert document.breaks == expected


def test_a_textgrid_made_with_audio_keeps_its_breaks(talk, tmp_path):
    transcript = speechseg.paragraph(talk, length="short")
    speechseg.save(transcript, tmp_path / "out.TextGrid")
    assert load(tmp_path / "out.TextGrid").breaks == breaks(transcript)
