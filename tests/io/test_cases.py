"""Each folder of cases/ holds an awkward input, and the text or the error that it must give."""

from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, cli):
    result = cli("paragraph", case / "input")
    if (case / "error.txt").exists():
        assert result.code == 1
        assert (case / "error.txt").read_text().strip() in result.err.split("talk.")[1].lower()
    else:
        assert result.code == 0
        assert result.out.split() == (case / "expected.txt").read_text(encoding="utf-8").split()
        assert result.err.count("\n") <= 1
