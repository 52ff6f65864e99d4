"""A stream against the whole-recording result: quality, the wait after each break, and the cost of a segment.

python benchmarks/streaming.py ted/dev.jsonl.gz [--limit 45] [--skip 15] [--model open] [--bare] [--join]
"""

from __future__ import annotations

import argparse
import re
import time
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from common import jobs_of, starts_of, untimed

import speechseg
from speechseg.core.document import Document
from speechseg.evaluation.metrics import gain, report
from speechseg.evaluation.scoring import Reference

SEGMENT_WORDS = 12


def segments_of(document: Document, bare: bool) -> Iterator[dict]:
    """The talk's own captions, or else runs of words that ignore its sentences and paragraphs."""
    words = document.words
    firsts = [place for place, word in enumerate(words) if word.start is not None or not place]
    is_captioned = len(firsts) > len(words) / 40
    for first, stop in pairwise([*(firsts if is_captioned else range(0, len(words), SEGMENT_WORDS)), len(words)]):
        texts = [(re.sub(r"[^\w']", "", word.text.lower()) or "-") if bare else word.text for word in words[first:stop]]
        yield {"text": " ".join(texts), **({"start": words[first].start} if is_captioned else {})}


def joined(talks: Sequence[Document]) -> Document:
    firsts = accumulate((len(talk.words) for talk in talks), initial=0)
    breaks = [first + place for first, talk in zip(firsts, talks, strict=False) for place in (0, *talk.breaks)]
    return Document("joined", tuple(word for talk in talks for word in untimed(talk).words), tuple(breaks[1:]))


def breaks_of(paragraphs: Sequence[speechseg.Paragraph]) -> list[int]:
    return starts_of(len(paragraph.words) for paragraph in paragraphs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--skip", type=int, default=0, help="of those; the first 15 of ted dev chose the waits")
    parser.add_argument("--model")
    parser.add_argument("--bare", action="store_true", help="without case and punctuation")
    parser.add_argument("--join", action="store_true", help="as one long talk, without times")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", speechseg.SpeechsegWarning)
    segmenter = speechseg.load(arguments.model)
    segmenter(text="this loads the model and its tagger")

    whole, streamed, agreement, ended, begun = [], [], [], [], []
    seconds, words, thirds = np.zeros(2), 0, np.zeros((3, 2))
    talks = [job.document for job in jobs_of(arguments.corpus, limit=arguments.limit)[arguments.skip :]]
    for talk in [joined(talks)] if arguments.join else talks:
        reference, segments = Reference.of(talk), list(segments_of(talk, arguments.bare))
        started = time.process_time()
        at_once = segmenter(segments)
        seconds[0] += time.process_time() - started

        stream, paragraphs, fed, costs = segmenter.stream(), [], [], []
        sizes = [len(segment["text"].split()) for segment in segments]
        for segment, count in zip([*segments, None], accumulate([*sizes, 0]), strict=True):
            started = time.process_time()
            final = stream.feed(segment) if segment else stream.close()
            costs.append(time.process_time() - started)
            paragraphs += final
            fed += [count] * len(final)
        assert [word.text for one in paragraphs for word in one.words] == [word.text for word in at_once.words]

        whole.append(reference.counts(breaks_of(at_once.paragraphs)))
        streamed.append(reference.counts(breaks_of(paragraphs)))
        agreement.append(Reference(reference.gaps, breaks_of(at_once.paragraphs)).counts(breaks_of(paragraphs)))
        edges = [0, *reference.gaps, sum(sizes)]
        for place, count in zip(breaks_of(paragraphs), fed, strict=False):
            ended.append(bisect_right(edges, count) - bisect_right(edges, place))
            begun.append(bisect_left(edges, count) - bisect_left(edges, place))
        seconds[1], words = seconds[1] + sum(costs), words + sum(sizes)
        thirds += [part.sum(axis=0) for part in np.array_split(np.column_stack([costs[:-1], sizes]), 3)]

    print(f"{len(whole)} talks, {words:,} words")
    for name, counts in (("whole", whole), ("stream", streamed), ("stream against whole", agreement)):
        scores = report(counts)
        print(f"k-kappa, {name}: {scores['k_kappa']:.3f} {scores['k_kappa_95']}")
    print("difference, with its paired 95% interval:", *gain(streamed, whole))
    print(
        "breaks: whole {}, stream {}".format(*(sum(one.predicted_breaks for one in own) for own in (whole, streamed)))
    )
    for name, waits in (("ended", ended), ("begun", begun)):
        print(
            f"sentences {name} after a break when it is final: median {np.median(waits):g}, "
            f"mean {np.mean(waits):.1f}, 90% within {np.quantile(waits, 0.9):g}"
        )
    print("words a processor second: whole {:.0f}, stream {:.0f}".format(*words / seconds))
    print("ms a word in each third of a talk:", *(1000 * thirds[:, 0] / thirds[:, 1]).round(2))


if __name__ == "__main__":
    main()
