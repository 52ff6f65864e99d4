"""What a run says once, however many recordings it is true of."""

from __future__ import annotations

from speechseg.core.document import Document
from speechseg.text.stops import has_final_mark


def licence_note(document: Document) -> str | None:
    if (model := document.model) is None or model.commercial_use:
        return None
    return f"The model '{model.name}' does not allow commercial use. The default models do."


def punctuation_note(document: Document) -> str | None:
    """Where the tagger found most of the sentences' ends."""
    own, restored = (
        sum(has_final_mark(word.text) for word in words) for words in (document.words, document.punctuated_words)
    )
    if restored <= 2 * own:
        return None
    return "The input lacks punctuation. To have it written, add --punctuate (in a recipe, punctuate=true)."
