"""The benchmark's shared inputs against their definitions, and its comparison with peers."""

import cv2
import numpy as np
import pytest
from bench_program import ROOT, run_program


def run_probe(*arguments, **options):
    return run_program("fovea-bench-probe", *arguments, **options)


def load_inputs(directory, *arguments):
    result = run_probe("--marks", "inputs", *arguments, cwd=directory)
    assert result.returncode == 0, result.stderr
    return {path.stem: np.load(path) for path in directory.glob("*.npy")}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return load_inputs(tmp_path_factory.mktemp("inputs"), "--pad", "3")


def get_max_error(actual, expected):
    assert actual.shape == expected.shape
    return np.abs(actual.astype(float) - expected).max()


def test_images(inputs):
    rgb, gray = inputs["rgb"], inputs["gray"]
    assert get_max_error(rgb, cv2.imread(str(ROOT / "photos/scene.png"))[..., ::-1]) == 0
    assert get_max_error(gray, rgb @ [0.299, 0.587, 0.114]) < 0.51
    assert get_max_error(inputs["rgba"], np.dstack([rgb, inputs["next"]])) == 0
    assert get_max_error(inputs["binary"], 255 * (gray > 127)) == 0
    for y, x, channel in ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 2)):
        assert get_max_error(inputs["bayer"][y::2, x::2], rgb[y::2, x::2, channel]) == 0


def test_gradients_and_next(inputs):
    gray = inputs["gray"].astype(np.float32)
    for name, order in (("gx", (1, 0)), ("gy", (0, 1))):
        expected = cv2.Sobel(gray, -1, *order, borderType=cv2.BORDER_REPLICATE)
        assert get_max_error(inputs[name], expected) == 0
    y, x = np.indices(gray.shape, np.float32)
    moved = cv2.remap(gray, x + 2.5, y - 1.25, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    assert get_max_error(inputs["next"], moved) <= 0.5


def test_lens(inputs):
    y, x = np.indices((720, 1280))
    center = 639.5 + 359.5j
    rotated = (x + 1j * y - center) / 900 * np.exp(1j * np.radians(1))
    source = center + 960 * rotated * (1 - 0.25 * abs(rotated) ** 2 + 0.08 * abs(rotated) ** 4)
    assert get_max_error(inputs["map_x"], source.real) < 1e-4
    assert get_max_error(inputs["map_y"], source.imag) < 1e-4


def test_frames(inputs):
    rgb = inputs["rgb"] / 255
    luma = rgb @ [0.299, 0.587, 0.114]
    chroma = 128 + 224 * np.dstack([(rgb[..., 2] - luma) / 1.772, (rgb[..., 0] - luma) / 1.402])
    pairs = (chroma[:, ::2] + chroma[:, 1::2]) / 2
    assert get_max_error(inputs["y"], 16 + 219 * luma) < 0.51
    assert get_max_error(inputs["uv"], (pairs[::2] + pairs[1::2]) / 2) < 0.51
    assert get_max_error(np.dstack([inputs["u"], inputs["v"]]), inputs["uv"]) == 0
    yuyv = inputs["yuyv"].reshape(720, 1280, 2)
    assert get_max_error(yuyv[..., 0], inputs["y"]) == 0
    assert get_max_error(yuyv[..., 1], pairs.reshape(720, 1280)) < 0.51


def test_a_gray_image_is_tiled_and_cropped(tmp_path):
    tile = np.arange(15, dtype=np.uint8).reshape(5, 3)
    cv2.imwrite(str(tmp_path / "tile.png"), tile)
    gray = load_inputs(tmp_path, "--image", "tile.png", "--size", "7x3")["gray"]
    assert get_max_error(gray, np.tile(tile, 3)[:3, :7]) == 0


@pytest.mark.parametrize(
    "peer, expected, status",
    [
        ("memcpy_gray/same", "agrees", 0),
        ("memcpy_gray/close", "agrees", 0),
        ("memcpy_gray/outlier", "agrees", 0),
        ("memcpy_gray/wrong", "DISAGREES", 1),
        ("memcpy_rgb/other_shape", "not compared", 0),
    ],
)
def test_comparison(peer, expected, status):
    result = run_probe("--compare", "--size", "33x9", "--pad", "1", peer)
    actual = result.stdout.split(":")[0].split(None, 1)
    assert (actual, result.returncode) == ([peer, expected], status)


def test_a_failing_call_ends_the_run_with_its_message():
    result = run_probe("--marks", "call")
    assert result.returncode == 1
    assert "call/rejected: fv_use_threads" in result.stderr
