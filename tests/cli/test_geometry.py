import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("name, flag, size", [
    ("bilinear", cv2.INTER_LINEAR, (150, 31)), ("area", cv2.INTER_AREA, (25, 14)),
    ("nearest", cv2.INTER_NEAREST_EXACT, (201, 15))])
def test_resize_matches_opencv(fovea, photo, name, flag, size):
    result = fovea.compute("resize", photo, "--size", "%dx%d" % size, "--interpolation", name)
    assert_allclose(result.astype(int), cv2.resize(photo, size, interpolation=flag), atol=1)


def test_orientation_matches_numpy(fovea, photo):
    assert_array_equal(fovea.compute("transpose", photo), photo.swapaxes(0, 1))
    assert_array_equal(fovea.compute("flip", photo, "--direction", "vertical"), photo[::-1])
    assert_array_equal(fovea.compute("rotate", photo, "--degrees", -90), np.rot90(photo))
