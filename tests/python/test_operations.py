"""Checks that each operation's arguments reach the library, which has tests of its own."""
import inspect
import re
from pathlib import Path

import fovea
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

RNG = np.random.default_rng(21)
A, B = RNG.integers(0, 256, (2, 48, 64), dtype=np.uint8)
RGB = RNG.integers(0, 256, (48, 64, 3), dtype=np.uint8)
RGBA = np.dstack([RGB, np.full_like(A, 255)])
A64, B64 = A.astype(np.int64), B.astype(np.int64)
GX, GY = A.astype(np.int16) - 128, B.astype(np.int16) - 128
Y, X = np.mgrid[:48, :64].astype(np.float32)
MASK = B > 128
TABLE = RNG.integers(0, 256, (256, 3), dtype=np.uint8)
FLAT = np.full_like(A, 100)
SHIFT = np.array([[1, 0, 2], [0, 1, 1], [0, 0, 1.0]])
SHIFTED = np.pad(A[1:, 2:], ((0, 1), (0, 2)))
SQUARE = np.array([[0, 0], [4, 0], [4, 4], [0, 4]], np.int32)
CAMERA = fovea.Calibration([[50, 0, 32], [0, 50, 24], [0, 0, 1]])
NV12 = fovea.wrap_frame(A, (64, 32), "nv12", "bt601", "full")
GRAY = fovea.wrap_image(A, "gray")
WINDOWS = sliding_window_view(np.pad(A, 1, "edge"), (3, 3))
REFLECTED = sliding_window_view(np.pad(A64, 1, "reflect"), (3, 3))
BINS = [[0, 4, 0, 256], [1, 2, 0, 256]]
JOINT = np.histogram2d(RGB[..., 0].ravel(), RGB[..., 1].ravel(), (4, 2), [[0, 256]] * 2)[0]
INTEGRAL = np.pad(A64.cumsum(0).cumsum(1), ((1, 0), (1, 0)))


def correlate(taps_y, taps_x):
    return (REFLECTED * np.outer(taps_y, taps_x)).sum((2, 3))


def remap_by(source):
    return fovea.remap_prepared(A, fovea.map_prepare(source, A))


BLURRED = correlate([1, 2, 1], [1, 2, 1]) / 16
LAPLACIAN = correlate([0, 1, 0], [1, -2, 1]) + correlate([1, -2, 1], [0, 1, 0])

# Each row is a call, its expected result, and a tolerance if that is not 0.
CASES = [
    (lambda: fovea.add(A, B, dtype=np.int16), A64 + B),
    (lambda: fovea.subtract(RGB, (1, 2, 3)), (RGB - np.array([1, 2, 3])).clip(0)),
    (lambda: fovea.absdiff(A, B), abs(A64 - B)),
    (lambda: fovea.minimum(A, 9), A.clip(0, 9)),
    (lambda: fovea.maximum(A, B), np.maximum(A, B)),
    (lambda: fovea.multiply(A, B, 1 / 256), A64 * B / 256, 0.5),
    (lambda: fovea.divide(A, 4, dtype="float32"), A / 4),
    (lambda: fovea.bitwise_and(A, B), A & B),
    (lambda: fovea.bitwise_or(A, B), A | B),
    (lambda: fovea.bitwise_xor(A, B), A ^ B),
    (lambda: fovea.add_weighted(A, B, 0.25, 0.5, 3), A / 4 + B / 2 + 3, 1),
    (lambda: fovea.convert_absolute(GX), abs(GX)),
    (lambda: fovea.normalize_min_max(A, 0, 1, dtype="float32"), A / 255, 1e-6),
    (lambda: fovea.compare(A, B, "greater-equal"), (A >= B) * 255),
    (lambda: fovea.blend(A, B, 0.25), A * 0.75 + B * 0.25, 1),
    (lambda: fovea.blend_masked(A, 0, B), A64 * (255 - B64) / 255, 0.5),
    (lambda: fovea.copy_masked(A, MASK, B.copy()), np.where(MASK, A, B)),
    (lambda: fovea.lookup(A, TABLE[:, 0]), TABLE[A, 0]),
    (lambda: fovea.lookup_s16(GX, range(256), 128), A),
    (lambda: fovea.lookup_channels(A, TABLE), TABLE[A]),
    (lambda: fovea.accumulate_squared(A, GX * 0, 4), A64 ** 2 >> 4),
    (lambda: fovea.accumulate_weighted(A, X.copy(), 0.5), (A + X) / 2, 1e-4),
    (lambda: fovea.convert(A, np.float32, 2, 1), A64 * 2 + 1),
    (lambda: fovea.stream_image(A), A),
    (lambda: fovea.fill(RGB.copy(), (1, 2, 3)), RGB * 0 + [1, 2, 3]),
    (lambda: fovea.phase(GX * 0, GX * 0 + 1), A * 0 + 64),
    (lambda: fovea.magnitude_phase(GX, GY, "l1")[0], abs(GX) + abs(GY)),
    (lambda: fovea.threshold(A, 100, 7, "binary-inverse"), (A <= 100) * 7),
    (lambda: fovea.threshold_range(RGB, 50, (99, 255, 255)),
     ((RGB >= 50).all(2) & (RGB[..., 0] <= 99)) * 255),
    (lambda: fovea.adaptive_threshold(FLAT, 3, 2, inverse=True), A * 0),
    (lambda: fovea.convert_frame(NV12, "i420").planes[1], NV12.planes[1][..., 0]),
    (lambda: fovea.convert_frame(fovea.crop_frame(NV12, 2, 4, (7, 5)), "rgb").planes[0],
     fovea.convert_frame(NV12, "rgb").planes[0][4:9, 2:9]),
    (lambda: fovea.stream_frame(NV12).planes[0], A[:32]),
    (lambda: fovea.convert_color(RGB, "rgb", "bgr"), RGB[..., ::-1]),
    (lambda: fovea.rgb_to_gray(RGB, "bgr"), RGB @ [0.114, 0.587, 0.299], 1),
    (lambda: fovea.hsv_to_rgb(fovea.rgb_to_hsv(RGB)), RGB, 6),
    (lambda: fovea.apply_color_matrix(RGB, np.eye(3)[::-1]), RGB[..., ::-1]),
    (lambda: fovea.merge_channels(fovea.split_channels(RGB)[::-1]), RGB[..., ::-1]),
    (lambda: fovea.extract_channel(RGB, 2), RGB[..., 2]),
    (lambda: fovea.unpremultiply_alpha(fovea.premultiply_alpha(RGBA)), RGBA),
    (lambda: fovea.composite_overlay(fovea.wrap_image(RGBA, "rgba"),
                                     fovea.wrap_image(RGB * 0, "rgb")).planes[0], RGB),
    (lambda: fovea.demosaic(FLAT, "rggb", gains=(2, 1, 1)), RGB * 0 + [200, 100, 100], 1),
    (lambda: fovea.develop_raw(A, format="gray", method="none", curve=[65535, 0]), ~A, 1),
    (lambda: fovea.develop_raw_with_statistics(A, "rggb")[1].counts[:192].sum(), A.size),
    (lambda: fovea.develop_raw_frame(FLAT, "rggb", 8, "nv12", "bt601", "full").planes[0], FLAT, 1),
    (lambda: fovea.gaussian(A, 3), BLURRED, 0.5),
    (lambda: fovea.gaussian_xy(A, (3, 1)), correlate([0, 1, 0], [1, 2, 1]) / 4, 1),
    (lambda: fovea.get_gaussian_taps(3), [0.25, 0.5, 0.25]),
    (lambda: fovea.box(A, (1, 3)), correlate([1, 1, 1], [0, 1, 0]) / 3, 1),
    (lambda: fovea.sobel(A)[1], correlate([-1, 0, 1], [1, 2, 1])),
    (lambda: fovea.sobel(FLAT, 7)[1], A * 0),
    (lambda: fovea.scharr(A)[0], correlate([3, 10, 3], [-1, 0, 1])),
    (lambda: fovea.central_difference(A)[0], correlate([0, 1, 0], [-1, 0, 1])),
    (lambda: fovea.laplacian(A), LAPLACIAN),
    (lambda: fovea.compute_scaled_laplacian(A, scale=2), LAPLACIAN * 2),
    (lambda: fovea.convolve(A, [[1, 2, 3]], dtype="int16"), correlate([0, 1, 0], [1, 2, 3])),
    (lambda: fovea.convolve_float(A, [[0.5]], offset=1, dtype="float32"), A / 2 + 1),
    (lambda: fovea.convolve_separable(A, [1, 2, 1], [1, 2, 1], 16), BLURRED, 0.5),
    (lambda: fovea.convolve_separable_float(A, [0.25, 0.5, 0.25], [0.25, 0.5, 0.25]), BLURRED, 0.5),
    (lambda: fovea.differentiate(A, 0, 1), correlate([-1, 0, 1], [1, 2, 1])),
    (lambda: fovea.bilateral(A, 3, 0.01, 1), A, 1),
    (lambda: fovea.dilate(A), WINDOWS.max((2, 3))),
    (lambda: fovea.erode(A, np.eye(3, dtype=bool)), WINDOWS.diagonal(0, 2, 3).min(2)),
    (lambda: fovea.open(A), fovea.dilate(fovea.erode(A))),
    (lambda: fovea.close(A), fovea.erode(fovea.dilate(A))),
    (lambda: fovea.apply_morphology(A, "dilate", iterations=2), fovea.dilate(A, 5)),
    (lambda: fovea.median(A), np.median(WINDOWS, (2, 3))),
    (lambda: fovea.median_under(A, (3, 1)), np.median(WINDOWS[:, :, 1], 2)),
    (lambda: fovea.suppress_non_maxima(A).max(), 255),
    (lambda: fovea.resize(A, (32, 12), interpolation="area"),
     A.reshape(12, 4, 32, 2).mean((1, 3)), 1),
    (lambda: fovea.flip(A, "horizontal"), A[:, ::-1]),
    (lambda: fovea.transpose(A), A.T),
    (lambda: fovea.rotate(A, -90), np.rot90(A)),
    (lambda: fovea.pad(A, (1, 2, 3, 4), border_value=9), np.pad(A, ((1, 2), (3, 4)),
                                                                constant_values=9)),
    (lambda: fovea.remap(A, X + 2, Y + 1), SHIFTED),
    (lambda: fovea.warp_affine(A, SHIFT[:2], (9, 7)), SHIFTED[:7, :9]),
    (lambda: fovea.warp_perspective(A, SHIFT), SHIFTED),
    (lambda: fovea.compose_affine(SHIFT[:2], fovea.invert_affine(SHIFT[:2])), np.eye(3)[:2]),
    (lambda: fovea.compose_perspective(SHIFT, fovea.invert_perspective(SHIFT)), np.eye(3)),
    (lambda: fovea.affine_from_points(SQUARE[:3] + (2, 1), SQUARE[:3]), SHIFT[:2], 1e-9),
    (lambda: fovea.perspective_from_points(SQUARE + (2, 1), SQUARE), SHIFT, 1e-9),
    (lambda: fovea.perspective_from_affine(SHIFT[:2]), SHIFT),
    (lambda: fovea.pyramid_up_asymmetric(np.uint8([[0, 64]]))[0], [16, 32, 56, 64]),
    (lambda: fovea.remap_fixed(np.uint8([[0, 64]]), np.int16([[[0, 0]]]), np.uint16([[8]])),
     [[16]]),
    (lambda: fovea.compute_angle(np.float32([[0, -1]]), np.float32([[2, 0]])), [[90, 180]]),
    (lambda: fovea.blend_normalized(*np.uint8([[[10]], [[50]]]), *np.float32([[[3]], [[1]]])),
     [[20]]),
    (lambda: fovea.reproject_disparity(np.int16([[-32]]), np.eye(4)), [[[0, 0, -2]]]),
    (lambda: fovea.pyramid_up(fovea.pyramid_down(FLAT), (63, 47)), FLAT[1:, 1:]),
    (lambda: fovea.collapse_pyramid(fovea.laplacian_pyramid(A, 3)), A),
    (lambda: fovea.resized_pyramid(A, 2, 4)[1], fovea.resize(A, (16, 12))),
    (lambda: remap_by(fovea.map_from_images(np.asfortranarray(X + 2), Y + 1)), SHIFTED),
    (lambda: remap_by(fovea.map_from_fixed(np.dstack([X + 2, Y + 1]).astype("int16"))), SHIFTED),
    (lambda: remap_by(fovea.map_from_mesh(np.dstack([X + 2, Y + 1]), 1, 1, (64, 48))), SHIFTED),
    (lambda: remap_by(fovea.map_compose(fovea.map_from_calibration(CAMERA, (64, 48)), SHIFT,
                                        (64, 48))), SHIFTED),
    (lambda: fovea.map_fill(fovea.map_from_matrix(SHIFT, (64, 48))), (X + 2, Y + 1)),
    (lambda: fovea.remap_prepared_frame(GRAY, fovea.map_prepare_frame(
        fovea.map_from_matrix(SHIFT, (64, 48)), GRAY)).planes[0], SHIFTED),
    (lambda: fovea.undistort_points([[82, 24]], CAMERA._replace(new_camera=np.eye(3))), [[1, 0]]),
    (lambda: fovea.distort_points([[82, 24]], CAMERA._replace(distortion=[0.1])), [[87, 24]]),
    (lambda: fovea.transform_points(SQUARE[:, None], SHIFT), SQUARE + (2, 1)),
    (lambda: fovea.compute_new_camera(CAMERA, (64, 48), (64, 48)), CAMERA.camera, 1e-3),
    (lambda: fovea.sum(RGB, MASK), RGB[MASK].sum(0)),
    (lambda: fovea.mean_stddev(A), [[A.mean()], [A.std()]], 1e-9),
    (lambda: fovea.count_nonzero(A), np.count_nonzero(A)),
    (lambda: tuple(fovea.min_max(X + Y)[1]), (110, 63, 47)),
    (lambda: fovea.integral(A), INTEGRAL),
    (lambda: fovea.integral_with_squares(A)[1][-1, -1], (A64 ** 2).sum()),
    (lambda: fovea.histogram(A, 4), np.bincount(A.ravel() // 64)),
    (lambda: fovea.compute_joint_histogram(RGB, BINS), JOINT),
    (lambda: fovea.back_project(RGB, JOINT, BINS, 0.5),
     JOINT[RGB[..., 0] // 64, RGB[..., 1] // 128] / 2, 0.5),
    (lambda: fovea.percentile([1, 0, 5, 1], 50), 2),
    (lambda: fovea.equalize(MASK), MASK * 255),
    (lambda: fovea.clahe(A, 0, 1, 1), fovea.equalize(A), 2),
    (lambda: fovea.canny((X > 30) * np.uint8(200), 50, 150), (X == 30) * 255),
    (lambda: fovea.connected_components((X < 3) | (X > 60))[0], (X < 3) + (X > 60) * 2),
    (lambda: fovea.list_components((X < 3) | (X > 61))["area"], [144, 96]),
    (lambda: fovea.detect_motion(A, np.zeros(A.shape, "uint16"), 99, 0.5)[1], (A > 99).sum()),
    (lambda: fovea.subtract_background(A, fovea.create_background_model((64, 48))), A | 255),
    (lambda: tuple(fovea.hough_lines(X == 9, 40)[0]), (9, 0, 48)),
    (lambda: fovea.hough_segments(X == 9, 20)[:, ::2], [[9, 9]]),
    (lambda: fovea.match_template(A, A[5:15, 7:17], "ssd")[5, 7], 0),
    (lambda: tuple(fovea.find_template(A, A[5:15, 7:17])), (7, 5, 1), 1e-6),
    (lambda: fovea.hog(A), fovea.hog_blocks(fovea.hog_cells(*fovea.hog_gradients(A))), 1e-6),
    (lambda: tuple(fovea.hog_detect(A, fovea.hog(A))[0].box), (0, 0, 64, 48)),
    (lambda: fovea.stereo_bm(A, np.roll(A, -4, 1), 16, block_size=5)[24, 40], 64, 4),
    (lambda: fovea.stereo_sgm(A, np.roll(A, -4, 1), 16)[24, 40], 64, 4),
    (lambda: fovea.filter_speckles(np.int16([[99, 0, 0]]), -1, 1, 5), [[-1, 0, 0]]),
    (lambda: fovea.disparity_to_depth(np.int16([[32]]), 10), [[5]]),
    (lambda: fovea.disparity_to_points(np.int16([[32]]), np.eye(4)), [[[0, 0, 2]]]),
    (lambda: fovea.stereo_rectify(CAMERA, CAMERA, np.eye(3), (-2, 0, 0), (64, 48)).focal_baseline,
     100),
    (lambda: fovea.frame_to_tensor(fovea.wrap_image(RGB, "rgb"), (3, 48, 64))[0],
     RGB.transpose(2, 0, 1) / 255, 0.004),
    (lambda: fovea.regions_to_tensor(GRAY, [[2, 1, 9, 7]], (1, 1, 7, 9), "uint8", format="gray",
                                     std=1)[0][0, 0], A[1:8, 2:11]),
    (lambda: fovea.convert_tensor(A[0], "float32", 2), A64[0] * 2),
    (lambda: fovea.dequantize(fovea.quantize(X, "uint8", 0.5, 3), 0.5, 3), X),
    (lambda: fovea.quantize_rounded(X / 2, "int8"), np.round(X / 2)),
    (lambda: fovea.permute(RGB, (2, 0, 1)), RGB.transpose(2, 0, 1)),
    (lambda: fovea.pad_tensor(A, (1, 2), (3, 4), "wrap"), np.pad(A, ((1, 3), (2, 4)), "wrap")),
    (lambda: fovea.fill_tensor(A.copy(), 100), FLAT),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join(case[0].__code__.co_names[:3]))
def test_result(case):
    call, expected, tolerance = (*case, 0)[:3]
    actual = call()
    assert np.shape(actual) == np.shape(expected)
    assert_allclose(np.float64(actual), np.float64(expected), rtol=0, atol=tolerance)


def test_list_grows_to_hold_every_item():
    checkerboard = np.indices((200, 200)).sum(0) % 2 == 0
    assert len(fovea.list_components(checkerboard, 4)) == 20000
    assert len(fovea.list_components(checkerboard, 4, capacity=5)) == 5
    # Each call's initial capacity follows the previous call's count.
    for copy_count in (2, 2, 1, 4):
        tiled = np.tile(checkerboard, copy_count)
        assert len(fovea.list_components(tiled, 4)) == 20000 * copy_count


def test_corners():
    image = ((X > 30) & (Y > 20)) * np.uint8(200)
    corners = fovea.good_features(image, 1)
    assert_array_equal(corners[:, :2], [[31, 21]])
    assert fovea.corner_response(image)[21, 31] == pytest.approx(corners[0, 2])
    assert_allclose(fovea.refine_corners(image, corners)[:, :2], [[30.5, 20.5]], atol=0.2)
    assert corners[0, 0] == 31
    assert len(fovea.fast_grid(A, width=32, height=48, count=3)) == 6


def test_orb_and_matching():
    keypoints, descriptors = fovea.orb(A, 20, levels=1, margin=8)
    assert descriptors.shape == (20, 32)
    assert_array_equal(fovea.orb_describe(A, keypoints), descriptors)
    assert (fovea.orb_describe(A, keypoints, "fovea") != descriptors).any()
    features = fovea.find_orb_features(A, 5000, levels=2, margin=8)
    assert len(features[2]) == len(features[0]) and set(features[2]) == {0, 1}
    expected = [[index, index, 0] for index in range(20)]
    assert_array_equal(fovea.match_hamming(descriptors, descriptors), expected)
    assert_array_equal(fovea.match_nearest(descriptors, descriptors)[::2], expected)
    assert_array_equal(fovea.match_nearby(descriptors, keypoints, descriptors, keypoints, 0.5),
                       expected)
    assert fovea.match_hamming([], descriptors).shape == (0, 3)


def test_tracking():
    images = [fovea.gaussian(image, 5) for image in (A, SHIFTED)]
    pyramids = [fovea.gaussian_pyramid(image, 4) for image in images]
    for tracks in (fovea.track_points(*images, [[30, 24]]),
                   fovea.track_pyramids(*pyramids, [[30, 24]], guesses=[[28, 23]])):
        assert_allclose(tuple(tracks[0]), (28, 23, 0, 0), atol=0.3)


def test_every_function_is_tested():
    text = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    names = {name for name, _ in inspect.getmembers(fovea, inspect.isroutine)}
    assert names - set(re.findall(r"fovea\.(\w+)", text)) == set()


def test_every_c_operation_is_bound():
    headers = (Path(__file__).parents[2] / "include/fovea").glob("*.h")
    text = "".join(path.read_text("utf-8") for path in headers)
    operations = set(re.findall(r"FV_API fv_status (fv_(?!use_|wrap_|crop_)\w+)\(fv_context", text))
    docstrings = [function.__doc__ or "" for _, function in inspect.getmembers(fovea, callable)]
    bound = set(re.findall(r"In C: (\w+)", "".join(docstrings)))
    # The first runs a C function. The others are forms of functions that are bound.
    assert operations - bound == {"fv_run_kernel", "fv_fast", "fv_resize", "fv_resize_aligned",
                                  "fv_distort_strided_points", "fv_undistort_strided_points"}
