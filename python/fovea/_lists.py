"""Conversions between the library's lists and the forms that Python programs hold."""
from typing import Any, Literal

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native

BOX_DTYPE = _native.suppress_boxes([]).dtype


def find_contours(src: NDArray[Any], mode: Literal["external", "list", "tree"] = "external",
                  selection: Literal["corners", "all-pixels"] = "corners") -> list[NDArray[Any]]:
    """The boundaries of a mask's shapes, each as rows of x and y.

    trace_contours() gives the same contours with their hierarchy, and works in a pipeline.
    """
    contours, points = _native.trace_contours(src, mode, selection)
    views: list[NDArray[Any]] = _native._split_contours(contours, points)
    return views


def create_boxes(corners: ArrayLike, scores: ArrayLike, classes: ArrayLike = 0) -> NDArray[Any]:
    """Records for suppress_boxes() and draw_boxes(), from rows of left, top, right and bottom."""
    rows = numpy.asarray(corners)
    if rows.size and rows.shape[1:] != (4,):
        raise ValueError(f"create_boxes: corners has the shape {rows.shape}, not (count, 4)")
    boxes = numpy.empty(len(rows), BOX_DTYPE)
    boxes["left"], boxes["top"], boxes["right"], boxes["bottom"] = rows.reshape(-1, 4).T
    boxes["score"], boxes["class_index"], boxes["candidate"] = scores, classes, range(len(rows))
    return boxes
