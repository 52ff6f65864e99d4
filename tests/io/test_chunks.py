import json

import pytest

import speechseg
from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from tests.builders import TALK_TEXT, write


def chunks(result):
    return [json.loads(line) for line in result.out.split("\n")[:-1]]


def test_a_chunk_a_paragraph(cli, talk):
    found, paragraphs = chunks(cli("paragraph", talk, "-f", "jsonl")), speechseg.paragraph(talk).paragraphs
    assert [(one["text"], one["start"], one["end"]) for one in found] == [(p.text, p.start, p.end) for p in paragraphs]
    assert [one["id"] for one in found] == [f"talk#{number}" for number in range(len(paragraphs))]


def test_the_speaker_is_a_field_and_not_text(cli, tmp_path):
    write(tmp_path / "a.txt", "ANN: Hello there.\nBOB: Good day.\nANN: Bye.")
    found = chunks(cli("paragraph", "a.txt", "-f", "jsonl"))
    assert [(one["speaker"], one["text"], one["start"]) for one in found[:2]] == [
        ("ANN", "Hello there.", None),
        ("BOB", "Good day.", None),
    ]


@pytest.mark.bundled
@pytest.mark.parametrize("limit", [8, 48])
def test_the_token_limit_holds_and_no_word_is_lost(limit, cli, talk):
    found = chunks(cli("paragraph", talk, "--no-audio", "-f", "jsonl", "--max-tokens", limit))
    tokenizer = load_model(BUNDLED["english"]).encoder.tokenizer
    assert max(len(tokenizer.encode(" " + one["text"], add_special_tokens=False)) for one in found) <= limit
    assert " ".join(one["text"] for one in found).split() == TALK_TEXT.split()
    assert all(one["start"] < one["end"] for one in found)
    assert all(one["text"][-1] in '.?!"' for one in found) == (limit == 48)
