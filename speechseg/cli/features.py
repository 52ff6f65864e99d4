"""speechseg features"""

from __future__ import annotations

from pathlib import Path

from speechseg.batch.jobs import input_files
from speechseg.batch.tables import TableRequest
from speechseg.cli.common import Setup
from speechseg.cli.terminal import say
from speechseg.featurizers.export import check_table_path, write_tables
from speechseg.io.output_folder import OutputFolder


def write_table(inputs: list[Path], out: Path, setup: Setup, request: TableRequest, force: bool) -> bool:
    check_table_path(out)
    if request.warning:
        say(f"warning: {request.warning}")
    jobs, batch = setup.jobs(inputs), setup.batch
    folder = OutputFolder.of(out.parent, input_files(jobs), force)
    folder.check(out.name)
    columns, tables = request.tables(batch.values(jobs, request.config(setup.cache), "features"))
    if kept := folder.write_with(out.name, lambda path: write_tables(path, out.suffix, tables, columns)):
        raise kept.as_error()
    if batch.tally["done"]:
        say(f"{batch.summary}. The table is in {out}")
    return not batch.failed
