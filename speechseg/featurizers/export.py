"""Tables of features as Parquet or CSV files, written a recording at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from speechseg.errors import SpeechsegError, check_version, unreadable
from speechseg.featurizers.extractor import Column
from speechseg.featurizers.table import COLUMNS, typed_frame

FORMAT = "speechseg-features"
VERSION = 1
_ROWS_PER_PIECE = 10_000
_REQUIRED_COLUMNS = ("sentence", "text", "paragraph", "reference_break", "word1", "pause_source", "f0_reset")


def check_table_path(path: Path) -> None:
    if path.suffix.lower() not in (".parquet", ".csv") or path.is_dir():
        raise SpeechsegError(path, "a table can only be written as Parquet or CSV", "Name a .parquet or .csv file.")


def write_tables(path: Path, suffix: str, tables: Iterable[pd.DataFrame], columns: Sequence[Column] = COLUMNS) -> bool:
    """Whether there were any. With none, no file is made."""
    pieces = _joined(tables)
    if (first := next(pieces, None)) is None:
        return False
    writer = _csv_pieces if suffix.lower() == ".csv" else _parquet_pieces
    with writer(path, columns) as write:
        for piece in chain([first], pieces):
            write(piece)
    return True


def read_table(path: Path) -> pd.DataFrame:
    """A whole sentence table."""
    cure = "Give the recordings, or a table from `speechseg features` without --level or --groups."
    types = {column.name: column.dtype for column in COLUMNS}
    try:
        if path.suffix.lower() == ".csv":
            table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
            version = table["format_version"].max() if "format_version" in table else VERSION
        else:
            table = pd.read_parquet(path)
            version = table.attrs.get("version", VERSION)
    except OSError as error:
        raise unreadable(path, error) from error
    except (ValueError, TypeError) as error:
        raise SpeechsegError(path, "it is not a table of sentences", cure) from error
    check_version(path, version, VERSION)
    if missing := [name for name in _REQUIRED_COLUMNS if name not in table]:
        raise SpeechsegError(path, f"it has no column '{missing[0]}'", cure)
    # A column that a later release added is missing throughout.
    return table.reindex(columns=list(types))


def _joined(tables: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    waiting: list[pd.DataFrame] = []
    for table in tables:
        waiting.append(table)
        if sum(map(len, waiting)) >= _ROWS_PER_PIECE or len(waiting) >= 200:
            yield pd.concat(waiting, ignore_index=True)
            waiting.clear()
    if waiting:
        yield pd.concat(waiting, ignore_index=True)


def about(columns: Sequence[Column]) -> dict[Hashable, Any]:
    units = {column.name: column.unit for column in columns if column.unit}
    return {"format": FORMAT, "version": VERSION, "units": units}


def escape_csv_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """An apostrophe in front keeps a spreadsheet from running "=..." or "-..." as a formula."""
    texts = {str(name): text for name, text in table.items() if isinstance(text.dtype, pd.StringDtype)}
    return table.assign(
        **{name: text.mask(text.str.match(r"\s*[-=+@]", na=False), "'" + text) for name, text in texts.items()}
    )


@contextmanager
def _parquet_pieces(path: Path, columns: Sequence[Column]) -> Iterator[Callable[[pd.DataFrame], None]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    plain = pa.Schema.from_pandas(
        typed_frame(columns, {column.name: [] for column in columns}, 0), preserve_index=False
    )
    fields = [
        field.with_metadata({"unit": column.unit, "meaning": column.meaning})
        for field, column in zip(plain, columns, strict=True)
    ]
    # pandas shows this key as DataFrame.attrs.
    schema = pa.schema(fields, {**plain.metadata, b"PANDAS_ATTRS": json.dumps(about(columns))})
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        yield lambda table: writer.write_table(pa.Table.from_pandas(table, schema, preserve_index=False))


@contextmanager
def _csv_pieces(path: Path, columns: Sequence[Column]) -> Iterator[Callable[[pd.DataFrame], None]]:
    def write(table: pd.DataFrame) -> None:
        escape_csv_formulas(table).assign(format_version=VERSION).to_csv(
            stream, header=False, index=False, lineterminator="\n"
        )

    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(",".join([*(column.name for column in columns), "format_version"]) + "\n")
        yield write
