"""Runs the examples of docs/python.md, with a mock of Picamera2."""
import re
import sys
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np
import pytest

DOCUMENT = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
*EXAMPLES, CAMERA_EXAMPLE = re.findall(r"```python\n(.*?)```", DOCUMENT, re.S)


def test_examples(gray, color):
    variables = {"image": color, "gray": gray, "blurred": gray.copy(), "distortion": [0.1],
                 "camera": [[50, 0, 32], [0, 50, 24], [0, 0, 1]]}
    exec("\n".join(EXAMPLES), variables)
    assert [variables[name].shape for name in ("small", "ideal", "strength", "bright")] == [
        (360, 640, 3), (720, 1280, 3), gray.shape, (24, 32)]


def test_camera_example(monkeypatch, capsys):
    frames = np.zeros((2, 720, 704), np.uint8)
    frames[1, 100:121, 200:221] = 255
    picamera2 = MagicMock()
    picamera2.MappedArray().__enter__.side_effect = [
        *(MagicMock(array=frame) for frame in frames), EOFError]
    monkeypatch.setitem(sys.modules, "picamera2", picamera2)
    with pytest.raises(EOFError):
        exec(CAMERA_EXAMPLE, {})
    assert "(210., 110.)" in capsys.readouterr().out
