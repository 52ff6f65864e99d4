"""Writing full stops and capitals where the input had none, for those who ask."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from speechseg.core.document import Word
from speechseg.text.nonspeech import has_letters, spoken_flags
from speechseg.text.sentences import has_final_mark

_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|would|will|should|have|has|isn't|don't|doesn't|wouldn't)"
_QUESTION = re.compile(
    rf"(?:(?:so|and|but|now|well|okay) )*"
    rf"(?:(?:what|why|how|where|who)(?: many| much)? {_AUXILIARY}|{_AUXILIARY} (?:you|we|i|they|it|there|he|she))\b"
)
_PRONOUN_I = re.compile(r"i(?:['’](?:m|d|ll|ve))?[,.?!]?")


def punctuated(words: Sequence[Word]) -> tuple[Word, ...]:
    """One sentence with a capital and a final mark. A question is known only by its opening words."""
    texts = [word.text.capitalize() if _PRONOUN_I.fullmatch(word.text) else word.text for word in words]
    spoken = [index for index, flag in enumerate(spoken_flags(texts)) if flag]
    if spoken:
        first, last = spoken[0], spoken[-1]
        if texts[first].islower():
            texts[first] = re.sub(r"\w", lambda letter: letter[0].title(), texts[first], count=1)
        closers = [texts[last], *(text for text in texts[last + 1 :] if not has_letters(text))]
        if not any(map(has_final_mark, closers)):
            is_question = _QUESTION.match(" ".join(texts[first : first + 8]).lower())
            texts[last] = texts[last].rstrip(",;:") + ("?" if is_question else ".")
    return tuple(replace(word, text=text) for word, text in zip(words, texts, strict=True))
