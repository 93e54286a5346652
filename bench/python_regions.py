"""Runs calls of the Python package between the model's marks, for driver/interfaces.py.

usage: python_regions.py DIRECTORY CALLS

DIRECTORY has rgb.npy, and receives the other inputs. CALLS is a JSON list of a name, an expression
and the inputs that a pipeline of it takes. The first region is empty, and gives the marks' cost.
"""
import ctypes
import importlib
import json
import mmap
import struct
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy

# AArch64 functions that execute the hints of model/marks.h and return.
MARK_CODE = struct.pack("<4I", 0xD5032FDF, 0xD65F03C0, 0xD5032FFF, 0xD65F03C0)
TAPS = [[1, -2, 3, 0, 1], [2, 5, 9, 4, -1], [3, 8, 60, 7, 2], [-2, 4, 9, 6, 1], [1, 2, 3, -1, 3]]


def create_inputs(fovea: Any, rgb: Any) -> dict[str, Any]:
    """As the benchmark's cases derive them from `rgb`."""
    height, width = rgb.shape[:2]
    gray = fovea.rgb_to_gray(rgb)
    left, top = (width - 32) * 600 // (1280 - 32), (height - 32) * 300 // (720 - 32)
    rows, columns = numpy.indices(gray.shape)
    return {
        "rgb": rgb,
        "gray": gray,
        "pattern": gray[top:top + 32, left:left + 32],
        "right": fovea.warp_affine(gray, [1, 1 / 16, 8, 0, 1, 0], border="replicate"),
        "shifted": fovea.warp_affine(rgb, [1, 0, 2, 0, 1, 0], border="replicate"),
        "edges": fovea.canny(gray, 50, 150),
        "mask": fovea.threshold(gray, 127),
        "raw": (64 + 3.75 * rgb[rows, columns, rows % 2 + columns % 2]).astype(numpy.uint16),
        "floats": gray.astype(numpy.float32),
        "taps": numpy.array(TAPS, numpy.float32) / 128,
        "enlarged_size": ((3 * width + 1) // 2, (3 * height + 1) // 2),
    }


def run_regions(calls: dict[str, Callable[[], object]]) -> None:
    """Each call is measured after one to warm up, as in the benchmark."""
    code = mmap.mmap(-1, len(MARK_CODE), prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    code.write(MARK_CODE)
    address = ctypes.addressof(ctypes.c_char.from_buffer(code))
    begin_region, end_region = (ctypes.CFUNCTYPE(None)(address + offset) for offset in (0, 8))
    for name, call in calls.items():
        call()
        print(f"region {name} 1")
        begin_region()
        call()
        end_region()


def main() -> None:
    fovea = importlib.import_module("fovea")
    directory = Path(sys.argv[1])
    inputs = create_inputs(fovea, numpy.load(directory / "rgb.npy"))
    for name, array in inputs.items():
        numpy.save(directory / f"{name}.npy", array)
    variables = vars(fovea) | inputs
    calls: dict[str, Callable[[], object]] = {"empty": lambda: None}
    for name, expression, parameters in json.loads(sys.argv[2]):
        calls[name] = eval(f"lambda: {expression}", variables)
        if parameters:
            arguments = [inputs[parameter] for parameter in parameters.split(", ")]
            function = eval(f"lambda {parameters}: {expression}", variables)
            calls[f"{name}/pipeline"] = partial(fovea.Pipeline(function, *arguments), *arguments)
    run_regions(calls)


if __name__ == "__main__":
    main()
