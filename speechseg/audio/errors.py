"""What users are told about audio, or a Whisper model, that cannot serve."""

from __future__ import annotations

from speechseg.errors import SpeechsegError

MODEL_CURE = "Give --asr-model a Whisper model's name on huggingface.co, or its folder."


def unusable_audio(subject: object, cause: str) -> SpeechsegError:
    return SpeechsegError(
        subject, cause, "Replace it with a whole audio file, or pass --no-audio to go by the transcript."
    )


def short_audio(subject: object, sign: str) -> SpeechsegError:
    cure = "Check that it is whole and the same recording, or pass --no-audio."
    return SpeechsegError(subject, f"the audio is shorter than its transcript: {sign}", cure)


def unloadable(model: str, error: Exception) -> SpeechsegError:
    return SpeechsegError(model, f"this model could not be loaded ({first_line(error)})", MODEL_CURE)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
