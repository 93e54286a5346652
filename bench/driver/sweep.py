"""Finds performance outliers by counting instructions: of the calls that the tests generate from a
seed, or of one call through each interface. See docs/performance.md."""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ..model import counts
from ..model.tools import ModelError, is_aarch64
from . import interfaces
from .goals import ROOT

SCALAR, NEON, BEST = 0, 1, 3
MAX_SCALAR_FRACTION = 0.5
COPY_PER_PIXEL = 3.5  # the scalar path runs fewer instructions only where it calls memcpy
MAX_COST_RATIO = 1.15
ROW_ALLOWANCE = 100
# What an interface may add to MAX_COST_RATIO times the C call: instructions per call and per pixel.
INTERFACE_ALLOWANCES = {"C++": (5000, 0), "Python": (20000, 0), "a Python pipeline": (20000, 0),
                        "the command": (200000, 2)}


class Run(NamedTuple):
    width: int
    height: int
    padding: int = 0
    features: int = BEST
    in_pipeline: int = 0

    def __str__(self) -> str:
        return f"{self.width}x{self.height}" + " in a pipeline" * self.in_pipeline


class Cost(NamedTuple):
    parameters: str
    instructions: int
    pixels: int


class Finding(NamedTuple):
    """`excess` is the cost divided by its limit, so more than 1 is an outlier."""

    excess: float
    text: str


Call = dict[Run, Cost]

BASELINE, MINIMAL, STRIP = Run(1280, 720), Run(1, 1), Run(641, 64, 16)
OTHER_SIZES = [Run(64, 48), Run(641, 479, 16), Run(3840, 256)]
EXTREMES = [Run(65535, 3), Run(3, 65535)]


def get_cpu_paths(program: Path) -> dict[int, str]:
    return {NEON: "NEON", BEST: "dot product"} if is_aarch64(str(program)) else {NEON: "NEON"}


def count_calls(program: Path, call_count: int, runs: list[Run]) -> dict[str, Call]:
    """The calls that were made, and not rejected, in every run."""
    by_argument = {",".join(map(str, run)): run for run in runs}
    calls: dict[str, Call] = defaultdict(dict)
    command = [str(program), "--sweep", str(call_count), *by_argument]
    for region in counts.count_instructions(command):
        operation, index, argument, parameters = region.name.split(";")
        cost = Cost(parameters, region.instructions, region.units)
        calls[f"{operation} #{index}"][by_argument[argument]] = cost
    return {name: call for name, call in calls.items()
            if len(call) == len(by_argument) and all(cost.pixels for cost in call.values())}


def compare_with_scalar(program: Path, call_count: int) -> Iterator[Finding]:
    paths = get_cpu_paths(program)
    runs = {features: STRIP._replace(features=features) for features in (SCALAR, *paths)}
    for name, call in count_calls(program, call_count, list(runs.values())).items():
        scalar = call[runs[SCALAR]]
        if scalar.instructions < COPY_PER_PIXEL * scalar.pixels:
            continue
        for features, path in paths.items():
            cost = call[runs[features]]
            if features == NEON or cost != call[runs[NEON]]:
                fraction = cost.instructions / scalar.instructions
                yield Finding(fraction / MAX_SCALAR_FRACTION,
                              f"{name} {cost.parameters}: {path} runs {fraction:.2f} of scalar, "
                              f"{cost.instructions / cost.pixels:.1f} per pixel")


def compare_sizes(program: Path, call_count: int, sizes: list[Run]) -> Iterator[Finding]:
    runs = [*sizes, *(run._replace(in_pipeline=1) for run in sizes)]
    fixed = [MINIMAL, MINIMAL._replace(in_pipeline=1)]
    for name, call in count_calls(program, call_count, [*fixed, BASELINE, *runs]).items():
        baseline = call[BASELINE].instructions / call[BASELINE].pixels
        for run in runs:
            cost = call[run]
            allowed = (MAX_COST_RATIO * baseline * cost.pixels + ROW_ALLOWANCE * run.height
                       + call[fixed[run.in_pipeline]].instructions)
            # Some parameters are generated to suit the size, and then the work is not the same.
            if cost.parameters == call[BASELINE].parameters:
                yield Finding(cost.instructions / allowed,
                              f"{name} {cost.parameters}: {cost.instructions / cost.pixels:.1f} "
                              f"per pixel at {run}, {baseline:.1f} at {BASELINE}")


def compare_interfaces(build: Path, python: str, cases: list[str],
                       size: tuple[int, int]) -> Iterator[Finding]:
    for cost in interfaces.measure_interfaces(build, python, cases, size):
        per_call, per_pixel = INTERFACE_ALLOWANCES[cost.interface]
        direct = cost.direct_instructions
        allowed = MAX_COST_RATIO * direct + per_call + per_pixel * cost.width * cost.height
        yield Finding(cost.instructions / allowed,
                      f"{cost.case} at {cost.width}x{cost.height}: {cost.interface} runs "
                      f"{cost.instructions / direct:.2f} times the C call's {direct} instructions")


def find_programs(build: Path, names: list[str]) -> list[Path]:
    """The tests that have operations to generate calls of."""
    sources = {path.stem: path for path in sorted((ROOT / "tests").glob("*/*.c"))
               if "REGISTER_TESTS(" in path.read_text(encoding="utf-8")}
    for name in set(names) - set(sources):
        raise ModelError(f"no test of operations is named {name}")
    return [build / "tests" / f"test_{name}" for name in names or sources]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__, allow_abbrev=False)
    parser.add_argument("tests", nargs="*", metavar="TEST", help="as in tests/GROUP/TEST.c")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--armv7", action="store_true", help="count the Armv7 build")
    parser.add_argument("--draws", type=int, default=12, help="calls of each operation")
    parser.add_argument("--all", action="store_true", help="also list results within the limit")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--sizes", dest="sizes", action="store_const", const=OTHER_SIZES,
                      help="compare other sizes with 1280x720, rather than NEON with scalar")
    mode.add_argument("--extremes", dest="sizes", action="store_const", const=EXTREMES,
                      help="the same for 65535x3 and 3x65535")
    mode.add_argument("--interfaces", action="store_true",
                      help="compare C++, Python and the command with C; a TEST is then a case")
    parser.add_argument("--python", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()

    def sweep_program(program: Path) -> list[Finding]:
        if options.sizes:
            return list(compare_sizes(program, options.draws, options.sizes))
        return list(compare_with_scalar(program, options.draws))

    def sweep_interfaces(size: tuple[int, int]) -> list[Finding]:
        return list(compare_interfaces(options.build, options.python, options.tests, size))

    os.environ["LD_BIND_NOW"] = "1"  # or a call would count the dynamic linker's work
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            groups = (pool.map(sweep_interfaces, interfaces.SIZES) if options.interfaces else
                      pool.map(sweep_program, find_programs(options.build, options.tests)))
            all_findings = [finding for findings in groups for finding in findings]
    except ModelError as error:
        sys.exit(f"sweep: {error}")
    for finding in sorted(all_findings, reverse=True):
        if options.all or finding.excess > 1:
            print(f"{finding.excess:5.2f} {finding.text}")
    outlier_count = sum(finding.excess > 1 for finding in all_findings)
    print(f"{outlier_count} of {len(all_findings)} are over their limit")


if __name__ == "__main__":
    main()
