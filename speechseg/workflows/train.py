"""The stages of a training recipe."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from speechseg.batch.config import JobConfig
from speechseg.batch.jobs import Job
from speechseg.batch.progress import reporter
from speechseg.batch.runner import Batch
from speechseg.cli.terminal import say
from speechseg.core.digests import digest
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.models import encoder, fusion, sentence_ends
from speechseg.models.manifest import MANIFEST, EncoderManifest, FusionManifest, Manifest, SentenceManifest
from speechseg.pipeline.cache import Cache
from speechseg.training.encoder import export_encoder, measure_edge_loss, train_encoder
from speechseg.training.examples import LabelledText
from speechseg.training.fusion import train_fusion
from speechseg.training.loop import Report, begin_round, training_device
from speechseg.training.samples import Sample
from speechseg.training.sentence_ends import train_sentence_ends
from speechseg.training.settings import EncoderSettings
from speechseg.workflows.corpora import Corpus, as_sources, audio_sources, read_text_corpora
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import corpus_root, prepare_output

_RESULT = "result.json"
_EDGE_LOSS_DOCUMENTS = 30
_SENTENCE_DEV_DOCUMENTS = 40


def run(recipe: Recipe, stages: Sequence[str], refresh: frozenset[str]) -> bool:
    training = _Training(recipe, refresh)
    for stage in stages[1:]:
        getattr(training, stage)()
    if "fusion" in stages:
        say(f"The model is in {recipe.out_folder / 'model'}")
    return True


class _Training:
    def __init__(self, recipe: Recipe, refresh: frozenset[str]) -> None:
        self._recipe, self._settings = recipe, recipe.train
        self._cache = Cache(recipe.cache_folder, refresh)
        self._device = training_device(recipe.train.device)
        prepare_output(recipe, corpus_root(recipe))
        self._corpora: list[Corpus] = read_text_corpora(recipe, self._cache)
        if not any(corpus.set_aside for corpus in self._corpora) or not any(corpus.dev for corpus in self._corpora):
            raise SpeechsegError(
                recipe.corpus,
                "it has too few speakers to set some aside for the fusion and for dev",
                "Give more documents, or raise limit or set_aside.",
            )
        self._folders: dict[str, Path] = {}
        self._results: dict[str, Any] = {}
        self._samples: dict[str, dict[str, list[Sample]]] = {}

    def _once(self, stage: str, key: object, train: Callable[[Path, Report], dict[str, Any]]) -> None:
        """A stage's folder holds its checkpoint while it runs, and its result when it is done."""
        folder = self._folders[stage] = self._cache.place(stage, self._recipe.seed, key)
        if stage in self._cache.refresh:
            shutil.rmtree(folder, ignore_errors=True)
        if (folder / _RESULT).exists():
            say(f"{stage}: up to date")
        else:
            folder.mkdir(parents=True, exist_ok=True)
            with reporter(stage) as report:
                write_atomically(folder / _RESULT, json.dumps(train(folder, report)))
        self._results[stage] = json.loads((folder / _RESULT).read_bytes())

    def encoder(self) -> None:
        settings, key = self._settings.encoder, [[corpus.key, corpus.settings.share] for corpus in self._corpora]
        for minutes in (settings.minutes, *settings.more_minutes):
            this_round = settings.model_copy(update={"minutes": minutes, "more_minutes": []})
            key.append([this_round.model_dump()])
            self._encoder_round(this_round, key, self._folders.get("encoder"))

    def _encoder_round(self, settings: EncoderSettings, key: object, earlier: Path | None) -> None:
        corpora = self._corpora
        shares = [corpus.settings.share for corpus in corpora]

        def train(folder: Path, report: Report) -> dict[str, Any]:
            if earlier:
                begin_round(earlier, folder)
            texts = [corpus.texts for corpus in corpora]
            trained = train_encoder(texts, shares, settings, self._recipe.seed, folder, self._device, report)
            export_encoder(trained, folder)
            manifest = trained.encoder.manifest
            # At most half of dev, which leaves the other half for choosing between weightings.
            dev = next(corpus.dev for corpus in corpora if corpus.dev)
            validation = list(map(LabelledText.of, dev[: min(_EDGE_LOSS_DOCUMENTS, (len(dev) + 1) // 2)]))
            edge_loss = measure_edge_loss(encoder.Encoder.load(folder, manifest), validation)
            manifest = manifest.model_copy(update={"edge_loss": edge_loss})
            return {"manifest": manifest.model_dump(mode="json"), "figures": {"steps": trained.steps}}

        self._once("encoder", key, train)

    def sentences(self) -> None:
        settings, name = self._settings.sentences, self._settings.encoder.name

        def train(folder: Path, report: Report) -> dict[str, Any]:
            texts = [text for corpus in self._corpora for text in corpus.texts]
            dev = [document for corpus in self._corpora for document in corpus.dev[:_SENTENCE_DEV_DOCUMENTS]]
            manifest, figures = train_sentence_ends(
                texts, dev, name, settings, self._recipe.seed, folder, self._device, report
            )
            return {"manifest": manifest.model_dump(), "figures": figures}

        self._once("sentences", [[corpus.key for corpus in self._corpora], name, settings.model_dump()], train)

    def measure(self) -> None:
        """The fusion's inputs, by the very stages that will later feed it."""
        partial = self._cache.place("measure", self._folders["encoder"].name, self._folders["sentences"].name)
        self._assemble(partial, None)
        options = self._recipe.learning_options.model_copy(update={"model": str(partial)})
        stages = ("read", "contours", "features", "encode")
        refresh = frozenset(stages if "measure" in self._cache.refresh else ())
        plan = JobConfig(stages, options, None, self._recipe.cache_folder, refresh, frozenset(["table", "encoded"]))
        used = [corpus for corpus in self._corpora if corpus.set_aside]
        parts: dict[str, dict[str, list[Job]]] = {
            "train": {corpus.settings.name: as_sources(corpus.set_aside) for corpus in used},
            "dev": {
                corpus.settings.name: as_sources(corpus.dev)
                for corpus in self._corpora
                if corpus.dev and corpus.settings.set_aside
            },
            "audio": audio_sources(self._recipe) if self._recipe.use_audio else {},
        }
        for part, corpora in parts.items():
            self._samples[part] = {}
            for name, sources in corpora.items():
                batch = Batch(self._recipe.jobs, self._recipe.scheduler, warns=False)
                results = batch.run(sources, plan, f"measure {name} ({part})")
                self._samples[part][name] = [
                    Sample(result.group or result.id, result.table, result.encoded)
                    for result in results
                    if result.table is not None and result.encoded and result.table["reference_break"].notna().any()
                ]
                if batch.failed:
                    raise SpeechsegError(name, "some of its recordings could not be measured", "Mend or remove them.")

    def fusion(self) -> None:
        def train(folder: Path, report: Report) -> dict[str, Any]:
            train, dev, audio = (self._samples[part] for part in ("train", "dev", "audio"))
            manifest, figures = train_fusion(
                train, dev, audio, self._settings.fusion, self._recipe.seed, folder, report
            )
            return {"manifest": manifest.model_dump(), "figures": figures}

        samples = {
            part: {name: [one.key for one in ones] for name, ones in corpora.items()}
            for part, corpora in self._samples.items()
        }
        self._once("fusion", [digest(samples), self._settings.fusion.model_dump()], train)
        self._assemble(self._recipe.out_folder / "model", self._results["fusion"]["manifest"])
        write_atomically(
            self._recipe.out_folder / "scores.json", json.dumps(self._results["fusion"]["figures"], indent=1) + "\n"
        )

    def _assemble(self, folder: Path, fused: dict[str, Any] | None) -> None:
        files = [("encoder", encoder.GRAPH), ("encoder", encoder.TOKENIZER), ("sentences", sentence_ends.GRAPH)]
        for stage, name in [*files, *([("fusion", fusion.GRAPH)] if fused else [])]:
            write_atomically(folder / name, (self._folders[stage] / name).read_bytes())
        settings = self._settings.model_dump(mode="json", exclude={"device": True, "encoder": {"name"}})
        manifest = Manifest(
            encoder=EncoderManifest(**self._results["encoder"]["manifest"]),
            sentences=SentenceManifest(**self._results["sentences"]["manifest"]),
            fusion=FusionManifest(**fused) if fused else None,
            training={
                "seed": self._recipe.seed,
                "settings": settings,
                **{stage: result["figures"] for stage, result in self._results.items()},
            },
        )
        write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
