"""The training recipe, with tiny encoders, on text whose paragraphs open with "Now"."""

import json
import random
import shutil
import signal

import numpy as np
import pandas as pd
import pytest
import yaml

import speechseg
from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from speechseg.settings import WindowSettings
from speechseg.workflows.recipe import load_recipe
from tests.builders import ROOT, write
from tests.corpora import paragraphs, tiny_backbone, tiny_encoder

torch = pytest.importorskip("torch", reason="the [train] extra is not installed")
pytest.importorskip("transformers", reason="the [train] extra is not installed")


def train(cli, corpus, encoder, *more, recipe="train", code=0):
    settings = {
        "encoder": {
            "name": str(encoder),
            "steps": 40,
            "window_tokens": 64,
            "sentence_tokens": 8,
            "learning_rate": 3e-3,
        },
        "tagger": {"steps": 10, "batch": 4},
        "fusion": {"members": 1},
    }
    overrides = [f"train.{part}={json.dumps(values)}" for part, values in settings.items()]
    result = cli("run", recipe, f"corpus={corpus}", "jobs=1", *overrides, *more)
    assert result.code == code, result.err
    return result.err


@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_the_recipe_learns_a_model_that_paragraphs(kind, cli, corpus, tmp_path):
    train(cli, corpus, tiny_encoder(tmp_path / "encoder", kind), "out=out")
    text = "\n\n".join(paragraphs(random.Random(1)))
    assert speechseg.paragraph(text=text, model=tmp_path / "out/model").text == text
    figures = json.loads((tmp_path / "out/scores.json").read_text())
    assert figures["dev"]["ted, text"]["k_kappa"] > 0.9
    assert str(tmp_path) not in (tmp_path / "out/model/manifest.json").read_text()
    assert train(cli, corpus, tmp_path / "encoder", "out=out").count("up to date") == 3


def test_adapters_over_a_backbone_make_a_model_that_can_be_moved_and_adapted(cli, corpus, tmp_path):
    backbone = tiny_backbone(tmp_path / "made")
    train(cli, corpus, backbone, "out=out", "train.tagger.steps=60", "train.tagger.learning_rate=3e-3")
    shutil.rmtree(tmp_path / "made")
    text = "\n\n".join(paragraphs(random.Random(1)))
    assert speechseg.paragraph(text=text, model=tmp_path / "out/model").text == text
    assert cli("run", "adapt", f"corpus={corpus / 'ted/dev.jsonl'}", "model=out/model", "out=style").code == 0
    shutil.rmtree(tmp_path / "out")
    bare = text.lower().replace(".", "")
    assert speechseg.paragraph(text=bare, model=tmp_path / "style/model", punctuate=True).text[:-1] == text[:-1]


def test_a_model_can_take_a_bundled_tagger(cli, corpus, tmp_path):
    train(cli, corpus, tiny_encoder(tmp_path / "encoder", "bert"), "out=out", "train.tagger.model=english")
    assert not (tmp_path / "out/model/tagger.onnx").exists()
    bare = "thank you all for coming my name is john and i live in paris"
    own, bundled = (speechseg.paragraph(text=bare, punctuate=True, model=name) for name in ("out/model", "english"))
    assert own.text == bundled.text != bare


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
    train(cli, corpus, encoder, "out=resumed", "--to", "encoder", code=128 + signal.SIGINT)
    assert saved_steps[-1] == 7
    train(cli, corpus, encoder, "out=resumed", "--to", "encoder")
    assert saved_steps == list(range(1, 41))
    unbroken, resumed = (next((tmp_path / name).rglob("encoder.onnx")).read_bytes() for name in ("unbroken", "resumed"))
    assert unbroken == resumed


def test_a_further_round_goes_on_from_a_finished_run(cli, corpus, tmp_path):
    encoder = tiny_encoder(tmp_path / "encoder", "bert")
    train(cli, corpus, encoder, "out=out", "--to", "encoder")
    assert (
        train(cli, corpus, encoder, "out=out", "train.encoder.more_minutes=[5]", "--to", "encoder").count("up to") == 1
    )
    results = [json.loads(path.read_text()) for path in (tmp_path / "out").rglob("result.json")]
    assert sorted(result["figures"]["steps"] for result in results) == [40, 80]


def test_the_encoder_learns_from_a_teacher_with_another_vocabulary(cli, corpus, tmp_path):
    student, teacher = (tiny_encoder(tmp_path / kind, kind) for kind in ("bert", "roberta"))
    teaching = {"name": str(teacher), "steps": 40, "window_tokens": 64, "sentence_tokens": 8}
    teaching |= {"learning_rate": 3e-3, "batch": 8, "frozen_layers": 0}
    # With one step of its own, and no weight on the reference, the student knows only what it was taught.
    distillation = json.dumps({"teacher": teaching, "teacher_weight": 1, "steps": 60})
    more = "out=out", "train.encoder.steps=1", f"train.distillation={distillation}"
    train(cli, corpus, student, *more)
    encoder = load_model(tmp_path / "out/model").encoder
    logits = encoder.encode(["The tides rise.", "Now bread."] * 3, WindowSettings()).logits
    assert logits[0] > 0 > logits[1]
    assert str(tmp_path) not in (tmp_path / "out/model/manifest.json").read_text()
    assert "teacher: up to date" in train(cli, corpus, student, *more, "train.distillation.steps=2", "--to", "encoder")


def test_a_trained_model_teaches_the_corpora_in_its_languages(cli, corpus, tmp_path):
    student = tiny_encoder(tmp_path / "encoder", "bert")
    train(cli, corpus, student, "out=teacher")
    distillation = json.dumps({"teacher": {"model": "teacher/model"}, "teacher_weight": 1, "steps": 60})
    more = "train.encoder.steps=1", f"train.distillation={distillation}"
    assert "teacher on" in train(cli, corpus, student, "out=out", *more)
    encoder = load_model(tmp_path / "out/model").encoder
    logits = encoder.encode(["The tides rise.", "Now bread."] * 3, WindowSettings()).logits
    assert logits[0] > 0 > logits[1]
    assert "teacher on" not in train(cli, corpus, student, "out=german", "language=de", *more, "--to", "encoder")


def test_the_open_recipe_trains_on_open_text_alone(cli, corpus, tmp_path):
    for name in ("languages/de_nationalrat", "languages/zh_archivetw"):
        shutil.copytree(corpus / "ted", tmp_path / "data" / name)
    for name in ("ted/train.jsonl", "ocw/train.jsonl"):
        write(tmp_path / "data" / name, "Its terms rule this out.")
    # It teaches punctuation alone, so it needs no paragraphs.
    write(tmp_path / "data/languages/it_europarl/train/a.txt", "Cominciamo, se volete. Poi finiamo.")
    encoder = tiny_encoder(tmp_path / "encoder", "bert")
    train(
        cli,
        tmp_path / "data",
        encoder,
        "out=out",
        "train.encoder.start_from=null",
        "train.distillation=null",
        recipe="open",
    )
    text = "\n\n".join(paragraphs(random.Random(1)))
    assert speechseg.paragraph(text=text, model=tmp_path / "out/model").text == text


def test_no_test_split_is_read_for_audio(corpus, tmp_path):
    from speechseg.workflows.corpora import audio_jobs

    for split in ("train", "test"):
        write(tmp_path / "speech" / split / "talk.txt", "One.\n\nTwo.")
    jobs = audio_jobs(load_recipe("train", [f"corpus={tmp_path}"]))
    assert [job.name for job in jobs["speech"]] == ["train/talk"]


def test_training_goes_on_from_an_exported_model(cli, corpus, tmp_path):
    encoder = tiny_encoder(tmp_path / "encoder", "bert")
    train(cli, corpus, encoder, "out=first")
    train(cli, corpus, encoder, "out=second", "train.encoder.start_from=first/model", "train.encoder.steps=1")
    first, second = (
        load_model(tmp_path / name / "model").encoder.encode(["The tides rise.", "Now bread."] * 3, WindowSettings())
        for name in ("first", "second")
    )
    assert first.logits[0] > 0 > first.logits[1]
    assert second.logits == pytest.approx(first.logits, abs=0.3)


def test_the_torch_likelihood_is_that_of_the_model_in_use():
    from speechseg.models.inputs import FusionInputs
    from speechseg.models.semicrf import LENGTH_SCORES, length_uses, paragraph_marginals
    from speechseg.training.runs import Runs
    from speechseg.training.samples import Sample

    words, ends = np.array([5, 30, 2, 11, 70, 9]), [False, True, True, False, False, None]
    logits, lengths = torch.randn(6), torch.randn(LENGTH_SCORES)
    table = pd.DataFrame({"word_count": words, "reference_break": pd.array(ends, dtype="boolean")})
    runs = Runs.of([Sample("talk", "speaker", "en", FusionInputs(table, None), None, None)], overlapping=False)
    reference = np.zeros((6, 64))
    reference[[1, 2, 5], [1, 0, 2]] = 1
    score = logits[[1, 2]].sum().item() + length_uses(reference, words) @ lengths.numpy()
    log_total = paragraph_marginals(logits.numpy(), lengths.numpy(), words, [False] * 6)[1]
    loss = runs.loss(logits[runs.rows], runs.paragraph_scores(lengths[None]))
    assert loss.item() == pytest.approx(log_total - score, abs=1e-4)


def test_the_clock_cuts_a_run_short():
    from speechseg.training.loop import Position
    from speechseg.training.settings import Budget

    assert Position(step=5, seconds=30).share_of(Budget(minutes=1)) == 0.5
    assert Position(step=5, seconds=30).share_of(Budget(minutes=1, steps=50)) == 0.1
    assert Position(step=5, seconds=60).share_of(Budget(minutes=1, steps=50)) == 1


@pytest.mark.parametrize("model", BUNDLED)
def test_a_bundled_model_has_its_recipes_settings(model):
    from speechseg.training.settings import TrainSettings

    file = ROOT / "recipes" / f"{'train' if model == 'english' else model}.yaml"
    recipe = TrainSettings(**yaml.safe_load(file.read_text())["train"])
    recorded = json.loads((BUNDLED[model] / "manifest.json").read_text())["training"]["settings"]
    # A manifest holds no paths, and so not the encoder's name.
    recorded["encoder"]["name"] = recipe.encoder.name
    recorded["encoder"]["start_from"] = recipe.encoder.start_from
    if recipe.distillation:
        recorded["distillation"]["teacher"]["model"] = recipe.distillation.teacher.model
    recorded["tagger"]["start_from"] = recipe.tagger.start_from
    assert TrainSettings(**recorded) == recipe
