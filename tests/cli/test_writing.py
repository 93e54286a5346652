"""Outputs open in other programs, and an error leaves every file as it was."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image


def make_copy_arguments(source, output):
    return "copy", source, "-o", output


@pytest.mark.parametrize("name, dtype, channels", [
    ("a.png", "u1", 1), ("a.png", "u1", 4), ("à b.PNG", "u2", 3), ("a.pgm", "u1", 1),
    ("a.PGM", "u2", 1), ("a.ppm", "u1", 3), ("a.pnm", "u2", 3),
])
def test_lossless_formats(fovea, rng, name, dtype, channels):
    pixels = rng.integers(0, 65536, (5, 7, channels)).astype(dtype)
    fovea.run(*make_copy_arguments(pixels, name))
    loaded = cv2.imread(name, cv2.IMREAD_UNCHANGED).reshape(pixels.shape)
    assert_array_equal(loaded[..., [2, 1, 0, 3][:channels] if channels > 1 else [0]], pixels)


def test_jpeg(fovea, photo):
    fovea.run(*make_copy_arguments(photo, "a.JPEG"))
    assert np.abs(np.array(Image.open("a.JPEG")).astype(int) - photo).mean() < 3


@pytest.mark.parametrize("name, dtype, shape, cause", [
    ("a.png", "i2", (2, 2), "not S16; write .npy"), ("a.jpg", "u2", (2, 2), "not U16"),
    ("a.pgm", "f4", (2, 2), "not F32"), ("a.jpg", "u1", (2, 2, 4), "1 or 3 channels"),
    ("a.pgm", "u1", (2, 2, 3), "1 channel"), ("a.png", "u1", (2, 2, 5), "1 to 4 channels"),
    ("a.png", "u1", (2,), "2 or 3 dimensions"), ("a.tif", "u1", (2, 2), "must end in"),
])
def test_format_that_cannot_hold_the_result(fovea, name, dtype, shape, cause):
    Path(name).write_text("older")
    assert cause in fovea.get_error(*make_copy_arguments(np.zeros(shape, dtype), name))


@pytest.mark.parametrize("second, cause", [
    ("missing/gy.npy", "No such file"), ("gy.png", "S16"), ("directory.npy", "not a regular file"),
    ("./gx.npy", "same file"), ("y" * 300 + ".npy", "too long"),
])
def test_second_output_fails(fovea, gray, second, cause):
    Path("gx.npy").write_text("older")
    Path("directory.npy").mkdir()
    assert cause in fovea.get_error("sobel", gray, "-o", "gx.npy", "-o", second)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.ppm", "a.npy"])
def test_file_size_limit(fovea, rng, name):
    Path(name).write_text("older")
    noise = rng.integers(0, 256, (99, 99, 3), np.uint8)
    assert "too large" in fovea.get_error(*make_copy_arguments(noise, name), max_file_bytes=1000)


def test_output_is_the_input_through_a_link(fovea, gray):
    np.save("real.npy", gray)
    os.chmod("real.npy", 0o640)
    os.symlink("real.npy", "link.npy")
    fovea.run("gaussian", "link.npy", "-o", "link.npy")
    assert_array_equal(np.load("real.npy"), cv2.GaussianBlur(gray, (3, 3), 0))
    assert os.stat("real.npy").st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["link.npy", "real.npy"]
