"""Each example of docs/contributing.md works, with nothing but its registration."""

import re

import speechseg
from speechseg import lang
from speechseg.featurizers import table
from speechseg.io import readers, writers
from speechseg.io.reading import read_content
from speechseg.pipeline.runner import Pipeline
from speechseg.pipeline.stages import SEGMENTING, STAGES
from speechseg.settings import Options
from tests.builders import ROOT, said, table_of, untimed


def example(title):
    page, names = (ROOT / "docs/contributing.md").read_text(encoding="utf-8"), {}
    exec(re.search(rf"## Add {title}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    return names


def test_an_input_format(monkeypatch):
    monkeypatch.setattr("speechseg.io.reading.READERS", (example("an input format")["READER"], *readers.READERS))
    (raw,) = read_content(b"start|words\n1.5|Good morning.")
    assert [(segment.text, segment.start) for segment in raw.segments] == [("Good morning.", 1.5)]


def test_an_output_format(monkeypatch):
    monkeypatch.setitem(writers.WRITERS, "outline", writers.Writer(".outline", example("an output format")["write"]))
    assert speechseg.render(speechseg.paragraph(text="We begin. We end."), "outline") == "- We begin.\n"


def test_a_feature_group(monkeypatch):
    monkeypatch.setattr(table, "EXTRACTORS", (*table.EXTRACTORS, example("a feature group")["EXTRACTOR"]))
    assert table_of(untimed("Um, we begin, um, here. We end."))["fillers"].tolist() == [2, 0]


def test_a_stage(monkeypatch):
    monkeypatch.setitem(STAGES, "fillers", example("a stage")["LowerFillers"])
    assert said(Pipeline.of(Options(), ["fillers", *SEGMENTING])(untimed("So Um we begin."))) == "So um we begin."


def test_a_language(monkeypatch):
    monkeypatch.setitem(lang.LANGUAGES, "hy", example("a language")["ARMENIAN"])
    assert speechseg.paragraph(text="բարեւ", language="hy", punctuate=True).text == "Բարեւ։"
