"""Input past a limit is refused. benchmarks/limits.py measures how soon."""

import gzip
import io
import zipfile

import pytest

from speechseg import SpeechsegError
from speechseg.io import oversize
from speechseg.io.objects import documents_from_text
from speechseg.io.reading import read_content, read_json
from tests.builders import load, srt, write


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 100_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("unit", ["The tide rose. ", "潮水涨了。"])
def test_prose_is_counted_before_it_is_parsed(unit, encoding, low_limit, monkeypatch):
    monkeypatch.setattr("speechseg.io.readers.plain.read", None)
    with pytest.raises(SpeechsegError, match="limit of 100,000 words"):
        read_content((unit * 40_000).encode(encoding))


def test_a_long_list_is_counted_before_its_entries_are_read(low_limit, monkeypatch):
    monkeypatch.setattr("speechseg.io.readers.entries._flat", None)
    with pytest.raises(SpeechsegError, match="limit of 100,000 words"):
        read_json([{"word": "tide"}] * 100_001)


def test_a_stream_is_not_read_past_the_size_limit(monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_TRANSCRIPT_BYTES", 1000)
    blocks = iter([b"a" * 600] * 3)
    with pytest.raises(SpeechsegError, match="larger than the limit"):
        oversize.joined(blocks, "a")
    assert len(list(blocks)) == 1


def test_what_is_no_word_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 4)
    assert len(load(write(tmp_path / "a.srt", srt("<i>Tides</i> rise.", "Boats lift."))).words) == 4
    with pytest.raises(SpeechsegError, match="limit of 4 words"):
        load(write(tmp_path / "a.srt", srt("Tides rise.", "Boats lift too.")))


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
