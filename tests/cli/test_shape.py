import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

MODES = {"external": cv2.RETR_EXTERNAL, "list": cv2.RETR_LIST, "tree": cv2.RETR_TREE}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("corners", [False, True])
def test_contours_equal_opencvs(fovea, mode, corners):
    noise = np.random.default_rng(1).random((200, 300), np.float32)
    rings = np.hypot(*np.mgrid[-100:100, -100:100]) % 9 < 5
    parts = [noise < np.linspace(0.05, 0.95, 300), cv2.blur(noise, (5, 5)) < 0.5, rings]
    mask = np.hstack(parts).astype(np.uint8)
    method = cv2.CHAIN_APPROX_SIMPLE if corners else cv2.CHAIN_APPROX_NONE
    contours = cv2.findContours(mask, MODES[mode], method)[0]
    expected = [(index, *point) for index, points in enumerate(contours) for point in points[:, 0]]
    flags = ["--corners"] * corners
    assert_array_equal(fovea.compute("contours", mask, "--mode", mode, *flags), expected)


def test_every_point_is_listed_when_they_exceed_the_initial_capacity(fovea):
    stripes = np.zeros((1100, 500), np.uint8)
    stripes[::2] = 1
    rows = fovea.compute("contours", stripes)
    assert_array_equal(np.bincount(rows[:, 0]), [2 * 500 - 2] * 550)


def test_an_empty_mask_has_no_contours(fovea):
    assert fovea.compute("contours", np.zeros((4, 5), np.uint8)).shape == (0, 3)
