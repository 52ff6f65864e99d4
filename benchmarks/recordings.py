"""Long recordings for the speed benchmarks: a TED talk, repeated to length at 44.1 kHz."""

from __future__ import annotations

import json
import re
from pathlib import Path

TALK = "ted_aligned/audio/barry_schwartz_on_the_paradox_of_choice"
RATE = 44100


def write_recording(talk: Path, hours: float, stem: Path, suffix: str = ".flac") -> None:
    import soundfile

    from speechseg.audio.load import open_waveform
    from speechseg.audio.sources import AudioFile

    words = [
        word for segment in json.loads(talk.with_suffix(".json").read_bytes())["segments"] for word in segment["words"]
    ]
    timed, total = [], 3600 * hours
    with (
        open_waveform(AudioFile(talk.with_suffix(".mp3")), RATE) as source,
        soundfile.SoundFile(stem.with_suffix(suffix), "w", RATE, 1) as sound,
    ):
        length = int(source.duration)
        for offset in range(0, int(total), length):
            for second in range(min(length, int(total) - offset)):
                sound.write(source.read(second, second + 1).clip(-1, 1))
            for word in words:
                times = {key: word[key] + offset for key in ("start", "end") if key in word}
                if times.get("end", 0) > total:
                    break
                timed.append({**word, **times})
    stem.with_suffix(".json").write_text(json.dumps({"segments": [{"words": timed}]}))


def write_alignment(stem: Path) -> int:
    """Turn the JSON into a text and an aligner's CTM of bare words, which lacks one in fifty. Give the word count."""
    words = json.loads(stem.with_suffix(".json").read_bytes())["segments"][0]["words"]
    stem.with_suffix(".json").unlink()
    stem.with_suffix(".txt").write_text(" ".join(word["word"].strip() for word in words))
    with stem.with_suffix(".ctm").open("w") as ctm:
        for number, word in enumerate(words):
            if "start" in word and "end" in word:
                said = number % 50 and re.sub(r"[^\w']", "", word["word"].lower())
                print("talk", 1, f"{word['start']:.2f} {word['end'] - word['start']:.2f}", said or "<unk>", file=ctm)
    return len(words)
