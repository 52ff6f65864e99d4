"""Reading the corpora that a training recipe names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from speechseg.batch.jobs import Job, each_source, gather, read_transcripts
from speechseg.cli.terminal import say
from speechseg.core.digests import digest, file_digest
from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.evaluation.splits import is_set_aside
from speechseg.io.discovery import Recording, find_recordings, split_of
from speechseg.pipeline.cache import JSON, Cache, document_from, document_record
from speechseg.training.examples import LabelledText
from speechseg.training.settings import TextCorpus
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import corpus_root

_VERSION = 1
_DEV_SHARE_OF_AN_UNDIVIDED_CORPUS = 0.15


@dataclass(frozen=True)
class Corpus:
    settings: TextCorpus
    texts: list[LabelledText]
    """For the encoder."""
    set_aside: list[Document]
    """For the fusion, which would trust the encoder too much on text that it was trained on."""
    dev: list[Document]
    key: str


def read_text_corpora(recipe: Recipe, cache: Cache) -> list[Corpus]:
    """If none of the named corpora lies under the root, the root itself is the one corpus."""
    root = corpus_root(recipe)
    present = [corpus for corpus in recipe.train.text if (root / corpus.name).exists()]
    for corpus in recipe.train.text if present else ():
        if corpus not in present:
            say(f"warning: {root / corpus.name} is not there, so training goes without it")
    return [_read(root / corpus.name, corpus, recipe, cache) for corpus in present or [TextCorpus(name=".")]]


def audio_sources(recipe: Recipe) -> dict[str, list[Job]]:
    paths = {name: corpus_root(recipe) / name for name in recipe.train.audio}
    return {name: gather(find_recordings([path]), False, recipe.limit) for name, path in paths.items() if path.exists()}


def as_sources(documents: Sequence[Document]) -> list[Job]:
    return [Job(Recording(PurePosixPath(document.id)), document) for document in documents]


def _read(path: Path, settings: TextCorpus, recipe: Recipe, cache: Cache) -> Corpus:
    recordings = [one for one in find_recordings([path], skip=recipe.out_folder) if split_of(one) != "test"]
    files = [file_digest(file) for recording in recordings for file in (*recording.timed, *recording.texts)]
    key = digest(_VERSION, files, settings.set_aside, recipe.limit, *([] if settings.by_speaker else ["by document"]))
    stored = cache.fetch("read", lambda: key, JSON, lambda: _divided(recordings, settings, recipe.limit))
    if not stored["texts"]:
        raise SpeechsegError(
            path,
            "it has too few documents with paragraph breaks to train on",
            "Give more, with blank lines between paragraphs.",
        )
    documents = [list(map(document_from, stored[part])) for part in ("set_aside", "dev")]
    return Corpus(settings, [LabelledText(*text) for text in stored["texts"]], documents[0], documents[1], key)


def labelled_documents(recordings: Sequence[Recording], limit: int | None) -> Iterator[Document]:
    documents = (document for source in each_source(recordings, False) for document in read_transcripts(source))
    return islice((document for document in documents if document.breaks is not None), limit)


def _divided(recordings: Sequence[Recording], settings: TextCorpus, limit: int | None) -> dict[str, list[Any]]:
    dev = [recording for recording in recordings if split_of(recording) == "dev"]
    parts: dict[str, list[Any]] = {
        "texts": [],
        "set_aside": [],
        "dev": list(map(document_record, labelled_documents(dev, limit))),
    }
    for document in labelled_documents([one for one in recordings if split_of(one) != "dev"], limit):
        group = (settings.by_speaker and document.group) or document.id
        if not dev and is_set_aside(f"dev/{group}", _DEV_SHARE_OF_AN_UNDIVIDED_CORPUS):
            parts["dev"].append(document_record(document))
        elif is_set_aside(group, settings.set_aside):
            parts["set_aside"].append(document_record(document))
        elif len((text := LabelledText.of(document)).sentences) > 1:
            parts["texts"].append([text.sentences, text.ends_paragraph])
    return parts
