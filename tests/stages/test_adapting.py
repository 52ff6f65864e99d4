import json
import random

import speechseg
from tests.builders import TALK_TEXT, write
from tests.corpora import WORDS


def in_house_style(draw):
    """A paragraph opens at each "And", which the bundled model takes to go on."""

    def sentence(first):
        return " ".join([first, *draw.choices(WORDS, k=draw.randint(4, 9))]) + "."

    paragraphs = [
        [sentence("And"), *(sentence(draw.choice(["Now", "The"])) for _ in range(draw.randint(2, 4)))] for _ in range(8)
    ]
    return "\n\n".join(map(" ".join, paragraphs))


def test_it_learns_a_style_that_the_bundled_model_lacks_and_warns_if_that_is_no_help(cli, tmp_path):
    draw = random.Random(0)
    for number in range(12):
        write(tmp_path / "mine" / f"{number}.txt", in_house_style(draw))
    result = cli("run", "recipes/adapt.yaml", "corpus=mine", "jobs=1")
    assert (result.code, "warning" in result.err, "before" in result.out) == (0, False, True)
    scores = json.loads((tmp_path / "runs/adapt/scores.json").read_text())
    assert (len(scores["set_aside"]), scores["before"]["f1"] < 0.5 < 0.9 < scores["after"]["f1"]) == (3, True)
    text = in_house_style(draw)
    assert speechseg.paragraph(text=text, model=tmp_path / "runs/adapt/model").text == text
    assert "never overwritten" in cli("run", "adapt", "corpus=mine", "model=runs/adapt/model").err

    # Now the recordings that are set aside have the bundled model's own breaks, which nothing can better.
    for name in scores["set_aside"]:
        write(tmp_path / "mine" / f"{name}.txt", speechseg.paragraph(text=TALK_TEXT).text)
    assert "the new model is no better" in cli("run", "adapt", "corpus=mine", "jobs=1").err


def test_it_needs_two_paragraphed_recordings(cli, talk):
    write(talk.with_name("wall.txt"), " ".join(TALK_TEXT.split()))
    result = cli("run", "adapt", f"corpus={talk.parent}", "use_audio=false", "jobs=1")
    assert (result.code, "leaving out 1 of 2" in result.err, "at least two" in result.err) == (1, True, True)
