"""The bundled int8 encoder at several strides, beside the same one in fp32 torch with the paper's SS-2.

    python benchmarks/encoder.py DATA [--checkpoint FILE] [--split dev] [--documents N]

FILE is the last encoder checkpoint of the run that made the bundled model, in OUT/.speechseg/cache/encoder.
Without it, the fp32 side computes with the bundled weights.
Every side gets a window a call, which is also torch's fastest way on a CPU, and the same fusion.
The times are processor time in the encoder.
"""

from __future__ import annotations

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from common import jobs_of, untimed
from safetensors.torch import load_file

from speechseg.evaluation.metrics import gain, scores
from speechseg.evaluation.scoring import score
from speechseg.models.encoder import Graph
from speechseg.models.manifest import ENCODER_GRAPH
from speechseg.models.model import Model
from speechseg.models.registry import BUNDLED, load_model
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options, WindowSettings
from speechseg.training.network import load_pretrained
from speechseg.training.warm_start import load_exported_weights

PAPER = ("fp32", 2)
SIDES = (PAPER, ("fp32", 6), ("int8", 3), ("int8", 4), ("int8", 6), ("int8", "auto"))


def in_full_precision(model: Model, checkpoint: Path | None) -> Graph:
    network = load_pretrained(model.manifest.encoder.base, 1)[0].eval()
    load_exported_weights(network, model.folder / ENCODER_GRAPH)
    if checkpoint:
        weights = {key.removeprefix("weight/"): value for key, value in load_file(checkpoint).items()}
        network.load_state_dict({name: value for name, value in weights.items() if name != "style_bias"}, strict=False)
    return network.as_graph


class Timed:
    """A graph that runs each window once, and charges its time to every stride that asks for it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[bytes, tuple[object, float]] = {}
        self.charges: list[float] = []

    def __call__(self, inputs: dict[str, np.ndarray]) -> object:
        key = inputs["ids"].tobytes()
        if key not in self._known:
            began = time.thread_time()
            self._known[key] = self._graph(inputs), time.thread_time() - began
        outputs, seconds = self._known[key]
        self.charges.append(seconds)
        return outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--split", default="dev", help="of TED; on any other, only the default stride is run")
    parser.add_argument("--documents", type=int)
    arguments = parser.parse_args()
    sides = SIDES if arguments.split == "dev" else (PAPER, ("int8", WindowSettings().stride))
    torch.set_num_threads(1)
    model = load_model(BUNDLED["english"])
    prepare = Pipeline.of(Options(), ["punctuate", "sentences", "features"])
    segment = Pipeline.of(Options(), ["segment"])
    graphs = {"int8": model.encoder.graph, "fp32": in_full_precision(model, arguments.checkpoint)}
    seconds, counts = dict.fromkeys(sides, 0.0), {side: [] for side in sides}
    for job in jobs_of(arguments.data / f"ted/{arguments.split}.jsonl.gz", limit=arguments.documents):
        document = prepare(untimed(job.document))
        timed = {precision: Timed(graph) for precision, graph in graphs.items()}
        for side in sides if document.breaks else ():
            precision, stride = side
            graph = timed[precision]
            graph.charges.clear()
            encoded = replace(model.encoder, graph=graph).encode(document.sentence_texts, WindowSettings(stride=stride))
            seconds[side] += sum(graph.charges)
            counts[side].append(score(segment(replace(document, encoded=encoded))))
    print(f"{len(counts[PAPER])} talks")
    for side in sides:
        print(
            f"{side[0]}, stride {side[1]}: {seconds[side]:.0f} s, {seconds[PAPER] / seconds[side]:.1f} times as fast, "
            f"k-kappa {scores(counts[side])['k_kappa']:.4f}, gain {gain(counts[side], counts[PAPER])}"
        )


if __name__ == "__main__":
    main()
