"""How soon, and in how much memory, the command refuses input that is past a limit.

python benchmarks/limits.py [INPUT ...]
"""

from __future__ import annotations

import gzip
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

SENTENCE = "The tide rose over the harbour wall. "
WORDS = 1_200_000


def clock(seconds: float) -> str:
    return f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{seconds % 60:06.3f}"


def json_words(count: int, pace: float) -> Iterator[str]:
    yield '{"words": [{"word": " So", "start": 0.0, "end": 0.01}'
    yield from (f', {{"word": " tide", "start": {at * pace:.2f}, "end": {(at + 1) * pace:.2f}}}' for at in range(count))
    yield "]}"


def captions(count: int, pace: float, text: str) -> Iterator[str]:
    return (f"{at}\n{clock(at * pace)} --> {clock((at + 1) * pace)}\n{text}\n\n" for at in range(count))


def textgrid() -> Iterator[str]:
    yield 'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n9\n<exists>\n1\n'
    yield f'"IntervalTier"\n"words"\n0\n9\n{WORDS}\n'
    yield from (f'{at / 10}\n{(at + 1) / 10}\n"tide"\n' for at in range(WORDS))


def is_wanted(name: str) -> bool:
    return name in (sys.argv[1:] or [name])


def inputs(folder: Path) -> Iterator[Path]:
    contents: dict[str, Iterable[str]] = {
        "140 MB.txt": [SENTENCE * 27_000] * 140,
        "just over.txt": [SENTENCE * 143_000],
        "words.srt": captions(WORDS // 7, 0.5, SENTENCE),
        "hours.srt": captions(80_000, 2.5, SENTENCE),
        "words.json": json_words(WORDS, 0.1),
        "hours.json": json_words(500_000, 0.4),
        "words.ctm": (f"talk 1 {at / 10:.2f} 0.10 tide\n" for at in range(WORDS)),
        "words.TextGrid": textgrid(),
        "words.jsonl": ['{"paragraphs": [[{"text": "', *[SENTENCE * 27_000] * 140, '"}]]}'],
        "depth.json": ["[" * 10**6],
    }
    for name, parts in contents.items():
        if not is_wanted(name):
            continue
        with (folder / name).open("w") as stream:
            stream.writelines(parts)
        yield folder / name
    with (folder / "size.txt").open("wb") as sparse:
        sparse.truncate(2**32)
    yield folder / "size.txt"
    with gzip.open(folder / "size.txt.gz", "wb", compresslevel=1) as packed:
        packed.writelines([b" " * 2**20] * 600)
    yield folder / "size.txt.gz"
    with zipfile.ZipFile(folder / "words.docx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", f"<w:p><w:r><w:t>{SENTENCE}</w:t></w:r></w:p>" * 200_000)
    yield folder / "words.docx"


def main() -> None:
    print("| input | seconds | processor seconds | MB | cause |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for path in (path for path in inputs(Path(folder)) if is_wanted(path.name)):
            began = time.monotonic()
            process = subprocess.Popen([sys.executable, "-m", "speechseg", "paragraph", path], stderr=subprocess.PIPE)
            cause = process.stderr.read().decode().partition(f"{path.name}: ")[2].partition(".")[0]
            usage, took = os.wait4(process.pid, 0)[2], time.monotonic() - began
            busy = usage.ru_utime + usage.ru_stime
            print(f"| {path.name} | {took:.1f} | {busy:.1f} | {usage.ru_maxrss // 1024} | {cause} |", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
