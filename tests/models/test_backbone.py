import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from speechseg import SpeechsegError
from speechseg.models.backbone import BUNDLED_BACKBONES, WEIGHTS, backbone_bytes, find_backbone, read_backbone


@given(levels=arrays(np.int8, array_shapes(min_dims=2, max_dims=2)))
def test_weights_come_back_exactly(levels, tmp_path):
    (tmp_path / WEIGHTS).write_bytes(backbone_bytes({"matrix": levels, "step": np.float32([0.1, 2])}))
    read = read_backbone(tmp_path)
    assert {name: values.tolist() for name, values in read.items()} == {
        "matrix": levels.tolist(),
        "step": np.float32([0.1, 2]).tolist(),
    }


def test_sixteen_levels_take_four_bits():
    levels = np.random.default_rng(0).integers(-8, 8, (400, 500), dtype=np.int8)
    assert 8 * len(backbone_bytes({"matrix": levels})) / levels.size < 4.2


def test_a_cut_file_and_a_missing_backbone_are_named(tmp_path):
    (tmp_path / WEIGHTS).write_bytes(backbone_bytes({"matrix": np.ones((9, 9), np.int8)})[:-50])
    with pytest.raises(SpeechsegError, match=r"weights\.npz: this backbone is damaged"):
        read_backbone(tmp_path)
    with pytest.raises(SpeechsegError, match=r"later-1234: .*upgrade"):
        find_backbone("later-1234", tmp_path)


def test_released_backbones_stay_as_they_are():
    """Stored models count on them by name."""
    for name in ["modernbert-base-16-3207dca5"]:
        assert name.endswith(hashlib.sha256((BUNDLED_BACKBONES / name / WEIGHTS).read_bytes()).hexdigest()[:8])
