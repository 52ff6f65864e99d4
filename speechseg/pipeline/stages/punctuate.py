"""Marks and capitals for the stretches that lack them, whether or not they are written out."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.lang import get_language
from speechseg.pipeline.stage import Stage
from speechseg.pipeline.stops import stop_judge
from speechseg.text.punctuation import restore
from speechseg.text.sentences import split_sentences


class Punctuate(Stage):
    name = "punctuate"
    version = 2
    requires = ("words",)
    uses = ("language", "breaks", "breaks_are_final", "speaker_changes")
    provides = ("punctuated",)

    def applies(self, document: Document) -> bool:
        return self.model(document).manifest.tagger is not None

    def config(self) -> object:
        return [self.text_identities(), self.options.keep_breaks, self.options.punctuate]

    def __call__(self, document: Document) -> Document:
        model, language = self.model(document), get_language(document.language)
        is_learnt = language.code in present(model.manifest.tagger).languages
        sentences = split_sentences(
            document, keep_breaks=self.options.keep_breaks, judge=stop_judge(model, language.code)
        )
        # The tagger loads only if a stretch needs it.
        texts = restore(document.words, sentences, lambda *given: model.tagger.restore(*given), language, is_learnt)
        document = replace(document, punctuated=texts)
        if self.options.punctuate and not is_learnt and document.punctuated_words != document.words:
            warning = f"the model has not learnt to punctuate {language.name}, so it wrote no commas or names' capitals"
            return document.with_warnings(warning)
        return document
