"""speechseg evaluate"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from speechseg.batch.config import SEGMENTING, JobConfig
from speechseg.batch.jobs import Job, gather, read_transcripts
from speechseg.cli.common import Setup
from speechseg.cli.terminal import emit, say
from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import Counts, report
from speechseg.evaluation.scoring import compare
from speechseg.evaluation.tables import score_table
from speechseg.io.discovery import find_recordings, of_split


def print_scores(reference: Path, predicted: Path | None, split: str, as_json: bool, setup: Setup) -> bool:
    sources = gather(of_split(find_recordings([reference], skip=predicted), split), keep_marks=False)
    if predicted is None:
        plan = JobConfig((*SEGMENTING, "evaluate"), setup.options, cache=setup.cache)
        counts = [result.counts for result in setup.batch.run(sources, plan, "evaluate") if result.counts]
    else:
        counts = list(_compared(sources, predicted))
    if not any(document.reference_breaks for document in counts):
        raise SpeechsegError(
            reference,
            "it has no breaks between sentences to score against",
            "Give punctuated text, with blank lines between paragraphs.",
        )
    scores = report(counts)
    emit(json.dumps(scores) + "\n" if as_json else score_table(scores))
    return not setup.batch.failed


def _compared(sources: Sequence[Job], predicted: Path) -> Iterator[Counts]:
    references = [
        document for source in sources for document in read_transcripts(source) if document.breaks is not None
    ]
    candidates = gather(find_recordings([predicted]), keep_marks=False)
    # Folders need not match where the last part of a name is enough.
    stems = Counter(source.recording.name.name for source in candidates)
    by_name = {source.recording.name.name: source for source in candidates if stems[source.recording.name.name] == 1}
    by_name |= {source.name: source for source in candidates}

    def partner(reference: Document) -> Job | None:
        if len(references) == len(candidates) == 1:
            return candidates[0]
        return by_name.get(reference.id) or by_name.get(PurePosixPath(reference.id).name)

    pairs = [(reference, source) for reference in references if (source := partner(reference))]
    if references and not pairs:
        raise SpeechsegError(
            predicted, "no file here has the name of a reference document", f"One is '{references[0].id}'."
        )
    if len(pairs) < len(references):
        say(f"warning: {len(references) - len(pairs)} of {len(references)} reference documents have no prediction")
    for reference, source in pairs:
        yield from (compare(reference, document) for document in read_transcripts(source)[:1])
