"""Training the small BLSTM that finds sentence ends in bare words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from tokenizers import Tokenizer
from torch import Tensor, nn

from speechseg.core.arrays import Flags, Floats, Integers, sigmoid
from speechseg.core.document import Document
from speechseg.models.manifest import SentenceManifest
from speechseg.models.runtime import open_graph
from speechseg.models.sentence_ends import GRAPH, pause_inputs, text_logits, word_pieces
from speechseg.text.sentences import split_sentences
from speechseg.training.examples import LabelledText
from speechseg.training.export import export
from speechseg.training.loop import Report, fit
from speechseg.training.network import load_pretrained
from speechseg.training.settings import SentenceSettings

_EMBEDDING = 96
_HIDDEN = 128
_RUN_WORDS = 64
_NO_MARK, _COMMA, _END = range(3)


class _Tagger(nn.Module):
    def __init__(self, pretrained: Tensor) -> None:
        super().__init__()
        centred = pretrained - pretrained.mean(0)
        axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_EMBEDDING:]
        reduced = centred @ axes
        self.embeddings = nn.Embedding.from_pretrained(0.5 * reduced / reduced.std(), freeze=False)
        self.reader = nn.LSTM(2 * reduced.shape[1], _HIDDEN, num_layers=2, bidirectional=True, batch_first=True)
        self.marks = nn.Linear(2 * _HIDDEN, 3)

    def mark_logits(self, pieces: Tensor) -> Tensor:
        """Commas are learnt too, as they are what an end is most often mistaken for."""
        logits: Tensor = self.marks(self.reader(self.embeddings(pieces).flatten(2))[0])
        return logits

    def forward(self, pieces: Tensor) -> Tensor:
        logits = self.mark_logits(pieces)
        return logits[..., _END] - logits[..., :_END].logsumexp(-1)


def train_sentence_ends(
    texts: Sequence[LabelledText],
    dev: Sequence[Document],
    encoder_name: str,
    settings: SentenceSettings,
    seed: int,
    folder: Path,
    device: str,
    report: Report,
) -> tuple[SentenceManifest, dict[str, Any]]:
    """Leave the graph in `folder`. It shares the encoder's tokenizer, and starts from its word vectors."""
    torch.manual_seed(seed)
    pretrained, tokenizer = load_pretrained(encoder_name, 1)
    network = _Tagger(pretrained.embeddings.weight.detach()).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=0.01, fused=True)

    def set_gradients(batch: tuple[Integers, Integers]) -> float:
        pieces, marks = (torch.from_numpy(array).to(device) for array in batch)
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(network.mark_logits(pieces).flatten(0, 1), marks.flatten())
        loss.backward()
        return loss.item()

    position = fit(
        network, optimiser, _batches(texts, tokenizer, settings.batch, seed), set_gradients, settings, folder, report
    )
    export(network, {"pieces": torch.zeros(1, 9, 2, dtype=torch.int64)}, ["logits"], folder / GRAPH, int8=["Gather"])
    manifest, figures = _fit_pauses(open_graph(folder / GRAPH), tokenizer, dev)
    return manifest, {"steps": position.step, **figures}


def _batches(
    texts: Sequence[LabelledText], tokenizer: Tokenizer, size: int, seed: int
) -> Iterator[tuple[Integers, Integers]]:
    words: list[str] = []
    labels: list[int] = []
    for sentence in (sentence for text in texts for sentence in text.sentences):
        said = [word for word in sentence.replace("—", " ").split() if word.strip('-–.,"')]
        if said:
            words += said
            labels += [*(_COMMA if word[-1] in ",;:" else _NO_MARK for word in said[:-1]), _END]
    pieces, marks = word_pieces(tokenizer, words), np.array(labels)
    draw = np.random.default_rng(seed)
    while True:
        firsts = draw.permutation(np.arange(draw.integers(_RUN_WORDS) % len(words), len(words), _RUN_WORDS))
        for at in range(0, len(firsts), size):
            runs = (firsts[at : at + size, None] + np.arange(_RUN_WORDS)) % len(words)
            yield pieces[runs], marks[runs]


def _fit_pauses(graph: Any, tokenizer: Tokenizer, dev: Sequence[Document]) -> tuple[SentenceManifest, dict[str, Any]]:
    """Choose thresholds for F1, and weigh pauses against words where dev has word times."""
    rows = []
    for document in dev:
        sentences = split_sentences(document)
        logits = text_logits(graph, word_pieces(tokenizer, [word.text for word in sentences.spoken]))
        pauses = sentences.timeline.pauses if sentences.timeline.word_level else np.full(len(logits), np.nan)
        ends = np.isin(np.arange(1, len(logits) + 1), sentences.spoken_offsets)
        rows.append((pause_inputs(logits, pauses)[:-1], ends[:-1]))
    inputs, ends = (np.concatenate(column) for column in zip(*rows, strict=True))
    threshold, f1 = _best_threshold(inputs[:, 0], ends)
    figures = {"dev_f1": f1}
    weights, with_pauses = np.eye(inputs.shape[1])[0], threshold
    timed = ~np.isnan(inputs).any(axis=1)
    if len(set(ends[timed])) == 2:
        weights = LogisticRegression(fit_intercept=False, max_iter=1000).fit(inputs[timed], ends[timed]).coef_[0]
        figures["dev_f1_timed_without_pauses"] = _best_threshold(inputs[timed, 0], ends[timed])[1]
        with_pauses, figures["dev_f1_timed_with_pauses"] = _best_threshold(inputs[timed] @ weights, ends[timed])
    manifest = SentenceManifest(
        threshold=threshold, threshold_with_pauses=with_pauses, pause_weights=weights.round(4).tolist()
    )
    return manifest, figures


def _best_threshold(logits: Floats, ends: Flags) -> tuple[float, float]:
    precision, recall, thresholds = precision_recall_curve(ends, sigmoid(logits))
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return round(float(thresholds[f1.argmax()]), 3), round(float(f1.max()), 3)
