"""The raw pipeline, resampling filters and camera formats, against OpenCV and Pillow."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

PHOTOS = Path(__file__).resolve().parents[2] / "photos"


def make_rggb(rgb):
    mosaic = rgb[..., 1].copy()
    mosaic[::2, ::2] = rgb[::2, ::2, 0]
    mosaic[1::2, 1::2] = rgb[1::2, 1::2, 2]
    return mosaic


def resize_with_pillow(image, size, resample):
    """In floats, which Pillow does not round between its passes."""
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in image.transpose(2, 0, 1)]
    return np.dstack([plane.resize(size, resample) for plane in planes]).clip(0, 255)


@pytest.mark.parametrize("name", ["chelsea.png", "coffee.png", "rocket.jpg", "scene.png"])
def test_edge_aware_demosaic_is_as_accurate_as_vng(fovea, name):
    rgb = np.array(Image.open(PHOTOS / name).convert("RGB"))
    mosaic = make_rggb(rgb)
    result = fovea.compute("demosaic", mosaic, "--order", "rggb", "--method", "edge-aware")
    vng_result = cv2.cvtColor(mosaic, cv2.COLOR_BayerBG2RGB_VNG)
    # OpenCV 4.6's VNG output is two rows too high, so take the better alignment.
    actual, *vng_scores = (cv2.PSNR(image[8:-8, 8:-8].copy(), rgb[8:-8, 8:-8].copy())
                           for image in (result, vng_result, np.roll(vng_result, 2, 0)))
    vng = max(vng_scores)
    print(f"PSNR of {name}: {actual:.2f} dB; VNG {vng:.2f} dB")
    assert actual >= vng


@pytest.mark.parametrize("type_name, white", [("u8", 255), ("u16", 65535)])
def test_raw12_keeps_its_precision_through_the_matrix_and_gamma(fovea, type_name, white):
    samples = np.repeat(np.arange(0, 1200, 3), 4)[:, None].repeat(6, 1)
    low_bits = samples[:, ::2] & 15 | samples[:, 1::2] << 4 & 240
    packed = np.dstack([samples[:, ::2] >> 4, samples[:, 1::2] >> 4, low_bits])
    Path("frame").write_bytes(packed.astype(np.uint8).tobytes())
    result = fovea.compute("demosaic", "frame", "--format", "raw12", "--size", "5x1600",
                           "--order", "bggr", "--gamma", 2.2, "--type", type_name,
                           "--color-matrix", "2,0,0,0,1,0,0,1,-0.5")[1::4, 2]
    linear = samples[1::4, :1] / 4095 * [2, 1, 0.5]
    low, high = (white * (linear + error).clip(0) ** (1 / 2.2) for error in (-2**-14, 2**-14))
    assert (result >= low - 1).all() and (result <= high + 1).all()


@pytest.mark.parametrize("size", [(150, 100), (29, 20)])
@pytest.mark.parametrize("name, flag", [("bicubic", cv2.INTER_CUBIC),
                                        ("lanczos", cv2.INTER_LANCZOS4),
                                        ("nearest-floor", cv2.INTER_NEAREST)])
def test_resize_filters_match_opencv(fovea, photo, size, name, flag):
    result = fovea.compute("resize", photo, "--size", "%dx%d" % size, "--interpolation", name)
    expected = cv2.resize(photo.astype(np.float32), size, interpolation=flag).clip(0, 255)
    assert_allclose(result, expected, atol=0 if flag == cv2.INTER_NEAREST else 1)


@pytest.mark.parametrize("size", [(29, 20), (5, 3), (90, 30)])
@pytest.mark.parametrize("name", ["bilinear", "bicubic", "lanczos"])
def test_antialiasing_matches_pillow(fovea, rng, size, name):
    image = rng.integers(0, 256, (45, 67, 3), np.uint8)
    expected = resize_with_pillow(image, size, Image.Resampling[name.upper()])
    text = "%dx%d" % size
    result = fovea.compute("resize", image, "--size", text, "--interpolation", name, "--antialias")
    assert_allclose(result, expected, atol=1)
    if name == "bilinear":
        tensor = fovea.compute("tensor", image, "--to-size", text, "--fit", "stretch",
                               "--layout", "nhwc", "--antialias")
        assert_allclose(tensor[0], expected, atol=0.5)


def test_top_left_sampling(fovea):
    row = np.array([[0, 40, 80]], np.int16)
    result = fovea.compute("resize", row, "--size", "6x1", "--top-left")
    assert_array_equal(result, [[0, 20, 40, 60, 80, 80]])


def test_bicubic_warp_matches_opencv(fovea, photo):
    matrix = np.array([[31, -5, 40], [5, 31, -70]]) / 32  # on OpenCV's grid of positions
    result = fovea.compute("warp", photo, "--matrix", ",".join(map(str, matrix.flat)),
                           "--interpolation", "bicubic")
    expected = cv2.warpAffine(photo, matrix, (67, 45), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    assert_allclose(result.astype(int), expected, atol=1)


@pytest.mark.parametrize("suffix", ["raw", "npy"])
@pytest.mark.parametrize("name", ["nv16", "nv61", "nv24", "i422", "yvyu", "vyuy", "p010", "rgb565",
                                  "y12", "argb"])
def test_formats_survive_a_round_trip(fovea, gray, name, suffix):
    is_yuv = name not in ("rgb565", "y12", "argb")
    model = ("--matrix", "bt709", "--range", "full") if is_yuv else ()
    fovea.run("convert", gray, "--to", name, *model, "-o", f"frame.{suffix}")
    result = fovea.compute("convert", f"frame.{suffix}", "--format", name, "--size", "67x45",
                           *model, "--to", "gray")
    assert_allclose(result.astype(int), gray, atol=4 if name == "rgb565" else 0)
