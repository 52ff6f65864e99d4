"""Marks and capitals for the stretches that lack them, whether or not they are written out."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.lang import get_language
from speechseg.pipeline.end_judge import end_judge, punctuates
from speechseg.pipeline.stage import Stage
from speechseg.text.punctuation import restore
from speechseg.text.sentences import find_starts, split_sentences


class Punctuate(Stage):
    name = "punctuate"
    version = 4
    requires = ("words",)
    uses = ("language", "breaks", "speaker_changes")
    provides = ("punctuated", "end_doubts", "sentence_starts")

    def config(self) -> object:
        return [self.text_identities(), self.options.keep_breaks, self.options.punctuate]

    def __call__(self, document: Document) -> Document:
        model, language = self.model(document), get_language(document.language)
        is_learnt = punctuates(model, language.code)
        keep_breaks, judge = self.options.keep_breaks, end_judge(model, language.code)
        document = replace(document, sentence_starts=find_starts(document, keep_breaks, judge))
        sentences = split_sentences(document, keep_breaks)
        # The tagger loads only if a stretch needs it.
        texts, doubts = restore(
            document.words, sentences, lambda *given: model.tagger.restore(*given), language, is_learnt
        )
        document = replace(document, punctuated=texts, end_doubts=doubts)
        if document.punctuated_words == document.words:
            return document
        document = replace(document, sentence_starts=find_starts(document, keep_breaks, judge))
        if self.options.punctuate and not is_learnt:
            warning = f"the model has not learnt to punctuate {language.name}, so it wrote no commas or names' capitals"
            return document.with_warnings(warning)
        return document
