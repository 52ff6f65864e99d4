"""A model: a folder of ONNX graphs with a manifest. Each part loads when it is first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from speechseg.core.arrays import Floats
from speechseg.core.digests import file_digest
from speechseg.models import encoder, fusion, sentence_ends
from speechseg.models.manifest import MANIFEST, read_manifest
from speechseg.models.runtime import damaged_model

BUNDLED = Path(__file__).parent / "bundled"
FILES = (encoder.GRAPH, encoder.TOKENIZER, sentence_ends.GRAPH, fusion.GRAPH, MANIFEST)


class Model:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._device = device
        for name in FILES:
            if not (folder / name).is_file() and (name != fusion.GRAPH or self.manifest.fusion):
                raise damaged_model(folder / name)

    @cached_property
    def encoder(self) -> encoder.Encoder:
        return encoder.Encoder.load(self.folder, self.manifest.encoder, self._device)

    @cached_property
    def fusion(self) -> fusion.Fusion:
        if self.manifest.fusion is None:
            raise damaged_model(self.folder / fusion.GRAPH)
        return fusion.Fusion(self.folder, self.manifest.fusion)

    @cached_property
    def _sentence_ends(self) -> sentence_ends.SentenceEnds:
        return sentence_ends.SentenceEnds(self.folder, self.manifest.sentences, self.encoder.tokenizer)

    def find_sentence_ends(self, words: Sequence[str], pauses: Floats, word_level: bool) -> list[int]:
        return self._sentence_ends(words, pauses, word_level)

    @cached_property
    def identities(self) -> dict[str, object]:
        """For cache keys: what each part's results depend on."""
        digests = {name: file_digest(self.folder / name) for name in FILES if (self.folder / name).is_file()}
        return {
            "encoder": [
                digests[encoder.GRAPH],
                digests[encoder.TOKENIZER],
                self.manifest.encoder.model_dump(mode="json"),
            ],
            "sentences": [
                digests[sentence_ends.GRAPH],
                digests[encoder.TOKENIZER],
                self.manifest.sentences.model_dump(),
            ],
            "whole": digests,
        }


def load_model(folder: str | Path | None = None, device: str = "cpu") -> Model:
    """The bundled model by default. One process loads a model once, unless its files change."""
    path = BUNDLED if folder is None else Path(folder).expanduser()
    stamps = tuple((path / name).stat().st_mtime_ns for name in FILES if (path / name).is_file())
    return _loaded(path.absolute(), device, stamps)


@lru_cache(maxsize=2)
def _loaded(folder: Path, device: str, stamps: tuple[int, ...]) -> Model:
    return Model(folder, device)
