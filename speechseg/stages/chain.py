"""The stages that one recording goes through. Each is cached by exactly what it depends on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from speechseg.assemble import assemble
from speechseg.audio.contours import Contours
from speechseg.audio.listening import is_voiceless, listen
from speechseg.decode import choose_breaks
from speechseg.document import Document, Transcript
from speechseg.evaluation.comparison import as_prediction, compare
from speechseg.evaluation.metrics import Counts
from speechseg.io.digests import digest, file_digest
from speechseg.io.loading import is_timed
from speechseg.measures.material import Material
from speechseg.measures.table import COLUMNS, sentence_table
from speechseg.models.bundle import load_model
from speechseg.models.encoder import Encoded
from speechseg.settings import Options
from speechseg.stages.cache import CONTOURS, DOCUMENTS, ENCODED, TABLE, Cache, document_record
from speechseg.stages.outputs import Output
from speechseg.stages.sources import Source, can_align, read_source
from speechseg.text.checks import text_notes
from speechseg.text.sentences import split_sentences
from speechseg.version import __version__

SEGMENTING = ("read", "contours", "features", "encode", "segment")
# Raise a stage's number when a change to its code alters its result.
_VERSIONS = {"read": 1, "contours": 1, "features": 1, "encode": 1, "segment": 1}


@dataclass(frozen=True)
class Plan:
    """What to do with every source. It travels to the workers."""

    stages: tuple[str, ...]
    options: Options
    output: Output | None = None
    cache: Path | None = None
    refresh: frozenset[str] = frozenset()
    returns: frozenset[str] = frozenset()
    """Which of `table`, `encoded` and `transcript` the caller wants back."""
    skips_done: bool = False


@dataclass
class Result:
    """Of one document."""

    id: str
    group: str | None = None
    notes: list[str] = field(default_factory=list)
    table: pd.DataFrame | None = None
    encoded: Encoded | None = None
    transcript: Transcript | None = None
    counts: Counts | None = None
    written: list[Path] = field(default_factory=list)

    @property
    def warning(self) -> str:
        return f"{self.id}: {'; '.join(self.notes)}"


@dataclass
class Outcome:
    """Of one source."""

    results: list[Result]
    computed: set[str]
    """The stages that ran, and did not come from the cache."""
    skipped: bool = False


class _Chain:
    def __init__(
        self, document: Document, audio: Path | None, audio_digest: Callable[[], object], plan: Plan, cache: Cache
    ) -> None:
        self._options, self._plan, self._cache = plan.options, plan, cache
        self._document = document if plan.options.use_audio else replace(document, word_prosody=())
        self._audio = audio if plan.options.use_audio and is_timed(document) else None
        self._audio_digest = audio_digest
        self._model = load_model(plan.options.model, plan.options.device)
        self.result = Result(document.id, document.group, [*document.notes, *text_notes(document.words)])

    @cached_property
    def _heard(self) -> str:
        record = document_record(replace(self._document, id="", group=None, notes=(), breaks=None))
        return digest(_VERSIONS["contours"], record, self._audio and self._audio_digest())

    @cached_property
    def contours(self) -> Contours | None:
        if self._audio is None:
            return listen(self._document, None)

        def measure() -> Contours:
            contours = listen(self._document, self._audio)
            assert contours is not None
            return contours

        contours = self._cache.fetch("contours", lambda: self._heard, CONTOURS, measure)
        if is_voiceless(contours):
            self.result.notes.append(f"no voice was found in {self._audio.name}, so it was not used")
            return None
        return contours

    @cached_property
    def features(self) -> pd.DataFrame:
        document, keep_breaks = self._document, self._options.keep_breaks

        def key() -> object:
            own = [_VERSIONS["features"], document.id, document.breaks, keep_breaks]
            return [own, self._heard, self._model.identities["sentences"]]

        def measure() -> pd.DataFrame:
            sentences = split_sentences(document, self._model.find_sentence_ends, keep_breaks)
            return sentence_table(Material(document, sentences, self.contours))

        return self._cache.fetch("features", key, TABLE, measure)

    @cached_property
    def encode(self) -> Encoded:
        texts, windows = self.features["text"].tolist(), self._options.windows
        return self._cache.fetch(
            "encode",
            lambda: [_VERSIONS["encode"], texts, windows.model_dump(), self._model.identities["encoder"]],
            ENCODED,
            lambda: self._model.encoder.encode(texts, windows),
        )

    @cached_property
    def segment(self) -> pd.DataFrame:
        """Not cached: it takes less time than reading it back would."""
        table, fusion = self.features, self._model.fusion
        probabilities = fusion.probabilities(table, self.encode).round(4)
        openings = choose_breaks(
            probabilities,
            np.diff(table["first_word"], append=len(self._document.words)),
            table["must_break"].tolist(),
            self._options.breaks,
            fusion.manifest.threshold,
            kept_breaks=self._options.keep_breaks and self._document.breaks is not None,
        )
        predictions = {
            "break_probability": np.append(probabilities, np.nan),
            "paragraph": np.searchsorted(openings, np.arange(len(table)), "right") - 1,
        }
        return pd.concat([table, pd.DataFrame(predictions)], axis=1)[[column.name for column in COLUMNS]]

    @cached_property
    def transcript(self) -> Transcript:
        return assemble(self._document, self.segment, self._options.punctuate)

    def run(self) -> Result:
        stages, returns, result, output = self._plan.stages, self._plan.returns, self.result, self._plan.output
        for stage in SEGMENTING[1:]:
            if stage in stages:
                getattr(self, stage)
        if "write" in stages and output:
            if output.timestamps and not is_timed(self._document):
                result.notes.append("it has no times to stamp its paragraphs with")
            result.written = output.write(self.transcript)
        if "evaluate" in stages and self._document.breaks is not None:
            result.counts = compare(self._document, as_prediction(self.transcript))
        if "table" in returns:
            result.table = self.segment if "segment" in stages else self.features
        result.encoded = self.encode if "encoded" in returns else None
        result.transcript = self.transcript if "transcript" in returns else None
        return result


def run_source(source: Source, plan: Plan) -> Outcome:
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
            settings = [options.model_dump(exclude={"model"}), output.formats, output.timestamps]
            model = load_model(options.model, options.device).identities["whole"]
            done_key = digest(__version__, _VERSIONS, read_key(), settings, model)
            if output.is_done(source.name, done_key):
                return Outcome([], set(), skipped=True)

    cache = Cache(plan.cache, plan.refresh)
    if source.fault or not recording.files:
        documents = read_source(source, options)
    else:
        documents = cache.fetch("read", read_key, DOCUMENTS, lambda: read_source(source, options))
    if audio and len(documents) > 1:
        note = f"{audio.name} was not used, as the transcript holds several recordings"
        documents, audio = [replace(document, notes=(*document.notes, note)) for document in documents], None
    results = [_Chain(document, audio, lambda: digest_of(audio), plan, cache).run() for document in documents]
    if output and done_key:
        output.record_done(source.name, done_key, [path for result in results for path in result.written])
    return Outcome(results, cache.computed)
