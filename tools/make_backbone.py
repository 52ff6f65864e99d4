"""Make a backbone from a pretrained ModernBERT. Name the folder that it prints as a recipe's train.encoder.name.

    python tools/make_backbone.py OUT CORPUS... [--name answerdotai/ModernBERT-base] [--layers 16]

The corpora only show which values the layers see. It takes about three minutes on one core.
"""

from __future__ import annotations

import argparse
from itertools import islice
from pathlib import Path

from speechseg.io.discovery import find_recordings
from speechseg.training.examples import LabelledText
from speechseg.training.modernbert.making import make_backbone
from speechseg.workflows.corpora import labelled_documents
from speechseg.workflows.recipe import Recipe

DOCUMENTS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--name", default="answerdotai/ModernBERT-base")
    parser.add_argument("--layers", type=int, default=16)
    arguments = parser.parse_args()
    documents = (labelled_documents(find_recordings([path]), Recipe()) for path in arguments.corpora)
    corpora = [list(map(LabelledText.of, islice(own, DOCUMENTS))) for own in documents]
    print(make_backbone(arguments.name, arguments.layers, corpora, arguments.out))


if __name__ == "__main__":
    main()
