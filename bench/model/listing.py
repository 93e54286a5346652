"""A region's hot functions as assembly, with execution counts and a board's cycles and stalls."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from .boards import Board, simulate_core
from .counts import UNKNOWN, Count, Function, count_by_function
from .out_of_order import compute_port_bounds
from .simulation import STALL_CAUSES
from .tools import run_llvm
from .traces import Trace

# Functions and loops below this fraction of a region's instructions are omitted.
MIN_REGION_FRACTION = 0.02
# Lines below this fraction of the executions of their function's hottest line are omitted.
MIN_EXECUTION_FRACTION = 0.05
# A stall cause is shown if it applies to this fraction of an instruction's samples.
MIN_CAUSE_FRACTION = 0.2


class Line(NamedTuple):
    address: int
    text: str
    executions: int


class LineTiming(NamedTuple):
    instruction: str
    cycles: float  # the mean advance of the issue clock (in order) or of the retire clock
    cause: str


def measure_lines(trace: Trace, board: Board) -> dict[int, LineTiming]:
    """By program counter, for the sampled instructions."""
    schedule = simulate_core(board, trace.lines, trace.indices, trace.addresses)
    positions = defaultdict(list)
    for position, address in enumerate(trace.program_counters):
        positions[address].append(position)
    timings = {}
    for address, samples in positions.items():
        causes = Counter(STALL_CAUSES[schedule.causes[i]] for i in samples).most_common()
        min_count = MIN_CAUSE_FRACTION * len(samples)
        timings[address] = LineTiming(
            trace.lines[trace.indices[samples[0]]],
            sum(schedule.delays[i] for i in samples) / len(samples),
            next((cause for cause, count in causes if cause and count >= min_count), ""),
        )
    return timings


def disassemble_function(program: str, function: Function, region: Count) -> list[Line]:
    bounds = [f"--start-address={function.start}", f"--stop-address={function.end}"]
    dump = run_llvm("objdump", ["--disassemble", "--no-print-imm-hex", *bounds, program])
    blocks = [block for block in region.blocks if function.start <= block.address < function.end]
    lines = []
    for digits, text in re.findall(r"^ *(\w+): [\w ]+? *\t(.*)$", dump, re.MULTILINE):
        address = int(digits, 16)
        executions = sum(b.executions for b in blocks if 0 <= address - b.address < b.size)
        lines.append(Line(address, re.sub(r" <.*|\s*(//|@) .*", "", text), executions))
    return lines


def find_loop_body(last: Line, lines: list[Line]) -> list[Line]:
    """The loop that `last` closes, if all of it runs in every iteration."""
    branch = re.fullmatch(r"(?:b(?!lx?\t)\S*|[ct]bn?z)\t.*0x(\w+)", last.text)
    if not branch:
        return []
    start = int(branch[1], 16)
    body = [line for line in lines if start <= line.address <= last.address]
    is_branch_free = all(line.executions == last.executions for line in body)
    return body if body and is_branch_free and body[0].address == start else []


def describe_loop(
    body: list[Line], region: Count, board: Board, timings: dict[int, LineTiming]
) -> list[str]:
    fraction = sum(line.executions for line in body) / region.instructions
    if fraction < MIN_REGION_FRACTION:
        return []
    note = f"// ^ loop from {body[0].address:x}: {fraction:.1%} of the region; an iteration covers "
    note += f"{region.units / body[0].executions:.1f} units in {len(body)} instructions"
    if any(line.address not in timings for line in body):
        return [note]
    loop = [timings[line.address] for line in body]
    totals: dict[str, float] = defaultdict(float)
    if board.is_in_order:
        for timing in loop:
            totals[timing.cause or "issue"] += timing.cycles
    else:
        totals = compute_port_bounds([timing.instruction for timing in loop], board.core == "A72")
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return [
        f"{note}, {sum(timing.cycles for timing in loop):.1f} {board.core} cycles",
        f"//   {'cycles by cause' if board.is_in_order else 'lower bounds'}: "
        + ", ".join(f"{name} {cycles:.1f}" for name, cycles in ranked if cycles),
    ]


def format_listing(
    program: str, region: Count, functions: list[Function], board: Board, trace: Trace | None
) -> list[str]:
    """Without a `trace`, as on Armv7, it has no cycles."""
    timings = measure_lines(trace, board) if trace else {}
    text = []
    for function, instructions in count_by_function(region, functions):
        fraction = instructions / region.instructions
        if fraction < MIN_REGION_FRACTION or function == UNKNOWN:
            continue
        text.append(f"// {region.name}: {function.name}, {fraction:.1%} of the region")
        if trace:
            text.append(f"//  count  address {board.core + ' cycles':>10} stall")
        lines = disassemble_function(program, function, region)
        min_executions = MIN_EXECUTION_FRACTION * max(line.executions for line in lines)
        for line in lines:
            if line.executions >= min_executions:
                timing = timings.get(line.address)
                cost = f"{timing.cycles:10.1f} {timing.cause}" if timing else ""
                text.append(f"{line.executions:9} {line.address:8x} {cost:{25 if trace else 1}}"
                            + line.text.expandtabs(10))
                text += describe_loop(find_loop_body(line, lines), region, board, timings)
            elif text[-1].strip() != "...":
                text.append(f"{'...':>9}")
        text.append("")
    return text
