"""The stages of `recipes/weswin.yaml`."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import Counts, gain, report
from speechseg.evaluation.reports import figure, markdown_table
from speechseg.evaluation.splits import speaker_folds
from speechseg.io.atomic import write_atomically
from speechseg.io.digests import digest
from speechseg.io.discovery import find_recordings, split_of
from speechseg.measures.dump import inert
from speechseg.models.baselines import pooled_similarity
from speechseg.models.bundle import load_model
from speechseg.models.encoder import Encoder
from speechseg.models.weights import EdgeLoss
from speechseg.papers.embeddings import Embedder
from speechseg.papers.weswin_figures import figures
from speechseg.papers.weswin_search import best_threshold, counts_above, search
from speechseg.stages.cache import JSON, Cache
from speechseg.stages.corpora import labelled_documents
from speechseg.stages.progress import progress, reporter
from speechseg.stages.recipe import Recipe
from speechseg.stages.workspace import corpus_root, prepare_output
from speechseg.terminal import emit, say
from speechseg.training.encoder import one_thread_a_call, train_encoder
from speechseg.training.examples import LabelledText
from speechseg.training.loop import begin_round, training_device

_VERSION = 1
_BASELINE = "embedding TextTiling"


@dataclass(frozen=True)
class _Splits:
    train: list[LabelledText]
    dev: list[LabelledText]
    test: list[LabelledText]

    @classmethod
    def read(cls, root: Path, recipe: Recipe) -> _Splits:
        """As the corpus is divided, or else 80/10/10 by speaker."""
        recordings = find_recordings([root], skip=recipe.out_folder)
        names = ("train", "dev", "test")
        divided = [[one for one in recordings if split_of(one) == name] for name in names]
        if all(divided[1:]):
            divided[0] = divided[0] if recipe.weswin.backbones else []
            parts = [list(labelled_documents(part, recipe.limit)) for part in divided]
        else:
            documents = list(labelled_documents(recordings, recipe.limit))
            groups = [document.group or document.id for document in documents]
            groups = groups if len(set(groups)) >= 3 else [document.id for document in documents]
            roles = speaker_folds(groups, min(10, len(set(groups))), recipe.seed)[0] if len(groups) >= 3 else []
            pairs = list(zip(documents, roles, strict=False))
            parts = [[one for one, own in pairs if own == role] for role in ("train", "validation", "test")]
        splits = cls(*([text for text in map(LabelledText.of, part) if len(text.sentences) > 1] for part in parts))
        if not (splits.dev and splits.test and (splits.train or not recipe.weswin.backbones)):
            cause = "it has too few documents with paragraphs or sections for train, dev and test"
            raise SpeechsegError(root, cause, "Give more, or raise limit.")
        return splits

    @cached_property
    def training_key(self) -> str:
        return digest(list(map(vars, self.train)))

    @cached_property
    def scoring_key(self) -> str:
        return digest(_VERSION, list(map(vars, self.dev)), list(map(vars, self.test)))


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    root, cache = corpus_root(recipe), Cache(recipe.cache_folder, refresh)
    splits = _Splits.read(root, recipe)
    prepare_output(recipe, root)
    about = f"{len(splits.train)} documents to train, {len(splits.dev)} for dev and {len(splits.test)} for test."
    say(about)
    found = {}
    with one_thread_a_call():
        for name, key, encoder in _encoders(recipe, splits, cache) if "backbones" in stages else ():
            if "search" in stages:
                with progress(f"search: {name}") as advance:
                    searched = partial(search, encoder, splits.dev, splits.test, recipe.weswin.strides, advance)
                    found[name] = _kept(cache, [key, splits.scoring_key, recipe.weswin.strides], searched)
    if "figures" not in stages:
        say(f"Stopped after {stages[-1]}.")
        return True

    results = pd.DataFrame([row for name, own in found.items() for row in _rows(name, own["tested"])])
    edge_losses = {name: EdgeLoss(**own["edge_loss"]) for name, own in found.items()}
    files: dict[str, str | bytes] = {**figures(results, edge_losses)}
    if embedder := recipe.weswin.embedder:
        baseline = _kept(cache, [embedder, splits.scoring_key], partial(_embedding_tiling, embedder, splits, recipe))
        results = pd.DataFrame([*results.to_dict("records"), baseline])
    trials = pd.DataFrame([{"model": name, **_named(trial)} for name, own in found.items() for trial in own["trials"]])
    for name, table in (("results.csv", results), ("search.csv", trials)):
        files[name] = inert(table.convert_dtypes()).to_csv(index=False, lineterminator="\n")
    files["tables.md"] = _page(results, about)
    for name, content in files.items():
        write_atomically(recipe.out_folder / name, content)
    emit(files["tables.md"])
    say(f"The results are in {recipe.out}")
    return True


def _kept(cache: Cache, key: object, compute: Callable[[], dict[str, Any]]) -> Any:
    return cache.fetch("search", lambda: key, JSON, compute)


def _encoders(recipe: Recipe, splits: _Splits, cache: Cache) -> Iterator[tuple[str, object, Encoder]]:
    """Each with its name, and a key of what it was made from."""
    if not recipe.weswin.backbones:
        model = load_model(recipe.options.model, recipe.device)
        yield Path(model.manifest.encoder.base).name + " (int8)", model.identities["encoder"], model.encoder
        return
    earlier, device = recipe.weswin.pretraining_corpus, training_device(recipe.train.device)
    rounds = [_Splits.read(Path(earlier).expanduser(), recipe), splits] if earlier else [splits]
    for name in dict.fromkeys(recipe.weswin.backbones):
        settings, before = recipe.train.encoder.model_copy(update={"name": name}), None
        for corpus in rounds:
            folder = cache.place(
                "backbones", recipe.seed, settings.model_dump(), corpus.training_key, before and before.name
            )
            if "backbones" in cache.refresh:
                shutil.rmtree(folder, ignore_errors=True)
            if before:
                begin_round(before, folder)
            with reporter(name) as progressed:
                trained = train_encoder([corpus.train], [1], settings, recipe.seed, folder, device, progressed)
            before = folder
        say(f"{name}: trained for {trained.steps} steps")
        yield trained.encoder.manifest.base, [folder.name, trained.steps], trained.encoder


def _named(trial: dict[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in trial.items() if key not in ("stride", "counts")}
    return {"partition": f"SS-{trial['stride']}" if trial["stride"] else "SP", **rest}


def _scores(counts: Sequence[Counts]) -> dict[str, Any]:
    found = report(counts)
    names = ("f1", "precision", "recall", "k_kappa", "pk", "windowdiff")
    return {**{name: found[name] for name in names}, "f1_low": found["f1_95"][0], "f1_high": found["f1_95"][1]}


def _rows(model: str, tested: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A uniform row is set against SP, which shows the overlap; a weighted row against its stride's uniform one."""
    chosen = max(tested, key=lambda trial: trial["dev_f1"])
    uniform = {trial["stride"]: trial["counts"] for trial in tested if trial["weighting"] == "uniform"}
    for trial in tested:
        row = {"model": model, **_named(trial), "chosen": trial is chosen, **_scores(trial["counts"])}
        if trial["stride"]:
            rival = uniform[None if trial["weighting"] == "uniform" else trial["stride"]]
            row["f1_gain"], (row["f1_gain_low"], row["f1_gain_high"]) = gain(trial["counts"], rival, "f1")
        yield row


def _embedding_tiling(name: str, splits: _Splits, recipe: Recipe) -> dict[str, Any]:
    embed = Embedder(name, training_device(recipe.train.device))
    dev, test = ([1 - pooled_similarity(embed(text.sentences)) for text in part] for part in (splits.dev, splits.test))
    threshold, f1 = best_threshold(splits.dev, dev, np.quantile(np.concatenate(dev), np.linspace(0.3, 0.98, 35)))
    scores = _scores(counts_above(splits.test, test, threshold))
    return {"model": _BASELINE, "threshold": round(threshold, 3), "dev_f1": f1, "chosen": True, **scores}


def _page(results: pd.DataFrame, about: str) -> str:
    def table(rows: pd.DataFrame) -> str:
        titles = ["model", "windows", "threshold", "F1", "interval", "precision", "recall", "k-κ", "gain in F1"]
        return markdown_table(titles, (cells(row) for _, row in rows.iterrows()))

    def cells(row: pd.Series[Any]) -> list[str]:
        ramp = figure(row["k"], 0)
        windows = f"{row['partition']}, {row['weighting']}{ramp and f', k = {ramp}'}" * (row["model"] != _BASELINE)
        gained = figure(row["f1_gain"]) and "{f1_gain:+.3f} ({f1_gain_low:+.3f} to {f1_gain_high:+.3f})".format_map(row)
        scores = [figure(row["f1"]), "{f1_low:.3f} to {f1_high:.3f}".format_map(row)]
        scores += [figure(row[name]) for name in ("precision", "recall", "k_kappa")]
        return [row["model"], windows.replace("SP, uniform", "SP"), figure(row["threshold"], 2), *scores, gained]

    method = (
        "Settings are chosen on dev and scored on test, with 95% intervals by a bootstrap over documents. The gain of a"
        " uniform row is over SP, and that of a weighted row over the uniform one of its stride."
    )
    chosen, every = table(results[results["chosen"]]), table(results[results["model"] != _BASELINE])
    parts = ["# Abbasi et al.", f"{about} {method}", "## Chosen on dev", chosen, "## Each stride and weighting", every]
    return "\n\n".join(parts) + "\n"
