"""The training recipe, with tiny encoders, on text whose paragraphs open with "Now"."""

import json
import random

import pytest
import yaml

import speechseg
from speechseg.models.bundle import BUNDLED
from tests.builders import ROOT, write

torch = pytest.importorskip("torch", reason="the [train] extra is not installed")
transformers = pytest.importorskip("transformers", reason="the [train] extra is not installed")

WORDS = ["tides", "rise", "fall", "moon", "pulls", "water", "slowly", "bread"]


def paragraphs(draw):
    def sentence(opening):
        return " ".join([opening, *draw.choices(WORDS, k=draw.randint(2, 5))]) + "."

    return [" ".join([sentence("Now"), *(sentence("The") for _ in range(draw.randint(2, 5)))]) for _ in range(6)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("corpus"), random.Random(0)
    for split, size in (("train", 30), ("dev", 6)):
        records = [
            {"id": f"{split}{n}", "paragraphs": [[{"text": text}] for text in paragraphs(draw)]} for n in range(size)
        ]
        write(folder / "ted" / f"{split}.jsonl", "\n".join(map(json.dumps, records)))
    write(folder / "ted" / "test.jsonl", "Training must never read this.")
    for number in range(3):
        clock, timed = 0.0, []
        for text in paragraphs(draw):
            timed.append([])
            for at, word in enumerate(text.split()):
                timed[-1].append({"text": word, "start": clock, "end": clock + 0.3, "f0_mean": -at / 5, "i0_mean": 0})
                clock += 0.3 + draw.random() * word.endswith(".")
        write(folder / "speech" / f"{number}.jsonl", {"id": f"voice{number}", "paragraphs": timed})
    return folder


def tiny_encoder(folder, kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=30522, max_position_embeddings=80, pad_token_id=0, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    special = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]"}
    transformers.PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED / "tokenizer.json"), **special).save_pretrained(
        folder
    )
    return folder


def train(cli, corpus, encoder, *more):
    settings = {
        "encoder": {
            "name": str(encoder),
            "steps": 40,
            "window_tokens": 64,
            "sentence_tokens": 8,
            "learning_rate": 3e-3,
        },
        "sentences": {"steps": 10, "batch": 4},
        "fusion": {"members": 1},
    }
    overrides = [f"train.{part}={json.dumps(values)}" for part, values in settings.items()]
    result = cli("run", "train", f"corpus={corpus}", "jobs=1", *overrides, *more)
    assert result.code == 0, result.err
    return result.err


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_recipe_learns_a_model_that_paragraphs(kind, cli, corpus, tmp_path):
    train(cli, corpus, tiny_encoder(tmp_path / "encoder", kind), "out=out")
    text = "\n\n".join(paragraphs(random.Random(1)))
    assert speechseg.paragraph(text=text, model=tmp_path / "out/model").text == text
    figures = json.loads((tmp_path / "out/scores.json").read_text())
    assert list(figures["unheard_speakers"]["speech"]) == ["text", "+ pauses", "+ F0", "+ intensity"]
    assert str(tmp_path) not in (tmp_path / "out/model/manifest.json").read_text()
    assert train(cli, corpus, tmp_path / "encoder", "out=out").count("up to date") == 3


def test_an_interrupted_run_ends_with_the_same_weights(cli, corpus, tmp_path, monkeypatch):
    from speechseg.training import loop

    encoder, save = tiny_encoder(tmp_path / "encoder", "bert"), loop._save_checkpoint
    train(cli, corpus, encoder, "out=unbroken", "--to", "encoder")
    saved_steps = []

    def save_and_stop(path, network, optimiser, position):
        save(path, network, optimiser, position)
        saved_steps.append(position.step)
        if len(saved_steps) == 7:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_save_checkpoint", save_and_stop)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(AssertionError):
        train(cli, corpus, encoder, "out=resumed", "--to", "encoder")
    train(cli, corpus, encoder, "out=resumed", "--to", "encoder")
    assert saved_steps == list(range(1, 41))
    unbroken, resumed = (next((tmp_path / name).rglob("encoder.onnx")).read_bytes() for name in ("unbroken", "resumed"))
    assert unbroken == resumed


def test_the_clock_cuts_a_run_short():
    from speechseg.training.loop import Position
    from speechseg.training.settings import Budget

    assert Position(step=5, seconds=30).share_of(Budget(minutes=1)) == 0.5
    assert Position(step=5, seconds=30).share_of(Budget(minutes=1, steps=50)) == 0.1
    assert Position(step=5, seconds=60).share_of(Budget(minutes=1, steps=50)) == 1


def test_the_bundled_model_has_the_shipped_recipes_settings():
    from speechseg.training.settings import TrainSettings

    recipe = TrainSettings(**yaml.safe_load((ROOT / "recipes/train.yaml").read_text())["train"])
    recorded = json.loads((BUNDLED / "manifest.json").read_text())["training"]["settings"]
    assert TrainSettings(**recorded) == recipe
