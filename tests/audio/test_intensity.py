import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.audio.intensity import intensity_db, window_reach


@given(st.floats(40, 400), st.floats(-0.5, 0.5), st.integers(0, 1000))
def test_it_is_praats_own_intensity(floor, offset, seed):
    draw = np.random.default_rng(seed)
    samples = offset + draw.normal(0, 0.1, 4000) * np.repeat(draw.uniform(0.01, 1, 20) ** 3, 200)
    # An odd count of samples puts Praat's frames on samples, and not between two.
    sound = parselmouth.Sound(samples[:-1], 8000)
    praat = sound.to_intensity(floor, 0.01)
    first = round((praat.t1 - sound.x1) * 8000) - window_reach(8000, floor)
    ours = intensity_db(np.pad(samples, 80, "edge")[80 + first :], 8000, floor, 80)[: praat.nx]
    assert ours[1:-1] == pytest.approx(np.maximum(praat.values[0], 0)[1:-1], abs=0.001)
