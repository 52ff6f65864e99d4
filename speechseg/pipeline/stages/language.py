"""The recording's language, which chooses its model."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.lang import get_language
from speechseg.pipeline.stage import Stage
from speechseg.text.language import language_of


class DetectLanguage(Stage):
    name = "language"
    requires = ("words",)
    provides = ("language", "detected_language")
    is_cached = False

    def __call__(self, document: Document) -> Document:
        language = language_of(document.words, self.options.language)
        document = replace(document, detected_language=language.code)
        model = self.resources.models.for_language(language.code)
        if model.knows(language.code):
            return replace(document, language=language.code)
        known = get_language(present(model.manifest.languages)[0])
        warning = (
            f"it is in {language.name}, and the model '{model.manifest.name}' knows {known.name}; leave out --model"
        )
        return replace(document, language=known.code).with_warnings(warning)
