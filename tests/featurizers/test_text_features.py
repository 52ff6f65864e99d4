import math

import numpy as np
import pytest

from speechseg.featurizers.coherence import block_similarity, chain_cohesion, depth_scores
from speechseg.lang.english import ENGLISH
from tests.builders import table_of, untimed


def test_cue_phrases_by_place():
    table = table_of(untimed("By the way, tides rise. Tides, however, fall. They turn as well. Go."))
    assert table[["cue_start", "cue_middle", "cue_end"]].to_numpy().tolist() == [*np.eye(3).tolist(), [0, 0, 0]]
    assert table.loc[0, ["word1", "word2", "word3"]].tolist() == ["by", "the", "way"]
    assert table["word2"].isna().tolist() == [False, False, False, True]


def test_surface():
    table = table_of(untimed('She said, "Wait. Is it late?" Run! (Laughter) Done.'))
    assert table["word_count"].tolist() == [3, 3, 1, 1]
    assert table["quote_open"].tolist() == [True, False, False, False]
    assert table["is_question"].tolist() == [False, True, False, False]
    assert table["is_exclamation"].tolist() == [False, False, True, False]


def test_block_similarity_by_hand():
    vectors = [{"a": 1}, {"a": 1, "b": 1}, {"b": 2}]
    assert block_similarity(vectors, 1) == pytest.approx([1 / math.sqrt(2)] * 2)
    assert block_similarity(vectors, 2) == pytest.approx([1 / math.sqrt(10), 1 / math.sqrt(5)])


def test_depth_by_hand():
    assert depth_scores(np.array([0.9, 0.5, 0.2, 0.6, 0.4])) == pytest.approx([0, 0.4, 1.1, 0, 0.2])


def test_chain_cohesion_by_hand():
    spanning, lone = 2 * math.log(3 / 2), math.log(3)
    assert chain_cohesion([["a", "b"], ["a"]]) == pytest.approx([spanning / math.hypot(spanning, lone)])
    assert chain_cohesion([["a", "b"], ["a"]], shortest=2) == pytest.approx([1])


def test_coherence_is_lowest_where_the_topic_changes():
    table = table_of(untimed("The moon pulls tides. " * 5 + "Yeast lifts bread. " * 5))
    assert [table[name].idxmin() for name in ("tfidf_similarity", "tfidf_next", "chain_content")] == [4, 4, 4]
    assert table["tfidf_depth"].idxmax() == 4


@pytest.mark.parametrize("forms", ["move moves moved moving", "city cities", "run running runs", "class classes"])
def test_forms_share_a_stem(forms):
    assert len(set(map(ENGLISH.stem, forms.split()))) == 1


def test_a_break_that_was_moved_out_of_a_sentence_is_shown():
    table = table_of(untimed("One two. Three four five. Six. Seven.", breaks=(2, 4)))
    assert table["reference_break"].tolist()[:-1] == [True, True, False]
    assert table["reference_moved"].tolist()[:-1] == [False, True, False]
