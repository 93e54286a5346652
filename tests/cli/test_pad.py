import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

MODES = {"constant": "constant", "replicate": "edge", "reflect": "reflect",
         "symmetric": "symmetric", "wrap": "wrap"}


@pytest.mark.parametrize("border", MODES)
def test_tensor_matches_numpy(fovea, rng, border):
    tensor = rng.standard_normal((2, 3, 5, 4)).astype(np.float32)
    padded = fovea.compute("pad", tensor, "--widths", "0:1,2:0,7:6,1:1", "--border", border)
    assert_array_equal(padded, np.pad(tensor, [(0, 1), (2, 0), (7, 6), (1, 1)], MODES[border]))


def test_image_takes_a_color(fovea, photo):
    Image.fromarray(photo).save("in.png")
    padded = fovea.compute("pad", "in.png", "--widths", "1:2,3:4", "--value", "9,8,7")
    assert_array_equal(padded[1:-2, 3:-4], photo)
    assert padded[0, 0].tolist() == [9, 8, 7]


def test_channel_widths_are_optional(fovea, photo):
    padded = fovea.compute("pad", photo, "--widths", "1:2,3:4", "--value", 5)
    assert_array_equal(padded, np.pad(photo, [(1, 2), (3, 4), (0, 0)], constant_values=5))
    assert "3 dimensions" in fovea.get_error("pad", photo, "--widths", "1:2", "-o", "out.npy")
