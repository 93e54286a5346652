from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

PHOTOS = Path(__file__).resolve().parents[2] / "photos"


@pytest.fixture(scope="module")
def frame():
    return cv2.imread(str(PHOTOS / "coffee.png"), cv2.IMREAD_GRAYSCALE)


@pytest.mark.parametrize("degrees, dx, dy", [(0, 2.5, -1.25), (0, -17.3, 11.6), (2, 3, 4)])
def test_track_is_as_accurate_as_opencv(fovea, frame, degrees, dx, dy):
    matrix = cv2.getRotationMatrix2D((300, 200), degrees, 1) + [[0, 0, dx], [0, 0, dy]]
    moved = cv2.warpAffine(frame, matrix, frame.shape[::-1], borderMode=cv2.BORDER_REFLECT)
    points = cv2.goodFeaturesToTrack(frame, 200, 0.01, 10)[:, 0] + np.float32([0.3, -0.4])
    truth = points @ matrix[:, :2].T + matrix[:, 2]
    is_inside = ((truth >= 0) & (truth <= np.array(frame.shape[::-1]) - 1)).all(axis=1)
    tracks = fovea.compute("track", frame, moved, points)
    expected = cv2.calcOpticalFlowPyrLK(frame, moved, points, None)[0]
    errors = np.linalg.norm(tracks[:, :2] - truth, axis=1)[is_inside]
    cv_errors = np.linalg.norm(expected - truth, axis=1)[is_inside]
    assert tracks[is_inside, 2].mean() > 0.98
    assert np.median(errors) < (np.median(cv_errors) + 0.02 if degrees else 0.05)
    assert (errors > 1).sum() <= (cv_errors > 1).sum() + 2


def test_track_reports_lost_points(fovea):
    flat = np.full((40, 40), 7, np.uint8)
    points = np.array([[20, 20, 5], [-4, 3, 5], [np.nan, 1, 5]])
    assert_array_equal(fovea.compute("track", flat, flat, points), points * [1, 1, 0])


def test_track_takes_no_points(fovea, gray):
    assert fovea.compute("track", gray, gray, np.zeros((0, 2))).shape == (0, 3)


@pytest.mark.parametrize("option, value", [("window", 2), ("window", 33), ("levels", 0)])
def test_track_rejects(fovea, gray, option, value):
    assert option in fovea.get_error("track", gray, gray, np.ones((1, 2)), f"--{option}", value,
                                     "-o", "tracks.npy")


def test_orb_finds_opencvs_corners_and_angles(fovea, frame):
    keypoints, descriptors = fovea.compute("orb", frame, "--levels", 1, outputs=2)
    assert descriptors.shape == (500, 32)
    expected = {corner.pt: corner for corner in cv2.ORB_create(nlevels=1).detect(frame)}
    pairs = [(row, expected[row[0], row[1]]) for row in keypoints if (row[0], row[1]) in expected]
    assert len(pairs) > 490
    for (_, _, score, angle), corner in pairs:
        assert score == pytest.approx(corner.response, rel=1e-3)
        assert abs((angle - corner.angle + 180) % 360 - 180) < 0.02


@pytest.mark.parametrize("degrees, scale", [(10, 1), (130, 0.7)])
def test_orb_matches_as_well_as_opencvs(fovea, frame, degrees, scale):
    matrix = cv2.getRotationMatrix2D((300, 200), degrees, scale)
    views = [frame, cv2.warpAffine(frame, matrix, frame.shape[::-1])]

    def count_correct_matches(features):
        (before, queries), (after, candidates) = features
        pairs = fovea.compute("match", queries, candidates, "--cross")
        expected = before[pairs[:, 0], :2] @ matrix[:, :2].T + matrix[:, 2]
        return (np.linalg.norm(after[pairs[:, 1], :2] - expected, axis=1) < 3).sum()

    expected = [cv2.ORB_create().detectAndCompute(view, None) for view in views]
    assert (count_correct_matches([fovea.compute("orb", view, outputs=2) for view in views])
            > 0.9 * count_correct_matches([(cv2.KeyPoint_convert(k), d) for k, d in expected]))


def test_match_agrees_with_opencv(fovea, rng):
    queries, candidates = (rng.integers(256, size=(n, 32), dtype=np.uint8) for n in (70, 93))
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(queries, candidates, 2)
    assert fovea.compute("match", queries, candidates, "--ratio", 0.97).tolist() == [
        [a.queryIdx, a.trainIdx, a.distance] for a, b in nearest if a.distance < 0.97 * b.distance]
    assert "32 bytes" in fovea.get_error("match", queries[:, :31], candidates, "-o", "out.npy")


def test_a_flat_image_has_no_features_to_match(fovea):
    keypoints, descriptors = fovea.compute("orb", np.zeros((90, 90), np.uint8), outputs=2)
    assert keypoints.shape == (0, 4)
    assert fovea.compute("match", descriptors, descriptors).shape == (0, 3)


def test_hog_approximates_its_definition(fovea, frame):
    window = frame[100:228, 200:264]
    padded = np.pad(window.astype(float), 1, "reflect")
    gx, gy = padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]
    offsets = np.degrees(np.arctan2(gy, gx))[..., None] / 20 - 0.5 - np.arange(9)
    votes = np.hypot(gx, gy)[..., None] * (1 - abs((offsets + 4.5) % 9 - 4.5)).clip(0)
    cells = votes.reshape(16, 8, 8, 8, 9).sum(axis=(1, 3))
    blocks = np.dstack([cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]])
    blocks /= np.linalg.norm(blocks, axis=2, keepdims=True) + 3.6
    errors = abs(fovea.compute("hog", window, "--norm", "l2") - blocks.reshape(15, 252))
    assert errors.max() < 0.05 and errors.mean() < 0.005


@pytest.mark.parametrize("window", [21, 24, 30])
@pytest.mark.parametrize("gain, offset", [(0.7, 0), (0.5, 60)])
def test_track_compensates_brightness(fovea, frame, window, gain, offset):
    matrix = np.float32([[1, 0, 6.5], [0, 1, -3.25]])
    moved = cv2.warpAffine(frame, matrix, frame.shape[::-1], borderMode=cv2.BORDER_REFLECT)
    points = cv2.goodFeaturesToTrack(frame, 300, 0.01, 10)[:, 0]
    tracks = fovea.compute("track", frame, cv2.convertScaleAbs(moved, None, gain, offset), points,
                           "--window", window, "--normalize-brightness")
    errors = np.linalg.norm(tracks[:, :2] - points - matrix[:, 2], axis=1)[tracks[:, 2] == 1]
    assert len(errors) > 0.95 * len(points)
    assert (errors > 1).mean() < 0.02 and np.median(errors) < 0.1


def test_the_published_pattern_gives_opencvs_descriptors(fovea, frame):
    keypoints, descriptors = fovea.compute("orb", frame, "--levels", 1, "--pattern", "opencv",
                                           outputs=2)
    corners = [cv2.KeyPoint(x, y, 31, angle) for x, y, _, angle in keypoints.tolist()]
    expected = cv2.ORB_create(nlevels=1).compute(frame, corners)[1]
    assert np.unpackbits(descriptors ^ expected, axis=1).sum(axis=1).mean() < 3
