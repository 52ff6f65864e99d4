"""The stages of a training recipe."""

from __future__ import annotations

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from speechseg.batch.config import JobConfig
from speechseg.batch.jobs import Job
from speechseg.core.digests import digest
from speechseg.core.progress import reporter
from speechseg.core.threads import thread_count
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.cache import Cache
from speechseg.models.backbone import BUNDLED_BACKBONES, WEIGHTS, named_backbone
from speechseg.models.encoder import Encoder
from speechseg.models.manifest import (
    ENCODER_GRAPH,
    FUSION_GRAPH,
    MANIFEST,
    TAGGER_GRAPH,
    EncoderManifest,
    Manifest,
    TaggerManifest,
    borrowed_tagger,
)
from speechseg.models.model import load_model
from speechseg.models.registry import model_folder
from speechseg.models.runtime import graph_function
from speechseg.models.tagger import Tagger
from speechseg.models.tokens import TOKENIZER
from speechseg.pipeline.runner import Pipeline
from speechseg.pipeline.stages import MEASURING
from speechseg.training.calibration import UNCALIBRATED, calibrate
from speechseg.training.distillation import Teacher, with_soft_targets
from speechseg.training.encoder import Trained, measure_edge_loss, train_encoder
from speechseg.training.examples import LabelledText
from speechseg.training.fusion import FusionCorpora, train_fusion
from speechseg.training.loop import TrainingRun, begin_round, training_device
from speechseg.training.samples import Sample
from speechseg.training.settings import DistillationSettings, EncoderSettings, TaggerSettings, TeacherSettings
from speechseg.training.tag_examples import mixed_case_spellings
from speechseg.training.tagger import train_tagger
from speechseg.workflows.corpora import as_jobs, audio_jobs, extra_dev_documents, extra_dev_jobs, read_text_corpora
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import MODEL_FOLDER, Outcome, Workspace, corpus_root

_Texts: TypeAlias = Sequence[Sequence[LabelledText]]
"""By corpus."""
_Train: TypeAlias = Callable[[TrainingRun], dict[str, Any]]
_log = logging.getLogger(__name__)
_RESULT = "result.json"
_EDGE_LOSS_DOCUMENTS, _EDGE_LOSS_SENTENCES = 20, 40
_STAGE_OF_FILE = {ENCODER_GRAPH: "encoder", TOKENIZER: "encoder", TAGGER_GRAPH: "tagger", FUSION_GRAPH: "fusion"}


def run(recipe: Recipe, stages: Sequence[str], refresh: frozenset[str]) -> Outcome:
    workspace = Workspace.open(recipe, corpus_root(recipe), warns=False)
    if "fusion" in stages:
        workspace.check_model_folder(_STAGE_OF_FILE)
    training = Training(workspace, refresh)
    for stage in stages[1:]:
        getattr(training, stage)()
    if "fusion" in stages:
        _log.info("The model is in %s", recipe.out_folder / MODEL_FOLDER)
    return workspace.finish()


class Training:
    """A method a stage."""

    samples: FusionCorpora

    def __init__(self, workspace: Workspace, refresh: frozenset[str]) -> None:
        self._workspace, self._recipe, self._settings = workspace, workspace.recipe, workspace.recipe.train
        self._cache = Cache(self._recipe.cache_folder, refresh)
        self._device = training_device(self._settings.device)
        self._backbone = named_backbone(self._settings.encoder.name)
        self._corpora = read_text_corpora(self._recipe, self._cache)
        has_dev = any(corpus.dev and corpus.settings.use_dev for corpus in self._corpora)
        if not has_dev or not any(corpus.set_aside for corpus in self._corpora):
            raise SpeechsegError(
                self._recipe.corpus,
                "it has too few speakers to set some aside for the fusion and for dev",
                "Give more documents, or raise limit or set_aside.",
            )
        self._mixture: list[object] = [
            [corpus.key, corpus.settings.share, corpus.settings.tagging_share] for corpus in self._corpora
        ]
        self._folders: dict[str, Path] = {}
        self._results: dict[str, dict[str, Any]] = {}
        """Of each stage: its parts of the manifest, and its `figures`."""

    def encoder(self) -> None:
        settings, key = self._settings.encoder, list(self._mixture)
        texts = [corpus.texts for corpus in self._corpora]
        for minutes in (settings.minutes, *settings.more_minutes):
            this_round = settings.model_copy(update={"minutes": minutes, "more_minutes": []})
            key.append([this_round.model_dump()])
            self._encoder_round(this_round, key, lambda: texts)
        if distillation := self._settings.distillation:
            last_round = settings.model_copy(update=distillation.model_dump(include={"minutes", "steps"}))
            self._encoder_round(last_round, [key, distillation.model_dump()], lambda: self._taught(distillation))

    def _train_encoder(self, texts: _Texts, settings: EncoderSettings, run: TrainingRun) -> Trained:
        own = [corpus.settings for corpus in self._corpora]
        trained = train_encoder(texts, [one.share for one in own], settings, run, [one.tagging_share for one in own])
        write_atomically(run.folder / ENCODER_GRAPH, trained.network.exported())
        write_atomically(run.folder / TOKENIZER, trained.encoder.tokenizer.to_str())
        return trained

    def _taught(self, settings: DistillationSettings) -> _Texts:
        teacher = self._teacher(settings.teacher)
        return [
            with_soft_targets(corpus.texts, teacher.logits(corpus.texts, corpus.settings.name), settings.teacher_weight)
            if corpus.settings.share and teacher.knows(corpus.language)
            else corpus.texts
            for corpus in self._corpora
        ]

    def _teacher(self, settings: TeacherSettings) -> Teacher:
        if settings.model:
            model = load_model(model_folder(settings.model))
            return Teacher(model.encoder, model.text_identity, self._cache, model.knows)

        def train(run: TrainingRun) -> dict[str, Any]:
            texts = [corpus.texts for corpus in self._corpora]
            return self._train_encoder(texts, settings.as_encoder(), run).encoder.manifest.model_dump()

        folder, manifest = self._trained("encoder", [self._mixture, settings.model_dump()], train, "teacher")
        return Teacher(
            Encoder.load(folder, EncoderManifest(**manifest)), folder.name, self._cache, lambda language: True
        )

    def _encoder_round(self, settings: EncoderSettings, key: object, texts: Callable[[], _Texts]) -> None:
        earlier = self._folders.get("encoder")

        def train(run: TrainingRun) -> dict[str, Any]:
            if earlier:
                begin_round(earlier, run.folder)
            _, encoder, steps = self._train_encoder(texts(), settings, run)
            # At most half of dev, which leaves the other half for choosing between weightings.
            dev = next(corpus.dev for corpus in self._corpora if corpus.dev)
            validation = [
                LabelledText(text.sentences[:_EDGE_LOSS_SENTENCES], text.ends_paragraph)
                for text in map(LabelledText.of, dev[: min(_EDGE_LOSS_DOCUMENTS, (len(dev) + 1) // 2)])
            ]
            edge_loss = measure_edge_loss(Encoder.load(run.folder, encoder.manifest, self._backbone), validation)
            manifest = encoder.manifest.model_copy(update={"edge_loss": edge_loss})
            return {"encoder": manifest.model_dump(mode="json"), "figures": {"steps": steps}}

        self._once("encoder", key, train)

    def tagger(self) -> None:
        """An encoder that has learnt to tag is only calibrated."""
        settings, name = self._settings.tagger, self._settings.encoder.name
        if settings.model:
            self._results["tagger"] = {**borrowed_tagger(settings.model), "figures": {}}
            return
        is_shared = self._settings.encoder.tag_windows > 0
        corpora = [corpus for corpus in self._corpora if corpus.settings.tagging_share]
        shares = [corpus.settings.tagging_share for corpus in corpora]

        def train(run: TrainingRun) -> dict[str, Any]:
            texts, figures = [[*corpus.texts, *map(LabelledText.of, corpus.set_aside)] for corpus in corpora], {}
            if is_shared:
                encoder = Encoder.load(self._folders["encoder"], EncoderManifest(**self._results["encoder"]["encoder"]))
                graph, tokenizer, special = encoder.graph, encoder.tokenizer, encoder.manifest.special
                window_tokens = min(TaggerSettings().window_tokens, encoder.manifest.window_tokens)
            else:
                network, tokenizer, figures["steps"] = train_tagger(texts, shares, name, settings, run)
                write_atomically(run.folder / TAGGER_GRAPH, network.exported())
                graph = graph_function(run.folder / TAGGER_GRAPH, self._backbone)
                special = network.special
                window_tokens = min(settings.window_tokens, network.max_tokens)
            manifest = TaggerManifest(
                graph="encoder.onnx" if is_shared else "tagger.onnx",
                window_tokens=window_tokens,
                languages=sorted({corpus.language for corpus in corpora}),
                spellings=mixed_case_spellings(text for own in texts for text in own),
            )
            dev = [*(corpus.dev for corpus in corpora if corpus.settings.use_dev), *extra_dev_documents(self._recipe)]
            calibrated = calibrate(Tagger(graph, tokenizer, special, manifest, UNCALIBRATED), dev)
            return {
                "tagger": calibrated.tagger.model_dump(),
                "sentences": calibrated.sentences.model_dump(),
                "figures": figures | calibrated.figures,
            }

        source = self._folders["encoder"].name if is_shared else [name, settings.model_dump()]
        self._once("tagger", [[corpus.key for corpus in corpora], shares, source], train)

    def measure(self) -> None:
        """The fusion's inputs, by the very stages that will later feed it."""
        partial = self._cache.place("measure", [folder.name for folder in self._folders.values()])
        for name, content in self._model_files().items():
            write_atomically(partial / name, content)
        recipe, batch = self._recipe, self._workspace.batch
        pipeline = Pipeline.of(recipe.learning_options.model_copy(update={"model": str(partial)}), MEASURING)
        refresh = frozenset(("read", *MEASURING) if "measure" in self._cache.refresh else ())
        config = JobConfig(pipeline, Sample.of, cache=recipe.cache_folder, refresh=refresh)

        def measured(part: str, corpora: dict[str, list[Job]]) -> dict[str, list[Sample]]:
            samples = {}
            for name, jobs in corpora.items():
                found = batch.values(jobs, config, f"measure {name} ({part})")
                samples[name] = [sample for sample in found if sample.table["reference_break"].notna().any()]
                if batch.failed:
                    raise SpeechsegError(name, "some of its recordings could not be measured", "Mend or remove them.")
            return samples

        used = {
            corpus.settings.name: corpus
            for corpus in self._corpora
            if corpus.settings.set_aside and corpus.settings.share
        }
        dev = {name: as_jobs(corpus.dev) for name, corpus in used.items() if corpus.dev and corpus.settings.use_dev}
        dev |= extra_dev_jobs(recipe)
        self.samples = FusionCorpora(
            measured("train", {name: as_jobs(corpus.set_aside) for name, corpus in used.items() if corpus.set_aside}),
            measured("dev", {name: jobs[: self._settings.dev_limit] for name, jobs in dev.items()}),
            measured("audio", audio_jobs(recipe) if recipe.use_audio else {}),
        )

    def fusion(self) -> None:
        def train(run: TrainingRun) -> dict[str, Any]:
            manifest, figures = train_fusion(self.samples, self._settings.fusion, run)
            return {"fusion": manifest.model_dump(), "figures": figures}

        keys = [{name: [sample.key for sample in own] for name, own in part.items()} for part in self.samples]
        self._once("fusion", [digest(keys), self._settings.fusion.model_dump()], train)
        self._workspace.write_model(self._model_files())
        self._workspace.write({"scores.json": json.dumps(self._results["fusion"]["figures"], indent=1) + "\n"})

    def _once(self, stage: str, key: object, train: _Train) -> None:
        self._folders[stage], self._results[stage] = self._trained(stage, key, train, stage)

    def _trained(self, stage: str, key: object, train: _Train, title: str) -> tuple[Path, dict[str, Any]]:
        """A folder holds the checkpoint while `train` runs, and its result when it is done."""
        seed = self._recipe.seed
        folder = self._cache.place(stage, seed, key)
        if stage in self._cache.refresh:
            shutil.rmtree(folder, ignore_errors=True)
        if (folder / _RESULT).exists():
            _log.info("%s: up to date", title)
        else:
            folder.mkdir(parents=True, exist_ok=True)
            with reporter(title) as report:
                result = train(TrainingRun(seed, folder, self._device, self._recipe.jobs or thread_count(), report))
            write_atomically(folder / _RESULT, json.dumps(result))
        return folder, json.loads((folder / _RESULT).read_bytes())

    def _model_files(self) -> dict[str, str | bytes]:
        """Of the stages that have run."""
        settings = self._settings
        parts = {key: value for result in self._results.values() for key, value in result.items() if key != "figures"}
        # These may be paths, which a model must not carry.
        paths: dict[str, Any] = {
            "encoder": {"name", "start_from"},
            "distillation": {"teacher": {"name", "model"}},
            "tagger": {"start_from"},
        }
        training = {
            "seed": self._recipe.seed,
            "settings": settings.model_dump(mode="json", exclude={"device": True, **paths}),
            **{stage: result["figures"] for stage, result in self._results.items()},
        }
        own = settings.model_dump(include={"name", "languages", "licence", "commercial_use", "pitch_tracker"})
        manifest = Manifest(training=training, backbone=self._backbone.name if self._backbone else None, **own, **parts)
        files = {name: (self._folders[_STAGE_OF_FILE[name]] / name).read_bytes() for name in manifest.files}
        if self._backbone and self._backbone.parent != BUNDLED_BACKBONES:
            files |= {
                f"{manifest.backbone}/{name}": (self._backbone / name).read_bytes() for name in (WEIGHTS, TOKENIZER)
            }
        return {**files, MANIFEST: manifest.to_json()}
