"""Frames over buffers and images, and crops."""
from functools import partial
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _native
from ._structures import Frame, Parameter


def wrap_frame(buffer: Any, size: tuple[int, int], format: str, matrix: str | None = None,
               range: str | None = None, *, stride_bytes: int = 0, padded_height: int = 0) -> Frame:
    """A view of a frame of (width, height) whose planes follow each other in a contiguous buffer.

    `stride_bytes` is the first plane's, or 0 for packed rows. `padded_height` is the row count that
    the buffer is laid out for, or 0 for the height. See Frame for `matrix` and `range`.
    """
    frame: Frame = _native._wrap_frame(numpy.frombuffer(buffer, numpy.uint8), size, format, matrix,
                                       range, stride_bytes, padded_height)
    return frame


def wrap_image(image: NDArray[Any], format: str) -> Frame:
    """A view of an image as a frame of a grey or RGB format, such as "gray" or "bgr"."""
    if len(getattr(image, "shape", ())) < 2:
        raise TypeError("wrap_image: image must be an array with 2 or 3 dimensions")
    return Frame((image,), (image.shape[1], image.shape[0]), format)


def locate_crop(frame: Frame, plane: Any, x: Any, y: Any, size: tuple[int, int]) -> tuple[int, int]:
    """Validates a crop of `frame`, and returns its position in one of the planes."""
    x, y = (side.value if isinstance(side, Parameter) else side for side in (x, y))
    (width, height), (frame_width, frame_height) = size, frame.size
    if not (0 <= x < x + width <= frame_width and 0 <= y < y + height <= frame_height):
        raise ValueError(f"the crop of {size} at ({x}, {y}) is not inside {frame.size}")
    x_shift, y_shift = plane.shape[1] < frame_width, plane.shape[0] < frame_height
    if x & x_shift or y & y_shift:
        raise ValueError(f"the crop at ({x}, {y}) is off the chroma grid of {frame.format}")
    return x >> x_shift, y >> y_shift


def crop_frame(frame: Frame, x: int, y: int, size: tuple[int, int]) -> Frame:
    """A view of part of a frame. Where chroma is halved, `x` or `y` must be even.

    In a pipeline, `x` and `y` may be parameters.
    """
    (width, height), planes = size, []
    parameters = [side for side in (x, y) if isinstance(side, Parameter)]
    for plane in frame.planes:
        left, top = locate_crop(frame, plane, x, y, size)
        right = left + ((width + 1) // 2 if plane.shape[1] < frame.size[0] else width)
        bottom = top + ((height + 1) // 2 if plane.shape[0] < frame.size[1] else height)
        crop: Any = plane[top:bottom, left:right]
        if parameters and isinstance(crop, numpy.ndarray):
            raise TypeError("a crop that moves must be of a pipeline's input or result")
        if parameters:
            entry = crop._declare_movable(), partial(locate_crop, frame, plane, x, y, size)
            for parameter in parameters:
                parameter.crops.append(entry)
        planes.append(crop)
    return frame._replace(planes=tuple(planes), size=(width, height))


def crop_image(image: NDArray[Any], x: int, y: int, size: tuple[int, int]) -> NDArray[Any]:
    """A view of part of an image. In a pipeline, `x` and `y` may be parameters."""
    return crop_frame(wrap_image(image, "gray"), x, y, size).planes[0]


def convert_color(src: NDArray[Any], src_format: str, dst_format: str, *,
                  out: NDArray[Any] | None = None) -> NDArray[Any]:
    """Converts an image between grey and RGB formats, as convert_frame() does."""
    format_name: Any = dst_format
    frame: Frame = _native.convert_frame(wrap_image(src, src_format), format_name,
                                         out=None if out is None else wrap_image(out, dst_format))
    return frame.planes[0]
