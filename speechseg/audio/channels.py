"""Mixing channels into one."""

from __future__ import annotations

from functools import reduce

import numpy as np

from speechseg.core.arrays import Floats

# Of the channels' mean power. Unrelated channels keep half of it in their mix.
_CANCELLED = 0.15


def to_mono(channels: Floats) -> Floats:
    """Of a row for each channel. A miswired cable inverts one, and the plain mean would then be silence."""
    if len(channels) == 1:
        return np.asarray(channels[0])
    mixed = reduce(np.add, channels) / len(channels)
    if mixed @ mixed < _CANCELLED * np.einsum("ij,ij->", channels, channels) / len(channels):
        signs = np.where(channels @ channels[0] < 0, -1, 1).astype(channels.dtype)
        mixed = signs @ channels / len(channels)
    return np.asarray(mixed)
