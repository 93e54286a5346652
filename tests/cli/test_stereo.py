"""Accuracy on the Aloe pair of Debian's opencv-doc, and on synthetic scenes."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

DATA = "/usr/share/doc/opencv-doc/examples/data/"


def match_with_opencv(method, left, right):
    if method == "bm":
        return cv2.StereoBM_create(64, 15).compute(left, right)
    return cv2.StereoSGBM_create(0, 64, 5, 200, 800, 1, 0, 10,
                                 mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY).compute(left, right)


def measure_bad_percent(disparity, truth):
    is_bad = (disparity < 0) | (np.abs(disparity / 16 - truth) > 2)
    return 100 * is_bad[:, 64:][truth[:, 64:] > 0].mean()


@pytest.fixture(scope="module")
def aloe():
    left, right, truth = (cv2.imread(DATA + name, cv2.IMREAD_GRAYSCALE)
                          for name in ("aloeL.jpg", "aloeR.jpg", "aloeGT.png"))
    return (*(cv2.resize(image, (640, 480), interpolation=cv2.INTER_AREA)
              for image in (left, right)),
            cv2.resize(truth, (640, 480), interpolation=cv2.INTER_NEAREST) * (640 / truth.shape[1]))


def render_scene(rng, gain):
    """A slanted background, and a slanted rectangle that occludes part of it."""
    y, x = np.mgrid[:200, :320].astype(np.float32)
    left, right, truth = np.zeros((3, *x.shape))
    for offset, slope_x, slope_y, is_background in (6, 0.04, 0.05, True), (55, -0.08, 0.03, False):
        texture = cv2.GaussianBlur(rng.normal(110, 110, (200, 420)).astype(np.float32), (0, 0), 1.2)
        for view, u in (left, x), (right, (x + offset + slope_y * y) / (1 - slope_x)):
            is_visible = is_background | ((abs(u - 200) < 50) & (abs(y - 100) < 50))
            view[is_visible] = cv2.remap(texture, u, y, cv2.INTER_CUBIC)[is_visible]
            if view is left:
                truth[is_visible] = (offset + slope_x * x + slope_y * y)[is_visible]
    return (*(np.clip(view + rng.normal(0, 2, x.shape), 0, 255).astype(np.uint8)
              for view in (left, gain * right)), truth)


@pytest.mark.parametrize("method, limit", [("bm", 27.5), ("sgm", 16.5)])
def test_aloe(fovea, aloe, method, limit):
    left, right, truth = aloe
    actual = measure_bad_percent(fovea.compute("stereo", left, right, "--method", method), truth)
    peer = measure_bad_percent(match_with_opencv(method, left, right), truth)
    assert actual < min(limit, peer + (method == "bm"))


@pytest.mark.parametrize("gain", [1, 0.7, 1.3])
@pytest.mark.parametrize("method", ["bm", "sgm"])
def test_slanted_planes_with_occlusion(fovea, rng, method, gain):
    left, right, truth = render_scene(rng, gain)
    disparity = fovea.compute("stereo", left, right, "--method", method)
    actual = measure_bad_percent(disparity, truth)
    peer = measure_bad_percent(match_with_opencv(method, left, right), truth)
    assert actual < peer + 1
    assert np.median(np.abs(disparity / 16 - truth)[disparity >= 0]) < 0.2


@pytest.mark.parametrize("block, cap, texture, ratio, first",
                         [(15, 31, 10, 15, 0), (7, 63, 900, 5, -8), (21, 12, 3000, 30, 5)])
def test_block_parameters_are_those_of_opencv(fovea, aloe, block, cap, texture, ratio, first):
    left, right = (image[150:250].copy() for image in aloe[:2])
    matcher = cv2.StereoBM_create(48, block)
    matcher.setPreFilterCap(cap)
    matcher.setTextureThreshold(texture)
    matcher.setUniquenessRatio(ratio)
    matcher.setMinDisparity(first)
    actual = fovea.compute("stereo", left, right, "--method", "bm", "--disparities", 48,
                           "--block", block, "--prefilter-cap", cap, "--texture", texture,
                           "--uniqueness", ratio, "--min-disparity", first)
    assert np.abs(actual - matcher.compute(left, right))[12:-12, 70:-25].max() <= 1


def test_speckles(fovea, aloe):
    left, right = (image[150:250].copy() for image in aloe[:2])
    expected = fovea.compute("stereo", left, right)
    cv2.filterSpeckles(expected, -16, 80, 20)
    actual = fovea.compute("stereo", left, right, "--speckle-area", 80, "--speckle-range", 20)
    assert_array_equal(actual, expected)
