from dataclasses import replace

import pandas as pd
import pytest

import speechseg
from speechseg.evaluation.report.findings import Findings
from speechseg.evaluation.report.rows import rows_and_counts
from speechseg.evaluation.scoring import score
from speechseg.featurizers.table import table_with_predictions
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options
from tests.builders import TALK_TEXT, timed, write

pytest.importorskip("matplotlib", reason="the [report] extra is not installed")


@pytest.fixture
def findings(tmp_path):
    """Paragraphs of 3, 5 and 4 sentences. The model finds the first break, and is one late for the second."""
    text = "So a. We b. We c.\n\nSo d. We e. We f. We g. So h.\n\nSo i. We j. We k. We l."
    return Findings.of(
        speechseg.features(write(tmp_path / "a.txt", text.replace(".", "x."))).assign(
            paragraph=[0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3],
            f0_mean=[2.0, 1, 0, 4, 3, 2, 1, 0, 3, 2, 1, 0],
            pause_after=[1.0, 1, 9, 1, 1, 1, 5, 3, 1, 1, 1, None],
        )
    )


def test_findings_worked_by_hand(findings):
    assert findings.declination("f0_mean")["mean"].to_dict() == {0: 3, 1: 2.5, 2: 1.5, 3: 1, 4: 0}
    assert findings.cue_words()[["word", "uses", "opens_paragraph"]].to_numpy().tolist() == [
        ["so", 3, 2 / 3],
        ["we", 8, 0],
    ]
    # Of the 2 x 9 pairs of a break and another gap, one has the shorter pause at the break.
    assert findings.feature_power().set_index("feature")["auc"]["pause_after"] == pytest.approx(17 / 18)
    assert findings.outcomes.to_dict() == {
        2: "found",
        4: "extra",
        7: "missed by one sentence",
        8: "extra, beside a missed one",
    }


def test_a_table_gives_the_report_that_its_recordings_do(cli, talk, tmp_path):
    assert cli("report", talk.parent, "-o", "direct").code == 0
    assert len(list((tmp_path / "direct").glob("*.png"))) == 6
    for name in ("table.parquet", "table.csv"):
        cli("features", talk.parent, "-o", name)
        assert cli("report", name, "-o", "stored.html").code == 0
        assert (tmp_path / "stored.html").read_bytes() == (tmp_path / "direct/report.html").read_bytes()
    cli("features", talk, "--no-audio", "--level", "word", "-o", "words.parquet")
    assert "words.parquet: it has no column" in cli("report", "words.parquet").err


def test_text_alone_and_no_reference(cli, tmp_path):
    write(tmp_path / "a.txt", " ".join(TALK_TEXT.split()))
    assert cli("report", "a.txt").code == 0
    page = (tmp_path / "report/report.html").read_text()
    assert all(f"This needs {lacking}." in page for lacking in ("times", "audio", "reference breaks"))


def test_users_text_stays_text(cli, tmp_path):
    sentence = "=Cmd <script>alert(1)</script> costs $\\frac$ now."
    write(tmp_path / "a.txt", f"{sentence}\n\n" + f"{sentence} " * 40)
    assert cli("report", "a.txt").code == 0
    page = (tmp_path / "report/report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert set(pd.read_csv(tmp_path / "report/errors.csv")["after"].str[:5]) == {"'=Cmd"}


def test_recordings_without_reference_breaks_are_named(cli, tmp_path):
    write(tmp_path / "in/kept.txt", TALK_TEXT)
    write(tmp_path / "in/flat.txt", " ".join(TALK_TEXT.split()))
    omission = "leaves out 1 of 2 recordings, with no paragraphs of their own: flat"
    assert omission in cli("report", "in", "-j", "1").err
    page = (tmp_path / "report/report.html").read_text()
    assert omission in page
    assert "break_probability" not in page


def test_features_have_plain_names_and_the_models_output_is_none_of_them(findings):
    meanings = findings.feature_power().set_index("feature")["meaning"]
    assert "break_probability" not in meanings
    assert meanings["pause_after"] == "Pause at the gap"
    assert meanings["f0_mean"] == "Mean pitch"


def test_a_stored_break_that_was_moved_is_no_break_and_no_mistake(findings):
    table = findings.table.assign(reference_moved=findings.table["sentence"].eq(7))
    moved = Findings.of(table)
    assert moved.feature_power().set_index("feature")["auc"]["pause_after"] == 1
    assert 7 not in moved.outcomes
    assert "leaves out 1 of 2 breaks" in moved.omission


def test_a_reference_break_inside_a_sentence_ends_it_without_being_evidence():
    text = "We came. We saw it all, and then we left. (Applause) It rained. It stopped."
    starts = [0, 0.5, 1.2, 1.7, 2.2, 2.7, 6.2, 6.7, 7.2, 7.7, 8.2, 9.5, 10, 10.7, 11.2]
    spoken = timed(*((word, start, start + 0.5) for word, start in zip(text.split(), starts, strict=True)))
    document = Pipeline.of(Options())(replace(spoken, breaks=(6, 10)))
    rows, counts = rows_and_counts(document)
    plain = table_with_predictions(document)
    assert rows["text"].tolist()[1:3] == ["We saw it all,", "and then we left. (Applause)"]
    assert rows["pause_after"][1] == 3
    assert rows["break_probability"].dropna().tolist() == plain["break_probability"].dropna().tolist()
    assert rows["paragraph"].drop(1).tolist() == plain["paragraph"].tolist()
    assert counts == score(document)
    findings = Findings.of(rows)
    assert findings.gaps["is_break"].tolist() == [False, True, True, False]
    assert findings.omission is None
    assert findings.outcomes[1] == "inside one of its sentences"
    assert 1 not in findings.surest_errors().index


def test_the_command_studies_every_reference_break_where_it_is(cli, tmp_path):
    write(tmp_path / "a.txt", "We came. We saw it all,\n\nand then we left. It rained.\n\nIt stopped. We went on.")
    assert "leaves out" not in cli("report", "a.txt").err
    page = (tmp_path / "report/report.html").read_text()
    assert "Gaps between sentences: 5.\nThe 2 breaks" in page
