import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg import SpeechsegError
from speechseg.io.reading import read_content
from tests.builders import load, said, times, turns, write

TEXT = 'Tides, they say, "rise". Yes.'
TABLES = {
    "whisper": 'start\tend\ttext\n500\t2200\tTides, they say, "rise".\n3450\t5150\tYes.\n',
    "whisper.cpp": 'start,end,text\n500,2200," Tides, they say, ""rise""."\n3450,5150," Yes."\n',
    "early whisper.cpp": 'start,end,text\n500,2200," Tides, they say, \\"rise\\"."\n3450,5150," Yes."\n',
    "excel's tabs": 'start\tend\ttext\n500\t2200\t"Tides, they say, ""rise""."\n3450\t5150\tYes.\n\t\t\n',
    "semicolons": 'sep=;\nStart (s);End (s);Text;;\n0,5;2,2;"Tides, they say, ""rise"".";;\n;;;;\n3,45;5,15;Yes.;;\n',
    "thousands": 'start,end,text\n500,"2,200","Tides, they say, ""rise""."\n"3,450","5,150",Yes.\n',
    "clocks": 'Text,Start Time,End Time\n"Tides, they say, ""rise"".",00:00.5,00:02.2\nYes.,0:00:03.45,0:00:05.15\n',
    "an index": ',start,duration,text\n0,0.5,1.7,"Tides, they say,\n""rise""."\n1,3.45,1.7,Yes.\n',
    "no quoting": 'start,end,text\n0.5,2.2,Tides, they say, "rise".\n3.45,5.15,Yes.\n',
    "mfa": 'Begin,End,Label,Type,Speaker\n0.5,2.2,"Tides, they say, ""rise"".",words,a\n3.45,5.15,Yes.,words,a\n'
    "0.5,0.6,T,phones,a\n",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", TABLES)
def test_a_table_in_a_folder(layout, encoding, tmp_path):
    write(tmp_path / "a.csv", TABLES[layout].replace("\n", "\r\n").encode(encoding))
    document = load(tmp_path)
    assert said(document) == TEXT
    assert times(document)[0] == (0.5, None)
    assert times(document)[-1] == (3.45, 5.15)
    assert document.warnings == ()


def test_whispers_quotation_marks_are_the_speakers(tmp_path):
    table = 'start\tend\ttext\n0\t900\t"Stop\n900\t2000\tnow," she said.\n2000\t3000\t"Why?"\n'
    assert said(load(write(tmp_path / "a.tsv", table))) == '"Stop now," she said. "Why?"'


def test_speakers_and_pieces_of_words(tmp_path):
    rows = ['0,300,0," Photos"', '300,600,0,"ynthesis"', '600,700,?,"."', '900,1200,1," Yes"', '1200,1300,1,"."']
    document = load(write(tmp_path / "a.csv", "\n".join(["start,end,speaker,text", *rows])))
    assert said(document) == "Photosynthesis. Yes."
    assert turns(document) == ["Speaker 0", "Speaker 1"]


def test_a_title_above_the_header_is_named(tmp_path):
    document = load(write(tmp_path / "a.csv", "Harbour talk,,\n,,\n" + TABLES["whisper.cpp"]))
    assert said(document) == TEXT
    assert "Harbour talk" in document.warning


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,size\na,1\n", "no columns of times and text"),
        ("start,end,text\n0,1,a\nsoon,2,b\n", "line 3 has 'soon' where a time belongs"),
        ('start,end,text\n0,1,a\n1,2,"cut sh', "cut short at line 3"),
    ],
)
def test_refusals(table, message, tmp_path):
    with pytest.raises(SpeechsegError, match=message):
        load(write(tmp_path / "a.csv", table))


@given(st.lists(st.text("ab ,;\"'", min_size=1).map(lambda text: "x" + text), min_size=1), st.sampled_from(",;"))
def test_what_the_csv_module_writes_is_read_whole(texts, delimiter):
    stream = io.StringIO()
    rows = [(at + 0.5, at + 1, text) for at, text in enumerate(texts)]
    csv.writer(stream, delimiter=delimiter).writerows([("start", "end", "text"), *rows])
    [raw] = read_content(stream.getvalue().encode(), ".csv")
    assert [(segment.start, segment.end, segment.text) for segment in raw.segments] == rows


def test_a_row_that_opens_with_a_hash_is_no_comment(tmp_path):
    path = write(tmp_path / "a.csv", "text,start\nGood morning.,1\n# a note\n#1 on the list.,3\n")
    assert said(load(path)) == "Good morning. #1 on the list."
    with pytest.raises(SpeechsegError, match="line 3 has '#REF!'"):
        load(write(path, "start,text\n1,Good morning.\n#REF!,We begin.\n"))
