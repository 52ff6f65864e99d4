"""speechseg features"""

from __future__ import annotations

from pathlib import Path

from speechseg.cli.common import Setup
from speechseg.io.discovery import find_recordings
from speechseg.measures.dump import check_table_path, write_tables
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
    if write_tables(out, (result.table for result in results if result.table is not None)):
        say(f"{setup.batch.summary}. The table is in {out}")
    return not setup.batch.failed
