import runpy
import sys
from types import SimpleNamespace

import pytest

import speechseg
from speechseg.featurizers.sets.annotation import Annotator, from_stanza
from speechseg.featurizers.sets.grammar import tree_shape
from tests.builders import ROOT, write

stanza = pytest.importorskip("stanza", reason="the [linguistics] extra is not installed")


def test_a_real_pipeline_of_small_models(data, tmp_path, monkeypatch):
    models = tmp_path / "stanza"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train_stanza", str(data / "treebank"), str(models), "--effort", "0.05"])
    runpy.run_path(str(ROOT / "tools/train_stanza.py"), run_name="__main__")

    annotation = Annotator.find(str(models))(["The students were in the city.", "(Applause)", "He is here. It is."])
    assert annotation.lemmas[0] == ["the", "student", "be", "in", "the", "city"]
    assert annotation.tags[0][0] == "DT"
    assert annotation.tags[0][3] == "IN"
    assert annotation.tags[0][-1] == "."
    assert [tree[0] for tree in annotation.trees] == ["ROOT"] * 3
    assert annotation.entities is None

    assert "['DT']" in str(annotation.trees[0])

    talk = write(tmp_path / "talk.txt", "The students were in the city. Yes.")
    table = speechseg.features(talk, groups="pos,syntax", stanza_models=models)
    assert table["pos=DT"][0] == 2
    assert (table["tree_depth"] >= 1).all()


def test_trees_and_chains_from_stanzas_own_records():
    from stanza.models.constituency.tree_reader import read_trees
    from stanza.models.coref.coref_chain import CorefChain, CorefMention

    (tree,) = read_trees("(ROOT (S (NP (PRP She)) (VP (VBD sat) (PP (IN on) (NP (DT the) (NN mat)))) (. .)))")
    chain = CorefChain(0, [CorefMention(0, 0, 1), CorefMention(2, 0, 1)], "She", 0)
    document = SimpleNamespace(sentences=[SimpleNamespace(words=[], constituency=tree)] * 3, coref=[chain])
    annotation = from_stanza(document, ["constituency", "coref"], [[]] * 3)
    assert annotation.entities == [["0"], [], ["0"]]
    # Five phrases (two NP, a VP, a PP and the S), with 3 + 1 + 2 + 2 + 2 children; S > VP > PP > NP.
    assert tree_shape(annotation.trees[0]) == [5, 2, 1, 1, 0, 0, 0, 3, 2, 4]


def test_a_named_folder_must_hold_models(tmp_path):
    with pytest.raises(speechseg.SpeechsegError, match="no English Stanza models"):
        Annotator.find(str(tmp_path))
    write(tmp_path / "resources.json", "{")
    write(tmp_path / "en/tokenize/damaged.pt", "damaged")
    with pytest.raises(speechseg.SpeechsegError, match="could not load"):
        Annotator.find(str(tmp_path))(["Hello."])
