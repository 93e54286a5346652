"""The recorded figures in bench/results.tsv, and the check of a build against them."""

import re
from pathlib import Path
from typing import NamedTuple

from ..model.boards import BOARDS
from ..model.cycles import Estimate
from ..model.tools import ModelError, run_llvm
from .goals import ROOT, Results, read_table
from .runs import count_cases, list_cases

RESULTS_PATH = ROOT / "bench/results.tsv"
COMPILER_PREFIX = "# Compiler: "
MAX_INCREASE_PERCENT = 5
COLUMNS = ("instructions", "compute", "memory")


class Comparison(NamedTuple):
    notes: list[str]
    regression_count: int


def get_compiler(program: str) -> str:
    """The compiler versions in the program's .comment section."""
    notes = run_llvm("readelf", ["--string-dump=.comment", program])
    return "; ".join(sorted(re.findall(r"^\[ *\w+\] +(.+)$", notes, re.MULTILINE)))


def read_recorded_compiler(path: Path = RESULTS_PATH) -> str:
    return path.read_text(encoding="utf-8").partition(COMPILER_PREFIX)[2].partition("\n")[0]


def read_results(path: Path = RESULTS_PATH) -> Results:
    return {
        row["case"]: {
            board: Estimate(row["case"], board, int(row[f"{board}_instructions"]),
                            float(row[f"{board}_compute"]), float(row[f"{board}_memory"]))
            for board in BOARDS
        }
        for row in read_table(path)
    }


def write_results(results: Results, compiler: str, path: Path = RESULTS_PATH) -> None:
    lines = [
        "# From scripts/bench --record. Instructions per call, and modelled cycles per pixel.",
        COMPILER_PREFIX + compiler,
        "\t".join(["case", *(f"{board}_{column}" for board in BOARDS for column in COLUMNS)]),
    ]
    for case, by_board in sorted(results.items()):
        cells = (f"{estimate.instructions}\t{estimate.compute:.3f}\t{estimate.memory:.3f}"
                 for estimate in map(by_board.__getitem__, BOARDS))
        lines.append("\t".join([case, *cells]))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def update_results(results: Results, compiler: str, path: Path = RESULTS_PATH) -> None:
    """Replaces or adds the rows of `results`, and keeps the others."""
    recorded_compiler = read_recorded_compiler(path)
    if compiler != recorded_compiler:
        raise ModelError(f"the compiler is {compiler}, and the other rows were recorded with "
                         f"{recorded_compiler}; run --record without cases")
    write_results(read_results(path) | results, compiler, path)


def compare_counts(recorded: dict[str, int], counted: dict[str, int]) -> Comparison:
    notes = [f"{name}: recorded, but no longer a case" for name in recorded if name not in counted]
    regression_count = 0
    for name, actual in counted.items():
        expected = recorded.get(name)
        if expected is None:
            notes.append(f"{name}: not recorded yet")
        elif 100 * abs(actual - expected) > MAX_INCREASE_PERCENT * expected:
            regression_count += actual > expected
            direction = "ROSE" if actual > expected else "fell"
            change = f"{direction} by {abs(actual / expected - 1):.1%}"
            notes.append(f"{name}: {change}, from {expected} to {actual} instructions")
    return Comparison(notes, regression_count)


def check_counts(program: str, cases: list[str]) -> bool:
    compiler = get_compiler(program)
    if compiler != read_recorded_compiler():
        print(f"Instruction counts are not checked: they were not recorded with {compiler}.")
        return True
    unselected = set(list_cases(program)) - set(cases)
    results = {case: row for case, row in read_results().items() if case not in unselected}
    total = 0
    for board, counted in count_cases(program, cases).items():
        recorded = {case: by_board[board].instructions for case, by_board in results.items()}
        notes, regression_count = compare_counts(recorded, counted)
        for note in notes:
            print(f"{board}: {note}")
        print(f"{board}: {regression_count} of {len(cases)} cases rose over "
              f"{MAX_INCREASE_PERCENT}%")
        total += regression_count
    if total:
        print("If the increase is intended, run scripts/bench --record CASE...")
    return not total
