"""The recipe on made-up recordings. The language model is a stub."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest

import speechseg
from tests.builders import write
from tests.corpora import tiny_encoder
from tests.llm_stub import KEY
from tests.topics import SENTENCES, TEXT, TOPICS, topic_texts

for package in ("faiss", "bert_score", "rouge_score", "openai"):
    pytest.importorskip(package, reason="the [retrieval] extra is not installed")
ASKED = TOPICS["en"][1:]


def record(name, spans=(0, 1, 2)):
    return {
        "id": name,
        "paragraphs": [[{"text": text}] for text in topic_texts()],
        "paragraph_speakers": ["Ann", "Ann", "Bo"],
        "questions": [
            {"question": words, "answer": f"It is {words}.", "spans": [[span, span]]}
            for words, span in zip(ASKED, spans, strict=True)
        ],
    }


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """Untrained, it gives much the same as a bag of words."""
    return str(tiny_encoder(tmp_path_factory.mktemp("encoder") / "bert", "bert", " ".join(ASKED).split()))


@pytest.fixture
def run(cli, tmp_path, encoder):
    def retrieval(*more, records=None):
        write(tmp_path / "in/test.jsonl", "\n".join(map(json.dumps, records or [record("a"), record("b")])))
        write(tmp_path / "in/dev.jsonl", json.dumps(record("c")))
        settings = {"mean_tokens": 200, "embedder": encoder, "bertscore_model": encoder, "bertscore_layer": 1}
        return cli("run", "retrieval", "corpus=in", "out=out", f"retrieval={json.dumps(settings)}", *more)

    return retrieval


def results(folder):
    return pd.read_csv(folder / "out/results.csv").set_index("chunker")


def helpful(request):
    if "Give only the number" in request:
        return "8/10"
    return f"It is {asked[1]}." if (asked := re.search("Question: (.*)", request)) else "10, 20"


def test_without_a_language_model_it_gives_hit_rates(run, tmp_path):
    result = run(records=[record("right"), record("wrong", spans=(2, 1, 0))])
    assert result.code == 0, result.err
    assert "left out, as there is no llm.url" in result.out
    table = results(tmp_path)
    assert table["hit_rate"].to_dict() == dict.fromkeys(["speechseg", "fixed", "texttiling"], 0.6667)
    assert table["mean_tokens"].between(180, 220).all()
    assert "judge" not in table
    assert "| speechseg | 6 | 0.667 (0.333 to 1.000) | +0.000 (+0.000 to +0.000) |" in result.out


def test_with_one_the_answers_are_scored_and_cached(run, server, tmp_path):
    server.answer = helpful
    keys = [f"llm.url={server.url}", "llm.model=m"]
    assert run(*keys).code == 0
    table, calls = results(tmp_path), len(server.requests)
    assert list(table.index) == ["speechseg", "fixed", "texttiling", "llm"]
    assert table[["rouge_l", "bertscore", "judge"]].to_numpy() == pytest.approx(np.tile([1, 1, 8], (4, 1)), abs=1e-3)
    assert run(*keys).code == 0
    assert len(server.requests) == calls
    assert [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


def test_malformed_answers_are_counted(run, server, tmp_path):
    server.answer = lambda _: "What a nice transcript."
    result = run(f"llm.url={server.url}", "llm.model=m")
    assert result.code == 0
    assert "Judging: 24 requests, 24 malformed answers" in result.out
    assert results(tmp_path)["judge"].isna().all()


def test_at_the_cap_on_calls_the_rest_is_still_written(run, server, tmp_path):
    result = run(f"llm.url={server.url}", "llm.model=m", "llm.max_calls=0")
    assert result.code == 1
    assert "limit of 0 calls" in result.err
    assert list(results(tmp_path).index) == ["speechseg", "fixed", "texttiling"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"questions": [{"question": "Why?", "spans": [[1, 3]]}]}, "not within paragraphs 0 to 2"),
        ({"questions": [{"question": "Why?"}]}, "its 'questions.0.spans' is wrong"),
        ({"paragraph_speakers": ["Ann"]}, "3 paragraphs, and 1 paragraph_speakers"),
    ],
)
def test_a_fault_in_the_questions_names_its_line(run, change, cause):
    result = run(records=[record("a"), record("b") | change])
    assert "test.jsonl, line 2" in result.err
    assert cause in result.err


def test_rouge_is_that_of_a_hand_worked_example_in_any_script():
    from speechseg.papers.retrieval.answers import rouge_l

    # Two words in common, of three and of five.
    assert rouge_l("the cats sat", "the dog and cat ran") == pytest.approx(0.5)
    assert rouge_l("мы пришли", "мы вчера все вместе домой пришли") == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("verdict", "mark"),
    [("7", 7), ("Score: **7.5**", 7.5), ("10/10", 10), ("3 out of 10.", 3), ("11", math.nan), ("-2", math.nan)],
)
def test_the_judges_mark_is_read(verdict, mark):
    from speechseg.papers.retrieval.answers import parse_mark

    assert parse_mark(verdict) == pytest.approx(mark, nan_ok=True)


@pytest.mark.bundled
def test_merged_chunks_end_where_the_topic_changes():
    size = len(TEXT.split()) // 3
    transcript = speechseg.paragraph(text=TEXT, max_words=1)
    found = speechseg.chunks(transcript, size * 3 // 2, size // 2, count_tokens=lambda text: len(text.split()))
    sentences = np.cumsum([chunk.text.count(".") for chunk in found])
    assert sentences == pytest.approx(np.cumsum(SENTENCES), abs=1)
