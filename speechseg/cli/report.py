"""speechseg report"""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from speechseg.batch.config import SEGMENTING, JobConfig
from speechseg.batch.jobs import gather
from speechseg.cli.common import Setup
from speechseg.cli.terminal import say
from speechseg.errors import SpeechsegError, import_extra
from speechseg.evaluation.report.findings import Findings
from speechseg.featurizers.export import read_table
from speechseg.io.atomic import write_atomically
from speechseg.io.discovery import find_recordings


def write_report(inputs: list[Path], out: Path, setup: Setup) -> bool:
    report = import_extra("speechseg.evaluation.report.page", "report", "speechseg report")
    is_one_page = out.suffix.lower() == ".html"
    if out.is_file() and not is_one_page:
        raise SpeechsegError(out, "it is a file, and the report goes to a folder", "Name a folder, or an .html file.")
    stored = [path for path in inputs if path.suffix.lower() in (".parquet", ".csv")]
    tables = list(map(read_table, stored))
    if recordings := [path for path in inputs if path not in stored]:
        plan = JobConfig(SEGMENTING, setup.options, cache=setup.cache, returns=frozenset(["table"]))
        results = setup.batch.run(gather(find_recordings(recordings), keep_marks=False), plan, "report")
        tables += [result.table for result in results if result.table is not None]
    if not tables:
        return False
    findings = Findings.of(pd.concat(tables, ignore_index=True))
    if findings.table.empty:
        raise SpeechsegError(inputs[0], "it has no paragraph breaks to study", "Give longer recordings.")
    files = report.report_files(findings)
    page = out if is_one_page else out / report.PAGE
    write_atomically(page, files.pop(report.PAGE))
    for name, content in () if is_one_page else files.items():
        write_atomically(out / name, content)
    say(f"The report is in {page}")
    return not setup.batch.failed
