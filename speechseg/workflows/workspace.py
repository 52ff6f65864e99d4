"""A recipe's corpus and its output folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from speechseg.batch.config import Result
from speechseg.batch.jobs import Job, gather
from speechseg.batch.outputs import STATE_FOLDER, check_output_folder, inputs_within
from speechseg.cli.terminal import say
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import sweep_scratch_files, write_atomically
from speechseg.io.discovery import OUTPUT_MARKER, find_recordings, of_split
from speechseg.workflows.recipe import Recipe

_OWN_KEYS = ("train", "adapt", "folds", "linguistics", "lai", "weswin")
"""Of one recipe each, and left out of another's resolved form."""


class Opened(NamedTuple):
    sources: list[Job]
    inputs: frozenset[Path]
    """Those that lie in the output folder."""


def corpus_root(recipe: Recipe) -> Path:
    if recipe.corpus is None:
        raise SpeechsegError("corpus", "this recipe needs one", "Give corpus=DIR, with paragraphed transcripts in it.")
    return Path(recipe.corpus).expanduser().absolute()


def prepare_output(recipe: Recipe, corpus: Path) -> None:
    """Check the folder, and leave the resolved recipe in it."""
    out = recipe.out_folder
    if out.resolve() == corpus.resolve():
        raise SpeechsegError(out, "it is the corpus, whose files are never overwritten", "Give another folder as out=.")
    check_output_folder(out, [corpus])
    unused = set(_OWN_KEYS) - recipe.model_fields_set
    text = yaml.safe_dump(recipe.model_dump(mode="json", exclude=unused), sort_keys=False, allow_unicode=True)
    write_atomically(out / OUTPUT_MARKER, text)
    (out / STATE_FOLDER).mkdir(exist_ok=True)
    sweep_scratch_files(out)


def open_corpus(recipe: Recipe, default: Path | None = None) -> Opened:
    corpus = default if default and recipe.corpus is None else corpus_root(recipe)
    found = find_recordings([corpus], skip=recipe.out_folder)
    recordings = of_split(found, recipe.split)
    if not recordings:
        raise SpeechsegError(corpus, f"it has no split named '{recipe.split}'", "Give split=train, dev, test or all.")
    if len(recordings) < len(found):
        say(f"Using the {recipe.split} split; split=train, dev, test or all chooses another.")
    prepare_output(recipe, corpus)
    inputs = inputs_within(recipe.out_folder, (file for recording in found for file in recording.files))
    return Opened(gather(recordings, recipe.keep_marks, recipe.limit), inputs)


def with_references(results: Sequence[Result], recipe: Recipe) -> list[Result]:
    usable = [result for result in results if result.table is not None and result.table["reference_break"].any()]
    if not usable:
        raise SpeechsegError(
            recipe.corpus, "no document in it has paragraphs of its own", "Put blank lines between the paragraphs."
        )
    if len(usable) < len(results):
        say(f"warning: leaving out {len(results) - len(usable)} of {len(results)} documents, which have no paragraphs")
    return usable
