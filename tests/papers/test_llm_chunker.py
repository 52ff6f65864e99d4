import re

import pytest

from speechseg.llm.client import LlmClient
from speechseg.papers.llm_chunker import Tally, parse_numbers, topic_starts
from speechseg.settings import LlmSettings

pytest.importorskip("openai", reason="the [llm] extra is not installed")


def starts_of(server, sentences):
    with LlmClient(LlmSettings(url=server.url, model="m", retries=0)) as client:
        return topic_starts(client, sentences)


@pytest.mark.parametrize(
    ("answer", "numbers"),
    [
        ("4, 17", [4, 17]),
        ("[17], [4] and [1].", [4, 17]),
        ("```json\n[4, 17]\n```", [4, 17]),
        ("Sentences: 4 17", [4, 17]),
        ("None.", []),
        ("[]", []),
        ("4, 51", None),
        ("0", None),
        ("[4] We met in room 17.", None),
        ("There are 3 topics.", None),
        ("9" * 5000, None),
        ("", None),
    ],
)
def test_an_answer_is_a_list_of_the_windows_numbers_or_malformed(answer, numbers):
    assert parse_numbers(answer, 50) == numbers


def test_topics_are_found_across_windows(server):
    opening = [7, 48, 49, 50, 51, 130, 199]
    server.answer = lambda request: ", ".join(re.findall(r"\[(\d+)\] Now", request)) or "NONE"
    starts, _ = starts_of(server, [f"{'Now' if at in opening else 'And'} this, {at}." for at in range(200)])
    assert starts == opening
    assert max(len(re.findall(r"(?m)^\[", one["messages"][-1]["content"])) for one in server.requests) == 50


def test_bad_answers_are_counted(server):
    server.replies = ["I like this transcript.", 500, "30"]
    assert starts_of(server, [f"Sentence {at}." for at in range(100)]) == ([79], Tally(3, malformed=1, failed=1))
