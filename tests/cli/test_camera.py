from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

BT601 = ("--matrix", "bt601", "--range", "limited")


@pytest.fixture
def even_photo(photo):
    return photo[:44, :66].copy()


@pytest.mark.parametrize("name", ["nv12", "nv21", "i420", "yv12", "yuyv", "uyvy"])
def test_yuv_layouts_match_opencv(fovea, even_photo, name):
    yuv = fovea.compute("convert", even_photo, "--to", name, *BT601)
    fovea.run("convert", even_photo, "--to", name, *BT601, "-o", "frame.yuv")
    rgb = fovea.compute("convert", "frame.yuv", "--format", name, "--size", "66x44", *BT601)
    expected = cv2.cvtColor(yuv, getattr(cv2, f"COLOR_YUV2RGB_{name.upper()}"))
    assert_allclose(rgb.astype(int), expected, atol=1)
    assert np.abs(rgb.astype(int) - even_photo).mean() < 4


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_a_frame_is_read_back_from_npy(fovea, even_photo, dtype):
    yuv = fovea.compute("convert", even_photo, "--to", "nv12", *BT601)
    flags = ("--format", "nv12", "--size", "66x44", *BT601)
    assert_array_equal(fovea.compute("convert", yuv.astype(dtype), *flags, "--to", "nv12"), yuv)
    assert "uint8" in fovea.get_error("convert", yuv + 0.5, *flags, "-o", "out.png")


def test_integral_float64_values_are_read_as_u8(fovea, photo):
    assert_array_equal(fovea.compute("convert", photo * 1.0, "--to", "bgr"), photo[..., ::-1])


def test_raw_frames_must_be_described_correctly(fovea):
    Path("frame").write_bytes(bytes([120] * 64 + [128] * 32))
    raw = ("convert", "frame", "--format", "nv12", "--size", "4x4")
    full = ("--matrix", "bt709", "--range", "full")
    assert_array_equal(fovea.compute(*raw, "--stride", 16, *full), np.full((4, 4, 3), 120))
    for flags, cause in [(("--stride", 16), "--matrix"), (full, "has 96 bytes"),
                         (("--stride", 32, *full), "has 96 bytes"),
                         (("--stride", 2, *full), "stride")]:
        assert cause in fovea.get_error(*raw, *flags, "-o", "out.png")


def test_demosaic_matches_opencv(fovea, gray):
    expected = cv2.cvtColor(gray, cv2.COLOR_BayerBG2RGB)[1:-1, 1:-1]
    Path("frame").write_bytes((gray.astype("<u2") * 257).tobytes())
    for source in ([gray], ["frame", "--format", "raw16", "--size", "67x45", "--bits", 16]):
        result = fovea.compute("demosaic", *source, "--order", "rggb")
        assert_allclose(result[1:-1, 1:-1].astype(int), expected, atol=1)


def test_tensor_is_a_normalized_letterbox(fovea, photo):
    mean, std = [123.675, 116.28, 103.53], 58
    tensor = fovea.compute("tensor", photo, "--to-size", "40x40", "--value", 114,
                           "--mean", ",".join(map(str, mean)), "--std", std)
    boxed = np.full((40, 40, 3), 114.0)
    boxed[6:33] = cv2.resize(photo.astype(np.float32), (40, 27))
    assert_allclose(tensor, ((boxed - mean) / std).transpose(2, 0, 1)[None], atol=0.5 / std)


def test_tensor_quantizes_a_crop(fovea, photo):
    flags = ("tensor", photo, "--to-size", "30x20", "--layout", "nhwc", "--to", "bgr",
             "--type", "s8", "--zero-point", -128, "--crop")
    assert_array_equal(fovea.compute(*flags, "3,5,30,20")[0], photo[5:25, 3:33, ::-1] - 128.0)
    assert "not inside" in fovea.get_error(*flags, "60,5,30,20", "-o", "out.npy")


@pytest.mark.parametrize("name, chroma_bytes", [("nv12", 16), ("nv12", 8), ("i420", 16)])
def test_padded_height(fovea, name, chroma_bytes):
    Path("frame").write_bytes(bytes([120] * 16 + [0] * 16 + [128] * chroma_bytes))
    raw = ("convert", "frame", "--format", name, "--size", "4x4", "--matrix", "bt709",
           "--range", "full")
    assert_array_equal(fovea.compute(*raw, "--padded-height", 8), np.full((4, 4, 3), 120))
    for flags in [(), ("--padded-height", 3), ("--padded-height", 16)]:
        assert "--padded-height" in fovea.get_error(*raw, *flags, "-o", "out.png")


def test_a_padding_byte_is_not_alpha(fovea):
    Path("frame").write_bytes(bytes([1, 2, 3, 0]))
    rgba = fovea.compute("convert", "frame", "--format", "bgrx", "--size", "1x1", "--to", "rgba")
    assert rgba.tolist() == [[[3, 2, 1, 255]]]


def test_gray_with_alpha_is_expanded(fovea, even_photo):
    Image.fromarray(even_photo[..., :2].copy(), "LA").save("la.png")
    assert_array_equal(fovea.compute("convert", "la.png", "--to", "rgba"),
                       even_photo[..., [0, 0, 0, 1]])
    tensor = fovea.compute("tensor", "la.png", "--to-size", "66x44", "--to", "gray")
    assert_array_equal(tensor[0, 0], even_photo[..., 0])


@pytest.mark.parametrize("path, channels", [("a.png", 1), ("a.png", 3), ("a.png", 4), ("a.ppm", 3)])
def test_16_bit_images_are_rounded_to_8_bits(fovea, path, channels):
    samples = np.random.default_rng(1).integers(0, 65536, (9, 20, channels), np.uint16)
    cv2.imwrite(path, samples)
    expected = np.rint(samples / 257)
    actual = fovea.compute("convert", path, "--to", {1: "gray", 3: "bgr", 4: "bgra"}[channels])
    assert_array_equal(actual.reshape(expected.shape), expected)
    tensor = fovea.compute("tensor", path, "--to-size", "20x9", "--to", "bgr")
    assert_array_equal(tensor[0, 0], expected[..., 0])
