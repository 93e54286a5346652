"""Modelled figures as a table for the terminal, or as JSON."""

import json
from collections.abc import Iterator

from .goals import Goal, Results, compute_means, compute_speedups


def format_row(name: str, cells: list[tuple[str, str]], goal: str = "") -> str:
    columns = "".join(f" |{cycles:>16} {ratio:>5}" for cycles, ratio in cells)
    return f"{name:28}{columns} | {goal:>5}".rstrip()


def format_table(results: Results, goals: dict[str, Goal]) -> Iterator[str]:
    """In the row of a peer, named CASE/LIBRARY, the ratio is its cycles over Fovea's."""
    boards = list(next(iter(results.values())))
    speedups = compute_speedups(results, goals)
    yield format_row("", [(board, "") for board in boards])
    yield format_row("case", [("compute+memory", "ratio")] * len(boards), "goal")
    for name, by_board in results.items():
        case, _, peer = name.partition("/")
        ratios = speedups[name].ratios if name in speedups else {}
        if peer and case in results:
            ratios = {board: by_board[board].cycles / results[case][board].cycles
                      for board in boards}
        cells = [
            (f"{estimate.compute:.3f}+{estimate.memory:.3f}",
             f"{ratios[board]:.2f}" if ratios else "")
            for board, estimate in by_board.items()
        ]
        yield format_row(name, cells, f"{goals[name].ratio:.2f}" if name in goals else "")
    if len(speedups) > 1:
        for mean in compute_means(results, goals).values():
            cells = [("", f"{ratio:.2f}") for ratio in mean.ratios.values()]
            yield format_row(f"mean of {mean.name} ({mean.case_count})", cells, f"{mean.goal:.2f}")


def format_json(results: Results) -> str:
    return json.dumps([
        estimate._asdict() | {"cycles": estimate.cycles}
        for by_board in results.values() for estimate in by_board.values()
    ], indent=1)
