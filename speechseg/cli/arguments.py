"""The commands and their flags."""

from __future__ import annotations

from enum import StrEnum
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


class Level(StrEnum):
    word = "word"
    sentence = "sentence"
    frame = "frame"


Inputs = Annotated[list[Path], Argument(metavar="INPUT", help="Files or folders. Files of one stem are one recording.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="A model folder, in place of the bundled model.")]
NoAudio = Annotated[bool, Option("--no-audio", help="Do not listen; go by the transcript and its times.")]
AsrModel = Annotated[str | None, Option(metavar="NAME", help="The Whisper model for audio alone, by name or folder.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Worker processes; one a core, up to 8, by default.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where the encoder and Whisper run.")]
CacheFolder = Annotated[Path | None, Option(metavar="DIR", help="Keep each stage's results here, for later runs.")]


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


def _finish(succeeded: bool) -> None:
    raise typer.Exit(0 if succeeded else 1)


@app.command()
def paragraph(
    inputs: Inputs,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Write here. Without it, one recording is printed.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            "-f",
            metavar="NAME",
            help="txt (default), md, docx, html, json, jsonl, vtt, srt or textgrid; repeat it or use commas.",
        ),
    ] = None,
    timestamps: Annotated[bool, Option("--timestamps", help="Put a time before each paragraph.")] = False,
    keep_breaks: Annotated[
        bool, Option("--keep-breaks", help="Keep the input's paragraphs, and split only long ones.")
    ] = False,
    punctuate: Annotated[
        bool, Option("--punctuate", help="Write final marks and capitals where sentences lack them.")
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
    model: Model = None,
    no_audio: NoAudio = False,
    asr_model: AsrModel = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    cache: CacheFolder = None,
    force: Annotated[bool, Option("--force", help="Redo recordings that are already done.")] = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Where the run's JSON report goes.")] = None,
) -> None:
    """Turn recordings into paragraphs."""
    from speechseg.cli import paragraph as command
    from speechseg.cli.common import Setup

    breaks = {"length": length.value, "threshold": threshold, "min_sentences": min_sentences, "max_words": max_words}
    setup = Setup.of(
        model,
        no_audio,
        asr_model,
        device,
        jobs,
        scheduler,
        cache,
        keep_breaks=keep_breaks,
        punctuate=punctuate,
        timestamps=timestamps,
        max_tokens=max_tokens,
        breaks=breaks,
    )
    if out is None:
        _finish(command.print_one(inputs, setup, formats or ["txt"]))
    else:
        _finish(command.write_all(inputs, out, setup, formats or ["txt"], force, report))


@app.command()
def features(
    inputs: Inputs,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="A .parquet or .csv file.")],
    level: Annotated[Level, Option(help="What a row stands for; a frame is 10 ms.")] = Level.sentence,
    groups: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Feature sets of Lai et al., such as prosody,cw,lex.all; repeat it or use commas."),
    ] = None,
    stanza_models: Annotated[Path | None, Option(metavar="DIR", help="Stanza's model folder, for --groups.")] = None,
    language_model: Annotated[
        Path | None, Option(metavar="FILE", help="An ARPA or KenLM binary model, for --groups lm.")
    ] = None,
    model: Model = None,
    no_audio: NoAudio = False,
    asr_model: AsrModel = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    cache: CacheFolder = None,
) -> None:
    """Write a table with a row for each sentence, word or frame."""
    from speechseg.cli.common import Setup
    from speechseg.cli.features import write_table
    from speechseg.settings import Linguistics

    setup = Setup.of(model, no_audio, asr_model, device, jobs, scheduler, cache)
    _finish(write_table(inputs, out, setup, level.value, groups or [], Linguistics.of(stanza_models, language_model)))


@app.command()
def report(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Recordings, or tables from `speechseg features`.")],
    out: Annotated[
        Path, Option("--out", "-o", metavar="DIR", help="For report.html, its plots and its tables.")
    ] = Path("report"),
    model: Model = None,
    no_audio: NoAudio = False,
    jobs: Jobs = None,
    cache: CacheFolder = None,
) -> None:
    """Plot what marks paragraphs, and where the model errs."""
    from speechseg.cli.common import Setup
    from speechseg.cli.report import write_report

    _finish(write_report(inputs, out, Setup.of(model, no_audio, None, "cpu", jobs, None, cache)))


@app.command()
def evaluate(
    reference: Annotated[Path, Argument(help="A corpus file, or paragraphed transcripts.")],
    predicted: Annotated[
        Path | None, Argument(help="Paragraphed files of the same names. Without it, the model is run.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    split: Annotated[
        str, Option(metavar="NAME", help="train, dev, test or all, for a corpus that is so divided.")
    ] = "test",
    model: Model = None,
    no_audio: NoAudio = False,
    jobs: Jobs = None,
    cache: CacheFolder = None,
) -> None:
    """Score paragraphs against a reference."""
    from speechseg.cli.common import Setup
    from speechseg.cli.evaluate import print_scores

    _finish(
        print_scores(reference, predicted, split, as_json, Setup.of(model, no_audio, None, "cpu", jobs, None, cache))
    )


@app.command()
def align(
    inputs: Inputs,
    out: Annotated[
        Path | None,
        Option(
            "--out", "-o", metavar="PATH", help="A folder, or a .TextGrid file. Without it, one recording is printed."
        ),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Time the words of a text against its audio, as a TextGrid."""
    from speechseg.cli.align import align_all

    _finish(align_all(inputs, out, jobs))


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
) -> None:
    """Run a recipe."""
    from speechseg.workflows.recipe import load_recipe
    from speechseg.workflows.runner import run_recipe

    flags = [f"{key}={value}" for key, value in {"jobs": jobs, "scheduler": scheduler}.items() if value]
    _finish(run_recipe(load_recipe(recipe, [*(overrides or ()), *flags]), first, last))
