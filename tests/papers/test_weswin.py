import json
import random
import re

import pandas as pd
import pytest

from tests.builders import write
from tests.corpora import paragraphs, tiny_encoder

pytest.importorskip("transformers", reason="the [train] extra is not installed")
ENCODER = {"steps": 40, "window_tokens": 512, "sentence_tokens": 8, "learning_rate": 3e-3}


@pytest.fixture
def wiki(tmp_path):
    draw = random.Random(0)
    for number in range(20):
        write(tmp_path / "wiki" / str(number), "".join(f"========,2,Part.\n{text}\n" for text in paragraphs(draw)))
    return tmp_path / "wiki"


def test_three_backbones_learn_through_one_path(cli, wiki, tmp_path):
    names = [str(tiny_encoder(tmp_path / kind, kind)) for kind in ("bert", "roberta", "longformer")]
    settings = {"backbones": names, "strides": [4, 2], "embedder": names[0]}
    result = cli(
        "run", "weswin", f"corpus={wiki}", f"weswin={json.dumps(settings)}", f"train.encoder={json.dumps(ENCODER)}"
    )
    assert result.code == 0, result.err
    assert "16 documents to train, 2 for dev and 2 for test" in result.err
    results, trials = (pd.read_csv(tmp_path / "runs/weswin" / name) for name in ("results.csv", "search.csv"))
    chosen = results[results["chosen"]].set_index("model")["f1"]
    assert chosen[["bert", "roberta", "longformer"]].min() > 0.9 > chosen["embedding TextTiling"]
    assert len(trials) == 3 * (1 + 2 * (1 + 3 * 4))
    pictures = [path.read_bytes()[:4] for path in (tmp_path / "runs/weswin").glob("figure[3-6]*.png")]
    assert pictures == [b"\x89PNG"] * 4


def test_one_corpus_can_be_learnt_before_another(cli, wiki, tmp_path):
    settings = {"backbones": [str(tiny_encoder(tmp_path / "bert", "bert"))], "pretraining_corpus": str(wiki)}
    overrides = [f"weswin={json.dumps(settings)}", f"train.encoder={json.dumps(ENCODER | {'steps': 3})}"]
    assert "trained for 6 steps" in cli("run", "weswin", f"corpus={wiki}", *overrides, "--to", "backbones").err


def test_without_backbones_the_default_encoder_is_searched(cli, wiki):
    result = cli("run", "recipes/weswin.yaml", f"corpus={wiki}", "limit=4", "weswin.strides=6", "weswin.embedder=null")
    assert result.code == 0
    assert "| tiny (int8) | SS-6, loss, k = " in result.out
    assert "too few documents" in cli("run", "weswin", f"corpus={wiki}", "limit=2").err


def test_the_llm_chunker_joins_the_table(cli, wiki, server, tmp_path):
    pytest.importorskip("openai", reason="the [llm] extra is not installed")
    server.answer = lambda request: ", ".join(re.findall(r"\[(\d+)\] Now", request))
    settings = ["limit=4", "weswin.strides=6", "weswin.embedder=null", f"llm.url={server.url}", "llm.model=m"]
    result = cli("run", "weswin", f"corpus={wiki}", *settings)
    assert "0 malformed answers" in result.out
    assert pd.read_csv(tmp_path / "runs/weswin/results.csv").set_index("model")["f1"]["LLM chunker"] == 1
