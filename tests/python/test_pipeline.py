import gc
import inspect
import weakref
from concurrent.futures import ThreadPoolExecutor

import fovea
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal


def compute_edges(image):
    return fovea.magnitude(*fovea.sobel(fovea.gaussian(image, 5)))


def describe_corners(image):
    corners = fovea.orb_orient(image, fovea.fast(image, 40, capacity=50))
    return corners, fovea.orb_describe(image, corners)


@pytest.mark.parametrize("function", [
    compute_edges,
    describe_corners,
    lambda image: fovea.threshold_otsu(image),
    lambda image: (fovea.otsu(fovea.histogram(image)), fovea.sum(image)),
    lambda image: fovea.add(fovea.gaussian(image, 3)[4:-4, 8:], image[:-8, :-8]),
    lambda image: fovea.draw_contours(fovea.copy(image), *fovea.trace_contours(
        fovea.threshold(image, 250), capacity=200, point_capacity=900), color=0),
    lambda image: fovea.gaussian_pyramid(image, 3),
    lambda image: fovea.warp_affine(image, fovea.affine_from_rotation(20, 20, 30)),
    lambda image: fovea.convert_color(image, "gray", "rgb"),
    lambda image: fovea.frame_to_tensor(fovea.wrap_image(image, "gray"), (1, 3, 8, 8))[0],
])
def test_equals_direct_calls(gray, function):
    pipeline = fovea.Pipeline(function, np.empty_like(gray))
    images = [gray, gray[::-1], gray[:, ::-1]]
    assert_equal([pipeline(image) for image in images], [function(image) for image in images])


def test_frames(gray):
    def convert(frame):
        return fovea.convert_frame(fovea.resize_frame(frame, (32, 16)), "rgb")

    frame = fovea.wrap_frame(gray, (64, 32), "nv12", "bt601", "full")
    pipeline = fovea.Pipeline(convert, frame)
    assert_array_equal(pipeline(frame).planes, convert(frame).planes)
    with pytest.raises(ValueError, match="expected a Frame"):
        pipeline(frame._replace(format="nv21"))


def test_output_and_threads(gray):
    pipeline = fovea.Pipeline(compute_edges, gray)
    assert "fv_sobel" in pipeline.describe()
    output = np.empty(gray.shape, np.int16)
    assert pipeline(gray, out=output) is output
    images = [np.roll(gray, shift) for shift in range(16)]
    with ThreadPoolExecutor(4) as executor:
        assert_array_equal(list(executor.map(pipeline, images)), list(map(compute_edges, images)))


def test_keeps_arrays_alive_and_updates_them(gray):
    totals = [np.zeros(gray.shape, np.float32)]
    reference = weakref.ref(totals[0])
    pipeline = fovea.Pipeline(lambda image: fovea.accumulate(image, totals.pop()), gray)
    gc.collect()
    pipeline(gray)
    assert pipeline(gray) is reference()
    assert_array_equal(reference(), 2.0 * gray)
    del pipeline
    gc.collect()
    assert reference() is None


def test_input_that_is_written(gray):
    def draw_marker(image):
        fovea.fill(image[2:4, :3], 7)

    pipeline, expected = fovea.Pipeline(draw_marker, gray), gray.copy()
    draw_marker(expected[:, ::-1])
    assert pipeline(gray[:, ::-1]) is None
    assert_array_equal(gray, expected)
    gray.flags.writeable = False
    with pytest.raises(ValueError, match="input is read-only"):
        pipeline(gray)
    with pytest.raises(ValueError, match="must not return an input"):
        fovea.Pipeline(lambda image: image, gray)


def test_output_becomes_next_input(gray):
    pipeline = fovea.Pipeline(lambda image: fovea.flip(image, "both"), gray)
    image, other = gray.copy(), np.empty_like(gray)
    assert_array_equal(pipeline(pipeline(image, out=other), out=image), gray)


def test_rejections(gray):
    placeholders = []
    pipeline = fovea.Pipeline(lambda image: placeholders.append(image) or fovea.copy(image), gray)
    with pytest.raises(fovea.Error):
        pipeline(gray[1:])
    with pytest.raises(TypeError, match="expected 1"):
        pipeline()
    with pytest.raises(ValueError, match="placeholder"):
        fovea.copy(placeholders[0])
    with pytest.raises(ValueError, match="placeholder"):
        fovea.Pipeline(lambda image: fovea.add(image, placeholders[0]), gray)
    with pytest.raises(ValueError, match="needs a copy"):
        fovea.Pipeline(lambda image: fovea.add(image, gray[:, ::-1]), gray)
    with pytest.raises(ValueError, match="capacity is required"):
        fovea.Pipeline(fovea.fast, gray)
    assert_array_equal(pipeline(gray), gray)


def track_points(image, points):
    return fovea.track_points(image, fovea.gaussian(image, 3), points)


def blur_window(image, x, y):
    return fovea.gaussian(fovea.crop_image(fovea.bitwise_not(image), x, y, (20, 10)), 3)


def convert_window(image, x, y):
    frame = fovea.convert_frame(fovea.wrap_image(image, "gray"), "nv12", "bt601", "full")
    return fovea.convert_frame(fovea.crop_frame(frame, x, y, (20, 10)), "rgb").planes


def draw_boxes(image, boxes, names):
    return fovea.draw_boxes(fovea.copy(image), boxes, names)


def letterbox(image):
    return fovea.frame_to_tensor(fovea.wrap_image(image, "gray"), (1, 3, 8, 8))[1]


BOXES = fovea.create_boxes([[2, 20, 30, 40], [9, 15, 50, 30]], [0.9, 0.5])
TRANSFORM = letterbox(np.uint8([[0]]))


@pytest.mark.parametrize("function, examples, values", [
    (lambda image, level: fovea.threshold(fovea.gaussian(image, 3), level), [128], [90]),
    (lambda image, b: fovea.add(image, b=b), [3], [-40]),
    (lambda image, matrix: fovea.warp_affine(image, matrix), [np.eye(2, 3)], [np.eye(2, 3) * 0.7]),
    (lambda image, table: fovea.lookup(image, table), [range(256)], [range(255, -1, -1)]),
    (lambda image, level: fovea.fast(image, level, capacity=40), [90], [20]),
    (lambda image, percent: fovea.percentile(fovea.histogram(image), percent), [50], [10]),
    (lambda image, boxes: fovea.transform_boxes(boxes, letterbox(image)), [BOXES], [BOXES[1:]]),
    (track_points, [[[20, 20], [30, 9], [40, 30]]], [[[25, 21]]]),
    (lambda image, boxes: fovea.transform_boxes(boxes, TRANSFORM), [BOXES], [BOXES[1:]]),
    (draw_boxes, [BOXES, ["cat"]], [BOXES[:1], ["zebra"]]),
    (blur_window, [0, 0], [44, 7]),
    (convert_window, [2, 2], [8, 30]),
])
def test_parameters_equal_direct_calls(gray, function, examples, values):
    names = list(inspect.signature(function).parameters)[1:]
    pipeline = fovea.Pipeline(function, gray, **dict(zip(names, examples)))
    for _ in range(2):
        assert_equal(pipeline(gray), function(gray, *examples))
        assert_equal(pipeline(gray), function(gray, *examples))
        assert_equal(pipeline(gray, **dict(zip(names, values))), function(gray, *values))
        gc.collect()


def test_rejected_values_leave_the_pipeline_usable(gray):
    def function(image, size, points, x):
        return fovea.box(fovea.crop_image(image, x, 1, (9, 9)), size), track_points(image, points)

    examples = {"size": 3, "points": [[20, 20]], "x": 4}
    pipeline = fovea.Pipeline(function, gray, **examples)
    for values, exception, message in [
            ({"size": 7}, fovea.Error, "would change"), ({"size": None}, TypeError, "box: size"),
            ({"points": [[1, 1], [2, 2]]}, ValueError, "longer than its example"),
            ({"x": 60, "points": []}, ValueError, "not inside"), ({"y": 0}, TypeError, "'y'")]:
        with pytest.raises(exception, match=message):
            pipeline(gray, **values)
        assert_equal(pipeline(gray), function(gray, **examples))


@pytest.mark.parametrize("function, message", [
    (lambda image, x: fovea.add(fovea.crop_image(image, x, 0, (9, 9)), image[:9, 1:10]), "equals"),
    (lambda image, x: fovea.crop_image(image, x, 0, (9, 9))[1:], "cannot be cropped"),
    (lambda image, x: fovea.crop_image(image[1:], x, 0, (9, 9)), "uncropped image"),
    (lambda image, x: fovea.flip(image, "both") if x else image, "only be passed"),
    (lambda image, x: fovea.median(image, border=x), "median: border"),
])
def test_misused_parameters(gray, function, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fovea.Pipeline(function, gray, x=1)
