import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def test_histogram(fovea, gray):
    assert_array_equal(fovea.compute("histogram", gray), np.bincount(gray.ravel(), minlength=256))
    assert_array_equal(fovea.compute("histogram", gray, "--bins", 7, "--low", 9, "--high", 300),
                       np.histogram(gray, 7, (9, 300))[0])


def test_equalize(fovea, gray):
    assert_array_equal(fovea.compute("equalize", gray), cv2.equalizeHist(gray))


@pytest.mark.parametrize("clip, tiles", [(3, (8, 8)), (40, (2, 5)), (0, (1, 3)), (2, (67, 1))])
def test_clahe(fovea, gray, clip, tiles):
    result = fovea.compute("clahe", gray, "--clip", clip, "--tiles", "%dx%d" % tiles)
    difference = result.astype(int) - cv2.createCLAHE(clip, tiles).apply(gray)
    assert np.abs(difference).max() <= 1
    # Tiles of one column make every blend a tie, which OpenCV sends to even and Fovea up.
    assert difference.min() == 0 if tiles[0] == gray.shape[1] else abs(difference.mean()) < 0.1


def test_integral(fovea, gray):
    sums, squares = cv2.integral2(gray)
    assert_array_equal(fovea.compute("integral", gray), sums)
    assert_array_equal(fovea.compute("integral", gray, "--squared", "--type", "u64"), squares)


def test_integral_that_could_overflow_is_rejected(fovea):
    black = np.zeros((300, 300), np.uint8)
    assert "use U64" in fovea.get_error("integral", black, "--squared", "-o", "sums.npy")


def test_integral_of_the_widest_image(fovea):
    sums = fovea.compute("integral", np.ones((2, 65535), np.uint8))
    assert np.array_equal(sums, np.outer(range(3), range(65536)))


def test_histogram_of_int64_beyond_a_byte(fovea):
    assert fovea.compute("histogram", np.array([[1, 300, 301]]))[:2].tolist() == [1, 2]
