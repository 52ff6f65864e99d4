"""Truncated and mangled files are read or refused, and never crash."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from speechseg import SpeechsegError
from speechseg.io.discovery import AUDIO_SUFFIXES, find_recordings
from speechseg.io.loading import as_documents, load_documents
from speechseg.io.raw import naming
from speechseg.io.reading import ReadSettings, read_content
from speechseg.text.sentences import split_sentences
from tests.builders import ROOT, write
from tests.io.test_json_readers import LAYOUTS
from tests.io.test_subtitle_formats import eaf, ttml

FILES = {
    f"{path.parent.parent.name}/{path.name}": path.read_bytes()
    for path in sorted(Path(__file__).parent.glob("cases/*/input/*"))
    if path.suffix not in (*AUDIO_SUFFIXES, ".rttm") and not (path.parent.parent / "error.txt").exists()
}
FILES |= {
    "a.ctm": b"x A 1.0 0.5 the 0.9\nx B 1.5 0.2 <unk>\nx A 2 1 tide;tag\n" * 3,
    "a.stm": b"t 1 Host 2 5 <o,f0,male> { a / b } i 'm here\nt 1 Guest 5 9 <O> yes\n" * 3,
    "a.jsonl": json.dumps(LAYOUTS["corpus"]).encode(),
    "a.lrc": b"[ti:Tides]\n[00:01.50][00:09.50]Row on\n[00:05.50]<00:05.50>the <00:06.50>tide\n",
    "a.csv": b'start,end,speaker,text\n0,900,0," Tides ""rise"""\n900,2000,1," Why?"\n',
    "a.ttml": ttml('<div begin="1s"><p begin="5f" dur="2s">Tides<br/>rise.</p></div>', 'ttp:frameRate="24"').encode(),
    "a.ass": b"[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\\i1}Tides rise.\n",
    "a.eaf": eaf(
        ('TIER_ID="A"', (0, 900, "Tides rise.")), ('TIER_ID="words" PARENT_REF="A"', ("a00", "tides"))
    ).encode(),
    "a.md": b"# Tides\n\n- [A](#a)\n\n## A\n\n[00:00:01](http://a) **Ann:** They *rise*.\n\n|a|b|\n|-|-|\n|c|d|\n",
    "a.TextGrid": (ROOT / "tests/compatibility/version1/results/dialogue.TextGrid").read_bytes(),
}
NOISE = [b"", b"\x00", b"\xff", b'"', b"-", b"9" * 30, b"\n", b"\n\n", b"<", b"{", b"]", b"-->", b"1e999", b" ", b"."]
ODD_VALUES = [None, [], {}, "", "x", -1, 1e300, 10**400, True, [[]], [None], {"text": {}}, float("nan"), "\ud800"]


def assert_is_whole(document):
    edges = split_sentences(document).offsets
    assert edges[0] == 0
    assert edges[-1] == len(document.words)
    assert all(word.text.encode().split() == [word.text.encode()] for word in document.words)


def is_read(path):
    """False if it is refused. Any other fault fails the test."""
    try:
        documents = list(load_documents(find_recordings([path])[0]))
    except SpeechsegError:
        return False
    for document in documents:
        assert_is_whole(document)
    return bool(documents)


@pytest.mark.parametrize("name", FILES)
def test_mangled_bytes(name, tmp_path):
    assert is_read(write(tmp_path / Path(name).name, FILES[name]))
    draw = random.Random(name)
    for _ in range(25):
        content = bytearray(FILES[name])
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(content) + 1)
            content[at : at + draw.choice([0, 1, 5, 80, 10**6])] = draw.choice(NOISE)
        is_read(write(tmp_path / Path(name).name, bytes(content)))


def with_each_value_replaced(value, odd):
    yield odd
    if isinstance(value, dict):
        for key in value:
            yield {name: inner for name, inner in value.items() if name != key}
            yield from ({**value, key: changed} for changed in with_each_value_replaced(value[key], odd))
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in with_each_value_replaced(value[0], odd))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_json_of_the_wrong_shape(layout, tmp_path):
    assert is_read(write(tmp_path / "a.json", LAYOUTS[layout]))
    mangled = {json.dumps(one) for odd in ODD_VALUES for one in with_each_value_replaced(LAYOUTS[layout], odd)}
    for content in sorted(mangled):
        with suppress(SpeechsegError), naming("a"):
            for document in as_documents(read_content(content.encode(), ".json", ReadSettings("utf-8")), "a", "a"):
                assert_is_whole(document)


@pytest.mark.parametrize("filler", ["<", "<v ", "{\\", '"', " ", "1", "0:", "A ", "(", "&", "\\", ";", "{ ", "A."])
@pytest.mark.parametrize(
    "opening",
    [
        "",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n",
        '{"text": ',
        'File type = "ooTextFile" ',
        "t 1 s 1.0 2.0 ",
        "[00:00:01] ",
    ],
)
def test_long_runs_do_not_make_patterns_backtrack(opening, filler, tmp_path):
    outcome = is_read(write(tmp_path / "a.txt", opening + filler * 6_000 + "x"))
    assert outcome == (not opening.startswith(("{", "File")))
