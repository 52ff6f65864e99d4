"""Paragraphing one recording."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from speechseg.api.inputs import PathLike, Source, documents_of, options_of, warn
from speechseg.audio.sources import AudioLike
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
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
        warn(document.warning)
        return assemble(document, options.punctuate, options.title)


def load(
    model: PathLike | None = None,
    *,
    language: str | None = None,
    use_audio: bool = True,
    keep_breaks: bool = False,
    punctuate: bool = False,
    length: Literal["short", "medium", "long"] = "medium",
    threshold: float | None = None,
    min_sentences: int = 1,
    max_words: int | None = None,
    chapters: bool = False,
    chapter_words: int | None = None,
    title: str | None = None,
    speakers: Mapping[str, str] | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float = 30,
    llm_cache: PathLike | None = None,
    asr_model: PathLike | None = None,
    encoding: str | None = None,
    device: str = "cpu",
) -> Segmenter:
    """A segmenter with these settings, to call for each recording.

    Args:
        model: A bundled model's name, or a model folder. By default each recording's language chooses.
        language: A code such as "de". By default it is detected.
        use_audio: False goes by the transcript and its times alone.
        keep_breaks: Keep the input's own paragraphs, and split only long ones.
        punctuate: Write marks and capitals where the input lacks them.
        length: How long paragraphs should be.
        threshold: Break wherever the probability is above this, in place of `length`.
        min_sentences: The fewest sentences in a paragraph.
        max_words: The most words in a paragraph of several sentences.
        chapters: Group the paragraphs into titled chapters.
        chapter_words: A chapter's typical length. By default it suits the recording. It turns chapters on.
        title: The transcript's title.
        speakers: Names by the input's labels, such as {"SPEAKER_01": "Ann Lee"}.
        llm: The address of an OpenAI-compatible server, to write the chapters' titles. It turns chapters on.
        llm_model: The model on that server.
        llm_timeout: How many seconds to wait for each of its answers.
        llm_cache: A folder in which to keep its answers.
        asr_model: The Whisper model for audio alone, by name or folder.
        encoding: The encoding of transcript files. By default it is detected.
        device: Where the encoder and Whisper run: "cpu" or "cuda".

    >>> import speechseg
    >>> one_sentence_each = speechseg.load(max_words=1)
    >>> [paragraph.text for paragraph in one_sentence_each(text="We begin. Then we end.").paragraphs]
    ['We begin.', 'Then we end.']
    """
    options = options_of(
        model=model,
        language=language,
        use_audio=use_audio,
        keep_breaks=keep_breaks,
        punctuate=punctuate,
        breaks={"length": length, "threshold": threshold, "min_sentences": min_sentences, "max_words": max_words},
        chapters=chapters,
        chapter_words=chapter_words,
        title=title,
        speakers=speakers,
        llm={"url": llm, "model": llm_model, "timeout": llm_timeout},
        asr_model=asr_model,
        encoding=encoding,
        device=device,
    )
    return Segmenter(Pipeline.of(options, llm_cache=Path(llm_cache).expanduser() if llm_cache else None))


def paragraph(
    source: Source = None,
    *,
    text: str | None = None,
    audio: AudioLike | None = None,
    model: PathLike | None = None,
    language: str | None = None,
    use_audio: bool = True,
    keep_breaks: bool = False,
    punctuate: bool = False,
    length: Literal["short", "medium", "long"] = "medium",
    threshold: float | None = None,
    min_sentences: int = 1,
    max_words: int | None = None,
    chapters: bool = False,
    chapter_words: int | None = None,
    title: str | None = None,
    speakers: Mapping[str, str] | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float = 30,
    llm_cache: PathLike | None = None,
    asr_model: PathLike | None = None,
    encoding: str | None = None,
    device: str = "cpu",
) -> Transcript:
    """Paragraph one recording, as `load(...)(source, text=text, audio=audio)` does.

    Args:
        source: Any of the recording's files, or a transcript in memory.
        text: A string of prose, in place of `source`.
        audio: The sound, as a path, a binary file object, or `(samples, rate)`.
        model: A bundled model's name, or a model folder. By default the language chooses.
        language: A code such as "de". By default it is detected.
        use_audio: False goes by the transcript and its times alone.
        keep_breaks: Keep the input's own paragraphs, and split only long ones.
        punctuate: Write marks and capitals where the input lacks them.
        length: How long paragraphs should be.
        threshold: Break wherever the probability is above this, in place of `length`.
        min_sentences: The fewest sentences in a paragraph.
        max_words: The most words in a paragraph of several sentences.
        chapters: Group the paragraphs into titled chapters.
        chapter_words: A chapter's typical length. By default it suits the recording. It turns chapters on.
        title: The transcript's title.
        speakers: Names by the input's labels, such as {"SPEAKER_01": "Ann Lee"}.
        llm: The address of an OpenAI-compatible server, to write the chapters' titles. It turns chapters on.
        llm_model: The model on that server.
        llm_timeout: How many seconds to wait for each of its answers.
        llm_cache: A folder in which to keep its answers.
        asr_model: The Whisper model for audio alone, by name or folder.
        encoding: The encoding of transcript files. By default it is detected.
        device: Where the encoder and Whisper run: "cpu" or "cuda".

    >>> import speechseg
    >>> transcript = speechseg.paragraph(text="We begin here. Then we end.")
    >>> [sentence.text for sentence in transcript.sentences]
    ['We begin here.', 'Then we end.']
    """
    segmenter = load(
        model,
        language=language,
        use_audio=use_audio,
        keep_breaks=keep_breaks,
        punctuate=punctuate,
        length=length,
        threshold=threshold,
        min_sentences=min_sentences,
        max_words=max_words,
        chapters=chapters,
        chapter_words=chapter_words,
        title=title,
        speakers=speakers,
        llm=llm,
        llm_model=llm_model,
        llm_timeout=llm_timeout,
        llm_cache=llm_cache,
        asr_model=asr_model,
        encoding=encoding,
        device=device,
    )
    return segmenter(source, text=text, audio=audio)
