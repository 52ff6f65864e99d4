"""The bundled int8 encoder beside the same one in fp32 torch, at its own stride and at the paper's SS-2.

    python benchmarks/encoder.py DATA CHECKPOINT [--documents 100]

CHECKPOINT is the last encoder checkpoint of the run that made the bundled model, in OUT/.speechseg/cache/encoder.
Every side gets a window a call on each core, which is also torch's fastest way here, and the same fusion.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from common import sources_of, untimed
from safetensors.torch import load_file

from speechseg.evaluation.metrics import gain, scores
from speechseg.measures.material import Material
from speechseg.measures.table import sentence_table
from speechseg.models.bundle import load_model
from speechseg.models.encoder import Encoder, Graph
from speechseg.segmenter import Segmenter
from speechseg.settings import BreakSettings, WindowSettings
from speechseg.text.sentences import split_sentences
from speechseg.training.network import load_pretrained


def in_full_precision(encoder: Encoder, checkpoint: Path) -> Graph:
    weights = {key.removeprefix("weight/"): value for key, value in load_file(checkpoint).items()}
    network = load_pretrained(encoder.manifest.base, len(weights["style_bias"]))[0].eval()
    network.load_state_dict(weights, strict=False)
    return network.as_graph


def remembering(graph: Graph) -> Callable[..., object]:
    """The untimed side shares most of its windows with SS-2."""
    known = {}

    def run(inputs: dict[str, np.ndarray]) -> object:
        key = inputs["ids"].tobytes()
        if key not in known:
            known[key] = graph(inputs)
        return known[key]

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--documents", type=int, default=100, help="of TED's dev split")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    model = load_model()
    full = replace(model.encoder, graph=remembering(in_full_precision(model.encoder, arguments.checkpoint)))
    sides = {
        "int8, default stride": (model.encoder, WindowSettings()),
        "fp32, SS-2": (full, WindowSettings(stride=2)),
        "fp32, default stride (not timed)": (full, WindowSettings()),
    }
    seconds, counts = dict.fromkeys(sides, 0.0), {side: [] for side in sides}
    for source in sources_of(arguments.data / "ted/dev.jsonl.gz", limit=arguments.documents):
        document = untimed(source.document)
        table = sentence_table(Material(document, split_sentences(document, model.find_sentence_ends), None))
        for side, (encoder, windows) in sides.items() if document.breaks else ():
            began = time.monotonic()
            encoded = encoder.encode(table["text"].tolist(), windows)
            seconds[side] += time.monotonic() - began
            counts[side].append(
                Segmenter(model.fusion, table, encoded, table["word_count"].to_numpy(), BreakSettings()).counts()
            )
    ours = next(iter(sides))
    for side in sides:
        speed = (
            "" if "not timed" in side else f"{seconds[side]:.0f} s, {seconds[side] / seconds[ours]:.1f} times ours, "
        )
        print(f"{side}: {speed}k-kappa {scores(counts[side])['k_kappa']:.4f}, gain {gain(counts[side], counts[ours])}")


if __name__ == "__main__":
    main()
