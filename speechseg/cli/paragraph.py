"""speechseg paragraph"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from speechseg.batch.config import SEGMENTING, JobConfig
from speechseg.batch.jobs import gather
from speechseg.batch.outputs import (
    STATE_FOLDER,
    Output,
    check_not_an_input,
    check_output_folder,
    earlier_results,
    inputs_within,
)
from speechseg.cli.common import Setup
from speechseg.cli.terminal import emit, say
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import sweep_scratch_files, write_atomically
from speechseg.io.discovery import find_recordings
from speechseg.io.writers import format_names

_REPORT_FORMAT = {"format": "speechseg-report", "version": 1}


def print_one(inputs: list[Path], setup: Setup, formats: list[str]) -> bool:
    name, *others = format_names(formats)
    if others or (name == "docx" and sys.stdout.isatty()):
        raise SpeechsegError("--format", "only one format, of text, can be printed", "Add -o DIR to write files.")
    several = SpeechsegError(
        inputs[0], "the input holds several recordings, and only one can be printed", "Add -o DIR."
    )
    sources = gather(find_recordings(setup.reachable(inputs)), limit=2)
    if len(sources) > 1:
        raise several
    plan = JobConfig(SEGMENTING, setup.options, cache=setup.cache, prints=name)
    contents = [result.printed for result in setup.batch.run(sources, plan, "paragraph") if result.printed]
    if len(contents) > 1:
        raise several
    for content in contents:
        emit(content)
    return not setup.batch.failed


def write_all(
    inputs: list[Path], out: Path, setup: Setup, formats: list[str], force: bool, report: Path | None
) -> bool:
    names = format_names(formats)
    check_output_folder(out, inputs)
    out, *inputs = setup.reachable([out, *inputs])
    recordings = find_recordings(inputs, skip=out, ignore=earlier_results(out, inputs))
    files = [file for recording in recordings for file in recording.files]
    report = report or out / STATE_FOLDER / "report.json"
    check_not_an_input(report, files)
    sweep_scratch_files(out)

    output = Output(out, names, inputs_within(out, files), redoes=force)
    plan = JobConfig((*SEGMENTING, "write"), setup.options, output, setup.cache, skips_done=True)
    batch = setup.batch
    for _ in batch.run(gather(recordings), plan, "paragraph"):
        pass
    write_atomically(
        report, json.dumps({**_REPORT_FORMAT, **batch.tally, "recordings": batch.entries}, indent=1) + "\n"
    )
    say(f"{batch.summary}. " + (f"The report is in {report}" if batch.failed else f"The results are in {out}"))
    return not batch.failed
