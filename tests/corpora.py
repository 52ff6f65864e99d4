"""A made-up corpus whose paragraphs open with "Now", and encoders small enough to learn that in seconds."""

import json
import random

from speechseg.models.registry import BUNDLED
from tests.builders import write

WORDS = ["tides", "rise", "fall", "moon", "pulls", "water", "slowly", "bread"]


def paragraphs(draw):
    def sentence(opening):
        return " ".join([opening, *draw.choices(WORDS, k=draw.randint(2, 5))]) + "."

    return [" ".join([sentence("Now"), *(sentence("The") for _ in range(draw.randint(2, 5)))]) for _ in range(6)]


def write_corpus(folder):
    """ted/ is text in splits; speech/ has times and pitch, and no splits."""
    draw = random.Random(0)
    for split, size in (("train", 30), ("dev", 6)):
        records = [
            {"id": f"{split}{n}", "paragraphs": [[{"text": text}] for text in paragraphs(draw)]} for n in range(size)
        ]
        write(folder / "ted" / f"{split}.jsonl", "\n".join(map(json.dumps, records)))
    write(folder / "ted" / "test.jsonl", "Training must never read this.")
    for number in range(3):
        clock, timed = 0.0, []
        for text in paragraphs(draw):
            timed.append([])
            for at, word in enumerate(text.split()):
                timed[-1].append({"text": word, "start": clock, "end": clock + 0.3, "f0_mean": -at / 5, "i0_mean": 0})
                clock += 0.3 + draw.random() * word.endswith(".")
        write(folder / "speech" / f"{number}.jsonl", {"id": f"voice{number}", "paragraphs": timed})
    return folder


def tiny_encoder(folder, kind):
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    sizes |= {"attention_window": 16} if kind == "longformer" else {}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=30522, max_position_embeddings=80, pad_token_id=0, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    special = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]"}
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(BUNDLED["english"] / "tokenizer.json"), **special
    ).save_pretrained(folder)
    return folder
