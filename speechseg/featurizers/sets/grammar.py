"""Counts of part-of-speech tags, and the shape of each sentence's constituency tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from speechseg.core.layers import Tree
from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets.dataset import Dataset, Numbers

_TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNP", "NNPS", "NNS", "PDT", "POS"),
    *("PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT"),
    *("WP", "WP$", "WRB"),
)
_PHRASES = ("NP", "VP", "PP", "ADJP", "ADVP", "SBAR")
TAG_COLUMN = Column("pos=TAG", "Words with this Penn Treebank tag; `other` counts punctuation and the rest.", "words")
TREE_COLUMNS = (
    Column("phrases", "Phrases in the sentence's tree, the root aside."),
    *(Column(f"phrases_{label.lower()}", f"Those labelled {label}.") for label in _PHRASES),
    Column("top_children", "Children of the topmost phrase."),
    Column("branching", "The mean number of children of a phrase."),
    Column("tree_depth", "Phrases on the longest path from the root to a word."),
)


def tag_counts(dataset: Dataset) -> Numbers:
    names = (*_TAGS, "other")
    sentences = (tags for example in dataset.examples for tags in example.annotation.tags or ())
    counts = (Counter(tag if tag in _TAGS else "other" for tag in tags) for tags in sentences)
    columns = [Column(f"pos={name}", TAG_COLUMN.meaning, TAG_COLUMN.unit) for name in names]
    return Numbers(columns, np.array([[found[name] for name in names] for found in counts], float))


def tree_shapes(dataset: Dataset) -> Numbers:
    trees = (tree for example in dataset.examples for tree in example.annotation.trees or ())
    return Numbers(TREE_COLUMNS, np.array(list(map(tree_shape, trees)), float))


def tree_shape(root: Tree) -> list[float]:
    phrases = list(_phrases(root, 1))
    labels = Counter(phrase[0] for phrase, _ in phrases)
    children = [len(phrase) - 1 for phrase, _ in phrases] or [0]
    depth = max((depth for _, depth in phrases), default=0)
    return [len(phrases), *(labels[label] for label in _PHRASES), children[0], sum(children) / len(children), depth]


def _phrases(node: Tree, depth: int) -> Iterator[tuple[Tree, int]]:
    for child in node[1:]:
        if len(child) > 1:
            yield child, depth
            yield from _phrases(child, depth + 1)
