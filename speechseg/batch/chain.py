"""The stages that one recording goes through. Each is cached by exactly what it depends on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd

from speechseg.audio.contours import Contours
from speechseg.audio.extraction import extract_contours, is_voiceless
from speechseg.batch.config import JobConfig, JobResult, Result
from speechseg.batch.jobs import Job, can_align, read_source
from speechseg.core.digests import digest, file_digest
from speechseg.core.document import Document, Transcript
from speechseg.evaluation.scoring import as_prediction, compare
from speechseg.explain import explain
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.frames import frame_table
from speechseg.featurizers.table import sentence_table
from speechseg.featurizers.words import word_table
from speechseg.io.loading import is_timed
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras, TokenLimit
from speechseg.models.encoder import Encoded
from speechseg.models.model import load_model
from speechseg.models.runtime import thread_count
from speechseg.pipeline.assemble import assemble
from speechseg.pipeline.cache import ANNOTATION, CONTOURS, DOCUMENTS, ENCODED, TABLE, Cache, document_record
from speechseg.segmenter import Segmenter
from speechseg.text.annotation import Annotation
from speechseg.text.checks import text_warnings
from speechseg.text.sentences import Sentences, split_sentences
from speechseg.version import __version__

# Raise a stage's number when a change to its code alters its result.
_VERSIONS = {"read": 1, "contours": 5, "features": 4, "annotate": 1, "encode": 1, "segment": 1}


class _Chain:
    def __init__(
        self, document: Document, audio: Path | None, audio_digest: Callable[[], object], plan: JobConfig, cache: Cache
    ) -> None:
        self._options, self._plan, self._cache = plan.options, plan, cache
        self._document = document if plan.options.use_audio else replace(document, word_prosody=())
        self._audio = audio if plan.options.use_audio and is_timed(document) else None
        self._audio_digest = audio_digest
        self._model = load_model(plan.options.model, plan.options.device)
        self.result = Result(document.id, document.group, [*document.notes, *text_warnings(document.words)])

    @cached_property
    def _heard(self) -> str:
        record = document_record(replace(self._document, id="", group=None, notes=(), breaks=None))
        return digest(_VERSIONS["contours"], record, self._audio and self._audio_digest())

    @cached_property
    def contours(self) -> Contours | None:
        if self._audio is None:
            return extract_contours(self._document, None)

        def measure() -> Contours:
            contours = extract_contours(self._document, self._audio)
            assert contours is not None
            return contours

        contours = self._cache.fetch("contours", lambda: self._heard, CONTOURS, measure)
        if is_voiceless(contours):
            self.result.notes.append(f"no voice was found in {self._audio.name}, so it was not used")
            return None
        return contours

    @cached_property
    def _sentences(self) -> Sentences:
        return split_sentences(self._document, self._model.find_sentence_ends, self._options.keep_breaks)

    @cached_property
    def _material(self) -> FeatureContext:
        return FeatureContext(self._document, self._sentences, self.contours)

    @cached_property
    def _texts(self) -> list[str]:
        """With audio they must not wait for the table, which needs the contours."""
        return (
            FeatureContext(self._document, self._sentences, None).texts
            if self._audio
            else self.features["text"].tolist()
        )

    @cached_property
    def features(self) -> pd.DataFrame:
        def key() -> object:
            own = [_VERSIONS["features"], self._document.id, self._document.breaks, self._options.keep_breaks]
            return [own, self._heard, self._model.identities["sentences"]]

        return self._cache.fetch("features", key, TABLE, lambda: sentence_table(self._material))

    @cached_property
    def annotate(self) -> Annotation:
        annotator = self._plan.annotator

        def key() -> object:
            models = [[file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in annotator.files]
            return [_VERSIONS["annotate"], self._texts, annotator.processors, models]

        return self._cache.fetch("annotate", key, ANNOTATION, lambda: annotator(self._texts))

    def _encode(self, texts: list[str], threads: int, stop: Event | None = None) -> Encoded:
        windows = self._options.windows
        return self._cache.fetch(
            "encode",
            lambda: [_VERSIONS["encode"], texts, windows.model_dump(), self._model.identities["encoder"]],
            ENCODED,
            lambda: self._model.encoder.encode(texts, windows, threads, stop),
        )

    @cached_property
    def encode(self) -> Encoded:
        return self._encode(self._texts, thread_count())

    def _encode_while_listening(self) -> None:
        """Much of listening runs on one core, so the encoder takes the others."""
        stop = Event()
        with ThreadPoolExecutor(1) as beside:
            encoding = beside.submit(self._encode, self._texts, thread_count() - 1, stop)
            try:
                _ = self.features
                self.encode = encoding.result()
            finally:
                stop.set()

    @cached_property
    def _segmenter(self) -> Segmenter:
        kept_breaks = self._options.keep_breaks and self._document.breaks is not None
        words = np.diff(self.features["first_word"], append=len(self._document.words))
        return Segmenter(self._model.fusion, self.features, self.encode, words, self._options.breaks, kept_breaks)

    @cached_property
    def segment(self) -> pd.DataFrame:
        """Not cached: it takes less time than reading it back would."""
        return self._segmenter.predictions()

    @cached_property
    def transcript(self) -> Transcript:
        return assemble(self._document, self.segment, self._options.punctuate)

    def _extras(self, formats: Sequence[str]) -> Extras:
        options = self._options
        if options.timestamps and not is_timed(self._document):
            self.result.notes.append("it has no times to stamp its paragraphs with")
        limit = TokenLimit(options.max_tokens, self._model.encoder.count_tokens) if options.max_tokens else None
        explanation = explain(self._segmenter, self._material, self._audio) if "html" in formats else None
        return Extras(options.timestamps, limit, explanation)

    def _table(self) -> pd.DataFrame:
        if self._plan.level == "sentence":
            return self.segment if "segment" in self._plan.stages else self.features
        if self._plan.level == "frame" and not self._audio:
            self.result.notes.append("it has no frames, as they need audio and a timed transcript")
        return (word_table if self._plan.level == "word" else frame_table)(self._material, self.segment)

    def run(self) -> Result:
        plan, result = self._plan, self.result
        if self._audio and "encode" in plan.stages and thread_count() > 1:
            self._encode_while_listening()
        for stage in ("contours", "features", "annotate", "encode", "segment"):
            if stage in plan.stages:
                getattr(self, stage)
        if "write" in plan.stages and plan.output:
            result.written = plan.output.write(self.transcript, self._extras(plan.output.formats))
        if plan.prints:
            result.printed = WRITERS[plan.prints].write(self.transcript, self._extras([plan.prints]))
        if "evaluate" in plan.stages and self._document.breaks is not None:
            result.counts = compare(self._document, as_prediction(self.transcript))
        result.table = self._table() if "table" in plan.returns else None
        result.encoded = self.encode if "encoded" in plan.returns else None
        result.annotation = self.annotate if "annotation" in plan.returns else None
        result.transcript = self.transcript if "transcript" in plan.returns else None
        return result


def run_source(source: Job, plan: JobConfig) -> JobResult:
    options, recording, output = plan.options, source.recording, plan.output
    digests: dict[Path, str] = {}

    def digest_of(*files: Path | None) -> list[str]:
        for file in files:
            if file and file not in digests:
                digests[file] = file_digest(file)
        return [digests[file] for file in files if file]

    audio = source.audio if options.use_audio else None

    def read_key() -> object:
        files = (*recording.timed, *recording.texts, audio)
        listed = source.document and document_record(source.document)
        how = [recording.text_is_named, options.asr_model, can_align(), [file and file.name for file in files]]
        return [_VERSIONS["read"], source.name, digest_of(*files), listed, how]

    done_key = None
    if output and "write" in plan.stages and not source.fault:
        output.targets(source.name, recording.files)
        if plan.skips_done:
            settings = [options.model_dump(exclude={"model"}), output.formats]
            model = load_model(options.model, options.device).identities["whole"]
            done_key = digest(__version__, _VERSIONS, read_key(), settings, model)
            if output.is_done(source.name, done_key):
                return JobResult([], set(), skipped=True)

    cache = Cache(plan.cache, plan.refresh)
    if source.fault or not recording.files:
        documents = read_source(source, options)
    else:
        documents = cache.fetch("read", read_key, DOCUMENTS, lambda: read_source(source, options))
    if audio and len(documents) > 1:
        note = f"{audio.name} was not used, as the transcript holds several recordings"
        documents, audio = [document.with_warnings(note) for document in documents], None
    results = [_Chain(document, audio, lambda: digest_of(audio), plan, cache).run() for document in documents]
    if output and done_key:
        output.record_done(source.name, done_key, [path for result in results for path in result.written])
    return JobResult(results, cache.computed)
