import parselmouth
import pytest
from praatio import textgrid

from speechseg import SpeechsegError
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from tests.builders import load, said, times, turns, write

PROSE = "The café’s owner said “well” — and it cost £5. Then the tide came in over the harbour wall."


def save_textgrid(path, tiers, form="long_textgrid"):
    grid = textgrid.Textgrid(0, 20)
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, 20))
    grid.save(str(path), form, includeBlankSpaces=True)
    return path


def vtt(*cues):
    blocks = [f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}" for start, end, text in cues]
    return "\n\n".join(["WEBVTT", *blocks]) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end, tmp_path):
    wrapped = PROSE.replace(" Then", "\n\nThen").replace(" over", "\nover").replace("\n", line_end)
    document = load(write(tmp_path / "a.txt", wrapped.encode(encoding)))
    assert said(document) == PROSE
    assert document.breaks == (10,)


@pytest.mark.parametrize(
    ("text", "encoding", "warnings"), [("Plain words.", "ascii", 0), (PROSE, "utf-8", 0), (PROSE, "cp1252", 1)]
)
def test_only_a_guessed_encoding_is_warned_of(text, encoding, warnings, tmp_path):
    assert len(load(write(tmp_path / "a.txt", text.encode(encoding))).warnings) == warnings


@pytest.mark.parametrize("text", ["It went +500 points up.", "Take x+Y2k here.", "The key is +AEgAaQ- for now."])
def test_a_plus_sign_stays_a_plus_sign(text, tmp_path):
    assert said(load(write(tmp_path / "a.txt", text))) == text


@pytest.mark.parametrize(
    "text", ["[Music] Hello there.", "{laughs} Hello.", "We saw 3 4 5 and so on.", "Note: This stays."]
)
def test_prose_is_not_mistaken_for_a_format(text, tmp_path):
    document = load(write(tmp_path / "a.txt", text))
    assert said(document) == text
    assert document.words[0].speaker is None


def test_binary_is_refused(tmp_path):
    with pytest.raises(SpeechsegError, match="not text"):
        load(write(tmp_path / "a.txt", bytes(range(256)) * 20))


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_textgrid_as_praatio_writes_it(form, tmp_path):
    entries = [(0.5, 1, 'say "hi"'), (1, 2, "sil"), (2, 2.5, "sp"), (2.5, 3, "now!")]
    document = load(save_textgrid(tmp_path / "a.TextGrid", {"phones": [(0.5, 1, "S")], "words": entries}, form))
    assert said(document) == 'say "hi" now!'
    assert times(document) == [(0.5, None), (None, 1), (2.5, 3)]


def test_a_tier_for_each_speaker_keeps_turns_whole(tmp_path):
    tiers = {
        "Host - words": [(0, 1, "so"), (1, 2, "tides"), (2, 3, "rise"), (6, 7, "next")],
        "Host - phones": [(0, 1, "S")],
        "Guest - words": [(1.5, 2.5, "yes")],
    }
    document = load(save_textgrid(tmp_path / "a.TextGrid", tiers))
    assert said(document) == "so tides rise yes next"
    assert [word.speaker for word in document.words] == ["Host"] * 3 + ["Guest", "Host"]
    assert times(document)[2:4] == [(2, 3), (1.5, 2.5)]


def test_unknown_words_come_back_from_the_text(tmp_path):
    grid = save_textgrid(
        tmp_path / "a.TextGrid", {"words": [(0, 1, "the"), (1, 2, "spn"), (2, 3, "fire"), (3, 4, "here")]}
    )
    alone = load(grid)
    assert said(alone) == "the fire here"
    assert times(alone)[0] == (0, 2)
    assert "1 <unk>" in alone.warnings[0]
    write(tmp_path / "a.lab", "The axons fire here.")
    assert said(load(grid)) == "The axons fire here."
    assert times(load(grid))[1] == (1, 2)


def test_text_of_another_recording_is_refused(tmp_path):
    save_textgrid(tmp_path / "a.TextGrid", {"words": [(0, 1, "tides"), (1, 2, "rise")]})
    with pytest.raises(SpeechsegError, match=r"a\.txt: only 0% of its words are in a\.TextGrid"):
        load(write(tmp_path / "a.txt", "Something else entirely."))


def test_ctm_with_two_recordings_and_alternatives(tmp_path):
    lines = [";; comment", "x 1 1.0 0.5 the(2) 0.9", "x 1 1.5 0.1 <sil>", "x 1 * * <ALT_BEGIN>", "x 1 2 1 tide"]
    lines += ["x 1 * * <ALT>", "x 1 2 1 tied", "x 1 * * <ALT_END>", "y 1 0.0 0.5 other"]
    first, second = load_documents(find_recordings([write(tmp_path / "a.ctm", "\n".join(lines))])[0])
    assert first.id == "a-x"
    assert said(first) == "the tide"
    assert times(first) == [(1, 1.5), (2, 3)]
    assert second.id == "a-y"
    assert said(second) == "other"


def test_stm_as_tedlium_has_it(tmp_path):
    lines = [
        "t 1 inter_segment_gap 0 2 <o,,unknown> ignore_time_segment_in_scoring",
        "t 1 Host 2 5 <o,f0,male> {NOISE} i 'm here(2) <sil> now (t-2.00-5.00-F0_M-S1)",
    ]
    document = load(write(tmp_path / "t.stm", "\n".join(lines)))
    assert said(document) == "i'm here now"
    assert times(document) == [(2, None), (None, None), (None, 5)]


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(SpeechsegError, match="line 4"):
        load(write(tmp_path / "a.ctm", "x 1 1 1 a\nx 1 2 1 b\nx 1 3 1 c\nx 1 4"))


def test_webvtt_markup_notes_and_identifiers(tmp_path):
    text = """WEBVTT - title

STYLE
::cue { color: red }

intro
00:01.000 --> 00:03.000 line:0
<c.loud>R&amp;D</c> is <i>x &lt; y</i> &copy

NOTE not
spoken

2
01:00:04.000 --> 01:00:05.000
1984
"""
    document = load(write(tmp_path / "a.vtt", text))
    assert said(document) == "R&D is x < y &copy 1984"
    assert times(document)[-1] == (3604, 3605)


def test_srt_without_blank_lines_keeps_spoken_numbers(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}If a < b\n42\n"
    text += "2\n00:00:03,5 --> 00:00:04,000\n7\n\n3\n0:0:5,0 --> 0:0:6,0\nend"
    document = load(write(tmp_path / "a.srt", text))
    assert said(document) == "If a < b 42 7 end"
    assert document.words[5].start == 3.5


def test_rolling_captions_keep_true_repeats(tmp_path):
    cues = [
        (0, 1, " \nno<00:00:00.500><c> way</c>"),
        (1, 1.01, "no way\n "),
        (1.01, 2, "no way\nno<00:00:01.500><c> way</c>"),
    ]
    cues += [(2, 2.01, "no way\n "), (2.01, 3, "no way\nyes"), (3, 3.01, "yes\n "), (9, 10, " \nyes")]
    document = load(write(tmp_path / "a.vtt", vtt(*cues)))
    assert said(document) == "no way no way yes yes"
    assert [word.start for word in document.words] == [0, 0.5, 1.01, 1.5, 2.01, 9]


def test_plain_captions_keep_repeats(tmp_path):
    assert (
        said(load(write(tmp_path / "a.vtt", vtt((0, 1, "Go."), (1, 2, "Go."), (2, 3, "Go.\nNow.")))))
        == "Go. Go. Go. Now."
    )


def test_two_voices_in_one_cue(tmp_path):
    document = load(write(tmp_path / "a.vtt", vtt((0, 4, "<v.loud Host A>Ready?</v>\n<v Guest>Yes."))))
    assert [(word.text, word.speaker) for word in document.words] == [("Ready?", "Host A"), ("Yes.", "Guest")]


def test_a_colon_in_captions_is_not_a_speaker(tmp_path):
    cues = [(0, 1, "Remember: Tides rise."), (1, 2, "They also fall."), (2, 3, "Step one: Measure.")]
    assert {word.speaker for word in load(write(tmp_path / "a.vtt", vtt(*cues))).words} == {None}


def test_ctm_with_a_speaker_column(tmp_path):
    document = load(write(tmp_path / "a.ctm", "x 1 0 1 hi NA lex host\nx 1 1 1 hello NA lex guest"))
    assert [(word.text, word.speaker) for word in document.words] == [("hi", "host"), ("hello", "guest")]


def test_stm_whose_speakers_are_numbers(tmp_path):
    assert said(load(write(tmp_path / "a.stm", "x A 7 0 1 <NA> hi there"))) == "hi there"


def test_speakers_named_in_plain_text(tmp_path):
    document = load(write(tmp_path / "a.txt", "Host: Ready?\nDr. Guest: Yes. Note:\nThe end."))
    assert [word.speaker for word in document.words] == ["Host"] + ["Dr. Guest"] * 4


def test_a_chronological_textgrid_as_praat_writes_it(tmp_path):
    grid = save_textgrid(
        tmp_path / "long.TextGrid", {"phones": [(1, 2, "T")], "words": [(1, 2, 'a "b"'), (3, 4, "c!")]}
    )
    parselmouth.praat.call(parselmouth.read(str(grid)), "Save as chronological text file", str(tmp_path / "a.TextGrid"))
    assert load(tmp_path / "a.TextGrid").words == load(grid).words


def test_a_quick_dialogue_keeps_its_order(tmp_path):
    tiers = {"A - words": [(0, 0.4, "one"), (0.8, 1.2, "three")], "B - words": [(0.4, 0.8, "two"), (1.2, 1.6, "four")]}
    assert said(load(save_textgrid(tmp_path / "a.TextGrid", tiers))) == "one two three four"


@pytest.mark.parametrize("aligned", ["words", "Ann - words"])
def test_speech_that_was_not_aligned_is_kept_and_annotation_is_not(aligned, tmp_path):
    tiers = {
        "Ann": [(0, 2, "tides rise"), (8, 9, "the moon")],
        aligned: [(0, 1, "tides"), (1, 2, "rise"), (8, 8.5, "the"), (8.5, 9, "moon")],
        "tags": [(0, 1, "NNS"), (1, 2, "VBP")],
        "events": [(3, 4, "door")],
        "Bo": [(5, 6, "why is that")],
    }
    document = load(save_textgrid(tmp_path / "a.TextGrid", tiers))
    assert said(document) == "tides rise why is that the moon"
    assert turns(document) == ["Ann", "Bo", "Ann"]


def test_a_passage_that_the_aligner_passed_over(tmp_path):
    tiers = {"Ann": [(0, 1, "tides"), (5, 6, "they fall")], "Ann/word": [(0, 1, "tides")]}
    assert said(load(save_textgrid(tmp_path / "a.TextGrid", tiers))) == "tides they fall"


def test_nested_alternatives_in_stm(tmp_path):
    line = "t 1 A 0.0 5.0 so { it's / { it is / it has } } {NOISE} {{a/b} c/d} { @ / um } and/or"
    assert said(load(write(tmp_path / "a.stm", line))) == "so it's a c and/or"


def test_nemos_tokens_in_ctm(tmp_path):
    tokens = ["▁ti", "des", "<b>", "▁rise"]
    lines = [f"a 1 {at}.00 1.00 {token} NA lex NA" for at, token in enumerate(tokens)]
    assert said(load(write(tmp_path / "a.ctm", "\n".join(lines)))) == "tides rise"
