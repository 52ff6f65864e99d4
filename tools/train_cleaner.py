"""Train the head that `--clean` uses.

    python tools/train_cleaner.py DATA OUT

DATA/disfluency holds the corpora. To replace the bundled head, give speechseg/models/bundled/cleaner as OUT.
It takes about ten minutes on one core.
"""

from __future__ import annotations

import argparse
import gzip
from pathlib import Path

from speechseg.models.cleaner import GRAPH, MANIFEST, CleanerManifest
from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from speechseg.training.cleaner import LAYERS, DisfluentText, exported, fit_head, read_examples

CORPORA = ("ami", "rev")
EPOCHS = 9
THRESHOLD = 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    english, examples = load_model(BUNDLED["english"]), []
    for name in CORPORA:
        with gzip.open(arguments.data / "disfluency" / name / "train.jsonl.gz") as lines:
            examples += read_examples(list(map(DisfluentText.model_validate_json, lines)), english.backbone)
    special = english.manifest.encoder.special
    manifest = CleanerManifest(backbone=english.backbone.name, layers=max(LAYERS), special=special, threshold=THRESHOLD)
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / GRAPH).write_bytes(exported(fit_head(examples, EPOCHS), english.backbone))
    (arguments.out / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
