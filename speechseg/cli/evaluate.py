"""speechseg evaluate"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from speechseg.batch.config import JobConfig
from speechseg.batch.jobs import Job, gather
from speechseg.batch.reading import read_transcripts
from speechseg.cli.common import Setup
from speechseg.cli.terminal import emit, say
from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import Counts, report
from speechseg.evaluation.scoring import compare, is_unpunctuated, score
from speechseg.evaluation.tables import score_table
from speechseg.io.discovery import find_recordings
from speechseg.io.reading import ReadSettings
from speechseg.io.splits import of_split
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options


def print_scores(reference: Path, predicted: Path | None, split: str, as_json: bool, setup: Setup) -> bool:
    settings = ReadSettings(setup.options.encoding, keep_marks=False)
    jobs = gather(of_split(find_recordings([reference], predicted), split), settings)
    if predicted is None:
        config = JobConfig(Pipeline.of(setup.options), score, cache=setup.cache)
        counts = list(filter(None, setup.batch.values(jobs, config, "evaluate")))
    else:
        counts = list(_compared(jobs, predicted, settings, setup.options))
    if not any(document.reference_breaks for document in counts):
        raise SpeechsegError(
            reference,
            "it holds no reference: there are no breaks between sentences to score against",
            "Give text with blank lines between paragraphs. speechseg's own unedited results count only if named.",
        )
    scores = report(counts)
    emit(json.dumps(scores) + "\n" if as_json else score_table(scores))
    return not setup.batch.failed


def _compared(jobs: Sequence[Job], predicted: Path, settings: ReadSettings, options: Options) -> Iterator[Counts]:
    references = [
        document for job in jobs for document in read_transcripts(job, settings) if document.breaks is not None
    ]
    candidates = gather(find_recordings([predicted], results="always"), settings)
    # Folders need not match where the last part of a name is enough.
    stems = Counter(job.recording.name.name for job in candidates)
    by_name = {job.recording.name.name: job for job in candidates if stems[job.recording.name.name] == 1}
    by_name |= {job.name: job for job in candidates}

    def partner(reference: Document) -> Job | None:
        if len(references) == len(candidates) == 1:
            return candidates[0]
        return by_name.get(reference.id) or by_name.get(PurePosixPath(reference.id).name)

    pairs = [(reference, job) for reference in references if (job := partner(reference))]
    if references and not pairs:
        raise SpeechsegError(
            predicted, "no file here has the name of a reference document", f"One is '{references[0].id}'."
        )
    if len(pairs) < len(references):
        say(f"warning: {len(references) - len(pairs)} of {len(references)} reference documents have no prediction")
    for reference, job in pairs:
        if is_unpunctuated([word.text for word in reference.words]):
            reference = Pipeline.of(options, ("language", "punctuate", "sentences"))(reference)
        yield from (compare(reference, document) for document in read_transcripts(job, settings)[:1])
