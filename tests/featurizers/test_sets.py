import numpy as np
import pandas as pd
import pytest

import speechseg
from speechseg.featurizers.sets.annotation import Annotator
from speechseg.featurizers.sets.catalogue import PARTS, SETS
from speechseg.featurizers.sets.dataset import Dataset, Example
from speechseg.settings import Linguistics
from tests.builders import TALK_TEXT, table_of, untimed, write

UNIGRAMS = (
    "\\data\\\nngram 1=4\nngram 2=1\n\n\\1-grams:\n-3\t<unk>\n-99\t<s>\n-1\t</s>\n-1\tyes\n\n"
    "\\2-grams:\n-1\t<s> yes\n\n\\end\\\n"
)


def dataset(*texts, training):
    tables = [table_of(untimed(text)) for text in texts]
    talks = [Example(table, Annotator()(table["text"]), str(number)) for number, table in enumerate(tables)]
    return Dataset(talks, [number < training for number in range(len(talks))], Linguistics(min_frequency=2, topics=4))


def measured(part, *texts, training):
    if library := PARTS[part].library:
        pytest.importorskip(library, reason="the [linguistics] extra is not installed")
    matrix = PARTS[part].extract(dataset(*texts, training=training))
    return pd.DataFrame(matrix.rows(slice(None)), columns=[column.name for column in matrix.columns])


def test_indicators_are_of_the_training_talks_frequent_words():
    texts = ("So we go. So they go. Then stop.", "Now go. Now we stop.")
    assert measured("w123", *texts, training=1).to_dict("list") == {
        "word1=so": [1, 1, 0, 0, 0],
        "word3=go": [1, 1, 0, 0, 0],
    }
    assert measured("bow", *texts, training=1).to_dict("list") == {"bow=go": [1, 1, 0, 1, 0], "bow=so": [1, 1, 0, 0, 0]}


@pytest.mark.parametrize("part", [name for name, part in PARTS.items() if part.is_fitted])
def test_nothing_is_fitted_outside_the_training_talks(part):
    *training, one, other = TALK_TEXT.split("\n\n")
    rows = sum(len(talk.table) for talk in dataset(*training, training=0).examples)
    first, second = (measured(part, *training, tested, training=len(training))[:rows] for tested in (one, other))
    pd.testing.assert_frame_equal(first, second)


def test_a_sentence_is_scored_by_a_model_that_has_not_seen_it():
    entropies = measured("lm", "Red fish swim. " * 20, "Blue birds fly. " * 20, "Red fish swim.", training=2)
    assert (entropies["lm3_entropy"][:40] > 3).all()


def test_similarity_dips_where_the_topic_changes():
    sea, bread = (
        "Tides move salt water. Salt water makes waves. " * 3,
        "Yeast lifts warm dough. Warm dough needs flour. " * 3,
    )
    table = measured("topics", sea, bread, sea, bread, sea + bread, training=4)[-12:-1]
    assert {int(np.argmin(table[f"{space}_similarity"])) for space in ("lda", "lsa", "corpus_tfidf")} == {5}


def test_every_set_can_be_asked_for(cli, talk, tmp_path, without_stanza_models):
    pytest.importorskip("gensim", reason="the [linguistics] extra is not installed")
    result = cli("features", talk, "-o", "all.csv", "--groups", ",".join(SETS.keys() - {"pos", "syntax"}))
    assert result.code == 0
    assert "pos (no Stanza pos model)" in result.err
    table = pd.read_csv(tmp_path / "all.csv")
    assert {"f0_mean", "cue_start", "bow=the", "lm5_entropy", "lda_depth", "lc_gt1", "position"} <= set(table)
    assert table.filter(regex="^(lm|lsa|lda)").iloc[1:-1].notna().all(axis=None)


@pytest.mark.parametrize("name", ["pos", "syntax"])
def test_a_set_that_cannot_be_made_is_an_error(name, talk, without_stanza_models):
    with pytest.raises(speechseg.SpeechsegError, match=f"'{name}': they cannot be made: no Stanza"):
        speechseg.features(talk, groups=f"dur,{name}")


def test_a_missing_library_is_named(talk, monkeypatch):
    monkeypatch.setattr("speechseg.featurizers.extractor.find_spec", lambda name: None)
    with pytest.raises(speechseg.SpeechsegError, match=r"'lm'.*kenlm is not installed.*linguistics"):
        speechseg.features(talk, groups="lm")


def test_a_set_gives_its_own_columns_alone(talk):
    columns = list(speechseg.features(talk, groups="cwk+dur", use_audio=False))
    assert columns[columns.index("paragraph") + 1 :] == [
        *(
            "cue_start",
            "cue_middle",
            "cue_end",
            "duration",
            "speaking_rate",
            "pause_before",
            "pause_after",
            "word_count",
        )
    ]
    with pytest.raises(speechseg.SpeechsegError, match=r"Did you mean 'lex\.all'"):
        speechseg.features(talk, groups="lexall")


def test_a_users_own_language_model(tmp_path):
    pytest.importorskip("kenlm", reason="the [linguistics] extra is not installed")
    text = write(tmp_path / "a.txt", "Yes yes. No.")
    table = speechseg.features(text, groups="lm", language_model=write(tmp_path / "own.arpa", UNIGRAMS))
    assert table["lm2_log_probability"].tolist() == [-3, -4]
    assert table["lm2_entropy"].tolist() == pytest.approx([np.log2(10), 2 * np.log2(10)])
    with pytest.raises(speechseg.SpeechsegError, match=r"a\.txt: KenLM cannot read it"):
        speechseg.features(text, groups="lm", language_model=text)
