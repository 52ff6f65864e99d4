"""Timing the words of a text against long audio that may hold other speech too.

The audio is recognised half a minute at a time, with a language model of the text itself. Runs of words that
agree with the text anchor it, and the words between two anchors are then forced into the audio between them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from speechseg.audio.chunking import quiet_chunks
from speechseg.audio.errors import short_audio
from speechseg.audio.load import open_waveform
from speechseg.audio.sphinx import RATE, SphinxAligner, TimedWord
from speechseg.core.document import AudioSource, Document
from speechseg.core.progress import audio_progress
from speechseg.core.transcript import Seconds
from speechseg.errors import SpeechsegError
from speechseg.lang.english.spelling import spoken_forms
from speechseg.text.matching import equal_runs
from speechseg.text.nonspeech import spoken_flags

_CHUNK_SECONDS = 30
_ANCHOR_WORDS = 3
_CONTEXT_WORDS = 2
_LONGEST_FORCED_SECONDS = 60
_MAX_SECONDS_PER_WORD = 1.0
_SLACK_SECONDS = 2.5
_MAX_WORDS_PER_SECOND = 7
_MIN_ANCHORED = 0.2
_MISSING_SHARE_TO_WARN = 0.05


class MismatchError(SpeechsegError):
    """The audio does not say the text."""


def align(document: Document, audio: AudioSource) -> tuple[Document, Seconds]:
    """The document with times on the words that were found, and the audio's duration."""
    texts = [word.text for word in document.words]
    said = [
        (index, form)
        for index, (text, spoken) in enumerate(zip(texts, spoken_flags(texts), strict=True))
        for form in (spoken_forms(text) if spoken else ())
    ]
    forms = [form[:100] for _, form in said]
    with open_waveform(audio, RATE) as waveform:
        if len(forms) > _MAX_WORDS_PER_SECOND * waveform.duration:
            raise short_audio(audio, f"{waveform.duration:.1f} s cannot hold {len(texts)} words")
        if not forms:
            raise _mismatch(audio, 0)
        aligner = SphinxAligner(waveform, forms)
        hypothesis: list[TimedWord] = []
        with audio_progress(f"aligning {audio.name}", waveform.duration) as report:
            for start, end in quiet_chunks(waveform, _CHUNK_SECONDS):
                hypothesis += aligner.recognise(start, end)
                report(end)
        timed = _anchors(forms, hypothesis)
        if (share := sum(map(bool, timed)) / len(forms)) < _MIN_ANCHORED:
            raise _mismatch(audio, share)
        last, reached = max((at, word.end) for at, word in enumerate(timed) if word)
        if len(forms) - last > max(20, 0.25 * len(forms), _MAX_WORDS_PER_SECOND * (waveform.duration - reached)):
            raise short_audio(audio, f"it ends {last / len(forms):.0%} of the way through the text")
        _fill_gaps(forms, timed, aligner, waveform.duration)

    words = [replace(word, start=None, end=None) for word in document.words]
    for index, group in groupby(zip(said, timed, strict=True), key=lambda pair: pair[0][0]):
        parts = [part for _, part in group]
        words[index] = replace(
            words[index], start=parts[0].start if parts[0] else None, end=parts[-1].end if parts[-1] else None
        )
    missing = timed.count(None) / len(timed)
    warnings = (
        [f"{missing:.0%} of the words were not found in {audio.name}"] if missing > _MISSING_SHARE_TO_WARN else []
    )
    return replace(document, words=tuple(words)).with_warnings(*warnings), waveform.duration


def _mismatch(audio: AudioSource, share: float) -> MismatchError:
    cause = f"only {share:.0%} of the text was found in it"
    return MismatchError(audio, cause, "Check that both are the same recording, in English.")


def _anchors(forms: Sequence[str], hypothesis: Sequence[TimedWord]) -> list[TimedWord | None]:
    runs = [
        run for run in equal_runs(forms, [word.word for word in hypothesis]) if run[2] >= min(_ANCHOR_WORDS, len(forms))
    ]
    places: list[int | None] = [None] * len(forms)
    for first, hypothesis_first, size in runs:
        places[first : first + size] = range(hypothesis_first, hypothesis_first + size)
    # Beside untranscribed speech the matching may scatter a run's last words, so runs grow back over them.
    used = set(places)
    for first, hypothesis_first, size in runs:
        for at, step in ((first + size, 1), (first - 1, -1)):
            place = at + hypothesis_first - first
            while 0 <= at < len(forms) and 0 <= place < len(hypothesis) and places[at] is None and place not in used:
                if forms[at] != hypothesis[place].word:
                    break
                places[at] = place
                used.add(place)
                at, place = at + step, place + step
    return [None if place is None else hypothesis[place] for place in places]


def _fill_gaps(forms: Sequence[str], timed: list[TimedWord | None], aligner: SphinxAligner, duration: Seconds) -> None:
    gaps = [list(run) for is_timed, run in groupby(range(len(timed)), key=lambda at: bool(timed[at])) if not is_timed]
    for gap in gaps:
        first, stop = max(0, gap[0] - _CONTEXT_WORDS), min(len(timed), gap[-1] + 1 + _CONTEXT_WORDS)
        before, after = ([word for word in side if word] for side in (timed[first : gap[0]], timed[gap[-1] + 1 : stop]))
        first, stop = gap[0] - len(before), gap[-1] + 1 + len(after)
        room = min(_LONGEST_FORCED_SECONDS, _SLACK_SECONDS + _MAX_SECONDS_PER_WORD * (stop - first))
        start = before[0].start if before else max(0.0, round(after[-1].end - room, 2))
        end = after[-1].end if after else min(duration, start + room)
        # More audio than the words could fill holds other speech, into which they must not be stretched.
        if end - start <= room + 0.01 and stop - first <= _MAX_WORDS_PER_SECOND * 2 * (end - start):
            timed[first:stop] = aligner.force(forms[first:stop], start, end) or timed[first:stop]
