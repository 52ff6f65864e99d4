"""speechseg features"""

from __future__ import annotations

from itertools import chain
from pathlib import Path

from speechseg.cli.common import Setup
from speechseg.io.discovery import find_recordings
from speechseg.measures.dump import check_table_path, table_writer
from speechseg.stages.chain import SEGMENTING, Plan
from speechseg.stages.outputs import check_not_an_input
from speechseg.stages.sources import gather
from speechseg.terminal import say


def write_table(inputs: list[Path], out: Path, setup: Setup) -> bool:
    check_table_path(out)
    recordings = find_recordings(setup.reachable(inputs))
    check_not_an_input(out, (file for recording in recordings for file in recording.files))
    plan = Plan(SEGMENTING, setup.options, cache=setup.cache, returns=frozenset(["table"]))
    results = setup.batch.run(gather(recordings), plan, "features")
    tables = (result.table for result in results if result.table is not None)
    # If nothing can be read, an earlier table stays as it was.
    if (first := next(tables, None)) is not None:
        with table_writer(out) as add_rows:
            for table in chain([first], tables):
                add_rows(table)
        say(f"{setup.batch.summary}. The table is in {out}")
    return not setup.batch.failed
