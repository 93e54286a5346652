from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

PHOTOS = Path(__file__).resolve().parents[2] / "photos"


@pytest.fixture(scope="module")
def camera():
    return cv2.imread(str(PHOTOS / "camera.png"), cv2.IMREAD_GRAYSCALE)[40:341, 100:433].copy()


@pytest.mark.parametrize("given, result", [("i2", "i2"), ("i8", "i4"), ("f8", "f4")])
def test_magnitude(fovea, rng, given, result):
    gx, gy = rng.integers(0, 200, (2, 9, 37))
    length = fovea.compute("magnitude", gx.astype(given), gy.astype(given))
    assert length.dtype == result
    assert_allclose(length, np.hypot(gx, gy), atol=1e-3 if result == "f4" else 1)


def test_l1_magnitude(fovea, rng):
    gx, gy = rng.integers(-999, 999, (2, 9, 37), np.int16)
    assert_array_equal(fovea.compute("magnitude", gx, gy, "--norm", "l1"), abs(gx) + abs(gy))


@pytest.mark.parametrize("options, expected", [
    ([], [0, 32, 64, 160]), (["--range", "unsigned"], [0, 45, 90, 45])])
def test_phase(fovea, options, expected):
    gx, gy = np.array([[5, 5, 0, -5]]), np.array([[0, 5, 5, -5]])
    assert fovea.compute("phase", gx, gy, *options).tolist() == [expected]


@pytest.mark.parametrize("norm", ["l1", "l2"])
@pytest.mark.parametrize("size, low, high", [(3, 50, 150), (5, 600, 1800), (7, 8000, 24000)])
def test_canny_gives_opencvs_edges(fovea, camera, size, low, high, norm):
    edges = fovea.compute(
        "canny", camera, "--low", low, "--high", high, "--kernel", size, "--norm", norm)
    assert edges.any()
    assert_array_equal(edges, cv2.Canny(camera, low, high, None, size, norm == "l2"))


@pytest.mark.parametrize("threshold", [0, 20, 70])
def test_fast_gives_opencvs_corners(fovea, camera, threshold):
    expected = cv2.FastFeatureDetector_create(threshold).detect(camera)
    corners = fovea.compute("fast", camera, "--threshold", threshold)
    assert corners.tolist() == [[*corner.pt, corner.response] for corner in expected]


def test_fast_spreads_corners_over_cells(fovea, camera):
    corners = fovea.compute("fast", camera, "--cell", "64x64", "--count", 1, "--low-threshold", 0)
    faint = cv2.FastFeatureDetector_create(0).detect(camera)
    cells = {(corner.pt[0] // 64, corner.pt[1] // 64) for corner in faint}
    assert sorted((x // 64, y // 64) for x, y, _ in corners) == sorted(cells)


@pytest.mark.parametrize("command", ["fast", "corners"])
def test_a_flat_image_has_no_corners(fovea, command):
    assert fovea.compute(command, np.full((20, 30), 9, np.uint8)).shape == (0, 3)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_components_are_opencvs(fovea, camera, connectivity):
    mask = (camera > 127).astype(np.uint8)
    _, expected = cv2.connectedComponentsWithAlgorithm(mask, connectivity, cv2.CV_32S, cv2.CCL_WU)
    assert_array_equal(fovea.compute("components", mask, "--connectivity", connectivity), expected)


@pytest.mark.parametrize("measure", ["shi-tomasi", "harris"])
@pytest.mark.parametrize("count, spacing, block, size", [
    (100, 10, 3, 3), (0, 4.5, 2, 3), (50, 0, 7, 5), (50, 20, 5, 7)])
def test_corners_are_opencvs(fovea, camera, measure, count, spacing, block, size):
    expected, scores = cv2.goodFeaturesToTrackWithQuality(
        camera, count, 0.02, spacing, None, blockSize=block, gradientSize=size,
        useHarrisDetector=measure == "harris")
    corners = fovea.compute("corners", camera, "--measure", measure, "--count", count, "--quality",
                            0.02, "--spacing", spacing, "--block", block, "--kernel", size)
    assert set(map(tuple, corners[:, :2])) == set(map(tuple, expected[:, 0]))
    assert_allclose(corners[:, 2], scores.ravel(), rtol=1e-3)


def test_corners_are_refined_as_by_opencv(fovea, camera):
    start = fovea.compute("corners", camera, "--count", 100)[:, :2].copy()
    expected = cv2.cornerSubPix(camera, start.copy(), (5, 5), (-1, -1), (3, 40, 0.001))
    errors = abs(fovea.compute("corners", camera, "--count", 100, "--refine", 5)[:, :2] - expected)
    assert np.median(abs(expected - start)) > 0.1
    assert np.quantile(errors, 0.95) < 0.01


@pytest.mark.parametrize("name", ["canny", "fast", "corners", "components", "histogram"])
def test_integral_float64_values_are_read_as_u8(fovea, gray, name):
    assert np.array_equal(fovea.compute(name, gray * 1.0), fovea.compute(name, gray))
