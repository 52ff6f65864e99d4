"""A backbone: a folder with a tokenizer, and frozen weights that several graphs share.

Its name ends in a digest of its weights. A bundled one never changes, so a stored model may count on it by name.
"""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from speechseg.errors import SpeechsegError

BUNDLED_BACKBONES = Path(__file__).parent / "bundled" / "backbones"
WEIGHTS = "weights.npz"
EMBEDDINGS = "embeddings"
Weights: TypeAlias = dict[str, NDArray[Any]]
_SHAPE = ":shape"


def named_backbone(name: str, folder: Path | None = None) -> Path | None:
    """By its path from `folder` or the working folder, or by a bundled one's name."""
    paths = (folder or Path.cwd()) / Path(name).expanduser(), BUNDLED_BACKBONES / name
    return next((path for path in paths if (path / WEIGHTS).is_file()), None)


def find_backbone(name: str, folder: Path) -> Path:
    """In the model's own folder, or else among the bundled ones."""
    if found := named_backbone(name, folder):
        return found
    cause = "the model needs this backbone, which is neither in its folder nor part of this speechseg"
    raise SpeechsegError(folder / name, cause, "Copy the model's folder again, or upgrade speechseg.")


def read_layers(folder: Path, count: int | None = None) -> Weights:
    """Those of all the layers, or of the lowest few."""

    def is_wanted(name: str) -> bool:
        number = name.partition(".")[0]
        return (count is None or int(number) < count) if number.isdigit() else name == f"{EMBEDDINGS}.norm"

    return read_backbone(folder, is_wanted)


@lru_cache(1)
def read_embeddings(folder: Path) -> Weights:
    return read_backbone(folder, lambda name: name == EMBEDDINGS)


def read_backbone(folder: Path, is_wanted: Callable[[str], bool] = lambda _: True) -> Weights:
    path = folder / WEIGHTS
    try:
        with np.load(path) as stored:
            names = [name for name in stored if is_wanted(name.removesuffix(_SHAPE))]
            shapes = {name.removesuffix(_SHAPE): stored[name] for name in names if name.endswith(_SHAPE)}
            weights = {name: stored[name] for name in names if name.removesuffix(_SHAPE) not in shapes}
            # One large block goes back to the system when it is freed, and many small ones do not.
            space = np.empty(sum(shape.prod() for shape in shapes.values()), np.int8)
            for name, shape in shapes.items():
                own, space = np.split(space, [shape.prod()])
                own[:] = np.frombuffer(zlib.decompress(stored[name], bufsize=len(own)), np.int8)
                weights[name] = own.reshape(shape)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise SpeechsegError(path, "this backbone is damaged", "Copy it again, or reinstall speechseg.") from error
    return weights


def backbone_bytes(weights: Mapping[str, NDArray[Any]]) -> bytes:
    """The int8 matrices hold small numbers, which a Huffman code stores in about four bits each."""
    stored: dict[str, Any] = dict(weights)
    for name, values in weights.items():
        if values.dtype == np.int8:
            # Noise has no repeats worth coding, and looking for them costs a tenth more space.
            coder = zlib.compressobj(memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
            stored[name] = np.frombuffer(coder.compress(values.tobytes()) + coder.flush(), np.uint8)
            stored[name + _SHAPE] = np.array(values.shape)
    np.savez(buffer := io.BytesIO(), **stored)
    return buffer.getvalue()
