"""Write docs/features.md from the feature declarations: python tools/document_features.py"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from speechseg.measures.declaration import Column
from speechseg.measures.table import GROUPS, PREDICTIONS

PAGE = Path(__file__).parent.parent / "docs" / "features.md"
INTRODUCTION = """# Features

`speechseg features` and `speechseg.features()` give a row for each sentence. Every column is always there, with one
type; what could not be measured is missing, never zero. A value about a gap is on the sentence before the gap.

F0 is in semitones and intensity in dB from the mean of that speaker in that recording.
[Architecture](architecture.md#prosody) has the method.

A Parquet file keeps the units and its format version in `DataFrame.attrs`. A CSV file has a last column
`format_version`, and text that begins with `=`, `+`, `-` or `@` has an apostrophe put before it, so that no
spreadsheet runs it.

`tools/document_features.py` writes this page.
"""


def _section(title: str, columns: Sequence[Column]) -> str:
    rows = [f"| `{column.name}` | {column.dtype} | {column.unit} | {column.meaning} |" for column in columns]
    return "\n".join([f"## {title}", "", "| column | type | unit | meaning |", "|---|---|---|---|", *rows, ""])


def page() -> str:
    sections = [_section(f"{group.name.capitalize()} (needs {group.needs})", group.columns) for group in GROUPS]
    return "\n".join([INTRODUCTION, sections[0], _section("Predictions", PREDICTIONS), *sections[1:]])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
