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


def grid(count, label):
    head = f'File type = "ooTextFile"\n"TextGrid"\n0\n9\n<exists>\n1\n"IntervalTier"\n"words"\n0\n9\n{count}\n'
    return head + "".join(f'{at}\n{at + 1}\n"{label(at)}"\n' for at in range(count))


@pytest.mark.parametrize(
    ("layout", "slow_step"),
    [
        (grid, "praat._Tokens.entry"),
        (lambda count, label: "".join(f"a 1 {at}.0 0.5 {label(at)}\n" for at in range(count)), "nist._fields"),
    ],
)
def test_an_aligners_words_are_counted_first_and_its_silences_are_not(layout, slow_step, monkeypatch):
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 10)
    assert read_content(layout(20, lambda at: "tide" if at % 2 else "sil").encode())
    monkeypatch.setattr(f"speechseg.io.readers.{slow_step}", None)
    with pytest.raises(SpeechsegError, match="limit of 10 words"):
        read_content(layout(11, lambda at: "tide").encode())


def test_captions_are_counted_first_unless_they_roll(monkeypatch):
    monkeypatch.setattr("speechseg.io.readers.captions.LONG", 200)
    monkeypatch.setattr("speechseg.core.limits.MAX_WORDS", 700)
    assert read_content(srt(*(f"tide a{at}\ntide a{at + 1}" for at in range(300))).encode())
    with pytest.raises(SpeechsegError, match="limit of 700 words"):
        read_content(srt(*(f"the tide a{at}" for at in range(300))).encode())


def test_hours_are_judged_by_a_long_lists_end_in_its_own_unit(monkeypatch):
    def words(first, step):
        return [{"word": "tide", "start": first + at * step, "end": first + (at + 1) * step} for at in range(300)]

    monkeypatch.setattr("speechseg.io.readers.entries.LONG", 200)
    assert read_json(words(200_000, 400))
    assert read_json([*words(0, 0.4), {"word": "leap", "start": 999_999}])
    with pytest.raises(SpeechsegError, match="limit of 48 hours"):
        read_json(words(200_000, 0.4))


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
