"""Converting a Whisper model from the layout of transformers to CTranslate2's."""

from __future__ import annotations

import json
import logging
import tempfile
from contextlib import suppress
from pathlib import Path

from speechseg.audio.errors import MODEL_CURE, unloadable
from speechseg.errors import SpeechsegError, import_extra

_log = logging.getLogger(__name__)


def import_converter(model: str) -> None:
    for module in ("torch", "transformers"):
        import_extra(module, "asr", f"converting {model}, which has no ready build")


def check_is_whisper(model: str, folder: Path) -> None:
    with suppress(OSError, ValueError, AttributeError):
        if json.loads((folder / "config.json").read_bytes()).get("model_type") == "whisper":
            return
    raise SpeechsegError(model, "it is not a Whisper model", MODEL_CURE)


def convert(model: str, source: Path, target: Path) -> Path:
    check_is_whisper(model, source)
    import_converter(model)
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    _log.info("Converting %s for faster-whisper. This is done once, into %s", model, target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            made = Path(scratch, "model")
            TransformersConverter(str(source)).convert(str(made), quantization="int8")
            transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(made / "tokenizer.json"))
            transformers.AutoFeatureExtractor.from_pretrained(source).to_json_file(made / "preprocessor_config.json")
            # Another worker may have finished first.
            with suppress(OSError):
                made.rename(target)
    except (OSError, ValueError) as error:
        raise unloadable(model, error) from error
    return target
