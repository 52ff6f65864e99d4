"""The client against a stub server on this computer. It shows how faults are met, and nothing about real models."""

import socket

import pytest
from markdown_it import MarkdownIt

import speechseg
from speechseg import SpeechsegError, SpeechsegWarning
from speechseg.pipeline.llm import LlmClient, LlmError
from speechseg.pipeline.llm_titles import as_title
from speechseg.settings import LlmSettings
from tests.builders import write
from tests.llm_stub import HANG, KEY
from tests.topics import CHAPTER_WORDS, TEXT

pytest.importorskip("openai", reason="the [llm] extra is not installed")


def titles(**options):
    transcript = speechseg.paragraph(text=TEXT, chapter_words=CHAPTER_WORDS, **options)
    return [chapter.title for chapter in transcript.chapters]


def client_of(url, **limits):
    return LlmClient(LlmSettings(url=url, model="m", **limits))


@pytest.fixture(scope="module")
def drawn():
    return titles()


def test_the_model_writes_the_titles_once(server, tmp_path):
    for _ in range(2):
        assert titles(llm=server.url, llm_model="m", llm_cache=tmp_path) == ["Title 1", "Title 2", "Title 3"]
    assert [(request["model"], request["key"]) for request in server.requests] == [("m", f"Bearer {KEY}")] * 3
    assert "volcano" in server.requests[0]["messages"][1]["content"]


def test_nothing_is_sent_without_the_flag(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    titles()
    assert server.requests == []


@pytest.mark.parametrize("reply", [401, b"<html>", b"{}", b'{"choices": []}', None, ["a"], "", "word " * 50, "Title 2"])
def test_a_failed_call_falls_back_to_the_drawn_title(server, drawn, reply):
    server.replies = ["Title 2", reply]
    with pytest.warns(SpeechsegWarning, match="1 of 3 titles are drawn from the text"):
        assert titles(llm=server.url, llm_model="m") == ["Title 2", drawn[1], "Title 3"]


@pytest.mark.parametrize("status", [400, 429, 500])
def test_a_passing_fault_is_tried_again(server, status):
    server.replies = [status, "Fine"]
    with client_of(server.url) as client:
        assert client.ask("", "", 1) == "Fine"


def test_a_server_that_hangs_is_waited_for_once(server):
    server.replies = [HANG] * 3
    with client_of(server.url, timeout=0.3, retries=0) as client:
        for _ in range(3):
            with pytest.raises(LlmError, match=r"no answer in 0\.3 s"):
                client.ask("", "", 1)
    assert len(server.requests) <= 1


def test_a_closed_port_is_named(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with client_of(url, retries=0) as client, pytest.raises(LlmError, match="could not be reached"):
            client.ask("", "", 1)


def test_calls_are_capped(server):
    with client_of(server.url, max_calls=1) as client:
        client.ask("", "a", 1)
        with pytest.raises(LlmError, match="limit of 1 calls"):
            client.ask("", "b", 1)
    assert len(server.requests) == 1


def test_the_key_is_written_nowhere(server, cli, tmp_path):
    server.replies = ["First", 401, 401]
    write(tmp_path / "in/a.txt", TEXT)
    result = cli("run", "lectures", "corpus=in", "out=out", f"llm.url={server.url}", "llm.model=m")
    assert "status 401" in result.err
    assert KEY not in result.err
    assert [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []
    assert KEY not in cli("paragraph", "in", "--llm", server.url.replace("//", f"//a:{KEY}@"), "--llm-model", "m").err


def test_running_again_asks_only_for_the_titles_that_failed(server, cli, tmp_path):
    server.replies = ["First", 401]
    flags = ("-o", "out", "-f", "md", "--chapter-words", CHAPTER_WORDS, "--llm", server.url, "--llm-model", "m")
    for _ in range(3):
        cli("paragraph", write(tmp_path / "a.txt", TEXT), *flags)
    assert len(server.requests) == 4
    assert "## Title 4\n" in (tmp_path / "out/a.md").read_text()


def test_a_title_is_text_whatever_comes_back(server):
    server.replies = ["<img src=x> [a](b)\x00\ud800 #\n## More"]
    transcript = speechseg.paragraph(text="Hello.", llm=server.url, llm_model="m")
    assert "<h2>&lt;img src=x&gt; [a](b) #</h2>" in MarkdownIt().render(speechseg.render(transcript, "md"))


@pytest.mark.parametrize(
    "answer",
    [
        '"Rye bread."',
        "**Title:** Rye bread",
        "## Rye bread",
        "Here is one:\n\n*Rye bread*\nOK?",
    ],
)
def test_what_a_model_puts_around_a_title_goes(answer):
    assert as_title(answer) == "Rye bread"


def test_a_models_thoughts_are_no_answer(server):
    server.replies = ["<think>\nHm.\n</think>\nRye bread"]
    with client_of(server.url) as client:
        assert client.ask("", "", 9) == "Rye bread"


def test_an_address_needs_a_model():
    with pytest.raises(SpeechsegError, match="--llm-model"):
        speechseg.load(llm="http://127.0.0.1:1/v1")
