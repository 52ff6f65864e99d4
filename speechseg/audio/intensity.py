"""Praat's intensity contour, as matrix products: the same values in a third of the time."""

from __future__ import annotations

import numpy as np

from speechseg.core.arrays import Floats

_PERIODS = 6.4
_KAISER_BETA = 2 * np.pi**2 + 0.5
_REFERENCE_POWER = 4e-10


def window_reach(rate: int, floor: float) -> int:
    """The samples on each side of a frame's centre, for a voice whose lowest pitch is `floor`."""
    return int(_half_window(rate, floor))


def _half_window(rate: int, floor: float) -> float:
    return _PERIODS / 2 / floor * rate


def intensity_db(samples: Floats, rate: int, floor: float, hop: int) -> Floats:
    """A frame every `hop` samples, the first `window_reach` in. Digital silence is 0 dB, where Praat gives -300."""
    reach = window_reach(rate, floor)
    places = np.arange(-reach, reach + 1) / _half_window(rate, floor)
    window = np.i0(_KAISER_BETA * np.sqrt(1 - np.minimum(places**2, 1)))
    wide = samples.astype(float)
    # Each frame is taken from its own plain mean, which removes a recorder's offset.
    means, weighted = (_window_means(wide, weights, hop) for weights in (np.ones(len(window)), window))
    power = _window_means(wide**2, window, hop) - 2 * means * weighted + means**2
    return np.asarray(10 * np.log10(np.maximum(power / _REFERENCE_POWER, 1)))


def _window_means(values: Floats, weights: Floats, hop: int) -> Floats:
    """Both are cut into pieces of one hop, so that no frame is copied out."""
    frames = (len(values) - len(weights)) // hop + 1
    pieces, parts = (np.pad(one, (0, -len(one) % hop)).reshape(-1, hop) for one in (values, weights / weights.sum()))
    return np.asarray(sum(products[at : at + frames] for at, products in enumerate(parts @ pieces.T)))
