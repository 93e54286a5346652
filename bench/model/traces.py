"""Runs a program under trace.c, and disassembles the sampled instructions."""

import re
import struct
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from .tools import ModelError, is_aarch64, match_regions, run_llvm, run_with_plugin

SUMMARY = struct.Struct("=9Q")  # `summary` of trace.c
SAMPLE_BYTES = 12


class Trace(NamedTuple):
    name: str
    units: int
    instructions: int
    mispredicted: int
    filled_bytes: Sequence[int]  # by cache: 32 KiB, 512 KiB and 2 MiB
    dirtied_bytes: Sequence[int]
    lines: list[str]  # the distinct instructions of the sample
    indices: Sequence[int]  # the sample, as indices into `lines`
    program_counters: Sequence[int]
    addresses: Sequence[int]  # the low 32 bits of each instruction's first access, or 0


def simplify_line(line: str) -> str:
    """Calls and returns cost as much as a jump. The atomics in malloc have no cost entry."""
    if re.match(r"(bl|blr|br|ret)\b", line):
        return "b\t#4"
    return "nop" if re.match(r"cas|swp|ld(add|clr|set|eor|apr)", line) else line


def disassemble_words(words: set[int]) -> dict[int, str]:
    encoded = "\n".join(" ".join(map(hex, word.to_bytes(4, "little"))) for word in words)
    listing = run_llvm("mc", ["-triple=aarch64", "-mattr=+all", "-disassemble"], encoded)
    lines = [line for line in map(str.strip, listing.splitlines()) if line[:1] not in "./"]
    return dict(zip(words, map(simplify_line, lines), strict=True))


def trace_program(command: list[str], cpu: str | None = None) -> list[Trace]:
    if not is_aarch64(command[0]):
        raise ModelError("cycles are modelled for AArch64 only; on Armv7, count instructions")
    program_output, data = run_with_plugin("trace", command, cpu)
    records, offset = [], 0
    while offset < len(data):
        summary = SUMMARY.unpack_from(data, offset)
        start = offset + SUMMARY.size
        offset = start + summary[2] * SAMPLE_BYTES
        records.append((summary, array("I", data[start:offset])))
    regions = match_regions(program_output, len(records))
    text = disassemble_words({word for _, samples in records for word in set(samples[::3])})
    traces = []
    for (name, units), (summary, samples) in zip(regions, records):
        if not samples:
            raise ModelError(f"region {name} is empty (was its work optimised away?)")
        index_by_word = {word: index for index, word in enumerate(set(samples[::3]))}
        traces.append(Trace(
            name, units, summary[0], summary[1], summary[3:6], summary[6:],
            [text[word] for word in index_by_word],
            array("I", map(index_by_word.__getitem__, samples[::3])), samples[1::3], samples[2::3],
        ))
    return traces
