"""Layouts, outputs, errors and threads."""
import inspect
import os
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import fovea
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal

LAYOUTS = {
    "crop": lambda a: a[3:30, 5:41],
    "flipped_rows": lambda a: a[::-1],
    "row_step": lambda a: a[::3],
    "column_step": lambda a: a[:, ::2],
    "flipped_columns": lambda a: a[:, ::-1],
    "flipped_channels": lambda a: a[..., ::-1],
    "one_channel": lambda a: a[..., 1],
    "two_channels": lambda a: a[..., :2],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "one_row": lambda a: a[7:8],
    "one_column": lambda a: a[:, 7:8],
    "swapped_bytes": lambda a: a.view(a.dtype.newbyteorder()),
}
INPUT_LAYOUTS = LAYOUTS | {
    "broadcast_rows": lambda a: np.broadcast_to(a[:1], a.shape),
    "broadcast_columns": lambda a: np.broadcast_to(a[:, :1], a.shape),
    "overlapping_rows": lambda a: as_strided(a, strides=(a.strides[1], *a.strides[1:])),
    "misaligned": lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
}


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("layout", INPUT_LAYOUTS)
def test_input_layouts(color, layout, dtype):
    view = INPUT_LAYOUTS[layout](color.astype(dtype))
    assert_array_equal(fovea.bitwise_not(view), ~view)
    assert_array_equal(fovea.copy_tensor(view), view)


@pytest.mark.parametrize("function", [fovea.copy, fovea.copy_tensor])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_output_layouts(color, layout, function):
    source = LAYOUTS[layout](color.astype(np.uint16))
    actual, expected = np.zeros((2, *color.shape), np.uint16)
    output = LAYOUTS[layout](actual)
    assert function(source, out=output) is output
    LAYOUTS[layout](expected)[...] = source
    assert_array_equal(actual, expected)


def test_slices_and_flipped_rows_are_not_copied():
    source, output = np.zeros((2, 600, 600), np.uint8)
    tracemalloc.start()
    fovea.bitwise_not(source[::-1, 10:], out=output[:, :-10])
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 10000


def test_in_place(gray):
    expected = fovea.gaussian(gray, 5)
    assert_array_equal(fovea.gaussian(gray, 5, out=gray), expected)


def test_error_has_library_message_and_keeps_output(gray):
    output = np.full((48, 128), 7, np.uint8)
    with pytest.raises(fovea.Error, match="fv_gaussian.*size") as error:
        fovea.gaussian(gray, 4, out=output[:, ::2])
    assert pickle.loads(pickle.dumps(error.value)).status == "FV_ERROR_RANGE"
    assert (output == 7).all()


@pytest.mark.parametrize("call, exception, message", [
    (lambda a: fovea.copy(a.astype(float)), TypeError, "src has dtype float64"),
    (lambda a: fovea.copy(a[0]), ValueError, "src must have the shape"),
    (lambda a: fovea.copy(a[:0]), ValueError, "side of 0"),
    (lambda a: fovea.copy(None), TypeError, "src is required"),
    (lambda a: fovea.copy(a, a), TypeError, "at most 1 positional"),
    (lambda a: fovea.copy(a, src=a), TypeError, "given twice"),
    (lambda a: fovea.copy(a, dst=a), TypeError, "unexpected keyword"),
    (lambda a: fovea.copy(a, out=np.broadcast_to(a, a.shape)), ValueError, "out is read-only"),
    (lambda a: fovea.copy(a, out=a[1:].copy()), fovea.Error, "fv_copy"),
    (lambda a: fovea.gaussian(a, 3.5), TypeError, "size must be a 32-bit integer"),
    (lambda a: fovea.gaussian(a, 2**32 + 3), TypeError, "size must be a 32-bit integer"),
    (lambda a: fovea.gaussian(a, 3, border="edge"), ValueError, "not one of 'constant'"),
    (lambda a: fovea.resize(a, (8, 8), out=a.copy()), ValueError, "out differs"),
    (lambda a: fovea.resize(a, (0, 8)), ValueError, "size must be positive"),
    (lambda a: fovea.resize(a), fovea.Error, "fv_resize"),
    (lambda a: fovea.lookup(a, range(255)), ValueError, "256 items, not 255"),
    (lambda a: fovea.convolve(a, [[0.5]]), ValueError, "taps has values"),
    (lambda a: fovea.pad(a, (1, 2)), ValueError, "1 or 4 numbers"),
    (lambda a: fovea.warp_affine(a, np.eye(3)), ValueError, "6 items, not 9"),
    (lambda a: fovea.sobel(a, out=a), TypeError, "tuple of 2"),
    (lambda a: fovea.crop_frame(fovea.wrap_frame(a, (8, 8), "nv12"), 1, 0, (2, 2)), ValueError,
     "chroma grid"),
    (lambda a: fovea.remap_prepared(a, a), TypeError, "fovea.Map"),
    (lambda a: fovea.wrap_frame(a, (64, 48), "nv12"), ValueError, "buffer has 3072 bytes"),
    (lambda a: fovea.wrap_frame(a, (8, 8), "gray", stride_bytes=4), ValueError, "less than a row"),
])
def test_invalid_arguments(gray, call, exception, message):
    with pytest.raises(exception, match=message):
        call(gray)


def test_calls_release_their_references(gray):
    output = np.empty((48, 128), np.uint8)[:, ::2]
    counts = sys.getrefcount(gray), sys.getrefcount(output)
    fovea.gaussian(gray, 3, out=output)
    with pytest.raises(fovea.Error):
        fovea.gaussian(gray, 4, out=output)
    assert (sys.getrefcount(gray), sys.getrefcount(output)) == counts


def test_concurrent_calls(color):
    sizes = [3, 5, 7, 9] * 4
    expected = [fovea.gaussian(color, size) for size in sizes]
    fovea.set_thread_count(2)
    assert fovea.get_thread_count() == 2
    try:
        with ThreadPoolExecutor(4) as executor:
            assert_array_equal(list(executor.map(fovea.gaussian, [color] * 16, sizes)), expected)
    finally:
        fovea.set_thread_count(1)


def test_gil_is_released(color):
    """With this switch interval, the worker runs only while a call releases the GIL."""
    started, has_run = threading.Event(), []
    worker = threading.Thread(target=lambda: has_run.append(started.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        started.set()
        assert any(fovea.median(color, 9).size and has_run for _ in range(10000))
    finally:
        sys.setswitchinterval(interval)
        worker.join()


@pytest.mark.skipif("FOVEA_EXPECT_VARIANT" not in os.environ, reason="the CPU is not stated")
def test_instruction_set(gray):
    fovea.gaussian(gray, 5)
    assert fovea.get_last_variant() == os.environ["FOVEA_EXPECT_VARIANT"]


def test_functions_have_docstrings_and_signatures():
    for name, function in inspect.getmembers(fovea, inspect.isroutine):
        assert function.__doc__ and inspect.signature(function), name
    assert inspect.signature(fovea.resize).parameters["interpolation"].default == "bilinear"
