"""Writing the sentence table to Parquet or CSV, a recording at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import pandas as pd

from speechseg.errors import SpeechsegError
from speechseg.io.atomic import replacing
from speechseg.measures.table import COLUMNS, typed_frame

FORMAT = "speechseg-features"
VERSION = 1
_ROWS_A_PIECE = 10_000


def check_table_path(path: Path) -> None:
    if path.suffix.lower() not in (".parquet", ".csv") or path.is_dir():
        raise SpeechsegError(path, "a table can only be written as Parquet or CSV", "Name a .parquet or .csv file.")


def write_tables(path: Path, tables: Iterable[pd.DataFrame]) -> bool:
    """Whether there were any. With none, an earlier file stays as it was."""
    check_table_path(path)
    pieces = _joined(tables)
    if (first := next(pieces, None)) is None:
        return False
    writer = _csv_pieces if path.suffix.lower() == ".csv" else _parquet_pieces
    with replacing(path) as scratch, writer(scratch) as write:
        for piece in chain([first], pieces):
            write(piece)
    return True


def _joined(tables: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    waiting: list[pd.DataFrame] = []
    for table in tables:
        waiting.append(table)
        if sum(map(len, waiting)) >= _ROWS_A_PIECE or len(waiting) >= 200:
            yield pd.concat(waiting, ignore_index=True)
            waiting.clear()
    if waiting:
        yield pd.concat(waiting, ignore_index=True)


@contextmanager
def _parquet_pieces(path: Path) -> Iterator[Callable[[pd.DataFrame], None]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    plain = pa.Schema.from_pandas(
        typed_frame(COLUMNS, {column.name: [] for column in COLUMNS}, 0), preserve_index=False
    )
    about = {
        "format": FORMAT,
        "version": VERSION,
        "units": {column.name: column.unit for column in COLUMNS if column.unit},
    }
    fields = [
        field.with_metadata({"unit": column.unit, "meaning": column.meaning})
        for field, column in zip(plain, COLUMNS, strict=True)
    ]
    # pandas shows this key as DataFrame.attrs.
    schema = pa.schema(fields, {**plain.metadata, b"PANDAS_ATTRS": json.dumps(about)})
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        yield lambda table: writer.write_table(pa.Table.from_pandas(table, schema, preserve_index=False))


@contextmanager
def _csv_pieces(path: Path) -> Iterator[Callable[[pd.DataFrame], None]]:
    def write(table: pd.DataFrame) -> None:
        # An apostrophe in front keeps a spreadsheet from running "=..." or "-..." as a formula.
        texts = {column.name: table[column.name] for column in COLUMNS if column.dtype == "string"}
        guarded = {
            name: text.mask(text.str.startswith(tuple("=+-@"), na=False), "'" + text) for name, text in texts.items()
        }
        table.assign(**guarded, format_version=VERSION).to_csv(stream, header=False, index=False, lineterminator="\n")

    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(",".join([*(column.name for column in COLUMNS), "format_version"]) + "\n")
        yield write
