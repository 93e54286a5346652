"""Compares the instructions of one operation through each interface with those of the C call."""

import json
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..model.counts import count_instructions, count_process_instructions
from .goals import ROOT
from .runs import build_command, cache_images, run_benchmark

SIZES = [(64, 48), (641, 479), (2048, 1536)]
COLOR_MATRIX = "1.6,-0.4,-0.2,-0.3,1.5,-0.2,-0.1,-0.5,1.6"
AFFINE_MATRIX = "0.9848,-0.1736,72.1,0.1736,0.9848,-105.6"
REPLICATE = "border='replicate'"


class Operation(NamedTuple):
    """The same work in each interface that has it. python_regions.py defines the inputs."""

    case: str  # the benchmark's C call
    python: str
    pipeline_inputs: str = ""  # the inputs of `python` that a pipeline takes
    cpp: str = ""  # the name of a header_* case
    command: str = ""


OPERATIONS = [
    Operation("bilateral_5_gray", f"bilateral(gray, 5, 50, 50, {REPLICATE})", "gray",
              "bilateralFilter", "bilateral gray.npy --border replicate"),
    Operation("template_zncc", "match_template(gray, pattern)", "gray", "matchTemplate",
              "match-template gray.npy pattern.npy"),
    Operation("stereo_bm", "stereo_bm(gray, right, disparity_count=64)", "gray, right", "StereoBM",
              "stereo gray.npy right.npy --method bm"),
    Operation("stereo_sgm", "stereo_sgm(gray, right, disparity_count=64)", "gray, right",
              command="stereo gray.npy right.npy"),
    Operation("hough_segments", "hough_segments(edges)", cpp="HoughLinesP",
              command="hough-segments edges.npy"),
    Operation("contours_list", "find_contours(mask, 'list')", cpp="findContours",
              command="contours mask.npy --corners"),
    Operation("job_raw", f"develop_raw(raw, 'rggb', 10, black=[64] * 4, gamma=2.2, "
              f"matrix=[{COLOR_MATRIX}])", "raw",
              command="demosaic raw.npy --order rggb --bits 10 --black 64 --gamma 2.2 "
              f"--color-matrix {COLOR_MATRIX}"),
    Operation("cubic_resize_rgb", "resize(rgb, enlarged_size, 'bicubic')", "rgb", "resize_cubic",
              "resize rgb.npy --interpolation bicubic --size {enlarged_size}"),
    Operation("cubic_warp_gray", f"warp_affine(gray, [{AFFINE_MATRIX}], interpolation='bicubic')",
              "gray", "warpAffine_cubic",
              f"warp gray.npy --interpolation bicubic --matrix {AFFINE_MATRIX}"),
    Operation("color_matrix_rgb", f"apply_color_matrix(rgb, [{COLOR_MATRIX}])", "rgb", "transform"),
    Operation("add_weighted_rgb", "add_weighted(rgb, shifted, 1.5, -0.5, 4)", "rgb, shifted",
              "addWeighted"),
    Operation("float_convolve_5", f"convolve_float(floats, taps, {REPLICATE})", "floats",
              "filter2D"),
]


class Measurement(NamedTuple):
    case: str
    interface: str
    width: int
    height: int
    instructions: int
    direct_instructions: int


def count_cases(program: str, cases: list[str], size: str) -> dict[str, int]:
    regions = count_instructions(build_command(program, [f"--size={size}"], cases))
    return {region.name: region.instructions for region in regions}


def count_python(python: str, operations: list[Operation], directory: Path) -> dict[str, int]:
    """Also saves the inputs in `directory`, for the command."""
    calls = [[operation.case, operation.python, operation.pipeline_inputs]
             for operation in operations]
    empty, *regions = count_instructions(
        [python, str(ROOT / "bench/python_regions.py"), str(directory), json.dumps(calls)])
    return {region.name: region.instructions - empty.instructions for region in regions}


def count_command(build: Path, arguments: str, directory: Path) -> int:
    """The whole process, which reads and writes .npy files."""
    words = [str(directory / word) if word.endswith(".npy") else word
             for word in shlex.split(f"{arguments} -o output.npy")]
    return count_process_instructions([str(build / "cli/fovea"), *words])


def measure_interfaces(build: Path, python: str, cases: list[str],
                       size: tuple[int, int]) -> Iterator[Measurement]:
    """All of OPERATIONS if `cases` is empty."""
    operations = [operation for operation in OPERATIONS if not cases or operation.case in cases]
    program = str(build / "bench/peers/fovea-bench-peers")
    size_text, enlarged_size = ("{}x{}".format(*((side * scale + 1) // 2 for side in size))
                                for scale in (2, 3))
    cpp_cases = {operation.case: f"header_{operation.cpp}/fovea"
                 for operation in operations if operation.cpp}
    counts = count_cases(
        program, [*(operation.case for operation in operations), *cpp_cases.values()], size_text)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        run_benchmark(program, f"--image={cache_images(program)[0]}", f"--size={size_text}",
                      f"--save={directory / 'rgb.npy'}")
        python_counts = count_python(python, operations, directory)
        for operation in operations:
            arguments = operation.command.format(enlarged_size=enlarged_size)
            by_interface = {
                "C++": counts.get(cpp_cases.get(operation.case, "")),
                "Python": python_counts[operation.case],
                "a Python pipeline": python_counts.get(f"{operation.case}/pipeline"),
                "the command": count_command(build, arguments, directory) if arguments else None,
            }
            for interface, count in by_interface.items():
                if count:
                    yield Measurement(operation.case, interface, *size, count,
                                      counts[operation.case])
