import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

DATA = "/usr/share/doc/opencv-doc/examples/data/"


@pytest.fixture(scope="module")
def edges():
    image = cv2.imread(DATA + "building.jpg", cv2.IMREAD_GRAYSCALE)
    return cv2.Canny(image[100:400, 200:600], 50, 150)


@pytest.mark.parametrize("height, width", [(8, 8), (31, 40)])
def test_match_template(fovea, gray, height, width):
    pattern = gray[5:5 + height, 9:9 + width].copy()
    patches = np.lib.stride_tricks.sliding_window_view(gray.astype(int), pattern.shape)
    assert_allclose(fovea.compute("match-template", gray, pattern, "--method", "ssd"),
                    ((patches - pattern) ** 2).sum(axis=(2, 3)), rtol=6e-8)
    expected = [[np.corrcoef(patch.ravel(), pattern.ravel())[0, 1] for patch in row]
                for row in patches]
    assert_allclose(fovea.compute("match-template", gray, pattern), expected, atol=4e-7)


@pytest.mark.parametrize("diameter, sigma_color, sigma_space",
                         [(5, 50, 50), (9, 75, 75), (0, 20, 3)])
def test_bilateral(fovea, gray, photo, diameter, sigma_color, sigma_space):
    for image in gray, photo:
        actual = fovea.compute("bilateral", image, "--kernel", diameter,
                               "--sigma-color", sigma_color, "--sigma-space", sigma_space)
        expected = cv2.bilateralFilter(image, diameter, sigma_color, sigma_space)
        assert_allclose(actual, expected, atol=1)


def test_background_agrees_with_mog2(fovea):
    """Pixels are independent, so every sixth row and column is a fair sample."""
    video, frames = cv2.VideoCapture(DATA + "vtest.avi"), []
    while (frame := video.read()[1]) is not None:
        frames.append(cv2.cvtColor(frame[::6, ::6], cv2.COLOR_BGR2GRAY))
    subtractor = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
    expected = np.array([subtractor.apply(frame) for frame in frames])[200:] > 0
    actual = fovea.compute("background", np.array(frames))[200:] > 0
    assert (actual & expected).sum() >= 0.8 * (actual | expected).sum() > 0


def test_hough_lines(fovea, edges):
    """OpenCV accumulates rounding errors in its angles, which moves a few votes."""
    def get_cells(lines):
        return {(round(rho), round(np.degrees(theta))) for rho, theta in lines}

    actual = get_cells(fovea.compute("hough-lines", edges, "--votes", 121)[:, :2])
    expected = get_cells(cv2.HoughLines(edges, 1, np.pi / 180, 120)[:, 0])
    assert len(actual & expected) > 0.95 * len(actual | expected) > 10


def test_hough_segments(fovea, edges):
    def count_covered_edges(segments):
        canvas = np.zeros_like(edges)
        cv2.polylines(canvas, segments.reshape(-1, 2, 2), False, 255)
        return np.count_nonzero(canvas & edges)

    actual = fovea.compute("hough-segments", edges, "--votes", 50,
                           "--min-length", 30, "--max-gap", 5)
    expected = cv2.HoughLinesP(edges, 1, np.pi / 180, 50, minLineLength=30, maxLineGap=5)
    assert count_covered_edges(actual) > 0.9 * count_covered_edges(expected) > 0
