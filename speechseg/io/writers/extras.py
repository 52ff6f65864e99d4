"""What a writer is given beside the transcript."""

from __future__ import annotations

from pydantic import InstanceOf

from speechseg.settings import WriterOptions
from speechseg.text.chunking import TokenLimits


class Extras(WriterOptions):
    token_limits: InstanceOf[TokenLimits] | None = None
    """`max_tokens` and `min_tokens` with the tokenizer and topic model that they need, which lie above the writers."""
