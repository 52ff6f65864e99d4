"""The recording's language, which chooses its model."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.lang import find_language, get_language
from speechseg.pipeline.stage import Stage
from speechseg.text.language import language_of


class DetectLanguage(Stage):
    name = "language"
    requires = ("words",)
    provides = ("language", "detected_language")
    is_cached = False

    def __call__(self, document: Document) -> Document:
        # Reading leaves here the language that the file states.
        stated = document.detected_language
        language = language_of(document.words, self.options.language, stated)
        if stated and not self.options.language and (own := find_language(stated)) and own.code != language.code:
            warning = f"it says that it is in {own.name}, but its words are {language.name}, so it was read as that"
            document = document.with_warnings(warning)
        document = replace(document, detected_language=language.tag)
        model = self.resources.models.for_language(language.code)
        if model.knows(language.code):
            return replace(document, language=language.tag)
        known = [get_language(code) for code in present(model.manifest.languages)]
        names = ", ".join(one.name for one in known)
        warning = f"it is in {language.name}, and the model '{model.manifest.name}' knows {names}; leave out --model"
        # To name a model of one language is to say which is meant.
        return replace(document, language=known[0].code if len(known) == 1 else language.tag).with_warnings(warning)
