"""A finished transcript as a string, a file, or chunks."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from speechseg.api.inputs import PathLike, options_of
from speechseg.core.transcript import Chunk, Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.writers import WRITERS, format_names
from speechseg.io.writers.extras import Extras
from speechseg.models.chapters.topics import topic_changes
from speechseg.models.registry import ModelChoice
from speechseg.settings import Options
from speechseg.text.chunking import TokenLimits, make_chunks


def render(
    transcript: Transcript,
    format: str = "txt",
    *,
    timestamps: bool = False,
    link: str | None = None,
    cues: Literal["paragraph", "subtitle"] = "paragraph",
) -> str:
    """A transcript as a string.

    Args:
        transcript: What `paragraph` gave.
        format: txt, md, html, json, jsonl, vtt, srt, textgrid or chapters.
        timestamps: Put a time before each paragraph.
        link: The address of the online video, into which each time becomes a link.
        cues: For vtt and srt: a cue for each paragraph, or short subtitles.

    >>> import speechseg
    >>> transcript = speechseg.paragraph([{"text": "Good morning.", "start": 61.0, "end": 62.5}])
    >>> print(speechseg.render(transcript, "srt").strip())
    1
    00:01:01,000 --> 00:01:02,500
    Good morning.
    """
    content = _content(transcript, format, options_of(timestamps=timestamps, link=link, cues=cues))
    if not isinstance(content, str):
        raise SpeechsegError(f"format '{format}'", "it is not text", "Write it to a file with save().")
    return content


def save(
    transcript: Transcript,
    path: PathLike,
    *,
    timestamps: bool = False,
    link: str | None = None,
    cues: Literal["paragraph", "subtitle"] = "paragraph",
) -> None:
    """Write a transcript to a file, replacing any of that name.

    Args:
        transcript: What `paragraph` gave.
        path: Its suffix names the format: one of those of `render`, or docx. The list of chapters is .chapters.txt.
        timestamps: Put a time before each paragraph.
        link: The address of the online video, into which each time becomes a link.
        cues: For vtt and srt: a cue for each paragraph, or short subtitles.

    >>> import pathlib, speechseg, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     speechseg.save(speechseg.paragraph(text="Good morning."), f"{folder}/talk.txt")
    ...     pathlib.Path(folder, "talk.txt").read_text()
    'Good morning.\\n'
    """
    path = Path(path).expanduser()
    format = "chapters" if path.name.lower().endswith(WRITERS["chapters"].suffix) else path.suffix
    write_atomically(path, _content(transcript, format, options_of(timestamps=timestamps, link=link, cues=cues)))


def chunks(
    transcript: Transcript,
    max_tokens: int | None = None,
    min_tokens: int | None = None,
    *,
    count_tokens: Callable[[str], int] | None = None,
) -> list[Chunk]:
    """Passages for retrieval. Long paragraphs are split and short ones merged, where the topic most likely changes.

    Args:
        transcript: What `paragraph` gave.
        max_tokens: No chunk has more, unless it is a single word. Without either limit, a chunk is a paragraph.
        min_tokens: No chunk has fewer, where the text allows. It is half of `max_tokens` by default; 0 never merges.
        count_tokens: Your own tokenizer's count for a text. By default the bundled model's word pieces are counted.

    >>> import speechseg
    >>> transcript = speechseg.paragraph(text="We begin here. Then we go on. Now we end.")
    >>> [chunk.text for chunk in speechseg.chunks(transcript, max_tokens=5)]
    ['We begin here.', 'Then we go on.', 'Now we end.']
    """
    _check(transcript)
    options = options_of(max_tokens=max_tokens, min_tokens=min_tokens)
    if not (options.max_tokens or options.min_tokens):
        return make_chunks(transcript)
    count = count_tokens or ModelChoice().for_language(transcript.language).encoder.count_tokens
    shortest = (options.max_tokens or 0) // 2 if options.min_tokens is None else options.min_tokens
    return make_chunks(transcript, TokenLimits(count, options.max_tokens, shortest, topic_changes))


def _content(transcript: Transcript, format: str, options: Options) -> str | bytes:
    _check(transcript)
    name, *others = format_names([format])
    if others:
        raise SpeechsegError(f"format '{format}'", "it names several formats", "Give one at a time.")
    return WRITERS[name].write(transcript, Extras(options.timestamps, link=options.link, cues=options.cues))


def _check(transcript: object) -> None:
    if not isinstance(transcript, Transcript):
        raise SpeechsegError("transcript", f"it is a {type(transcript).__name__}", "Pass what paragraph() returns.")
