"""Writing a backbone's folder, from a pretrained ModernBERT and a sample of text."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.models.backbone import WEIGHTS, backbone_bytes
from speechseg.models.tokens import TOKENIZER
from speechseg.models.windows import SpecialTokens, pack, pack_pieces
from speechseg.training.examples import LabelledText, Windowing, example_stream
from speechseg.training.modernbert.quantise import quantise
from speechseg.training.network import load_backbone, plain_tokenizer
from speechseg.training.tag_examples import tag_stream

_SENTENCE_WINDOWS, _BARE_WINDOWS = 20, 12
_WINDOW_TOKENS, _SENTENCE_TOKENS = 384, 40


def make_backbone(name: str, layers: int, corpora: Sequence[Sequence[LabelledText]], out: Path) -> Path:
    """Returns its folder, which is in `out`."""
    model, wrapper = load_backbone(name)
    if model.config.model_type != "modernbert":
        raise SpeechsegError(name, "it is no ModernBERT", "Name one, such as answerdotai/ModernBERT-base.")
    tokenizer, shares = plain_tokenizer(wrapper), [1] * len(corpora)
    special = SpecialTokens(wrapper.cls_token_id, wrapper.sep_token_id, wrapper.mask_token_id, wrapper.pad_token_id)
    windowing = Windowing(tokenizer, _WINDOW_TOKENS, _SENTENCE_TOKENS, leading_space=False)
    sentences = islice(example_stream(corpora, shares, windowing, 0, 0), _SENTENCE_WINDOWS)
    bare = islice(tag_stream(corpora, shares, tokenizer, _WINDOW_TOKENS, 0), _BARE_WINDOWS)
    packed = [
        *(pack([window.sentences], special) for window in sentences),
        *(pack_pieces([(window.ids, window.ends)], special) for window in bare),
    ]
    base = Path(name).name if Path(name).is_dir() else name
    weights = backbone_bytes(quantise(model, base, special, layers, [own["ids"][0].tolist() for own in packed]))
    folder = out / f"{Path(name).name.lower()}-{layers}-{hashlib.sha256(weights).hexdigest()[:8]}"
    write_atomically(folder / WEIGHTS, weights)
    write_atomically(folder / TOKENIZER, tokenizer.to_str())
    return folder
