"""Compares each job of examples/apps with the same job in OpenCV."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from test_examples import ROOT, run_example

DATA = "/usr/share/doc/opencv-doc/examples/data/"
PHOTO = cv2.imread(str(ROOT / "photos/coffee.png"))
ROTATION = cv2.getRotationMatrix2D((300, 200), 2, 1) + [[0, 0, 3], [0, 0, -2]]
ROTATED = cv2.warpAffine(PHOTO, ROTATION, (600, 400), borderMode=cv2.BORDER_REFLECT)


@pytest.fixture
def run_job(tmp_path):
    def run_on_frames(job, first, second):
        paths = [str(tmp_path / name) for name in ("first.png", "second.png", "out.png")]
        cv2.imwrite(paths[0], first)
        cv2.imwrite(paths[1], second)
        status, stdout, message = run_example("application", job, *paths)
        assert status == 0, message
        return np.loadtxt(stdout.splitlines(), ndmin=2), cv2.imread(paths[2])
    return run_on_frames


def convert_to_gray(image):
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def make_mosaic(image):
    y, x = np.indices(image.shape[:2])
    return image[y, x, 2 - x % 2 - y % 2]


def count_true_pairs(starts, ends, tolerance):
    expected_ends = starts @ ROTATION[:, :2].T + ROTATION[:, 2]
    return np.sum(np.linalg.norm(expected_ends - ends, axis=1) < tolerance)


def test_stereo(run_job):
    pair = [cv2.resize(cv2.imread(f"{DATA}aloe{side}.jpg"), (320, 276),
                       interpolation=cv2.INTER_AREA) for side in "LR"]
    output = run_job("stereo", *pair)[1][..., 0]
    grays = [cv2.cvtColor(make_mosaic(view), cv2.COLOR_BayerRGGB2GRAY) for view in pair]
    expected = cv2.StereoBM_create(64, 15).compute(*grays)
    cv2.filterSpeckles(expected, -16, 100, 32)
    assert np.mean(np.abs(output - expected / 4)[expected > 0] <= 2) > 0.95


def test_detector(run_job):
    rows, output = run_job("detector", PHOTO, PHOTO)
    candidates = np.array([[110 + n % 3 * 200, 240 + n // 3 * 160, 90 + 12 * n, 120 - 6 * n]
                           for n in range(6)], float).repeat(5, axis=0)
    candidates += (np.arange(30) % 5)[:, None]
    candidates[:, :2] -= candidates[:, 2:] / 2
    scores = [0.95 - 0.07 * (i // 5) - 0.02 * (i % 5) for i in range(30)]
    kept = cv2.dnn.NMSBoxes(candidates.tolist(), scores, 0.25, 0.45)
    assert list(rows[:, 4]) == list(kept // 5)
    corners = (candidates[kept, :2] - [0, (640 - 427) // 2]) * 600 / 640
    assert_allclose(rows[:, :2], corners, atol=1)
    x, y = np.int32(rows[0, :2] + rows[0, 2:4]) // 2
    assert_allclose(output[y, x], PHOTO[y, x] * 0.6 + np.array([100, 110, 255]) * 0.4, atol=10)


def test_motion(run_job):
    video = cv2.VideoCapture(DATA + "vtest.avi")
    frames = [video.read()[1] for _ in range(21)][::20]
    small = [cv2.normalize(cv2.resize(convert_to_gray(frame), None, fx=0.25, fy=0.25), None, 0, 255,
                           cv2.NORM_MINMAX) for frame in frames]
    blurred = [cv2.GaussianBlur(image, (3, 3), 0, borderType=cv2.BORDER_REPLICATE)
               for image in small]
    mask = cv2.dilate(np.uint8(cv2.absdiff(*blurred) > 30), None)
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    expected = [cv2.boundingRect(contour) for contour in contours if cv2.contourArea(contour) > 10]
    assert len(expected) > 2
    assert_allclose(run_job("motion", *frames)[0] / 4, expected, atol=1)


def test_slam(run_job):
    rows = run_job("slam", PHOTO, ROTATED)[0]
    (before, old), (after, new) = (
        cv2.ORB_create(1000).detectAndCompute(convert_to_gray(frame), None)
        for frame in (PHOTO, ROTATED))
    pairs = np.array([before[best.trainIdx].pt + after[best.queryIdx].pt
                      for best, second in cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(new, old, 2)
                      if best.distance < 0.8 * second.distance])
    true_count = count_true_pairs(rows[:, :2], rows[:, 2:], 4)
    # An even spread takes weaker corners, which repeat less often.
    assert true_count > 0.6 * count_true_pairs(pairs[:, :2], pairs[:, 2:], 4)
    assert true_count > 0.9 * len(rows)


def test_odometry(run_job):
    rows = run_job("odometry", PHOTO, ROTATED)[0]
    frames = [cv2.createCLAHE(3).apply(convert_to_gray(frame)) for frame in (PHOTO, ROTATED)]
    points = cv2.goodFeaturesToTrack(frames[0], 300, 0.01, 20)
    moved = cv2.calcOpticalFlowPyrLK(*frames, points, None)[0]
    expected_count = count_true_pairs(points[:, 0], moved[:, 0], 0.5)
    assert count_true_pairs(rows[:, :2], rows[:, 2:4], 0.5) > 0.9 * expected_count > 100
    camera = np.array([[600.0, 0, 300], [0, 600, 200], [0, 0, 1]])
    rays = cv2.undistortPoints(rows[:, None, 2:4].copy(), camera, np.array([-0.2, 0.05, 0, 0]))
    assert_allclose(rows[:, 4:], rays[:, 0], atol=1e-4)


def test_scanner(run_job):
    outline = np.float32([[0, 0], [599, 0], [599, 399], [0, 399]])
    corners = np.float32([[130, 40], [500, 70], [540, 360], [60, 330]])
    paper = cv2.rectangle(PHOTO.copy(), (0, 0), (599, 399), (245, 245, 245), 60)
    scene = cv2.warpPerspective(paper, cv2.getPerspectiveTransform(outline, corners), (600, 400))
    rows, output = run_job("scanner", scene, scene)
    assert_allclose(rows, corners, atol=3)
    page = cv2.warpPerspective(convert_to_gray(scene),
                               cv2.getPerspectiveTransform(np.float32(rows), outline), (600, 400))
    expected = cv2.adaptiveThreshold(page, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY,
                                     15, 8)
    assert np.mean(output[..., 0] == expected) > 0.99


def test_raw(run_job):
    output = run_job("raw", PHOTO, PHOTO)[1]
    mosaic = make_mosaic(np.uint16((PHOTO / 255) ** 2 * [0.7, 1, 0.5] * 1023))
    means = np.array([mosaic[1::2, 1::2].mean(), mosaic[::2, 1::2].mean(), mosaic[::2, ::2].mean()])
    linear = cv2.cvtColor(mosaic, cv2.COLOR_BayerRGGB2BGR) * means[1] / means / 1023
    difference = np.abs(output - 255 * np.minimum(linear, 1) ** (1 / 2.2))
    assert difference[:370].mean() < 3 and difference[374:392, 8:116].max() > 100
