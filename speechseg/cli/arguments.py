"""The commands and their flags."""

from __future__ import annotations

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from speechseg.version import __version__

app = typer.Typer(
    help="Readable paragraphs from a lecture's audio and transcript.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Length(StrEnum):
    short = "short"
    medium = "medium"
    long = "long"


class Cues(StrEnum):
    paragraph = "paragraph"
    subtitle = "subtitle"


class Level(StrEnum):
    word = "word"
    sentence = "sentence"
    frame = "frame"


def _expanded(given: Path | list[Path] | None) -> Path | list[Path] | None:
    """A shell leaves the ~ in --out=~/results, and in quotes."""
    return [path.expanduser() for path in given] if isinstance(given, list) else given and given.expanduser()


PathOption, PathArgument = partial(Option, callback=_expanded), partial(Argument, callback=_expanded)
Inputs = Annotated[
    list[Path],
    PathArgument(metavar="INPUT", help="Files or folders; - is standard input. Files of one stem are one recording."),
]
Model = Annotated[
    str | None, Option(metavar="NAME|DIR", help="english, open, or a model folder. By default the language chooses.")
]
Language = Annotated[str | None, Option(metavar="CODE", help="Such as de or zh. By default it is detected.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp1252. By default it is detected.")]
Force = Annotated[bool, Option("--force", help="Replace existing files, even edited ones.")]
NoAudio = Annotated[bool, Option("--no-audio", help="Do not listen; go by the transcript and its times.")]
AsrModel = Annotated[str | None, Option(metavar="NAME", help="The Whisper model for audio alone, by name or folder.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Worker processes; one a core, up to 8, by default.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where the encoder and Whisper run.")]
CacheFolder = Annotated[Path | None, PathOption(metavar="DIR", help="Keep each stage's results here, for later runs.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"speechseg {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _speaker_names(given: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for entry in given:
        label, _, name = map(str.strip, entry.partition("="))
        if not label or not name:
            raise typer.BadParameter(f'write it as SPEAKER_01="Ann Lee", and not as {entry!r}', param_hint="--speaker")
        if names.setdefault(label, name) != name:
            raise typer.BadParameter(f"{label!r} is given two names", param_hint="--speaker")
    return names


def _finish(succeeded: bool) -> None:
    raise typer.Exit(0 if succeeded else 1)


@app.command()
def paragraph(
    inputs: Inputs,
    out: Annotated[
        Path | None, PathOption("--out", "-o", metavar="DIR", help="Write here. Without it, one recording is printed.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            "-f",
            metavar="NAME",
            help="txt (default), md, docx, html, json, jsonl, vtt, srt, textgrid or chapters; repeat or use commas.",
        ),
    ] = None,
    timestamps: Annotated[bool, Option("--timestamps", help="Put a time before each paragraph.")] = False,
    chapters: Annotated[bool, Option("--chapters", help="Group the paragraphs into titled chapters.")] = False,
    chapter_words: Annotated[
        int | None, Option(min=1, metavar="N", help="A chapter's typical length. By default it suits the recording.")
    ] = None,
    llm: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible server, to write the chapters' titles.")
    ] = None,
    llm_model: Annotated[str | None, Option(metavar="NAME", help="The model on that server.")] = None,
    llm_timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for each of its answers.")] = 30,
    title: Annotated[str | None, Option(metavar="TEXT", help="The document's title.")] = None,
    link: Annotated[str | None, Option(metavar="URL", help="Make each time a link into this online video.")] = None,
    speakers: Annotated[
        list[str] | None, Option("--speaker", metavar="LABEL=NAME", help='Such as SPEAKER_01="Ann Lee"; repeat it.')
    ] = None,
    cues: Annotated[Cues, Option(help="For vtt and srt: a cue a paragraph, or short subtitles.")] = Cues.paragraph,
    keep_breaks: Annotated[
        bool, Option("--keep-breaks", help="Keep the input's paragraphs, and split only long ones.")
    ] = False,
    punctuate: Annotated[
        bool, Option("--punctuate", help="Write punctuation and capitals where the input lacks them.")
    ] = False,
    length: Annotated[Length, Option(help="How long paragraphs should be.")] = Length.medium,
    threshold: Annotated[
        float | None, Option(min=0, max=1, metavar="P", help="Break wherever the probability is above this.")
    ] = None,
    min_sentences: Annotated[int, Option(min=1, metavar="N", help="The fewest sentences in a paragraph.")] = 1,
    max_words: Annotated[
        int | None, Option(min=1, metavar="N", help="The most words in a paragraph of several sentences.")
    ] = None,
    max_tokens: Annotated[int | None, Option(min=1, metavar="N", help="The most tokens in a jsonl chunk.")] = None,
    min_tokens: Annotated[
        int | None, Option(min=0, metavar="N", help="Merge jsonl chunks that have fewer tokens.")
    ] = None,
    model: Model = None,
    language: Language = None,
    encoding: Encoding = None,
    no_audio: NoAudio = False,
    asr_model: AsrModel = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    cache: CacheFolder = None,
    force: Annotated[
        bool, Option("--force", help="Redo finished recordings, and replace existing files, even edited ones.")
    ] = False,
    report: Annotated[Path | None, PathOption(metavar="FILE", help="Where the run's JSON report goes.")] = None,
) -> None:
    """Turn recordings into paragraphs."""
    from speechseg.cli import paragraph as command
    from speechseg.cli.common import Setup

    breaks = {"length": length.value, "threshold": threshold, "min_sentences": min_sentences, "max_words": max_words}
    setup = Setup.of(
        model=model,
        language=language,
        encoding=encoding,
        use_audio=not no_audio,
        asr_model=asr_model,
        device=device,
        jobs=jobs,
        scheduler=scheduler,
        cache=cache,
        keep_breaks=keep_breaks,
        punctuate=punctuate,
        timestamps=timestamps,
        chapters=chapters,
        chapter_words=chapter_words,
        llm={"url": llm, "model": llm_model, "timeout": llm_timeout},
        title=title,
        link=link,
        speakers=_speaker_names(speakers or []),
        cues=cues.value,
        max_tokens=max_tokens,
        min_tokens=min_tokens,
        breaks=breaks,
    )
    if out is None:
        _finish(command.print_one(inputs, setup, formats or ["txt"]))
    else:
        _finish(command.write_all(inputs, out, setup, formats or ["txt"], force, report))


@app.command()
def features(
    inputs: Inputs,
    out: Annotated[Path, PathOption("--out", "-o", metavar="FILE", help="A .parquet or .csv file.")],
    level: Annotated[Level, Option(help="What a row stands for; a frame is 10 ms.")] = Level.sentence,
    groups: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Feature sets of Lai et al., such as prosody,cw,lex.all; repeat it or use commas."),
    ] = None,
    stanza_models: Annotated[
        Path | None, PathOption(metavar="DIR", help="Stanza's model folder, for --groups.")
    ] = None,
    language_model: Annotated[
        Path | None, PathOption(metavar="FILE", help="An ARPA or KenLM binary model, for --groups lm.")
    ] = None,
    keep_breaks: Annotated[
        bool, Option("--keep-breaks", help="End a sentence at each of the input's own paragraph breaks.")
    ] = False,
    model: Model = None,
    language: Language = None,
    encoding: Encoding = None,
    no_audio: NoAudio = False,
    asr_model: AsrModel = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    cache: CacheFolder = None,
    force: Force = False,
) -> None:
    """Write a table with a row for each sentence, word or frame."""
    from speechseg.batch.tables import TableRequest
    from speechseg.cli.common import Setup
    from speechseg.cli.features import write_table
    from speechseg.settings import Linguistics

    setup = Setup.of(
        model=model,
        language=language,
        encoding=encoding,
        use_audio=not no_audio,
        asr_model=asr_model,
        device=device,
        jobs=jobs,
        scheduler=scheduler,
        cache=cache,
        keep_breaks=keep_breaks,
    )
    request = TableRequest.of(setup.options, level.value, groups or [], Linguistics.of(stanza_models, language_model))
    _finish(write_table(inputs, out, setup, request, force))


@app.command()
def report(
    inputs: Annotated[
        list[Path], PathArgument(metavar="INPUT", help="Recordings, or tables from `speechseg features`.")
    ],
    out: Annotated[
        Path, PathOption("--out", "-o", metavar="DIR", help="For report.html, its plots and its tables.")
    ] = Path("report"),
    model: Model = None,
    language: Language = None,
    encoding: Encoding = None,
    no_audio: NoAudio = False,
    jobs: Jobs = None,
    cache: CacheFolder = None,
    force: Force = False,
) -> None:
    """Plot what marks paragraphs, and where the model errs."""
    from speechseg.cli.common import Setup
    from speechseg.cli.report import write_report

    setup = Setup.of(model=model, language=language, encoding=encoding, use_audio=not no_audio, jobs=jobs, cache=cache)
    _finish(write_report(inputs, out, setup, force))


@app.command()
def evaluate(
    reference: Annotated[Path, PathArgument(help="A corpus file, or paragraphed transcripts.")],
    predicted: Annotated[
        Path | None, PathArgument(help="Paragraphed files of the same names. Without it, the model is run.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    split: Annotated[
        str, Option(metavar="NAME", help="train, dev, test or all, for a corpus that is so divided.")
    ] = "test",
    model: Model = None,
    language: Language = None,
    encoding: Encoding = None,
    no_audio: NoAudio = False,
    jobs: Jobs = None,
    cache: CacheFolder = None,
) -> None:
    """Score paragraphs against a reference."""
    from speechseg.cli.common import Setup
    from speechseg.cli.evaluate import print_scores

    setup = Setup.of(model=model, language=language, encoding=encoding, use_audio=not no_audio, jobs=jobs, cache=cache)
    _finish(print_scores(reference, predicted, split, as_json, setup))


@app.command()
def align(
    inputs: Inputs,
    out: Annotated[
        Path | None,
        PathOption(
            "--out", "-o", metavar="PATH", help="A folder, or a .TextGrid file. Without it, one recording is printed."
        ),
    ] = None,
    language: Language = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Time the words of a text against its audio, as a TextGrid."""
    from speechseg.cli.align import align_all
    from speechseg.cli.common import Setup

    _finish(align_all(inputs, out, Setup.of(language=language, encoding=encoding, jobs=jobs), force))


@app.command()
def run(
    recipe: Annotated[str, Argument(help="A recipe's path, or a shipped one's name, such as ted or lectures.")],
    overrides: Annotated[list[str] | None, Argument(metavar="KEY=VALUE", help="Such as corpus=DIR out=DIR.")] = None,
    first: Annotated[
        str | None, Option("--from", metavar="STAGE", help="Run this stage and the later ones again.")
    ] = None,
    last: Annotated[str | None, Option("--to", metavar="STAGE", help="Stop after this stage.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Run a recipe."""
    from speechseg.cli.terminal import emit
    from speechseg.workflows.recipe import load_recipe
    from speechseg.workflows.runner import run_recipe

    flags = [f"{key}={value}" for key, value in {"jobs": jobs, "scheduler": scheduler, "force": force}.items() if value]
    outcome = run_recipe(load_recipe(recipe, [*(overrides or ()), *flags]), first, last)
    emit(outcome.text)
    _finish(outcome.succeeded)
