"""OpenCV rounds positions to 1/32 pixel, so images are compared at such positions, and positions
are read from a ramp whose pixels hold their own coordinates."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

BORDERS = {"constant": cv2.BORDER_CONSTANT, "replicate": cv2.BORDER_REPLICATE,
           "reflect": cv2.BORDER_REFLECT_101, "symmetric": cv2.BORDER_REFLECT,
           "wrap": cv2.BORDER_WRAP}
SIZE = (160, 120)
RAMP = np.dstack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1]))).astype(np.float32)
CAMERA = np.array([[120, 0, 81.5], [0, 118, 58.2], [0, 0, 1]])
NEW_CAMERA = np.array([[135, 0, 78], [0, 135, 61], [0, 0, 1.0]])
ROTATION = cv2.Rodrigues(np.array([0.02, -0.03, 0.05]))[0]
COEFFICIENTS = np.array([-0.28, 0.09, 0.002, -0.001, -0.01, 0.03, -0.004, 0.002,
                         0.003, -0.001, -0.002, 0.0015, 0.04, -0.03])
LENSES = [("pinhole", 4), ("pinhole", 5), ("pinhole", 8), ("pinhole", 12), ("pinhole", 14),
          ("fisheye", 4)]


def format_option(name, values):
    return f"--{name}=" + ",".join(repr(float(value)) for value in np.ravel(values))


def format_calibration(lens, count):
    return ["--lens", lens, format_option("camera", CAMERA),
            format_option("distortion", COEFFICIENTS[:count]),
            format_option("rotation", ROTATION), format_option("new-camera", NEW_CAMERA)]


def assert_positions(actual, expected, tolerance):
    is_inside = np.all((expected > 0) & (expected < np.array(SIZE) - 1), axis=2)
    assert is_inside.mean() > 0.5
    assert_allclose(actual[is_inside], expected[is_inside], rtol=0, atol=tolerance)


@pytest.mark.parametrize("options", [[], ["--prepared"]])
@pytest.mark.parametrize("border", BORDERS)
def test_remap(fovea, photo, rng, border, options):
    map_x, map_y = (rng.integers(-1000, 3000, (2, 30, 50)) / 32).astype(np.float32)
    result = fovea.compute("remap", photo, map_x, map_y, "--border", border, *options)
    expected = cv2.remap(photo, map_x, map_y, cv2.INTER_LINEAR, borderMode=BORDERS[border])
    assert_allclose(result.astype(int), expected, rtol=0, atol=1)


def test_nearest_with_a_value(fovea):
    row, map_x = np.array([[10, 20, 30]], np.uint16), np.array([[0.4, 1.5, 2.5]])
    result = fovea.compute("remap", row, map_x, 0 * map_x, "--interpolation", "nearest",
                           "--value", 999)
    assert result.tolist() == [[10, 30, 999]]


@pytest.mark.parametrize("options", [[], ["--prepared"]])
def test_affine_warp(fovea, gray, options):
    matrix = np.array([[0.875, 0.25, -3.5], [-0.125, 1.0625, 2.25]])
    result = fovea.compute("warp", gray, format_option("matrix", matrix),
                           "--size", "80x40", *options)
    expected = cv2.warpAffine(gray, matrix, (80, 40), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    assert_allclose(result.astype(int), expected, rtol=0, atol=1)


def test_perspective_warp(fovea):
    matrix = np.array([[0.9, 0.12, 2], [-0.03, 1.05, 1], [-0.0004, 0.002, 1]])
    assert_positions(fovea.compute("warp", RAMP, format_option("matrix", matrix)),
                     cv2.perspectiveTransform(RAMP, matrix), 1 / 256)


@pytest.mark.parametrize("lens, count", LENSES)
def test_calibration_means_what_it_does_to_opencv(fovea, lens, count):
    model = cv2.fisheye if lens == "fisheye" else cv2
    expected = np.dstack(model.initUndistortRectifyMap(
        CAMERA, COEFFICIENTS[:count], ROTATION, NEW_CAMERA, SIZE, cv2.CV_32FC1))
    assert_positions(fovea.compute("undistort", RAMP, *format_calibration(lens, count)),
                     expected, 1e-4)
    points = fovea.compute("undistort-points", expected[::7, ::9].reshape(-1, 2),
                           *format_calibration(lens, count))
    assert_allclose(points, RAMP[::7, ::9].reshape(-1, 2), rtol=0, atol=1e-3)


def test_undistortion_composes_with_a_homography(fovea):
    matrix = np.array([[0.7, 0.3, 10], [0, 0.9, 15], [0, 0.003, 1]])
    expected = np.dstack(cv2.initUndistortRectifyMap(
        CAMERA, COEFFICIENTS, ROTATION, np.linalg.inv(matrix) @ NEW_CAMERA, SIZE, cv2.CV_32FC1))
    result = fovea.compute("undistort", RAMP, *format_calibration("pinhole", 14),
                           format_option("matrix", matrix))
    assert_positions(result, expected, 1e-4)


def test_rejections(fovea, gray):
    out = ("-o", "out.png")
    assert "6 or 9" in fovea.get_error("warp", gray, "--matrix", "1,0,0,0", *out)
    assert "map_y" in fovea.get_error("remap", gray, RAMP[..., 0], RAMP[1:, :, 1], *out)
    assert "4, 5, 8, 12 or 14" in fovea.get_error(
        "undistort", gray, format_option("camera", CAMERA), "--distortion", "0.1", *out)


@pytest.mark.parametrize("options", [[], ["--prepared"]])
def test_value_fills_lost_positions_in_any_border(fovea, options):
    src, x, y = np.uint8([[10, 20, 30]]), np.float32([[np.nan, 5]]), np.float32([[0, 0]])
    result = fovea.compute("remap", src, x, y, "--border", "replicate", "--value", 7, *options)
    assert result.tolist() == [[7, 30]]
