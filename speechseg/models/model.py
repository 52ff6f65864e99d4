"""A model: a folder of ONNX graphs with a manifest. Each part loads when it is first needed."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from speechseg.core.digests import digest, file_digest
from speechseg.core.layers import present
from speechseg.models.encoder import Encoder
from speechseg.models.fusion import Fusion
from speechseg.models.manifest import FUSION_GRAPH, read_manifest
from speechseg.models.runtime import damaged_model
from speechseg.models.sentence_ends import BlstmDetector
from speechseg.models.tagger import Tagger


class Model:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._device = device
        for name in self.manifest.files:
            if not (folder / name).is_file():
                raise damaged_model(folder / name)

    def knows(self, language: str) -> bool:
        return self.manifest.languages is None or language in self.manifest.languages

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.load(self.folder, self.manifest.encoder, self._device)

    @cached_property
    def fusion(self) -> Fusion:
        if self.manifest.fusion is None:
            raise damaged_model(self.folder / FUSION_GRAPH)
        return Fusion.load(self.folder, self.manifest.fusion)

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger.load(
            self.folder, present(self.manifest.tagger), self.manifest.sentences, self.encoder, self._device
        )

    @cached_property
    def blstm(self) -> BlstmDetector:
        return BlstmDetector(self.folder, self.manifest.sentences, self.encoder.tokenizer)

    @cached_property
    def text_identity(self) -> str:
        """For cache keys: all that the encoder's and the tagger's results depend on. Adapting leaves it as it is."""
        files = [file_digest(self.folder / name) for name in self.manifest.files if name != FUSION_GRAPH]
        return digest(files, self.manifest.model_dump(mode="json", include={"encoder", "sentences", "tagger"}))

    @cached_property
    def identity(self) -> str:
        fusion = self.manifest.fusion and file_digest(self.folder / FUSION_GRAPH)
        settings = self.manifest.model_dump(mode="json", include={"fusion", "languages", "pitch_tracker"})
        return digest(self.text_identity, fusion, settings)
