"""Words for a recording that has audio alone."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.io.loading import as_document
from speechseg.io.raw import RawTranscript
from speechseg.io.readers import chunks
from speechseg.lang import get_language
from speechseg.pipeline.stage import Stage


class Transcribe(Stage):
    name = "transcribe"
    requires = ()
    uses = ("audio",)
    provides = ("words",)

    def applies(self, document: Document) -> bool:
        return not document.words

    def config(self) -> object:
        return [self.options.asr_model, self.options.language]

    def __call__(self, document: Document) -> Document:
        from speechseg.audio.transcription import recognise

        if document.audio is None:
            cure = "Put one of the same stem beside it, or leave out --no-audio."
            raise SpeechsegError(document.id, "it has no transcript", cure)
        options, segments = self.options, []
        language = options.language and get_language(options.language).code
        for start, end, result in recognise(document.audio, options.asr_model, options.device, language):
            for segment in chunks.read(result)[0].segments:
                times = (
                    None if time is None else round(min(start + time, end), 2) for time in (segment.start, segment.end)
                )
                segments.append(replace(segment, start=next(times), end=next(times)))
        if not any(segment.text.strip() for segment in segments):
            cure = "Check the recording, or put its transcript beside it."
            raise SpeechsegError(document.audio, "no speech was heard in it", cure)
        recognised = as_document(RawTranscript(segments), document.id, document.audio)
        return replace(document, words=recognised.words).with_warnings(*recognised.warnings)
