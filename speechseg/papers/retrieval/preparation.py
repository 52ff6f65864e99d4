"""The slow part of each chunker, which no size changes. It is cached for each recording, with the time that it took."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.progress import progress
from speechseg.io.cache import Cache
from speechseg.io.readers.native import as_transcript
from speechseg.io.writers.native import record
from speechseg.llm.client import LlmClient
from speechseg.papers.baselines import pooled_similarity
from speechseg.papers.embeddings import Embedder
from speechseg.papers.llm_chunker import Tally, topic_starts
from speechseg.papers.retrieval.chunkers import Text
from speechseg.pipeline.assemble import assemble
from speechseg.pipeline.codecs import records
from speechseg.pipeline.runner import Pipeline
from speechseg.pipeline.stage_cache import layer_digest
from speechseg.settings import LlmSettings, Options

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Timed(Generic[Value]):
    """An element a recording."""

    values: list[Value] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def paragraphed(documents: Sequence[Document], options: Options, cache: Cache) -> Timed[Text]:
    used = Options(**{key: getattr(options, key) for key in ("model", "language", "device", "windows", "breaks")})
    pipeline = Pipeline.of(used)
    models = pipeline.resources.models
    settings = [used.model_dump(exclude={"model"}), [model.identity for model in models.candidates]]
    stages = [[stage.name, stage.version] for stage in pipeline.stages]

    def key(document: Document) -> object:
        return [settings, stages, document.id, layer_digest(document, "words")]

    found = _each("paragraphs", documents, key, Any, lambda document: record(assemble(pipeline(document))), cache)
    transcripts = map(as_transcript, found.values)
    texts = [Text(one, models.for_language(one.language).count_tokens) for one in transcripts]
    return Timed(texts, found.seconds)


def similarities(texts: Sequence[Text], embed: Embedder, cache: Cache) -> Timed[Floats]:
    def compute(text: Text) -> list[float]:
        return list(pooled_similarity(embed(text.sentences)).tolist())

    found = _each("texttiling", texts, lambda text: [embed.name, text.sentences], list[float], compute, cache)
    return Timed(list(map(np.array, found.values)), found.seconds)


def llm_topics(
    texts: Sequence[Sequence[str]], client: LlmClient, settings: LlmSettings, cache: Cache
) -> tuple[Timed[Floats], Tally]:
    """For each gap between a text's sentences, 1 where a topic opens."""
    kind = tuple[list[int], Tally]

    def key(sentences: Sequence[str]) -> object:
        return [settings.url, settings.model, sentences]

    def compute(sentences: Sequence[str]) -> tuple[list[int], Tally]:
        return topic_starts(client, sentences)

    found = _each("llm", texts, key, kind, compute, cache, is_whole=lambda value: not value[1].failed)
    pairs = zip(texts, found.values, strict=True)
    flags = [np.isin(np.arange(1, len(sentences)), starts).astype(float) for sentences, (starts, _) in pairs]
    return Timed(flags, found.seconds), sum((tally for _, tally in found.values), Tally())


def _each(
    title: str,
    items: Sequence[Item],
    key: Callable[[Item], object],
    kind: Any,
    compute: Callable[[Item], Value],
    cache: Cache,
    is_whole: Callable[[Value], bool] = lambda _: True,
) -> Timed[Value]:
    def timed(item: Item) -> tuple[Value, float]:
        began = time.perf_counter()
        return compute(item), time.perf_counter() - began

    found, codec = Timed[Value](), records(tuple[kind, float])
    with progress(f"chunk: {title}") as advance:
        for done, item in enumerate(items, 1):
            own_key = partial(list[object], [title, key(item)])
            value, seconds = cache.fetch("chunk", own_key, codec, partial(timed, item), lambda pair: is_whole(pair[0]))
            found.values.append(value)
            found.seconds.append(seconds)
            advance(done / len(items), f"{done}/{len(items)}")
    return found
