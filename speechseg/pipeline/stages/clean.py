"""Leaving out fillers, stutters and false starts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, pairwise

from speechseg.core.document import Change, Document
from speechseg.core.layers import present
from speechseg.core.transcript import join_words
from speechseg.lang import get_language
from speechseg.lang.fillers import FILLERS
from speechseg.lang.language import Language
from speechseg.models import tags
from speechseg.models.cleaner import cleaner_identity, load_cleaner
from speechseg.pipeline.end_judge import punctuates
from speechseg.pipeline.stage import Stage
from speechseg.text.changes import CLEAN, texts_as_read
from speechseg.text.disfluencies import filler_flags, runs, safe_cuts
from speechseg.text.mending import CommaJudge, without
from speechseg.text.read_words import typed_places

# The log probability of no mark above which the user's comma goes. In doubt it stays.
_SURE_OF_NO_MARK = -0.3


class Clean(Stage):
    name = "clean"
    requires = ("words", "sentences", "sentence_texts")
    uses = ("language", "detected_language", "punctuated", "changes", "saved")
    provides = ("changes", "sentence_texts")

    def applies(self, document: Document) -> bool:
        return self.options.clean

    def config(self) -> object:
        return [cleaner_identity(), self.text_identities(), self.options.punctuate]

    def __call__(self, document: Document) -> Document:
        language = get_language(document.detected_language or document.language)
        code, offsets = language.code, present(document.sentences).offsets
        cuts, judge = _cuts(document, code), self._comma_judge(document)
        before = texts_as_read(document, self.options.punctuate)
        changes = _changes(before, without(before, cuts, offsets, language, judge), offsets)
        texts = _sentence_texts(document, cuts, language, judge)
        document = replace(document, changes=(*document.changes, *changes), sentence_texts=texts)
        if code == "en":
            return document
        if code in FILLERS:
            return document.with_warnings(f"in {language.name}, clean reading leaves out the fillers and no more")
        return document.with_warnings(f"nothing was left out, as clean reading knows no fillers of {language.name}")

    def _comma_judge(self, document: Document) -> CommaJudge | None:
        model = self.model(document)

        @cache
        def no_mark(*words: str) -> Sequence[float]:
            return list(model.tagger.tag(words).marks[:, tags.NO_MARK])

        if not punctuates(model, document.language):
            return None
        return lambda words, place: no_mark(*words)[place] < _SURE_OF_NO_MARK


def _cuts(document: Document, language: str) -> list[bool]:
    """Each turn is read by itself, as what another speaker repeats is no stutter."""
    sentences, cuts, typed = present(document.sentences), [False] * len(document.words), typed_places(document)
    for first, stop in pairwise([0, *compress(sentences.spoken_offsets[1:], sentences.must_break), None]):
        places = sentences.word_indices[first:stop]
        words = [document.words[place] for place in places]
        flags = filler_flags(words, language)
        if language == "en":
            cleaner, texts = load_cleaner(), [word.text for word in words]
            flags = safe_cuts(texts, flags, list(cleaner.probabilities(texts, flags) > cleaner.manifest.threshold))
        for place in compress(places, flags):
            cuts[place] = place not in typed
    return cuts


def _changes(before: Sequence[str], after: Sequence[str], offsets: Sequence[int]) -> Iterator[Change]:
    for first, stop in pairwise(offsets):
        for run in runs([not text for text in after[first:stop]]):
            yield Change(first + run.start, first + run.stop, "", CLEAN)
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        if new and new != old:
            yield Change(place, place + 1, new, CLEAN)


def _sentence_texts(
    document: Document, cuts: Sequence[bool], language: Language, judge: CommaJudge | None
) -> tuple[str, ...]:
    """For the encoder, which learnt from edited text. A sentence that is cut whole keeps its words."""
    words, offsets = document.punctuated_words, present(document.sentences).offsets
    texts = without([word.text for word in words], cuts, offsets, language, judge)
    return tuple(
        join_words([replace(words[at], text=texts[at]) for at in range(first, stop) if texts[at]] or words[first:stop])
        for first, stop in pairwise(offsets)
    )
