"""A made-up corpus whose paragraphs open with "Now", and encoders small enough to learn that in seconds."""

import json
import random
import re

from tests.builders import ROOT, write

SMALL_VOCABULARY = ROOT / "tests/compatibility/version1/adapted-model/tokenizer.json"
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


def tiny_encoder(folder, kind, words=WORDS):
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    sizes |= {"attention_window": 16} if kind == "longformer" else {}
    if kind == "modernbert":
        # Weights this large make attention, and so the places of tokens, matter.
        sizes |= {"num_hidden_layers": 4, "local_attention": 8, "initializer_range": 0.25}
        sizes |= {"bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=300, max_position_embeddings=80, pad_token_id=0, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    special = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]", "mask_token": "[MASK]"}
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(SMALL_VOCABULARY), **special)
    tokenizer.add_tokens(words)
    tokenizer.save_pretrained(folder)
    return folder


def tiny_backbone(folder):
    """Its pretrained model is left in folder/pretrained."""
    from speechseg.training.examples import LabelledText
    from speechseg.training.modernbert.making import make_backbone

    draw = random.Random(0)
    sentences = re.findall(r"\w[^.]*\.", " ".join(text for _ in range(4) for text in paragraphs(draw)))
    texts = [LabelledText(sentences, [False] * len(sentences))]
    return make_backbone(str(tiny_encoder(folder / "pretrained", "modernbert")), 4, [texts], folder)
