"""The features of recordings, as a DataFrame."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

import pandas as pd

from speechseg.api.inputs import PathLike, Source, documents_of, options_of, warn
from speechseg.audio.sources import AudioLike
from speechseg.batch.tables import TableRequest
from speechseg.featurizers.export import about
from speechseg.featurizers.sets.dataset import Example
from speechseg.settings import Linguistics


def features(
    inputs: Source = None,
    *,
    text: str | None = None,
    audio: AudioLike | None = None,
    level: Literal["word", "sentence", "frame"] = "sentence",
    groups: str | Sequence[str] = (),
    model: PathLike | None = None,
    language: str | None = None,
    use_audio: bool = True,
    keep_breaks: bool = False,
    asr_model: PathLike | None = None,
    encoding: str | None = None,
    stanza_models: PathLike | None = None,
    language_model: PathLike | None = None,
) -> pd.DataFrame:
    """A row for each sentence, word or frame. The table's `attrs` hold the units.

    Args:
        inputs: Files or folders, or one transcript in memory, as for `paragraph`.
        text: A string of prose, in place of `inputs`.
        audio: The sound of one recording, as a path, a binary file object, or `(samples, rate)`.
        level: What a row stands for. A frame is 10 ms.
        groups: Feature sets of Lai et al., such as "prosody" or "lex.all", in place of the usual columns.
        model: A bundled model's name, or a model folder. By default the language chooses.
        language: A code such as "de". By default it is detected.
        use_audio: False goes by the transcript and its times alone.
        keep_breaks: End a sentence at each of the input's own paragraph breaks.
        asr_model: The Whisper model for audio alone, by name or folder.
        encoding: The encoding of transcript files. By default it is detected.
        stanza_models: Stanza's model folder, for `groups`.
        language_model: An ARPA or KenLM binary model, for the group "lm".

    >>> import speechseg
    >>> speechseg.features(text="We begin here. Then we end now.")["word_count"].tolist()
    [3, 4]
    """
    options = options_of(
        model=model,
        language=language,
        use_audio=use_audio,
        keep_breaks=keep_breaks,
        asr_model=asr_model,
        encoding=encoding,
    )
    names = [groups] if isinstance(groups, str) else groups
    request = TableRequest.of(options, level, names, Linguistics.of(stanza_models, language_model))
    warn(request.warning)

    def examples() -> Iterator[Example]:
        for document in map(request.pipeline, documents_of(inputs, text, audio, options)):
            warn(document.with_warnings(*filter(None, [request.check(document)])).warning)
            yield request.collect(document)

    columns, tables = request.tables(list(examples()))
    table = pd.concat(tables, ignore_index=True)
    table.attrs = about(columns)
    return table
