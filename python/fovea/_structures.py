"""The classes that the extension reads and creates. It relies on the order of their fields."""
import ast
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
from numpy.typing import ArrayLike, NDArray


class Error(ValueError):
    """A call that the library rejected. `status` is its code, such as "FV_ERROR_SHAPE"."""

    __module__ = "fovea"

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status


class Frame(NamedTuple):
    """A camera frame: the planes of a pixel format, and its (width, height).

    A YUV format needs a `matrix` ("bt601", "bt709" or "bt2020") and a `range` ("limited" or
    "full"). `siting` is "center" or "left". See also wrap_frame() and wrap_image().
    """

    planes: tuple[NDArray[Any], ...]
    size: tuple[int, int]
    format: str
    matrix: str | None = None
    range: str | None = None
    siting: str = "center"


class Calibration(NamedTuple):
    """A camera and its ideal view, as for OpenCV's `initUndistortRectifyMap`.

    The matrices are 3×3. `distortion` has up to 14 coefficients. `lens` is "pinhole" or "fisheye".
    """

    camera: ArrayLike
    distortion: ArrayLike | None = None
    rotation: ArrayLike | None = None
    new_camera: ArrayLike | None = None
    lens: str = "pinhole"


def create_record_dtype(fields: str, item_bytes: int) -> numpy.dtype[Any]:
    dtype: numpy.dtype[Any] = numpy.dtype(ast.literal_eval(fields), align=True)
    if dtype.itemsize != item_bytes:
        raise RuntimeError(f"{dtype} has {dtype.itemsize} bytes, but its C struct has {item_bytes}")
    return numpy.dtype((numpy.record, dtype))


def are_equal(first: ArrayLike, second: ArrayLike) -> bool:
    return bool(numpy.array_equal(first, second))


def flatten_record(record: Any) -> list[float]:
    """Lists the numbers of a record, and of the records in it."""
    if not isinstance(record, numpy.void):
        return [record]
    return [number for name in record.dtype.names or () for number in flatten_record(record[name])]


class Parameter:
    """What a pipeline's function gets for a keyword: an argument that each run can change."""

    def __init__(self, example: Any) -> None:
        self.example = example.copy() if isinstance(example, numpy.ndarray) else example
        self.value = self.example
        self.is_stale = False  # The plan may have another value than the example.
        # For each crop that depends on it: its slot, and a function that gives its position.
        self.crops: list[tuple[int, Callable[[], tuple[int, int]]]] = []

    def __bool__(self) -> bool:
        raise TypeError("a pipeline's parameter can only be passed to an operation")
