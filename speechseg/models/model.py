"""A model: a folder of ONNX graphs with a manifest. Each part loads when it is first needed."""

from __future__ import annotations

from functools import cached_property, lru_cache
from pathlib import Path

from speechseg.core.digests import digest, file_digest
from speechseg.models.backbone import WEIGHTS, find_backbone
from speechseg.models.encoder import Encoder
from speechseg.models.fusion import Fusion
from speechseg.models.manifest import BUNDLED, ENCODER_GRAPH, FUSION_GRAPH, read_manifest
from speechseg.models.runtime import Graph, damaged_model, graph_function
from speechseg.models.tagger import Tagger
from speechseg.models.tokens import TOKENIZER


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        for name in self.manifest.files:
            if not (folder / name).is_file():
                raise damaged_model(folder / name)
        self.backbone = find_backbone(self.manifest.backbone, folder) if self.manifest.backbone else None

    def knows(self, language: str) -> bool:
        return self.manifest.languages is None or language in self.manifest.languages

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.load(self.folder, self.manifest.encoder, self.backbone)

    @cached_property
    def fusion(self) -> Fusion:
        if self.manifest.fusion is None:
            raise damaged_model(self.folder / FUSION_GRAPH)
        return Fusion.load(self.folder, self.manifest.fusion)

    @cached_property
    def tagger(self) -> Tagger:
        if self._lender:
            return self._lender.tagger
        manifest, encoder = self.manifest, self.encoder
        graph: Graph = encoder.graph
        if manifest.tagger.graph != ENCODER_GRAPH:
            graph = graph_function(self.folder / manifest.tagger.graph, self.backbone)
        return Tagger(graph, encoder.tokenizer, manifest.encoder.special, manifest.tagger, manifest.sentences)

    def count_tokens(self, text: str) -> int:
        """For chunks. A lender's tokenizer suits the model's languages, where the backbone's cuts them too fine."""
        return (self._lender or self).encoder.count_tokens(text)

    @property
    def own_files(self) -> list[str]:
        """What a copy of the model must hold beside its manifest. A bundled backbone is there in every release."""
        has_own = self.backbone and self.backbone.parent == self.folder
        return [*self.manifest.files, *(f"{self.manifest.backbone}/{name}" for name in (WEIGHTS, TOKENIZER) if has_own)]

    @cached_property
    def _lender(self) -> Model | None:
        name = self.manifest.tagger.model
        return load_model(BUNDLED[name]) if name else None

    @cached_property
    def text_identity(self) -> str:
        """For cache keys: all that the encoder's and the tagger's results depend on. Adapting leaves it as it is."""
        files = [file_digest(self.folder / name) for name in self.manifest.files if name != FUSION_GRAPH]
        settings = self.manifest.model_dump(mode="json", include={"backbone", "encoder", "sentences", "tagger"})
        return digest(files, settings, self._lender and self._lender.text_identity)

    @cached_property
    def identity(self) -> str:
        fusion = self.manifest.fusion and file_digest(self.folder / FUSION_GRAPH)
        settings = self.manifest.model_dump(mode="json", include={"fusion", "languages", "pitch_tracker"})
        return digest(self.text_identity, fusion, settings)


def load_model(folder: Path) -> Model:
    """One process loads a model once, unless its files change."""
    stamps = tuple(file.stat().st_mtime_ns for file in sorted(folder.glob("*")) if file.suffix in (".json", ".onnx"))
    return _loaded(folder, stamps)


@lru_cache(maxsize=4)
def _loaded(folder: Path, stamps: tuple[int, ...]) -> Model:
    return Model(folder)
