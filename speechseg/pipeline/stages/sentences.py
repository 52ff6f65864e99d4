"""The sentences, between which paragraphs may break."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.pipeline.stage import Stage
from speechseg.pipeline.stops import stop_judge
from speechseg.text.loops import loop_warning
from speechseg.text.sentences import sentence_texts, split_sentences


class SplitSentences(Stage):
    name = "sentences"
    version = 2
    requires = ("words",)
    uses = ("language", "breaks", "breaks_are_final", "speaker_changes", "punctuated")
    provides = ("sentences", "sentence_texts")
    is_cached = False

    def __call__(self, document: Document) -> Document:
        model = self.model(document)
        # Punctuated text never loads the BLSTM.
        detector = None if model.manifest.tagger else lambda *given: model.blstm(*given)
        sentences = split_sentences(document, detector, self.options.keep_breaks, stop_judge(model, document.language))
        texts = sentence_texts(document.punctuated_words, sentences)
        warnings = filter(None, [loop_warning(document.words)])
        return replace(document, sentences=sentences, sentence_texts=texts).with_warnings(*warnings)
