"""The goals and the peers' recorded cycles, and Fovea's ratios to them."""

import csv
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from ..model.boards import BOARDS
from ..model.cycles import Estimate

ROOT = Path(__file__).resolve().parents[2]
# These groups form the base suite, on which every peer was measured. The others are "extended".
BASE_GROUPS = ("core", "pipelines", "camera", "filters", "features")
# Groups that were measured against Debian's OpenCV alone, and belong to neither suite.
SEPARATE_GROUPS = ("annotation", "applications")
SUITES = ("base", "extended")

Results = dict[str, dict[str, Estimate]]  # by case, then by board


class Goal(NamedTuple):
    group: str
    ratio: float
    peer_cycles: dict[str, float]  # of the fastest peer, per pixel, by board
    peer_names: dict[str, str]

    @property
    def suite(self) -> str:
        if self.group in SEPARATE_GROUPS:
            return self.group
        return "base" if self.group in BASE_GROUPS else "extended"


class Speedup(NamedTuple):
    """The peer's cycles over Fovea's, for a case or as the geometric mean of several."""

    name: str
    case_count: int
    ratios: dict[str, float]  # by board
    goal: float


def read_table(path: Path) -> list[dict[str, str]]:
    """Tab-separated values under a heading. Lines that start with # are comments."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    rows = (line for line in lines if not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter="\t"))


def read_goals() -> dict[str, Goal]:
    return {
        row["case"]: Goal(
            row["group"],
            float(row["goal"]),
            {board: float(row[board]) for board in BOARDS},
            {board: row[f"{board}_peer"] for board in BOARDS},
        )
        for row in read_table(ROOT / "bench/goals.tsv")
    }


def restrict_goals(goals: dict[str, Goal], library: str) -> dict[str, Goal]:
    """The goals that `library` has figures for, against the fastest of its own builds."""
    restricted: dict[str, Goal] = {}
    for row in read_table(ROOT / "bench/peers.tsv"):
        case, board, cycles = row["case"], row["board"], float(row["cycles"])
        if row["peer"].partition("_")[0] == library and case in goals:
            goal = restricted.setdefault(case, goals[case]._replace(peer_cycles={}))
            goal.peer_cycles[board] = min(cycles, goal.peer_cycles.get(board, cycles))
    return restricted


def compute_speedups(results: Results, goals: dict[str, Goal]) -> dict[str, Speedup]:
    """For the cases that have both a result and a goal, in the order of `goals`."""
    return {
        case: Speedup(
            case, 1,
            {board: goal.peer_cycles[board] / estimate.cycles
             for board, estimate in results[case].items()},
            goal.ratio,
        )
        for case, goal in goals.items() if case in results
    }


def average_speedups(name: str, speedups: Iterable[Speedup]) -> Speedup:
    members = list(speedups)
    ratios = {
        board: geometric_mean(member.ratios[board] for member in members)
        for board in members[0].ratios
    }
    return Speedup(name, len(members), ratios, geometric_mean(member.goal for member in members))


def compute_means(results: Results, goals: dict[str, Goal]) -> dict[str, Speedup]:
    """For each group that has results, then for each such suite."""
    speedups = compute_speedups(results, goals)
    names = [*dict.fromkeys(goals[case].group for case in speedups), *SUITES]
    members = {
        name: [speedup for case, speedup in speedups.items()
               if name in (goals[case].group, goals[case].suite)]
        for name in names
    }
    return {name: average_speedups(name, cases) for name, cases in members.items() if cases}
