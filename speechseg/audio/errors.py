"""What users are told about audio that cannot serve."""

from __future__ import annotations

from speechseg.errors import SpeechsegError


def unusable_audio(subject: object, cause: str) -> SpeechsegError:
    return SpeechsegError(
        subject, cause, "Replace it with a whole audio file, or pass --no-audio to go by the transcript."
    )


def short_audio(subject: object, sign: str) -> SpeechsegError:
    cure = "Check that it is whole and the same recording, or pass --no-audio."
    return SpeechsegError(subject, f"the audio is shorter than its transcript: {sign}", cure)
