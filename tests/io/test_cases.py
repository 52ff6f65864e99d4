"""Each folder of cases/ holds an awkward `input`, and what must come of it, in any of these files.

expected.txt          the words, with speakers' labels
error.txt             a part of the message with which it is refused
warning.txt           a part of its warning
sentences.txt         the sentences, one a line
speakers.txt          the speaker of each turn
paragraph-starts.txt  lines that must each open a paragraph
times.txt             "SECONDS WORD": when a sentence that opens with that word starts
"""

import json
import re
from itertools import groupby
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "cases").iterdir())
REFUSED = [case for case in CASES if (case / "error.txt").exists()]


def lines(path):
    """Brackets round a speaker's name are no part of it."""
    return re.sub(r"\[(SPEAKER_\d+)\]", r"\1", path.read_text(encoding="utf-8")).splitlines() if path.exists() else None


@pytest.mark.parametrize("case", REFUSED, ids=lambda case: case.name)
def test_refused(case, cli):
    result = cli("paragraph", case / "input")
    assert result.code == 1
    assert lines(case / "error.txt")[0] in result.err.replace(str(case), "").lower()


@pytest.mark.parametrize("case", [case for case in CASES if case not in REFUSED], ids=lambda case: case.name)
def test_read(case, cli, tmp_path):
    result = cli("paragraph", case / "input", "-o", "out", "-f", "txt,json")
    assert result.code == 0
    assert result.err.count("warning:") <= 1
    [text], [record] = (list((tmp_path / "out").glob(pattern)) for pattern in ("*.txt", "*.json"))
    paragraphs = json.loads(record.read_bytes())["paragraphs"]
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph["sentences"]]

    if expected := lines(case / "expected.txt"):
        assert text.read_text(encoding="utf-8").split() == " ".join(expected).split()
    if expected := lines(case / "warning.txt"):
        assert expected[0] in result.err
    if expected := lines(case / "sentences.txt"):
        assert [sentence["text"] for sentence in sentences] == expected
    if (expected := lines(case / "speakers.txt")) is not None:
        assert [name for name, _ in groupby(paragraph["speaker"] for paragraph in paragraphs) if name] == expected
    for opening in lines(case / "paragraph-starts.txt") or ():
        assert any(paragraph["text"].startswith(opening) for paragraph in paragraphs)
    for seconds, word in map(str.split, lines(case / "times.txt") or ()):
        starts = [sentence["start"] for sentence in sentences if sentence["text"].startswith(word)]
        assert pytest.approx(float(seconds), abs=0.1) in starts
