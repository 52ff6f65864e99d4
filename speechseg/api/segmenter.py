"""Paragraphing one recording."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Unpack

from speechseg.api.arguments import PathLike, SegmenterArguments, options_of, taking
from speechseg.api.inputs import Source, documents_of, note_licence, warn
from speechseg.audio.sources import AudioLike
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.writers import layers_for
from speechseg.pipeline.assemble import assemble
from speechseg.pipeline.runner import Pipeline


@dataclass(frozen=True, repr=False)
class Segmenter:
    """Made by `load`. It keeps nothing between calls, so threads can share one."""

    _pipeline: Pipeline

    def __call__(self, source: Source = None, *, text: str | None = None, audio: AudioLike | None = None) -> Transcript:
        """Paragraph one recording.

        Args:
            source: Any of the recording's files; the others of that stem are found beside it. Or a transcript in
                memory: a recogniser's result as a dict or list, its segments as objects, words, or a `Transcript`.
            text: A string of prose, in place of `source`.
            audio: The sound, as a path, a binary file object, or `(samples, rate)`.

        >>> import speechseg
        >>> segmenter = speechseg.load()
        >>> result = {"segments": [{"text": " Good morning.", "start": 0.5, "end": 1.4}]}
        >>> transcript = segmenter(result)
        >>> transcript.text, transcript.paragraphs[0].start
        ('Good morning.', 0.5)
        """
        options = self._pipeline.options
        documents = list(islice(documents_of(source, text, audio, options), 2))
        if len(documents) != 1:
            subject = source if isinstance(source, str) or hasattr(source, "__fspath__") else "the source"
            raise SpeechsegError(
                subject, "it holds several recordings", "Call paragraph() for each, or features() for all."
            )
        document = self._pipeline(documents[0])
        note_licence(document)
        warn(document.warning)
        return assemble(document, options.punctuate, options.title)


@taking(SegmenterArguments)
def load(
    model: PathLike | None = None, *, llm_cache: PathLike | None = None, **options: Unpack[SegmenterArguments]
) -> Segmenter:
    """A segmenter with these settings, to call for each recording.

    Args:
        model: A bundled model's name, or a model folder. By default each recording's language chooses.
        **options
        llm_cache: A folder in which to keep that server's answers.

    >>> import speechseg
    >>> one_sentence_each = speechseg.load(max_words=1)
    >>> [paragraph.text for paragraph in one_sentence_each(text="We begin. Then we end.").paragraphs]
    ['We begin.', 'Then we end.']
    """
    cache = Path(llm_cache).expanduser() if llm_cache else None
    return Segmenter(Pipeline.of(options_of(model=model, **options), wanted=layers_for(["json"]), llm_cache=cache))


@taking(SegmenterArguments)
def paragraph(
    source: Source = None,
    *,
    text: str | None = None,
    audio: AudioLike | None = None,
    model: PathLike | None = None,
    llm_cache: PathLike | None = None,
    **options: Unpack[SegmenterArguments],
) -> Transcript:
    """Paragraph one recording, as `load(...)(source, text=text, audio=audio)` does.

    Args:
        source: Any of the recording's files, or a transcript in memory.
        text: A string of prose, in place of `source`.
        audio: The sound, as a path, a binary file object, or `(samples, rate)`.
        model: A bundled model's name, or a model folder. By default the language chooses.
        **options
        llm_cache: A folder in which to keep that server's answers.

    >>> import speechseg
    >>> transcript = speechseg.paragraph(text="We begin here. Then we end.")
    >>> [sentence.text for sentence in transcript.sentences]
    ['We begin here.', 'Then we end.']
    """
    return load(model, llm_cache=llm_cache, **options)(source, text=text, audio=audio)
