"""Runs both sides of the table of cv2 calls in docs/python.md."""
import re
from pathlib import Path

import fovea
import numpy as np
import pytest
from numpy.testing import assert_allclose

cv2 = pytest.importorskip("cv2")
DOCUMENT = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize("opencv_call, fovea_call",
                         re.findall(r"^\| `(.*\(.*)` \| `([^`]*)` \|$", DOCUMENT, re.M))
def test_documented_equivalent(gray, color, opencv_call, fovea_call):
    variables = {"gray": gray, "bgr": color, "mask": fovea.threshold(gray, 200),
                 "points": np.int32([[1, 2], [9, 3], [4, 8]]),
                 "taps": np.full((3, 2), 0.15), "matrix": np.array([[1, 0, 2.5], [0, 1, -3]])}
    expected = eval(opencv_call, vars(cv2) | variables)
    actual = eval(fovea_call, vars(fovea) | variables)
    assert np.shape(actual) == np.shape(expected)
    is_u8 = np.asarray(expected).dtype == np.uint8
    assert_allclose(np.float64(actual), expected, rtol=0, atol=1 if is_u8 else 1e-4)
