from collections import Counter

from hypothesis import assume, given
from hypothesis import strategies as st

from speechseg.papers.folds import speaker_folds


def test_ten_folds_are_80_10_10():
    for roles in speaker_folds(list(map(str, range(100))), 10, seed=0):
        assert Counter(roles) == {"train": 80, "validation": 10, "test": 10}


@given(st.lists(st.sampled_from("abcdefghijkl"), min_size=3, max_size=60), st.integers(3, 10))
def test_no_speaker_has_two_roles_and_each_document_is_tested_once(groups, count):
    assume(len(set(groups)) >= count)
    folds = speaker_folds(groups, count, seed=1)
    assert all(roles.count("test") == 1 for roles in zip(*folds, strict=True))
    for roles in folds:
        assert len(set(zip(groups, roles, strict=True))) == len(set(groups))
        assert set(roles) == {"train", "validation", "test"}
