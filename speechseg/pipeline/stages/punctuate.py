"""Marks and capitals for the stretches that lack them, whether or not they are written out."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.lang import get_language
from speechseg.lang.english import ENGLISH
from speechseg.pipeline.end_judge import end_judge, punctuates
from speechseg.pipeline.stage import Stage
from speechseg.text.punctuation import restore
from speechseg.text.sentences import find_starts, split_sentences


class Punctuate(Stage):
    name = "punctuate"
    version = 6
    requires = ("words",)
    uses = ("language", "breaks", "speaker_changes")
    provides = ("punctuated", "end_doubts", "sentence_starts")

    def config(self) -> object:
        return [self.text_identities(), self.options.keep_breaks, self.options.punctuate]

    def __call__(self, document: Document) -> Document:
        model, language = self.model(document), get_language(document.language)
        is_learnt = punctuates(model, language.code)
        keep_breaks, judge = self.options.keep_breaks, end_judge(model, language.code)
        starts = find_starts(document, keep_breaks, judge)
        document = replace(document, sentence_starts=starts)
        sentences = split_sentences(document, keep_breaks)
        is_english = language is ENGLISH
        # The tagger loads only if a stretch needs it.
        restored = restore(
            document.words,
            sentences,
            lambda words, gaps: model.tagger.restore(words, gaps, is_english),
            language,
            is_learnt,
        )
        document = replace(document, punctuated=restored.texts, end_doubts=restored.doubts)
        if document.punctuated_words == document.words and not restored.starts:
            return document
        # English has rules by which a restored stop may still be an abbreviation's.
        starts = find_starts(document, keep_breaks, judge) if is_english else tuple(sorted({*starts, *restored.starts}))
        document = replace(document, sentence_starts=starts)
        if self.options.punctuate and not is_learnt and language.full_stop:
            warning = f"the model has not learnt to punctuate {language.name}, so it wrote no commas or names' capitals"
            return document.with_warnings(warning)
        return document
