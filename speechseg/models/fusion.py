"""The fusion network: the encoder's sentence states with lexical, timing and prosodic features."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats
from speechseg.core.layers import BoundaryPosteriors
from speechseg.errors import SpeechsegError
from speechseg.models.inputs import FusionInputs, kind_of
from speechseg.models.manifest import FUSION_GRAPH, MANIFEST, FusionManifest, Inputs
from speechseg.models.runtime import open_graph
from speechseg.models.semicrf import boundary_posteriors

InputValues: TypeAlias = dict[str, Floats]
"""For each of the graph's inputs: a row a sentence, and a column for each name in the manifest."""


def input_values(inputs: Inputs, evidence: FusionInputs) -> InputValues:
    return {group: evidence.values(names) for group, names in inputs}


def ablate(kind: str, inputs: Inputs, values: InputValues) -> InputValues:
    """Leave one kind of evidence out: text becomes the recording's mean, and sound becomes zero."""
    ablated = {}
    for group, names in inputs:
        is_hidden = np.array([kind_of(name) == kind for name in names], dtype=bool)
        ablated[group] = np.where(is_hidden, values[group].mean(axis=0) * (group == "text"), values[group])
    return ablated


def adapter_inputs(logits: Floats, values: InputValues) -> Floats:
    """In the order of `adapter_names`."""
    return np.column_stack([logits, *values.values(), np.ones(len(logits))])


def adapter_names(inputs: Inputs) -> list[str]:
    return ["logit", *inputs.names, "bias"]


def next_words(table: pd.DataFrame) -> list[str]:
    """The word after each sentence."""
    return [*table["word1"].fillna("").tolist()[1:], ""]


def posteriors_for(table: pd.DataFrame, logits: Floats, length_scores: Floats) -> BoundaryPosteriors:
    word_counts, must_break = table["word_count"].to_numpy(), table["must_break"].tolist()
    return boundary_posteriors(logits.astype(float), length_scores.astype(float), word_counts, must_break)


@dataclass(frozen=True)
class Fusion:
    graph: Any
    manifest: FusionManifest

    @classmethod
    def load(cls, folder: Path, manifest: FusionManifest) -> Fusion:
        graph = open_graph(folder / FUSION_GRAPH)
        for taken in graph.get_inputs():
            if taken.shape[-1] != (listed := len(getattr(manifest.inputs, taken.name))):
                cause = f"it lists {listed} {taken.name} inputs, and {FUSION_GRAPH} takes {taken.shape[-1]}"
                raise SpeechsegError(folder / MANIFEST, cause, "Copy the model's folder again.")
        return cls(graph, manifest)

    def with_changes(self, **changes: object) -> Fusion:
        return replace(self, manifest=self.manifest.model_copy(update=changes))

    def scores(self, values: InputValues) -> tuple[Floats, Floats]:
        """The network's logits and length scores, before any adapter."""
        feed = {taken.name: values[taken.name][None] for taken in self.graph.get_inputs()}
        logits, length_scores = self.graph.run(None, feed)
        return logits[0], length_scores[0]

    def posteriors(self, table: pd.DataFrame, values: InputValues) -> BoundaryPosteriors:
        logits, length_scores = self.scores(values)
        if adapter := self.manifest.adapter:
            weights = [adapter.weights[name] for name in adapter_names(self.manifest.inputs)]
            first_words = [adapter.first_words.get(word, 0.0) for word in next_words(table)]
            logits = logits + adapter_inputs(logits, values) @ weights + first_words
            length_scores = length_scores + adapter.length_scores
        return posteriors_for(table, logits, length_scores)
