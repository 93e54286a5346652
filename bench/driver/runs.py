"""Runs the benchmark's cases under the model, once for all boards that execute the same code."""

import hashlib
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..model.boards import BOARDS
from ..model.counts import Count, count_instructions
from ..model.cycles import estimate_cycles
from ..model.tools import CACHE_DIRECTORY, get_emulator_command, get_output
from ..model.traces import Trace, trace_program
from .goals import ROOT, Results

Region = TypeVar("Region", Count, Trace)

THUMBNAIL_STEP = 4
# Two boards execute the same code if at most this many instructions differ on the thumbnail.
# Selecting the same kernels under other CPU features takes a few different branches.
MAX_DIFFERING_INSTRUCTIONS = 100


class Job(NamedTuple):
    boards: tuple[str, ...]  # it runs with the CPU features of the first
    cases: list[str]


def run_benchmark(program: str, *arguments: str) -> str:
    return get_output([*get_emulator_command(program), program, *arguments])


def list_cases(program: str, prefixes: Sequence[str] = ()) -> list[str]:
    return run_benchmark(program, "--list", *prefixes).split()


def create_thumbnail(ppm: bytes) -> bytes:
    """Keeps every THUMBNAIL_STEP-th pixel of a binary PPM in both directions."""
    width, height = map(int, ppm.split(maxsplit=3)[1:3])
    pixels = ppm[-3 * width * height:]
    columns, rows = range(0, width, THUMBNAIL_STEP), range(0, height, THUMBNAIL_STEP)
    offsets = (3 * (y * width + x) for y in rows for x in columns)
    header = f"P6\n{len(columns)} {len(rows)}\n255\n".encode()
    return header + b"".join(pixels[offset:offset + 3] for offset in offsets)


def cache_images(program: str) -> tuple[Path, Path]:
    """The built-in image and its thumbnail as PPM, since decoding a PNG under QEMU is slow."""
    digest = hashlib.sha256((ROOT / "photos/scene.png").read_bytes()).hexdigest()[:16]
    image, thumbnail = (CACHE_DIRECTORY / f"{name}-{digest}.ppm" for name in ("scene", "thumbnail"))
    if not thumbnail.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE_DIRECTORY) as directory:
            output = Path(directory, image.name)
            run_benchmark(program, f"--save={output}")
            output.replace(image)
            output.write_bytes(create_thumbnail(image.read_bytes()))
            output.replace(thumbnail)
    return image, thumbnail


def build_command(program: str, options: Sequence[str], cases: list[str]) -> list[str]:
    """An --image among `options` overrides the cached one."""
    return [program, "--marks", f"--image={cache_images(program)[0]}", *options, "--exact", *cases]


def run_jobs(
    measure: Callable[[list[str], str], list[Region]], program: str, options: Sequence[str],
    jobs: list[Job],
) -> Iterator[tuple[str, Region]]:
    """Yields each region once for each board of its job."""
    commands = [build_command(program, options, job.cases) for job in jobs]
    cpus = [BOARDS[job.boards[0]].qemu_cpu for job in jobs]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for job, regions in zip(jobs, pool.map(measure, commands, cpus)):
            yield from ((board, region) for region in regions for board in job.boards)


def is_same_code(first: Count, second: Count) -> bool:
    differences: Counter[int] = Counter()
    for sign, region in ((1, first), (-1, second)):
        for block in region.blocks:
            differences[block.address] += sign * block.instructions * block.executions
    return sum(abs(count) for count in differences.values()) <= MAX_DIFFERING_INSTRUCTIONS


def plan_jobs(
    program: str, options: Sequence[str], cases: list[str], boards: list[str], share_runs: bool
) -> list[Job]:
    """With `share_runs`, a run on the thumbnail shows which boards select the same kernels."""
    separate_jobs = [Job((board,), cases) for board in boards]
    if not share_runs or len(boards) == 1:
        return separate_jobs
    options = [*options, f"--image={cache_images(program)[1]}"]
    classes: dict[str, list[tuple[Count, list[str]]]] = defaultdict(list)
    for board, region in run_jobs(count_instructions, program, options, separate_jobs):
        for representative, members in classes[region.name]:
            if is_same_code(representative, region):
                members.append(board)
                break
        else:
            classes[region.name].append((region, [board]))
    cases_by_boards = defaultdict(list)
    for case, case_classes in classes.items():
        for _, members in case_classes:
            cases_by_boards[tuple(members)].append(case)
    # Each process recomputes the shared inputs, so only long lists are split.
    return [
        Job(members, names[start:start + 24])
        for members, names in cases_by_boards.items() for start in range(0, len(names), 24)
    ]


def model_cases(
    program: str, options: Sequence[str], cases: list[str], boards: list[str], share_runs: bool
) -> Results:
    jobs = plan_jobs(program, options, cases, boards, share_runs)
    estimates = {
        (trace.name, board): estimate_cycles(trace, board)
        for board, trace in run_jobs(trace_program, program, options, jobs)
    }
    return {case: {board: estimates[case, board] for board in boards} for case in cases}


def count_cases(program: str, cases: list[str]) -> dict[str, dict[str, int]]:
    """Instructions by board, then by case."""
    jobs = plan_jobs(program, [], cases, list(BOARDS), share_runs=True)
    counts: dict[str, dict[str, int]] = {board: {} for board in BOARDS}
    for board, region in run_jobs(count_instructions, program, [], jobs):
        counts[board][region.name] = region.instructions
    return counts
