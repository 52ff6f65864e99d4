import json

import pandas as pd
import pytest

from speechseg import SpeechsegError
from speechseg.workflows.pipelines import load_pipeline
from tests.builders import ROOT, write

STORED = sorted(ROOT.glob("tests/compatibility/version*/pipelines/*.yaml"))


def run(cli, tmp_path, stages, *more, version=2):
    write(tmp_path / "mine.yaml", f"version: {version}\nstages: [{stages}]")
    return cli("run", "ted", "pipeline=mine.yaml", "out=out", *more)


def test_only_the_listed_stages_run(cli, tmp_path):
    assert run(cli, tmp_path, "read, sentences, features, encode, segment, table").code == 0
    assert {path.name for path in (tmp_path / "out").glob("[!.]*")} == {"features.parquet", "recipe.resolved.yaml"}
    assert pd.read_parquet(tmp_path / "out/features.parquet")["f0_mean"].isna().all()


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ("write", "its stage 'write' needs 'segment' before it"),
        ("read, sentences, features, segment", "its stage 'segment' needs 'encode' before it"),
        ("sentences", "needs 'read'"),
        ("read, encode, sentences", "out of order"),
        ("read, sentence", "Did you mean 'sentences'?"),
        ("read, encoder, fusion", "its stage 'fusion' needs 'tagger'"),
    ],
)
def test_a_pipeline_whose_needs_are_not_met_is_refused(stages, message, cli, tmp_path):
    result = run(cli, tmp_path, stages)
    assert result.code == 1
    assert message in result.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_earlier_files_run_what_the_shipped_ones_run(path):
    assert load_pipeline(str(path)) == load_pipeline(path.stem)


def test_a_version_1_file_with_gaps_still_runs_and_says_so(cli, tmp_path):
    result = run(cli, tmp_path, "read, write", "formats=json", version=1)
    assert "also need contours, features, encode, segment" in result.err
    assert "audio" in json.loads((tmp_path / "out/synthetic_talk.json").read_text())["evidence"]


def test_a_later_version_is_refused(cli, tmp_path):
    assert "Upgrade" in run(cli, tmp_path, "read", version=4).err


@pytest.mark.parametrize(
    ("family", "message"),
    [("", "names no family"), ("family: adept", "Did you mean 'adapt'"), ("family: train", "'sentences' is unknown")],
)
def test_the_file_says_its_family(family, message, tmp_path):
    with pytest.raises(SpeechsegError, match=message):
        load_pipeline(str(write(tmp_path / "mine.yaml", f"version: 3\n{family}\nstages: [read, sentences]")))


def test_keys_that_no_stage_uses_get_a_warning(cli, tmp_path):
    result = run(cli, tmp_path, "read, sentences", "formats=docx", "folds=3", "limit=1")
    assert "warning: no stage of the pipeline 'mine.yaml' uses formats, folds\n" in result.err
