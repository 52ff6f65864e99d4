"""Input past a limit is refused before it has all been read. benchmarks/limits.py measures how soon."""

import gzip
import io
import zipfile

import pytest

from speechseg import SpeechsegError
from speechseg.io import oversize
from speechseg.io.objects import documents_from_text
from tests.builders import load, write

ENDLESS = {
    "prose": ("", "The tide rose. "),
    "chinese": ("", "潮水涨了。"),
    "srt": ("", "1\n00:00:01,000 --> 00:00:02,000\nThe tide rose.\n\n"),
    "ctm": ("", "talk 1 1.00 0.50 tide\n"),
    "words in json": ('{"segments": [{"words": [', '{"word": " tide", "start": 1.5, "end": 2.5}, '),
    "segments in json": ('{"segments": [', '{"text": " The tide rose over the wall at last", "start": 1.5}, '),
    "textgrid": ('File type = "ooTextFile"\nObject class = "TextGrid"\n', '1.5\n2.5\n"tide"\n'),
}


def blocks(opening, unit, encoding="utf-8", most=12):
    yield opening.encode(encoding)
    block = (unit * (oversize.BLOCK // len(unit.encode()))).encode(encoding)
    for _ in range(most):
        yield block
    raise AssertionError("it read on")


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 100_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("kind", ENDLESS)
def test_too_many_words(kind, encoding, low_limit):
    with pytest.raises(SpeechsegError, match="limit of 100,000 words"):
        oversize.joined(blocks("\ufeff" + ENDLESS[kind][0], ENDLESS[kind][1], encoding), "a")


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("", "1\n49:00:01,000 --> 49:00:02,000\nTide.\n\n"),
        ('{"words": [', '{"word": "a", "start": 1.5, "end": 200000.5}, '),
    ],
)
def test_too_many_hours(opening, unit):
    with pytest.raises(SpeechsegError, match="limit of 48 hours"):
        oversize.joined(blocks(opening, unit), "a")


@pytest.mark.parametrize(
    "unit",
    [
        "1\n00:00:01,000 --> 00:00:02,000\nThe <u>tide</u> rose over the harbour wall at last.\n\n",
        ENDLESS["ctm"][1] * 3,
    ],
)
def test_what_is_no_word_does_not_count(unit, monkeypatch):
    content = (unit * (3 * oversize.BLOCK // len(unit))).encode()
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", content.count(b"tide"))
    assert oversize.joined([content], "a") == content


def test_words_are_counted_in_the_encoding_that_they_are_read_in(monkeypatch):
    # As UTF-7, the fourth word would be three spaces.
    lines = oversize.BLOCK // 8
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 7 * lines // 2)
    with pytest.raises(SpeechsegError, match="limit of"):
        oversize.joined([b"The key is +ACAAIAAg-\n" * lines], "a")


def test_the_size_limit_holds_for_packed_files(tmp_path, monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_TRANSCRIPT_BYTES", 1000)
    with pytest.raises(SpeechsegError, match="larger than the limit"):
        load(write(tmp_path / "a.txt.gz", gzip.compress(b"word " * 1000)))


def test_a_word_document_is_counted_before_it_is_parsed(tmp_path, low_limit):
    with zipfile.ZipFile(package := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:p><w:r><w:t>The tide rose.</w:t></w:r></w:p>" * 40_000)
    with pytest.raises(SpeechsegError, match=r"a\.docx: .*limit of 100,000 words"):
        load(write(tmp_path / "a.docx", package.getvalue()))


def test_the_limit_is_exact(monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 10)
    assert len(documents_from_text("tide " * 10)[0].words) == 10
    with pytest.raises(SpeechsegError, match="limit of 10 words"):
        documents_from_text("tide " * 11)
