import speechseg
from tests.builders import load, said, turns, write


def test_a_voice_tag_among_the_words_does_not_come_back_as_a_speaker(tmp_path):
    words = [speechseg.Word(text, at, at + 1) for at, text in enumerate(["<v", "x>", "is", "<00:01.000>", "</v>"])]
    transcript = speechseg.Transcript("a", (speechseg.Paragraph((speechseg.Sentence(tuple(words), 0, 5),)),))
    document = load(write(tmp_path / "a.srt", speechseg.render(transcript, "srt")))
    assert said(document) == "<v x> is <00:01.000> </v>"
    assert turns(document) == [None]
