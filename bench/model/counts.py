"""Exact instruction counts of marked regions, in all and by function, on AArch64 and Armv7."""

import re
from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from .tools import match_regions, run_llvm, run_with_plugin


class Block(NamedTuple):
    address: int
    size: int
    instructions: int
    executions: int


class Count(NamedTuple):
    name: str
    units: int
    blocks: list[Block]

    @property
    def instructions(self) -> int:
        return sum(block.instructions * block.executions for block in self.blocks)


class Function(NamedTuple):
    start: int
    end: int
    name: str


# Shared libraries and position-independent programs do not run at their symbols' addresses.
UNKNOWN = Function(0, 0, "(no symbol)")


def parse_blocks(record: bytes) -> list[Block]:
    return [Block(*map(int, field.split(b":"))) for field in record.split()]


def count_process_instructions(command: list[str]) -> int:
    """Of a program without marks, from its first instruction to its exit."""
    return Count("", 1, parse_blocks(run_with_plugin("count", command, None)[1])).instructions


def count_instructions(command: list[str], cpu: str | None = None) -> list[Count]:
    program_output, data = run_with_plugin("count", command, cpu)
    records = data.splitlines()
    return [
        Count(name, units, parse_blocks(record))
        for (name, units), record in zip(match_regions(program_output, len(records)), records)
    ]


def list_functions(program: str) -> list[Function]:
    """In order of address."""
    table = run_llvm("nm", ["--defined-only", "--print-size", "--demangle", program])
    return sorted(
        Function(int(start, 16), int(start, 16) + int(size, 16), name)
        for start, size, name in re.findall(r"^(\w+) (\w+) [tTwWi] (.+)$", table, re.MULTILINE)
        if int(size, 16)
    )


def count_by_function(region: Count, functions: list[Function]) -> list[tuple[Function, int]]:
    """The instructions run in each function, in descending order."""
    totals: Counter[Function] = Counter()
    for block in region.blocks:
        index = bisect_right(functions, block.address, key=lambda function: function.start) - 1
        is_inside = index >= 0 and block.address < functions[index].end
        totals[functions[index] if is_inside else UNKNOWN] += block.instructions * block.executions
    return totals.most_common()


def format_profile(region: Count, functions: list[Function]) -> list[str]:
    """The column `rest` is the fraction outside a function and all those above it."""
    total = remaining = region.instructions
    lines = [
        f"{region.name}: {total} instructions, {total / region.units:.3f} per unit",
        f"{'instructions':>12} {'self':>7} {'rest':>7}  function",
    ]
    for function, instructions in count_by_function(region, functions):
        remaining -= instructions
        fractions = f"{instructions / total:7.2%} {remaining / total:7.2%}"
        lines.append(f"{instructions:12} {fractions}  {function.name}")
    return lines
