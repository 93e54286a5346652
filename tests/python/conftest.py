import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(21)


@pytest.fixture
def gray(rng):
    return rng.integers(0, 256, (48, 64), dtype=np.uint8)


@pytest.fixture
def color(rng):
    return rng.integers(0, 256, (48, 64, 3), dtype=np.uint8)
