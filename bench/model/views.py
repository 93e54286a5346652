"""The model's reports on any marked program, as lines of text."""

from collections.abc import Iterator

from .boards import BOARDS
from .counts import count_instructions, format_profile, list_functions
from .cycles import estimate_cycles
from .listing import format_listing
from .out_of_order import compute_port_bounds
from .tools import is_aarch64
from .traces import Trace, trace_program

HELP = {
    "count": "only count instructions, which is quick and works on Armv7",
    "profile": "count the instructions in each function",
    "listing": "show the hot code, with each line's executions, cycles and stall cause",
    "bounds": "show the minimum cycles that the busiest port needs, beside the modelled ones",
    "sample": "print the sampled instructions in execution order, with each access's alignment",
}
BOARD_HELP = "may be repeated; default: all for cycles, and pi5 for the other views"


def format_cycles(command: list[str], board_names: list[str]) -> Iterator[str]:
    yield "case\tboard\tinstructions\tcompute\tmemory\tcycles"
    for board_name in board_names:
        for trace in trace_program(command, BOARDS[board_name].qemu_cpu):
            estimate = estimate_cycles(trace, board_name)
            figures = (trace.instructions / trace.units, *estimate[3:], estimate.cycles)
            yield "\t".join([trace.name, board_name, *(f"{figure:.3f}" for figure in figures)])


def compute_bound(trace: Trace, board_name: str) -> tuple[str, float]:
    """The busiest port and its cycles per unit. In-order cores issue two instructions a cycle."""
    board = BOARDS[board_name]
    lines = [trace.lines[index] for index in trace.indices]
    bounds = ({"issue": len(lines) / 2} if board.is_in_order else
              compute_port_bounds(lines, board.core == "A72"))
    port, cycles = max(bounds.items(), key=lambda item: item[1])
    return port, cycles / len(lines) * trace.instructions / trace.units


def format_view(view: str, command: list[str], board_name: str) -> Iterator[str]:
    program, board = command[0], BOARDS[board_name]
    cpu = board.qemu_cpu if is_aarch64(program) else None
    if view == "bounds":
        yield "case\tboard\tport\tbound\tcompute\tmemory"
        for trace in trace_program(command, cpu):
            port, bound = compute_bound(trace, board_name)
            figures = (bound, *estimate_cycles(trace, board_name)[3:])
            yield "\t".join([trace.name, board_name, port, *(f"{value:.3f}" for value in figures)])
        return
    if view == "sample":
        for trace in trace_program(command, cpu):
            yield f"// {trace.name}"
            for index, address in zip(trace.indices, trace.addresses):
                yield trace.lines[index] + (f"\t// offset {address % 64}" if address else "")
        return
    regions = count_instructions(command, cpu)
    if view == "count":
        yield "case\tinstructions\ttotal"
        for region in regions:
            yield f"{region.name}\t{region.instructions / region.units:.3f}\t{region.instructions}"
        return
    functions = list_functions(program)
    traces = trace_program(command, cpu) if cpu and view == "listing" else []
    for index, region in enumerate(regions):
        if view == "profile":
            yield from [*format_profile(region, functions), ""]
        else:
            yield from format_listing(
                program, region, functions, board, traces[index] if traces else None
            )


def format_report(view: str | None, command: list[str], board_names: list[str]) -> Iterator[str]:
    """One of the views in HELP, or by default the cycles. `board_names` may be empty."""
    if view is None:
        yield from format_cycles(command, board_names or list(BOARDS))
        return
    for board_name in board_names or ["pi5"]:
        yield from format_view(view, command, board_name)
