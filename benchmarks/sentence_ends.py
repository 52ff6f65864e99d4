"""On automatic captions: how many sentence ends are wrong, and how many paragraphs open inside a true sentence.

python benchmarks/sentence_ends.py DATA/ted_asr/test.jsonl.gz [--limit N] [--model english-nc]
"""

from __future__ import annotations

import argparse
import gzip
import json
from collections import Counter
from itertools import islice
from pathlib import Path

from common import starts_of

import speechseg
from speechseg.evaluation.metrics import report
from speechseg.evaluation.scoring import Reference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    with gzip.open(arguments.corpus, "rt", encoding="utf-8") as lines:
        talks = list(map(json.loads, islice(lines, arguments.limit)))

    counts, tallies = [], {"sentence ends": Counter(), "paragraph breaks": Counter()}
    for talk in talks:
        texts = [" ".join(cue["text"] for cue in paragraph) for paragraph in talk["paragraphs"]]
        transcript = speechseg.paragraph(text=" ".join(texts), model=arguments.model)
        assert transcript.text.split() == " ".join(texts).split()
        reference = Reference(talk["sentence_starts"], starts_of(len(text.split()) for text in texts))
        ends, breaks = (
            starts_of(len(part.text.split()) for part in parts)
            for parts in (transcript.sentences, transcript.paragraphs)
        )
        counts.append(reference.counts(breaks))
        for tally, found in zip(tallies.values(), (ends, breaks), strict=True):
            wrong = set(found).difference(reference.gaps)
            tally.update(found=len(found), wrong=len(wrong), early=sum(start + 1 in reference.gaps for start in wrong))

    print(f"{len(talks)} talks:", report(counts))
    for name, tally in tallies.items():
        found, wrong, early = tally["found"], tally["wrong"], tally["early"]
        print(f"{wrong:,} of {found:,} {name} ({wrong / found:.1%}) are inside a true sentence; {early} a word early")


if __name__ == "__main__":
    main()
