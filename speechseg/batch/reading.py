"""From a job to its documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from speechseg.batch.jobs import Job
from speechseg.core.document import AudioSource, Document
from speechseg.io.loading import load_documents, with_turns
from speechseg.io.raw import naming
from speechseg.io.readers import rttm
from speechseg.io.reading import AS_WRITTEN, ReadSettings
from speechseg.text.matching import carry_breaks


def read_transcripts(job: Job, settings: ReadSettings = AS_WRITTEN) -> list[Document]:
    """The words and the speakers' turns, as the files give them."""
    if job.fault:
        raise job.fault
    documents = _documents(job, settings)
    if job.recording.speakers and not documents:
        if not job.audio:
            with naming(job.recording.speakers[0]):
                rttm.refuse()
        documents = [Document(job.name, ())]
    return with_turns(documents, job.recording, settings)


def _documents(job: Job, settings: ReadSettings) -> list[Document]:
    recording, listed = job.recording, job.document
    if not recording.transcripts:
        return [listed] if listed else []
    documents = list(load_documents(recording, settings))
    if listed and len(documents) == 1:
        texts, listed_texts = ([word.text for word in document.words] for document in (documents[0], listed))
        breaks = carry_breaks(listed.breaks or (), listed_texts, texts)
        return [replace(documents[0], breaks=breaks or documents[0].breaks, group=listed.group)]
    return documents


def with_audio(documents: Sequence[Document], name: str, audio: AudioSource | None) -> list[Document]:
    """Audio alone becomes a document without words, to be transcribed."""
    if audio and len(documents) > 1:
        warning = f"{audio.name} was not used, as the transcript holds several recordings"
        return [document.with_warnings(warning) for document in documents]
    return [replace(document, audio=audio) for document in documents or [Document(name, ())]]
