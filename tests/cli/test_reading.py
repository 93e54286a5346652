"""Files from other programs decode to the expected pixels, or give an error with the cause."""

import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps


def read_array(fovea, source, **options):
    if isinstance(source, bytes):
        Path("file").write_bytes(source)
        source = "file"
    return fovea.compute("copy", source, **options)


def get_read_error(fovea, content):
    Path("file").write_bytes(content)
    message = fovea.get_error("copy", "file", "-o", "out.npy", limits_memory=True)
    assert message.startswith("fovea: file: ")
    return message


def encode_image(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def encode_npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def make_npy_with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + data


def make_npy_with_shape(shape, descr="|u1", fortran=False, data=b""):
    header = {"descr": descr, "fortran_order": fortran, "shape": shape}
    return make_npy_with_header(str(header), data)


def make_png(width, height, rows, depth=8, color=0, interlace=0):
    header = struct.pack(">IIBBBBB", width, height, depth, color, 0, 0, interlace)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


@pytest.mark.parametrize("mode, options, expanded", [
    ("1", {}, "L"), ("L", {}, "L"), ("LA", {}, "LA"), ("RGB", {}, "RGB"), ("RGBA", {}, "RGBA"),
    ("P", {}, "RGB"), ("P", {"bits": 4}, "RGB"), ("P", {"transparency": 3}, "RGBA"),
])
def test_png(fovea, photo, mode, options, expanded):
    image = Image.fromarray(photo)
    image = image.quantize(16) if mode == "P" else image.convert(mode)
    content = encode_image(image, "PNG", **options)
    assert_array_equal(read_array(fovea, content),
                       Image.open(io.BytesIO(content)).convert(expanded))


def test_interlaced_png_of_16_bits(fovea, rng):
    pixels = rng.integers(0, 65536, (11, 13, 3)).astype(">u2")
    passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2),
              (1, 0, 2, 1)]
    rows = b"".join(b"\0" + row.tobytes()
                    for y, x, dy, dx in passes for row in pixels[y::dy, x::dx])
    content = make_png(13, 11, rows, depth=16, color=2, interlace=1)
    assert_array_equal(read_array(fovea, content), pixels)


@pytest.mark.parametrize("mode, progressive", [
    ("L", False), ("RGB", False), ("RGB", True), ("CMYK", False)])
def test_jpeg(fovea, photo, mode, progressive):
    content = encode_image(Image.fromarray(photo).convert(mode), "JPEG", progressive=progressive)
    expected = np.array(Image.open(io.BytesIO(content)).convert("L" if mode == "L" else "RGB"))
    assert np.abs(read_array(fovea, content).astype(int) - expected).max() <= 1


@pytest.mark.parametrize("kind, orientation", [("JPEG", n) for n in range(1, 9)] + [("PNG", 6)])
def test_exif_orientation(fovea, photo, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = encode_image(Image.fromarray(photo), kind, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    assert_array_equal(read_array(fovea, content), expected)


@pytest.mark.parametrize("content, expected", [
    (b"P2\n# by hand\n2 # wide\n1\n255# white\n7 # first\n 200", [[7, 200]]),
    (b"P2\r\n2 1\r\n15\r\n1 15\r\n", [[17, 255]]),
    (b"P3 1 1 255 1 2 3\n", [[[1, 2, 3]]]),
    (b"P5 2 1 255\n\n#", [[10, 35]]),
    (b"P5\r\n2 1\r\n255\r\n\1\2", [[1, 2]]),
    (b"P5\r\n2 1\r\n255\r\n\1\2\r\n", [[1, 2]]),
    (b"P5\r2 1\r255\r\n\2", [[10, 2]]),
    (b"P5\r2 1\r255\r\n\7P", [[10, 7]]),
    (b"P5\n2 1\n255\r\n\7P", [[10, 7]]),
    (b"P5 2 1 255\r\n\7P5 1 1 255\r\0", [[10, 7]]),
    (b"P5 2 1 255\r\n\1\2", [[1, 2]]),
    (b"P5 2 1 1023\n\2\0\3\xff", [[32800, 65535]]),
    (b"P6 1 1 65535\n\1\2\3\4\5\6", [[[258, 772, 1286]]]),
    (b"P1 3 1 101", [[0, 255, 0]]),
    (b"P4 2 2\n\x80\x40", [[0, 255], [255, 0]]),
])
def test_pnm(fovea, content, expected):
    assert read_array(fovea, content).tolist() == expected


@pytest.mark.parametrize("stored, loaded", [
    ("u1", "u1"), ("i1", "i1"), (">u2", "u2"), ("<i2", "i2"), ("f2", "f2"), ("u4", "u4"),
    (">i4", "i4"), (">f4", "f4"), ("u8", "u8"), ("?", "u1"), ("i8", "i4"), (">f8", "f4"),
])
def test_npy_types_in_fortran_order(fovea, rng, stored, loaded):
    array = np.asfortranarray(rng.integers(0, 100, (3, 4, 5)).astype(stored))
    result = read_array(fovea, encode_npy(array))
    assert result.dtype == loaded
    assert_array_equal(result, array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions(fovea, gray, version):
    assert_array_equal(read_array(fovea, encode_npy(gray, version)), gray)


def test_npy_from_python_2_and_other_writers(fovea):
    header = '{"shape":(1L,2L),"fortran_order":False,"descr":"u1"}'
    assert read_array(fovea, make_npy_with_header(header, b"\1\2")).tolist() == [[1, 2]]


def test_large_int64_keeps_its_value(fovea):
    assert read_array(fovea, np.array([2**62 + 1])).tolist() == [2**62 + 1]


def test_content_decides_the_format(fovea, photo):
    Path("été 1.JPG").write_bytes(encode_image(Image.fromarray(photo), "PNG"))
    assert_array_equal(read_array(fovea, "été 1.JPG"), photo)


def test_pipe(fovea, gray):
    assert_array_equal(read_array(fovea, "/dev/stdin", stdin=encode_npy(gray)), gray)


@pytest.mark.parametrize("kind", [".png", ".jpg", ".ppm", ".npy"])
@pytest.mark.parametrize("kept_fraction", [0.002, 0.5, 0.99])
def test_truncated(fovea, photo, kind, kept_fraction):
    content = encode_npy(photo) if kind == ".npy" else cv2.imencode(kind, photo)[1].tobytes()
    assert "truncated" in get_read_error(fovea, content[:max(6, int(len(content) * kept_fraction))])


@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_that_claims_to_be_huge(fovea, photo, progressive):
    content = encode_image(Image.fromarray(photo), "JPEG", progressive=progressive)
    sides = struct.pack(">HH", *photo.shape[:2])
    content = content.replace(sides, struct.pack(">HH", 60000, 60000), 1)
    assert "truncated" in get_read_error(fovea, content)


BAD_FILES = [
    (b"", "empty"),
    (b"GIF89a", "not a PNG, JPEG, PNM or .npy"),
    (b"\xef\xbb\xbfP2 1 1 9 1", "byte-order mark"),
    (make_png(60000, 60000, bytes(99)), "truncated"),
    (make_png(70000, 1, bytes(70001)), "65535"),
    (make_png(2, 2, bytes(3)), "Not enough image data"),
    (make_png(1, 1, bytes(2))[:33] + b"\x7f\xff\xff\xfftEXt", "truncated"),
    (b"P6 60000 60000 255\nabc", "truncated"),
    (b"P3 400000000 400000000 255 1", "truncated"),
    (b"P5 99999999999 1 255\n", "too large"),
    (b"P5 0 1 255\n", "from 1 to 65535"),
    (b"P5 1 1 0\n\0", "maxval"),
    (b"P2 1 1 9 10", "above the maxval"),
    (b"P2 2 1 9 1.5 2", "not an unsigned integer"),
    (b"P2 1 1 9 1 2", "more samples"),
    (make_npy_with_shape((60000, 60000)), "truncated"),
    (make_npy_with_shape((2**31 - 1,) * 6), "truncated"),
    (make_npy_with_shape((0,) + (2**31 - 1,) * 5, fortran=True), "large"),
    (make_npy_with_shape((2**32 + 1,)), "too large"),
    (make_npy_with_shape((-1,)), "malformed"),
    (make_npy_with_header("{'descr': '|u1'}"), "malformed"),
    (b"\x93NUMPY\2\0\xff\xff\xff\xff{", "truncated"),
    (b"\x93NUMPY\4\0\0\0\0\0", "version 4"),
    (encode_npy(np.zeros((1,) * 7)), "6 dimensions"),
    (encode_npy(np.array(1)), "single number"),
    (encode_npy(np.zeros(2, complex)), "'<c16'"),
    (encode_npy(np.array([None])), "'|O'"),
    (encode_npy(np.zeros(2, [("x", "f4")])), "structured"),
    (encode_npy(np.array([1e300])), "1e+300 does not fit"),
    (encode_npy(np.array([-2**40])), "int64"),
]


@pytest.mark.parametrize("content, cause", BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_bad_file(fovea, content, cause):
    assert cause in get_read_error(fovea, content)
