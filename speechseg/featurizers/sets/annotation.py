"""Lemmas, tags, trees and coreference, by Stanza. Nothing is ever downloaded."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from speechseg.core.layers import Annotation, Tree
from speechseg.errors import SpeechsegError, import_extra
from speechseg.lang.english import ENGLISH
from speechseg.text.nonspeech import spoken_text
from speechseg.text.tokens import tokens

HOW_TO_GET_MODELS = "python -c \"import stanza; stanza.download('en')\""
_REQUIRES = {"tokenize": None, "pos": "tokenize", "lemma": "pos", "constituency": "pos", "coref": "tokenize"}


@dataclass(frozen=True)
class Annotator:
    folder: Path | None = None
    processors: tuple[str, ...] = ()

    @classmethod
    def find(cls, folder: str | None) -> Annotator:
        """In the named folder, which must have models, or else in Stanza's own, which need not."""
        if folder is None and find_spec("stanza") is None:
            return cls()
        default = import_extra("stanza.resources.common", "linguistics", "Stanza's models").DEFAULT_MODEL_DIR
        path = Path(folder or default).expanduser().absolute()
        found: list[str] = []
        for name, needed in _REQUIRES.items() if (path / "resources.json").is_file() else ():
            if any((path / "en" / name).glob("*.pt")) and needed in (None, *found):
                found.append(name)
        if folder and not found:
            cure = f"Give the folder with resources.json and en/ in it, as {HOW_TO_GET_MODELS} makes."
            raise SpeechsegError(folder, "it holds no English Stanza models", cure)
        return cls(path, tuple(found))

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("en/*/*.pt")) if self.folder and self.processors else []

    def __call__(self, sentences: Sequence[str]) -> Annotation:
        # Stanza parts sentences at blank lines, and would drop an empty one.
        texts = [" ".join(spoken_text(sentence).split()) or "." for sentence in sentences]
        stems = [list(map(ENGLISH.stem, tokens(text))) for text in texts]
        if not self.processors:
            return Annotation(stems)
        document = _pipeline(self)("\n\n".join(texts))
        if len(document.sentences) != len(texts):
            raise SpeechsegError(self.folder, "its tokenizer lost or split a sentence", "Use other Stanza models.")
        return from_stanza(document, self.processors, stems)


def from_stanza(document: Any, processors: Sequence[str], stems: list[list[str]]) -> Annotation:
    words = [sentence.words for sentence in document.sentences]
    lemmas = [[token for word in row for token in tokens(word.lemma or word.text)] for row in words]
    entities: list[list[str]] = [[] for _ in words]
    for chain in document.coref if "coref" in processors else ():
        for mention in chain.mentions:
            entities[mention.sentence].append(str(chain.index))
    return Annotation(
        lemmas if "lemma" in processors else stems,
        [[word.xpos for word in row] for row in words] if "pos" in processors else None,
        [_tree(sentence.constituency) for sentence in document.sentences] if "constituency" in processors else None,
        entities if "coref" in processors else None,
    )


def _tree(node: Any) -> Tree:
    return [node.label, *(_tree(child) for child in node.children if child.children)]


@lru_cache(maxsize=1)
def _pipeline(annotator: Annotator) -> Any:
    import stanza

    try:
        return stanza.Pipeline(
            "en",
            dir=str(annotator.folder),
            processors=",".join(annotator.processors),
            tokenize_no_ssplit=True,
            constituency_batch_size=200,
            download_method=None,
            verbose=False,
        )
    except Exception as error:  # Stanza and torch raise many kinds for a faulty model.
        raise SpeechsegError(
            annotator.folder,
            f"Stanza could not load these models ({str(error).partition(chr(10))[0]})",
            f"Fetch them again: {HOW_TO_GET_MODELS}",
        ) from error
