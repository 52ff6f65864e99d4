import json
import random

import numpy as np
import pandas as pd
import pytest

from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets.dataset import Indicators, Numbers
from speechseg.pipeline.codecs import LAYERS
from tests.builders import write
from tests.corpora import paragraphs

torch = pytest.importorskip("torch", reason="the [train] extra is not installed")
pytest.importorskip("gensim", reason="the [linguistics] extra is not installed")


@pytest.fixture
def talks(tmp_path):
    """Paragraphs open with "Now", after a long pause, and on a high note."""
    draw, records = random.Random(0), []
    for number in range(9):
        clock, timed = 0.0, []
        for text in [*paragraphs(draw), *paragraphs(draw)]:
            clock += 1
            timed.append([])
            for at, word in enumerate(text.split()):
                timed[-1].append({"text": word, "start": clock, "end": clock + 0.3, "f0_mean": -at / 5, "i0_mean": 0})
                clock += 0.35
        records.append({"id": f"talk{number}", "speaker": f"voice{number % 6}", "paragraphs": timed})
    return write(tmp_path / "talks.jsonl", "\n".join(map(json.dumps, records)))


def test_the_recipe_finds_what_marks_the_paragraphs(cli, talks, tmp_path, without_stanza_models):
    sets = "lai.sets=dur,cw,pos,lex.coh,lex.all+prosody"
    result = cli("run", "recipes/lai2016.yaml", f"corpus={talks}", "folds=3", "jobs=1", "out=out", sets)
    assert result.code == 0, result.err
    table = pd.read_csv(tmp_path / "out/results.csv")
    assert list(table)[:5] == ["model", "features", "pk", "windowdiff", "k_kappa"]
    rows = table.set_index(["model", "features"])
    kappa = rows["k_kappa"]
    assert kappa["majority", "none"] == 0
    assert rows["documents"].dropna().unique().tolist() == [9]
    assert min(kappa[model, "dur"] for model in ("svm", "adaboost", "blstm")) > 0.7
    assert min(kappa[f"blstm:{level}", "lex.all+prosody"] for level in ("decision", "intermediate")) > 0.7
    # "Now" follows the gap, and only the BLSTM sees a sentence's neighbours.
    assert kappa["blstm", "cw"] > 0.7 > 0.3 > max(kappa["svm", "cw"], kappa["blstm", "lex.coh"])
    assert np.isnan(kappa["svm", "pos"])
    assert rows["note"]["svm", "pos"] == "skipped: no Stanza pos model"
    assert rows["note"]["blstm", "lex.all+prosody"] == "without lc.entity, pos, trees"
    assert (tmp_path / "out/tables.md").read_text(encoding="utf-8").count("\n## Table ") == 4
    tests = pd.read_csv(tmp_path / "out/significance.csv").set_index(["better", "worse"])
    cue_words = tests.loc["blstm cw", "blstm lex.coh"]
    assert cue_words["difference"] == pytest.approx(kappa["blstm", "cw"] - kappa["blstm", "lex.coh"], abs=2e-4)
    assert cue_words["p"] < 0.01
    assert cli("run", tmp_path / "out/recipe.resolved.yaml").out == result.out


def test_without_audio_the_prosodic_rows_say_so(cli, corpus, tmp_path):
    more = ["split=dev", "lai.sets=prosody", "lai.classifiers=svm", "jobs=1"]
    result = cli("run", "lai2016", f"corpus={corpus / 'ted'}", *more)
    assert "there are 6 folds" in result.err
    assert "| prosody | (0.11) |  |  | skipped: audio for only 0 of 6 documents |" in result.out
    assert "needs 3 speakers" in cli("run", "lai2016", f"corpus={corpus / 'ted'}", "limit=2", *more).err


def test_the_reader_is_torchs_own_bidirectional_lstm():
    from speechseg.papers.lai.blstm import Reader
    from speechseg.papers.lai.classifiers import Inputs

    columns = [Column("a", ""), Column("b", "")]
    blocks = [Numbers(columns, np.random.default_rng(0).random((3, 2))), Indicators(columns, [[0], [], [0, 1]])]
    inputs = Inputs.of(blocks, np.ones(3, bool))
    reader, lstm = Reader(inputs), torch.nn.LSTM(5, 16, bidirectional=True, bias=False)
    weights = torch.cat([reader.of_numbers, reader.of_indicators]).chunk(2, dim=1)
    for direction, suffix in enumerate(("l0", "l0_reverse")):
        getattr(lstm, f"weight_ih_{suffix}").data = weights[direction].T
        getattr(lstm, f"weight_hh_{suffix}").data = reader.recurrent[direction].T
    expected = lstm(torch.from_numpy(inputs.matrix.toarray()))[0]
    torch.testing.assert_close(reader(np.array([[0, 1, 2]]))[0], expected)


def test_the_reference_never_shapes_the_sentences(cli, tmp_path):
    write(tmp_path / "a.txt", "A heading without a stop\n\nThe text follows it. It goes on.")
    result = cli("run", "lai2016", "corpus=a.txt", "keep_breaks=true", "cache=cache", "--to", "features")
    (entry,) = tmp_path.glob("cache/features/*")
    assert len(LAYERS.load(entry.read_bytes()[32:])["table"]) == 2
    assert "Stopped after features." in result.err
