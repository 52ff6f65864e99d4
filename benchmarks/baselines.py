"""speechseg beside the usual alternatives, in quality and speed, on the test splits.

    python benchmarks/baselines.py DATA [--cache DIR]

Each alternative's setting is chosen on dev: the pause rule's on all of it, and the slow ones' on a sample.
Speed is in words a second of processor time, summed over the cores.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from common import as_job, jobs_of, scored, untimed
from nltk.tokenize import TextTilingTokenizer

from speechseg.core.document import Document
from speechseg.evaluation.metrics import Counts, report, scores
from speechseg.evaluation.scoring import compare
from speechseg.featurizers.context import FeatureContext
from speechseg.lang.english import ENGLISH
from speechseg.papers.embeddings import Embedder
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options

SPLIT = Pipeline.of(Options(), ["sentences"])
DEV_DOCUMENTS = {"ted": 12, "ocw": 4}
Method = Callable[[FeatureContext, Sequence[Any]], list[Sequence[int]]]
"""For each of some settings, the words that open paragraphs."""


def text_tiling(context: FeatureContext, settings: Sequence[tuple[int, int]]) -> list[Sequence[int]]:
    """NLTK breaks only at blank lines, so every sentence is given one."""

    def breaks(words: int, blocks: int) -> list[int]:
        try:
            tiles = TextTilingTokenizer(words, blocks, stopwords=ENGLISH.stop_words).tokenize(
                "\n\n".join(context.texts)
            )
        except (ValueError, IndexError):  # Too short for it.
            return []
        return list(accumulate(len(tile.split()) for tile in tiles[:-1]))

    return [breaks(*setting) for setting in settings]


def embedding_chunker(embed: Embedder, context: FeatureContext, percentiles: Sequence[int]) -> list[Sequence[int]]:
    """Break where neighbouring sentences are further apart than a percentile of the document's distances."""
    distances = np.array([1 - before @ after for before, after in pairwise(embed(context.texts))])
    gaps = np.array(context.sentences.offsets[1:-1])
    return [gaps[distances > np.percentile(distances, share)].tolist() if len(gaps) else [] for share in percentiles]


def pause_rule(context: FeatureContext, seconds: Sequence[float]) -> list[Sequence[int]]:
    gaps = np.array(context.sentences.offsets[1:-1])
    return [gaps[context.spans.pauses[:-1] >= least].tolist() for least in seconds]


def counts_of(method: Method, settings: Sequence[Any], documents: Sequence[Document]) -> list[Sequence[Counts]]:
    found = [
        [
            compare(document, Document(document.id, document.words, tuple(breaks)))
            for breaks in method(FeatureContext(SPLIT(document)), settings)
        ]
        for document in documents
    ]
    return list(zip(*found, strict=True))


@contextmanager
def row(title: str, documents: Sequence[Document], timed: bool = True) -> Iterator[list[Counts]]:
    counts: list[Counts] = []
    began = sum(os.times()[:4])
    yield counts
    speed = sum(len(document.words) for document in documents) / (sum(os.times()[:4]) - began)
    found = report(counts)
    figures = " ".join(f"{name} {found[name]:.3f}" for name in ("k_kappa", "f1", "pk", "windowdiff"))
    print(f"{title}: {figures} interval {found['k_kappa_95']}" + timed * f" {speed:,.0f} words/s", flush=True)


def speechseg_rows(corpus: str, test: Sequence[Document], cache: Path) -> None:
    with row(f"{corpus}, speechseg on text", test) as counts:
        results = scored([as_job(untimed(one)) for one in test], cache, refresh=["features", "encode"])
        counts += [own for _, own in results]
    with row(f"{corpus}, speechseg with times", test, timed=False) as counts:
        counts += [own for _, own in scored(list(map(as_job, test)), cache)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keep speechseg's stages here, for other benchmarks")
    parser.add_argument("--only", help='one alternative, such as "pause rule"')
    arguments = parser.parse_args()
    methods: dict[str, tuple[Method, list[Any]]] = {
        "NLTK TextTiling": (text_tiling, [(20, 10), (20, 3), (10, 6)]),
        "embedding chunker": (
            partial(embedding_chunker, Embedder("sentence-transformers/all-MiniLM-L6-v2")),
            [70, 75, 80, 85, 90, 95],
        ),
        "pause rule": (pause_rule, [0.5, 0.75, 1.0, 1.5, 2.0, 3.0]),
    }
    for corpus, dev_size in DEV_DOCUMENTS.items():
        test, dev = (
            [job.document for job in jobs_of(arguments.data / corpus / f"{split}.jsonl.gz")]
            for split in ("test", "dev")
        )
        if not arguments.only:
            with tempfile.TemporaryDirectory() as scratch:
                speechseg_rows(corpus, test, arguments.cache or Path(scratch))
        for name in [arguments.only] if arguments.only else methods:
            method, settings = methods[name]
            sample = dev if method is pause_rule else dev[:: len(dev) // dev_size]
            best = settings[np.argmax([scores(own)["k_kappa"] for own in counts_of(method, settings, sample)])]
            with row(f"{corpus}, {name} {best}", test) as counts:
                counts += counts_of(method, [best], test)[0]


if __name__ == "__main__":
    main()
