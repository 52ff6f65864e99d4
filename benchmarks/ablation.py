"""What each group of the fusion's inputs, each prosodic score and each constant of the decoder earns.

    python benchmarks/ablation.py TABLE RECIPE corpus=DATA out=RUN [key=value ...]

TABLE is `groups`, `prosody` or `decoder`. The rest is the command of a finished training run, whose encoder and
measured documents are used again. Text corpora are scored on dev, and audio by leaving one speaker out.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np
import torch

from speechseg.core.layers import BoundaryPosteriors
from speechseg.evaluation.metrics import Counts, gain, scores
from speechseg.models.decoding import choose_breaks
from speechseg.models.manifest import Decoding, Inputs
from speechseg.settings import BreakSettings
from speechseg.training.fusion import FusionCorpora, choose_decoding, dev_cases, fit_ensemble
from speechseg.training.fusion_inputs import GROUPS, inputs_without
from speechseg.training.fusion_network import Ensemble
from speechseg.training.prosody import ProsodyFit
from speechseg.training.samples import Sample, all_counts
from speechseg.workflows.recipe import Recipe, load_recipe
from speechseg.workflows.train import Training
from speechseg.workflows.workspace import Workspace, corpus_root

Columns = dict[str, list[Counts]]
COMPOSITES = {
    "step": "{0}_median_next_diff",
    "step and reset": "{0}_median_next_diff+{0}_reset",
    "step, reset and decline": "{0}_median_next_diff+{0}_reset-{0}_slope",
}
WITHOUT_CONSTANTS = {
    "damping": {"damping": 0},
    "quiet_gap": {"quiet_gap": 0},
    "own_gap_weight": {"own_gap_weight": 0},
    "short_paragraph_costs": {"short_paragraph_costs": [0, 0]},
    "note_sentences": {"note_sentences": 0},
}


def fitted(corpora: FusionCorpora, recipe: Recipe, *left_out: str) -> Ensemble:
    settings = recipe.train.fusion.model_copy(update={"leave_out": [*recipe.train.fusion.leave_out, *left_out]})
    samples = [sample for corpus in corpora.train.values() for sample in corpus]
    return fit_ensemble(samples, settings, recipe.seed, lambda share, loss: None)


def with_prosody(network: Ensemble, names: Sequence[str]) -> Ensemble:
    inputs = Inputs(text=network.inputs.text, timing=network.inputs.timing, prosody=list(names))
    return Ensemble(network.members, inputs).eval().requires_grad_(False)


def spoken(corpora: FusionCorpora) -> list[Sample]:
    return [sample for corpus in corpora.audio.values() for sample in corpus]


def audio_columns(corpora: FusionCorpora, posteriors: Sequence[BoundaryPosteriors], decoding: Decoding) -> Columns:
    counts = iter(all_counts(spoken(corpora), posteriors, decoding))
    return {name: [next(counts) for _ in corpus] for name, corpus in corpora.audio.items()}


def print_row(title: str, columns: Columns, baseline: Columns | None = None, more: str = "") -> None:
    """The baseline's k-kappa, or a row's difference from it with a 95% interval."""
    if baseline is None:
        print(f"| | {' | '.join(columns)} |")
        cells = [f"{scores(counts)['k_kappa']:.3f}" for counts in columns.values()]
    else:
        changes = [gain(counts, baseline[name]) for name, counts in columns.items()]
        cells = [f"{change:+.3f} ({low:+.3f} to {high:+.3f})" for change, (low, high) in changes]
    print(f"| {title} | {' | '.join(cells)} | {more}", flush=True)


def groups(corpora: FusionCorpora, recipe: Recipe) -> None:
    def columns(network: Ensemble) -> Columns:
        fit = ProsodyFit(network, spoken(corpora), recipe.train.fusion.audio_penalty, corpora.timed_text)
        heard = fit.posteriors(fit.held_out_weights(network.inputs.prosody))
        network.prosody.copy_(fit.weights(network.inputs.prosody))
        dev = {name: all_counts(*case, decoding) for name, case in dev_cases(corpora.dev, network).items()}
        return dev | audio_columns(corpora, heard, decoding)

    whole = fitted(corpora, recipe)
    decoding, _ = choose_decoding(corpora.dev, whole, recipe.train.fusion)
    print_row("all", baseline := columns(whole))
    for group in GROUPS:
        left_out = ("pauses", "read_aloud") if group == "pauses" else (group,)
        inputs = inputs_without([*recipe.train.fusion.leave_out, *left_out], has_timed_text=not corpora.timed_text)
        # The prosodic weights are fitted last, so the network below them needs no retraining.
        is_same_network = (inputs.text, inputs.timing) == (whole.inputs.text, whole.inputs.timing)
        network = with_prosody(whole, inputs.prosody) if is_same_network else fitted(corpora, recipe, *left_out)
        print_row(f"without {group}", columns(network), baseline)


def prosody(corpora: FusionCorpora, recipe: Recipe) -> None:
    """Nested cross-validation: each speaker is scored by the composites that the others choose and weigh."""
    network = fitted(corpora, recipe, "f0", "intensity")
    decoding, _ = choose_decoding(corpora.dev, network, recipe.train.fusion)
    candidates = {"none": network.inputs.prosody}
    for (title, terms), contours in product(COMPOSITES.items(), (["f0"], ["intensity"], ["f0", "intensity"])):
        names = [f"composite:{terms.format(contour)}" for contour in contours]
        candidates[f"{' and '.join(contours)}: {title}"] = [*network.inputs.prosody, *names]
    every_name = dict.fromkeys(name for names in candidates.values() for name in names)
    fit = ProsodyFit(
        with_prosody(network, list(every_name)), spoken(corpora), recipe.train.fusion.audio_penalty, corpora.timed_text
    )

    def print_weights(title: str, weights: Mapping[int, torch.Tensor], baseline: Columns | None) -> Columns:
        columns = audio_columns(corpora, fit.posteriors(weights), decoding)
        print_row(title, columns, baseline, f"loss {sum(fit.loss(own, fold) for fold, own in weights.items()):.1f}")
        return columns

    outer = {title: fit.held_out_weights(names) for title, names in candidates.items()}
    baseline = print_weights("none", outer["none"], None)
    for title in list(candidates)[1:]:
        print_weights(title, outer[title], baseline)
    inner_losses: dict[int, Counter[str]] = {fold: Counter() for fold in fit.folds}
    for (title, names), (one, other) in product(candidates.items(), combinations(fit.folds, 2)):
        weights = fit.weights(names, [one, other])
        inner_losses[one][title] += fit.loss(weights, other)
        inner_losses[other][title] += fit.loss(weights, one)
    chosen = {fold: min(losses, key=losses.__getitem__) for fold, losses in inner_losses.items()}
    print_weights("nested", {fold: outer[title][fold] for fold, title in chosen.items()}, baseline)
    print("chosen:", dict(Counter(chosen.values())))


def decoder(corpora: FusionCorpora, recipe: Recipe) -> None:
    """Each row has its own best threshold."""
    network = fitted(corpora, recipe)
    cases, (chosen, _) = dev_cases(corpora.dev, network), choose_decoding(corpora.dev, network, recipe.train.fusion)
    thresholds = [round(chosen.threshold + step, 2) for step in (-0.06, -0.03, 0, 0.03, 0.06, 0.12, 0.2)]

    def print_best(title: str, trials: Sequence[tuple[Decoding, BreakSettings]], baseline: Columns | None) -> Columns:
        results = [
            {name: [one.counts(own, *trial) for one, own in zip(*case, strict=True)] for name, case in cases.items()}
            for trial in trials
        ]
        best = int(np.argmax([sum(scores(own)["k_kappa"] for own in result.values()) for result in results]))
        decoding, settings = trials[best]
        lengths = np.concatenate(
            [
                np.diff([*choose_breaks(own, sample.constraints, settings, decoding), len(sample.labels)])
                for case in cases.values()
                for sample, own in zip(*case, strict=True)
            ]
        )
        f1 = np.mean([scores(own)["f1"] for own in results[best].values()])
        print_row(title, results[best], baseline, f"F1 {f1:.3f} | one sentence {np.mean(lengths == 1):.1%}")
        return results[best]

    def trials(settings: BreakSettings, **changes: object) -> list[tuple[Decoding, BreakSettings]]:
        return [(chosen.model_copy(update={**changes, "threshold": own}), settings) for own in thresholds]

    baseline = print_best("all", trials(BreakSettings()), None)
    for name, changes in WITHOUT_CONSTANTS.items():
        print_best(f"without {name}", trials(BreakSettings(), **changes), baseline)
    print_best("without the limit of 250 words", trials(BreakSettings(max_words=2000)), baseline)
    print_best("a plain threshold", [(chosen, BreakSettings(threshold=own)) for own in thresholds], baseline)


def main() -> None:
    tables = {table.__name__: table for table in (groups, prosody, decoder)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("recipe")
    parser.add_argument("overrides", nargs="*")
    arguments = parser.parse_args()
    recipe = load_recipe(arguments.recipe, arguments.overrides)
    training = Training(Workspace.open(recipe, corpus_root(recipe), warns=False), frozenset())
    for stage in (training.encoder, training.tagger, training.measure):
        stage()
    torch.set_num_threads(1)
    tables[arguments.table](training.samples, recipe)


if __name__ == "__main__":
    main()
