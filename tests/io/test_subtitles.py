from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import speechseg
from speechseg import Paragraph, Sentence, Transcript, Word
from tests.builders import TALK


def cues_of(transcript):
    """Each as its start, its end and its lines."""

    def seconds(clock):
        hours, minutes, rest = clock.replace(",", ".").split(":")
        return round(3600 * int(hours) + 60 * int(minutes) + float(rest), 3)

    blocks = (block.split("\n") for block in speechseg.render(transcript, "srt", cues="subtitle").strip().split("\n\n"))
    return [(*map(seconds, timing.split(" --> ")), lines) for _, timing, *lines in blocks]


WORDS = st.tuples(st.from_regex(r"[a-z]{1,20}[,.]?", fullmatch=True), st.sampled_from([0.05, 0.3, 2, 9]))


@given(st.lists(st.lists(WORDS, min_size=1, max_size=25), min_size=1, max_size=3), st.booleans())
def test_the_limits_hold_and_no_word_is_lost(rows, has_speakers):
    paragraphs, clock = [], 0.0
    for number, own in enumerate(rows):
        speaker = f"Speaker {number}" if has_speakers else None
        words = tuple(Word(text, clock, (clock := clock + length), speaker) for text, length in own)
        paragraphs.append(Paragraph((Sentence(words, words[0].start, clock),)))
    transcript = Transcript("a", tuple(paragraphs))
    cues = cues_of(transcript)
    assert " ".join(line for *_, lines in cues for line in lines) == transcript.text.replace("\n\n", " ")
    assert max(len(lines) for *_, lines in cues) <= 2
    assert max(len(line) for *_, lines in cues for line in lines) <= 42
    assert all(0 < round(end - start, 3) <= 7 for start, end, _ in cues)
    assert all(before[1] <= after[0] for before, after in pairwise(cues))
    assert {round(paragraph.start, 3) for paragraph in paragraphs} <= {start for start, *_ in cues}


def test_cues_end_at_clauses_even_without_word_times():
    text = "When the dough has doubled in size, we turn it out onto the table, and we fold it over itself four times."
    cues = cues_of(speechseg.paragraph([{"text": text, "start": 10.0, "end": 18.0}]))
    assert {lines[-1][-1] for *_, lines in cues} == {",", "."}
    assert cues[0][0] == 10
    assert 11 < cues[1][0] < 16


def test_most_of_the_samples_cues_end_at_punctuation():
    cues = cues_of(speechseg.paragraph(TALK.with_suffix(".txt"), use_audio=False))
    assert sum(lines[-1][-1] in ".,?:" for *_, lines in cues) > 0.8 * len(cues)


def test_wide_characters_count_twice():
    words = tuple(Word(text, at / 9, at / 9 + 0.1, space_after=False) for at, text in enumerate("面包" * 40))
    cues = cues_of(Transcript("a", (Paragraph((Sentence(words, 0, 9),)),), language="zh"))
    assert max(len(line) for *_, lines in cues for line in lines) <= 21


def test_srt_has_no_entities_and_no_live_tags():
    transcript = speechseg.paragraph([{"text": "R&D says x<y and Box<T> --> <i>so</i>.", "start": 1.0, "end": 2.0}])
    srt = speechseg.render(transcript, "srt")
    assert "R&D says x<y and Box<T> --> " in srt
    assert "<i>" not in srt
    assert transcript.text in srt.replace("\u2060", "")
