"""Small Stanza models from a treebank, by Stanza's own trainers, for machines that cannot download its published ones.

    python tools/train_stanza.py TREEBANK OUT [--effort 1]

TREEBANK holds one *.conllu.gz and one *.ptb.gz of the same sentences. OUT gets the layout of Stanza's model folder.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import torch
from gensim.models import Word2Vec
from stanza.models import constituency_parser, lemmatizer, tagger, tokenizer
from stanza.models.common.pretrain import PretrainedWordVocab
from stanza.models.constituency import parser_training

PACKAGE = "small"
PROCESSORS = ("tokenize", "pos", "lemma", "constituency")
Sentence = list[list[str]]


def read_blocks(folder: Path, pattern: str) -> list[str]:
    return gzip.decompress(next(folder.glob(pattern)).read_bytes()).decode().strip().split("\n\n")


def words_of(block: str) -> Sentence:
    """The rows of its words. Those of a contraction become tokens with no space between."""
    rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
    words = [[*row[:5], "_", *row[6:8], "_", row[9]] for row in rows if row[0].isdigit()]
    joined = {int(word[0]) for word in words if "SpaceAfter=No" in word[9]}
    for row in rows:
        if "-" in row[0]:
            first, last = map(int, row[0].split("-"))
            joined.update(range(first, last + ("SpaceAfter=No" in row[9])))
    return [[*word[:9], "SpaceAfter=No" if int(word[0]) in joined else "_"] for word in words]


def write_split(stem: Path, sentences: Sequence[Sentence], trees: Sequence[str]) -> None:
    texts, labels = [], []
    for words in sentences:
        spaces = [" " * (word[9] == "_") for word in words[:-1]] + [""]
        texts.append("".join(word[1] + space for word, space in zip(words, spaces, strict=True)))
        ends = "1" * (len(words) - 1) + "2"
        rows = zip(words, ends, spaces, strict=True)
        labels.append("".join("0" * (len(word[1]) - 1) + end + "0" * len(space) for word, end, space in rows))
    conllu = ["\n".join(map("\t".join, words)) for words in sentences]
    # Paragraphs of several sentences, since the tokenizer skips very long ones and needs something in each.
    texts, labels = (
        [gap.join(rows[at : at + 5]) for at in range(0, len(rows), 5)] for gap, rows in ((" ", texts), ("0", labels))
    )
    for suffix, blocks in {".txt": texts, ".labels": labels, ".conllu": conllu, ".mrg": trees}.items():
        stem.with_suffix(suffix).write_text("\n\n".join(blocks) + "\n\n", encoding="utf-8")


def write_word_vectors(path: Path, sentences: Sequence[Sentence]) -> None:
    words = [[word[1].lower() for word in sentence] for sentence in sentences]
    vectors = Word2Vec(words, vector_size=32, window=2, min_count=2, epochs=10, workers=1, seed=0).wv
    vocabulary = PretrainedWordVocab(list(vectors.index_to_key), lower=True)
    rows = torch.cat([torch.zeros(len(vocabulary) - len(vectors), 32), torch.from_numpy(vectors.vectors)])
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save({"vocab": vocabulary.state_dict(), "emb": rows}, path)


def brackets(tree: Any, first: int = 0) -> Iterator[tuple[str, int, int]]:
    for child in tree.children:
        size = len(child.leaf_labels())
        if not child.is_preterminal():
            yield child.label, first, first + size
            yield from brackets(child, first)
        first += size


def bracket_f1(results: Sequence[Any]) -> SimpleNamespace:
    """In place of the dev score that Stanza's parser trainer would ask of CoreNLP, which needs Java."""
    pairs = [(Counter(brackets(one.gold)), Counter(brackets(one.predictions[0].tree))) for one in results]
    agreed = sum((gold & found).total() for gold, found in pairs)
    f1 = 2 * agreed / sum(gold.total() + found.total() for gold, found in pairs)
    return SimpleNamespace(f1=f1, treeF1=[], HasField=lambda name: False)


def train(work: Path, out: Path, vectors: Path, effort: float) -> None:
    def run(trainer: Any, processor: str, flags: str, **values: object) -> None:
        values |= {"save_dir": out / "en" / processor, "save_name": f"{PACKAGE}.pt", "shorthand": f"en_{PACKAGE}"}
        trainer.main([*flags.split(), "--cpu", *(f"--{key}={value}" for key, value in values.items())])

    (work / "contractions.json").write_text("[]")
    steps = max(40, round(600 * effort))
    conllu = {"train_file": work / "train.conllu", "eval_file": work / "dev.conllu"}
    run(
        tokenizer,
        "tokenize",
        "--lang en --max_seqlen 300 --no_use_mwt --hidden_dim 24 --emb_dim 16 --lr0 0.01 --batch_size 16"
        " --dropout 0.1 --report_steps 500",
        mwt_json_file=work / "contractions.json",
        txt_file=work / "train.txt",
        label_file=work / "train.labels",
        dev_txt_file=work / "dev.txt",
        dev_label_file=work / "dev.labels",
        steps=steps,
        eval_steps=steps,
    )
    run(
        tagger,
        "pos",
        "--lang en --hidden_dim 48 --char_hidden_dim 32 --char_emb_dim 16 --deep_biaff_hidden_dim 48 --word_emb_dim 32"
        " --composite_deep_biaff_hidden_dim 16 --tag_emb_dim 8 --transformed_dim 32 --num_layers 1 --batch_size 32"
        " --lr 0.015 --dropout 0.15 --word_dropout 0.1 --word_cutoff 2 --log_step 500",
        **conllu,
        wordvec_pretrain_file=vectors,
        max_steps=steps,
        eval_interval=steps,
    )
    run(lemmatizer, "lemma", "--dict_only", **conllu)
    scorer = nullcontext(SimpleNamespace(process=bracket_f1))
    with mock.patch.object(parser_training, "EvaluateParser", lambda kbest: scorer):
        run(
            constituency_parser,
            "constituency",
            "--lang en --no_retag --retag_method xpos --no_multistage --no_checkpoint --hidden_size 48 --optim adamw"
            " --learning_rate 0.008 --learning_weight_decay 0.001 --num_lstm_layers 1 --delta_embedding_dim 24"
            " --predict_dropout 0.05 --oracle_frequency 0 --no_strict_check_constituents --no_check_valid_states",
            train_file=work / "train.mrg",
            eval_file=work / "dev.mrg",
            wordvec_pretrain_file=vectors,
            epochs=1,
            epoch_size=round(6000 * effort),
        )


def mark_as_penn_tagged(parser: Path) -> None:
    """A parser that was trained without retagging would be given universal tags, which it has never seen."""
    saved = torch.load(parser, weights_only=True)
    saved["params"]["config"]["retag_package"] = PACKAGE
    torch.save(saved, parser)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--effort", type=float, default=1, help="scales the data and the training; 1 takes minutes")
    arguments = parser.parse_args()
    sentences = map(words_of, read_blocks(arguments.treebank, "*.conllu.gz"))
    pairs = list(zip(sentences, read_blocks(arguments.treebank, "*.ptb.gz"), strict=True))
    random.Random(0).shuffle(pairs)
    pairs = pairs[: round(len(pairs) * min(1, 3 * arguments.effort))]
    dev, training = pairs[: len(pairs) // 20], pairs[len(pairs) // 20 :]
    vectors = arguments.out / "en" / "pretrain" / f"{PACKAGE}.pt"
    write_word_vectors(vectors, [words for words, _ in training])
    with tempfile.TemporaryDirectory() as work:
        write_split(Path(work, "train"), *zip(*training, strict=True))
        write_split(Path(work, "dev"), *zip(*dev, strict=True))
        train(Path(work), arguments.out, vectors, arguments.effort)
    mark_as_penn_tagged(arguments.out / "en" / "constituency" / f"{PACKAGE}.pt")
    with_vectors = {"dependencies": [{"model": "pretrain", "package": PACKAGE}]}
    english = {name: {PACKAGE: with_vectors if name in ("pos", "constituency") else {}} for name in PROCESSORS}
    english |= {"packages": {"default": dict.fromkeys(PROCESSORS, PACKAGE)}, "lang_name": "English"}
    (arguments.out / "resources.json").write_text(json.dumps({"en": english}))


if __name__ == "__main__":
    main()
