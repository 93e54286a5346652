import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("options, border", [
    ([], cv2.BORDER_REFLECT_101),
    (["--border", "constant"], cv2.BORDER_CONSTANT),
    (["--border", "replicate"], cv2.BORDER_REPLICATE),
    (["--border=symmetric"], cv2.BORDER_REFLECT),
])
def test_sobel(fovea, photo, options, border):
    gx, gy = fovea.compute("sobel", photo, *options, outputs=2)
    assert_array_equal(gx, cv2.Sobel(photo, cv2.CV_16S, 1, 0, borderType=border))
    assert_array_equal(gy, cv2.Sobel(photo, cv2.CV_16S, 0, 1, borderType=border))


@pytest.mark.parametrize("size", [3, 5])
def test_binomial_gaussian(fovea, photo, size):
    assert_array_equal(fovea.compute("gaussian", photo, "--kernel", size),
                       cv2.GaussianBlur(photo, (size, size), 0))


def test_sigma_alone_chooses_the_kernel(fovea, photo):
    expected = cv2.GaussianBlur(photo.astype(float), (19, 19), 3).round()
    assert np.abs(fovea.compute("gaussian", photo, "--sigma", 3) - expected).max() <= 1


@pytest.mark.parametrize("value, blurred", [("16", [12, 12, 12]), ("4,8,16", [3, 6, 12])])
def test_value_alone_means_a_constant_border(fovea, value, blurred):
    black = np.zeros((1, 1, 3), np.uint8)
    assert fovea.compute("gaussian", black, "--value", value).tolist() == [[blurred]]


@pytest.mark.parametrize("name, weight", [("gaussian", 1 / 4), ("box", 1 / 9)])
def test_a_float64_impulse_is_not_rounded_away(fovea, name, weight):
    assert fovea.compute(name, np.pad([[1.0]], 2))[2, 2] == pytest.approx(weight)


def test_box(fovea, photo):
    difference = fovea.compute("box", photo, "--kernel", 9).astype(int) - cv2.blur(photo, (9, 9))
    assert np.abs(difference).max() <= 1


@pytest.mark.parametrize("size", [3, 5, 9])
def test_median(fovea, photo, size):
    assert_array_equal(fovea.compute("median", photo, "--kernel", size),
                       cv2.medianBlur(photo, size))


@pytest.mark.parametrize("name", ["dilate", "erode"])
@pytest.mark.parametrize("shape, kind", [
    ("rectangle", cv2.MORPH_RECT), ("cross", cv2.MORPH_CROSS), ("disc", cv2.MORPH_ELLIPSE)])
def test_morphology(fovea, photo, name, shape, kind):
    assert_array_equal(fovea.compute(name, photo, "--kernel", 7, "--shape", shape),
                       getattr(cv2, name)(photo, cv2.getStructuringElement(kind, (7, 7))))


@pytest.mark.parametrize("width, height, sigmas", [(9, 3, (2, 0.7)), (1, 15, (1, 3))])
def test_gaussian_with_a_size_and_sigma_for_each_axis(fovea, photo, width, height, sigmas):
    expected = cv2.GaussianBlur(photo.astype(float), (width, height), sigmas[0], None, sigmas[1])
    actual = fovea.compute("gaussian", photo, "--kernel", f"{width}x{height}",
                           "--sigma", f"{sigmas[0]},{sigmas[1]}")
    assert np.abs(actual - expected.round()).max() <= 1


@pytest.mark.parametrize("size", [(3, 7), (9, 9), (11, 21)])
def test_gaussian_with_opencvs_kernel(fovea, photo, size):
    image = photo.astype(np.float32)
    actual = fovea.compute("gaussian", image, "--kernel", "%dx%d" % size, "--opencv-kernel")
    assert np.abs(actual - cv2.GaussianBlur(image, size, 0)).max() < 1e-3


@pytest.mark.parametrize("name, operation", [
    ("open", cv2.MORPH_OPEN), ("close", cv2.MORPH_CLOSE), ("morph-gradient", cv2.MORPH_GRADIENT),
    ("top-hat", cv2.MORPH_TOPHAT), ("black-hat", cv2.MORPH_BLACKHAT)])
@pytest.mark.parametrize("shape, kind, iterations", [
    ("rectangle", cv2.MORPH_RECT, 3), ("disc", cv2.MORPH_ELLIPSE, 2)])
def test_compound_morphology(fovea, photo, name, operation, shape, kind, iterations):
    element = cv2.getStructuringElement(kind, (5, 3))
    assert_array_equal(
        fovea.compute(name, photo, "--kernel", "5x3", "--shape", shape, "--iterations", iterations),
        cv2.morphologyEx(photo, operation, element, iterations=iterations))
