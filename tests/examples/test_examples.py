"""Runs every example of the build that FOVEA_PROGRAM belongs to."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PHOTO = ROOT / "photos/chelsea.png"
OUTPUT_SIZES = {"custom_kernel": (451, 300), "demo": (1356, 660), "edges": (451, 300),
                "openmp": (451, 300), "rectify": (640, 480)}


def run_example(name, *arguments, stdin=b""):
    program = Path(os.environ["FOVEA_PROGRAM"]).parents[1] / "examples" / name
    command = [*os.environ.get("FOVEA_EMULATOR", "").split(), program, *map(str, arguments)]
    process = subprocess.run(command, input=stdin, capture_output=True, timeout=120)
    return process.returncode, process.stdout.decode(), process.stderr.decode()


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("examples/*.c")))
def test_usage(name):
    assert name in {*OUTPUT_SIZES, "application", "capture"}, "it needs a test below"
    status, _, message = run_example(name)
    assert status == 1 and message.startswith(f"usage: {name} ")


@pytest.mark.parametrize("name", OUTPUT_SIZES)
def test_image(name, tmp_path):
    assert run_example(name, PHOTO, tmp_path / "out.png")[0] == 0
    image = Image.open(tmp_path / "out.png")
    assert image.size == OUTPUT_SIZES[name] and np.std(image) > 10
    assert run_example(name, tmp_path / "missing.png", tmp_path / "out.png")[0] == 1


@pytest.mark.parametrize("api", ["single", "multi"])
def test_capture(api, tmp_path, monkeypatch):
    monkeypatch.setenv("MOCK_CAMERA", api)
    device, output = tmp_path / "device", tmp_path / "out.npy"
    device.touch()
    assert run_example("capture_mock", device, 7, output) == (0, "", "")
    assert np.load(output).shape == (6, 40, 3) and (np.load(output) == 80).all()
    status, _, message = run_example("capture", device, 7, output)
    assert status == 1 and "VIDIOC_QUERYCAP" in message
