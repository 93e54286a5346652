"""Contours, polygons, drawing and detectors' outputs."""
from fractions import Fraction
from math import comb

import fovea
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RECTANGLE = [[2, 3], [10, 3], [10, 9], [2, 9]]


def test_contours_and_measures():
    mask = np.zeros((16, 16), np.uint8)
    mask[3:10, 2:11] = 255
    contour, = fovea.find_contours(mask)
    assert sorted(contour.tolist()) == sorted(RECTANGLE)
    assert fovea.polygon_area(contour) == 48
    assert fovea.polygon_perimeter(RECTANGLE, is_closed=False) == 22
    assert_array_equal(fovea.polygon_bounds(contour), (2, 3, 9, 7))
    assert fovea.polygon_is_convex(contour) is True
    assert fovea.polygon_signed_distance(contour, (0, 5)) == -2
    assert fovea.polygon_moments(contour).center_x == 6
    assert fovea.image_moments(mask, is_binary=True).raw[0, 0] == 63
    assert fovea.enclosing_circle(contour).radius == pytest.approx(5)
    assert_allclose(fovea.rotated_rect_corners(fovea.min_area_rect(contour)), RECTANGLE)
    boundary, = fovea.find_contours(mask, selection="all-pixels")
    assert_array_equal(fovea.convex_hull(boundary), RECTANGLE)
    assert len(fovea.simplify_polygon(boundary, 0.5)) == 4
    assert_array_equal(fovea.draw_contours(mask * 0, *fovea.trace_contours(mask), 255, -1), mask)
    assert fovea.find_contours(mask * 0) == []
    records, points = fovea.trace_contours(mask)
    with pytest.raises(ValueError, match="outside points"):
        fovea._native._split_contours(records, points[:-1])


@pytest.mark.parametrize("draw", [
    lambda canvas, color: fovea.draw_line(canvas, (0, 5), (15, 5), color),
    lambda canvas, color: fovea.draw_rect(canvas, (8, 5, 3, 3), color),
    lambda canvas, color: fovea.draw_circle(canvas, (5, 5, 3), color),
    lambda canvas, color: fovea.draw_ellipse(canvas, (8, 5, 6, 4, 0), color, -1),
    lambda canvas, color: fovea.draw_polygon(canvas, RECTANGLE, color, -1),
    lambda canvas, color: fovea.draw_keypoints(canvas, [[5, 5]], color),
    lambda canvas, color: fovea.draw_mask(canvas, np.eye(16, k=3, dtype=bool), color),
    lambda canvas, color: fovea.draw_text(canvas, "|", (6, 2), color),
])
def test_drawing(draw):
    image, plane = np.zeros((2, 16, 16, 3), np.uint8)
    assert draw(image, (1, 2, 3)) is image
    draw(fovea.wrap_image(plane, "bgr"), (3, 2, 1))
    assert_array_equal(image[5, 8], (1, 2, 3))
    assert not image[15, 0].any()
    assert_array_equal(plane, image)


def test_text_size():
    assert_array_equal(fovea.measure_text("abc", (1, 2), 2), (1, 2, 36, 18))


def test_detections(color):
    # Each column is a centre, a size, the scores of two classes and one mask coefficient.
    output = np.float32([[8, 8, 8, 8, 0.1, 0.9, 1], [9, 8, 8, 8, 0.1, 0.8, 1]]).T.copy()
    _, transform = fovea.frame_to_tensor(fovea.wrap_image(color, "rgb"), (3, 24, 32))
    boxes = fovea.decode_boxes(output, 0.5, coefficient_count=1)
    boxes = fovea.transform_boxes(fovea.suppress_boxes(boxes), transform)
    assert_array_equal(boxes, fovea.create_boxes([[8, 8, 24, 24]], [0.9], [1]))
    masks = fovea.decode_masks(output, np.ones((6, 8, 1), np.float32), boxes, transform, (64, 48),
                               coefficient_count=1, prototype_layout="nhwc")
    assert masks.sum() == 256 and masks[8:24, 8:24].all()
    images = [fovea.draw_boxes(color.copy(), boxes, ["a", name], masks=masks) for name in "bc"]
    assert (images[0] != images[1]).any()
    assert_array_equal(fovea.argmax_classes(color, "nhwc"), color.argmax(2))
    with pytest.raises(TypeError, match="boxes must be an array of"):
        fovea.suppress_boxes(np.zeros((2, 7)))


def integrate_exactly(points, p, q):
    """Green's theorem in rationals: the integral of x**(p + 1) * y**q / (p + 1) over dy."""
    vertices = [(Fraction(x), Fraction(y)) for x, y in points.tolist()]
    total = 0
    for (x, y), (next_x, next_y) in zip(vertices, vertices[1:] + vertices[:1]):
        total += sum(comb(p + 1, i) * x**(p + 1 - i) * (next_x - x)**i
                     * comb(q, j) * y**(q - j) * (next_y - y)**(j + 1) / (i + j + 1)
                     for i in range(p + 2) for j in range(q + 1))
    return total / (p + 1)


@pytest.mark.parametrize("count", [3, 4, 21])
@pytest.mark.parametrize("scale, dtype", [(1e-43, "f4"), (1e-3, "f4"), (700, "f4"), (3e38, "f4"),
                                          (1e5, "i4"), (2e9, "i4")])
def test_polygon_moments_meet_their_error_bound(count, scale, dtype):
    random = np.random.default_rng(count)
    points = random.uniform(-1, 1, (count, 2))**5
    points[:2] = [[-1, -0.3], [1, 0.3]]
    points = (points * scale).astype(dtype)
    width, height = np.ptp(points.astype(float), axis=0)
    moments = fovea.polygon_moments(points)
    sign = 1 if integrate_exactly(points, 0, 0) > 0 else -1
    for p in range(4):
        for q in range(4 - p):
            error = Fraction(moments.raw[p, q]) - sign * integrate_exactly(points, p, q)
            assert abs(error) <= count * 2.0**-53 * width**(p + 1) * height**(q + 1)
