"""Restored punctuation in Chinese or Japanese, as F1 over commas, full stops and question marks.

python benchmarks/unspaced_marks.py DATA/languages/ja_pm/test.jsonl.gz [--limit N]

The marks are once left out, and once replaced by spaces. Those give their places away, as some recognisers' do.
"""

from __future__ import annotations

import argparse
from itertools import accumulate
from pathlib import Path

import regex
from common import jobs_of

import speechseg
from speechseg.core.transcript import join_words

KINDS = {"commas": "、，：", "full stops": "。！；", "question marks": "？"}


def marks_of(text: str) -> set[tuple[str, int]]:
    """Each with the number of letters before it."""
    places = zip(text, accumulate(map(str.isalnum, text)), strict=True)
    return {(kind, place) for character, place in places for kind, marks in KINDS.items() if character in marks}


def f1(true: set, found: set) -> str:
    return f"{2 * len(true & found) / (len(true) + len(found)):.3f}" if true else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--limit", type=int)
    arguments = parser.parse_args()
    texts = [join_words(job.document.words) for job in jobs_of(arguments.corpus, limit=arguments.limit)]
    for title, filler in (("without marks", ""), ("with spaces for marks", " ")):
        true, found = set(), set()
        for number, text in enumerate(texts):
            restored = speechseg.paragraph(text=regex.sub(r"\p{P}+\s*", filler, text), punctuate=True, model="open")
            true |= {(*mark, number) for mark in marks_of(text)}
            found |= {(*mark, number) for mark in marks_of(restored.text)}
        by_kind = {kind: f1(*({one for one in own if one[0] == kind} for own in (true, found))) for kind in KINDS}
        print(f"{len(texts)} documents {title}: F1 {f1(true, found)}", by_kind)


if __name__ == "__main__":
    main()
