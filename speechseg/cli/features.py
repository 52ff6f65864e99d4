"""speechseg features"""

from __future__ import annotations

from pathlib import Path

from speechseg.batch.jobs import gather
from speechseg.batch.outputs import check_not_an_input
from speechseg.batch.tables import TableRequest
from speechseg.cli.common import Setup
from speechseg.cli.terminal import say
from speechseg.featurizers.export import check_table_path, write_tables
from speechseg.featurizers.extractor import Level
from speechseg.io.discovery import find_recordings
from speechseg.settings import Linguistics


def write_table(
    inputs: list[Path], out: Path, setup: Setup, level: Level, groups: list[str], linguistics: Linguistics
) -> bool:
    check_table_path(out)
    dump = TableRequest.of(setup.options, setup.cache, level, groups, linguistics, lambda text: say(f"warning: {text}"))
    recordings = find_recordings(setup.reachable(inputs))
    check_not_an_input(out, (file for recording in recordings for file in recording.files))
    columns, tables = dump.tables(setup.batch.run(gather(recordings), dump.plan, "features"))
    if write_tables(out, tables, columns):
        say(f"{setup.batch.summary}. The table is in {out}")
    return not setup.batch.failed
