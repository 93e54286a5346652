"""The interface to simulate.c: encodes instruction costs, and runs a pipeline simulator."""

import ctypes
from array import array
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .instruction import Instruction
from .tools import build_library

UNITS = ("integer", "multiply", "divide", "vector", "load", "store", "branch")
STALL_CAUSES = ("", "operand", "unpaired", "port", "multi-cycle", "misaligned", "store-to-load")
REGISTERS = [None, *(f"x{n}" for n in range(31)), "sp", *(f"v{n}" for n in range(32)), "flags"]
REGISTER_NUMBERS = {name: number for number, name in enumerate(REGISTERS)}
INTEGER_FIELDS = (
    "accumulator", "base_writeback", "access_bytes", "unit", "latency", "accumulator_latency",
    "issue_cycles", "is_half_width", "needs_slot_0", "dispatch_half_slots",
)


class Cost(ctypes.Structure):
    """`cost` of simulate.c."""

    _fields_ = [
        *((name, ctypes.c_uint8 * 8) for name in ("reads", "address_reads", "writes")),
        *((name, ctypes.c_int) for name in INTEGER_FIELDS),
        ("operations", ctypes.c_uint16 * 64),
    ]


class Schedule(NamedTuple):
    cycles: int
    delays: Sequence[int]  # the cycles by which each instruction advanced the clock
    causes: Sequence[int]  # indices into STALL_CAUSES


def encode_cost(instruction: Instruction, unit: str, **fields: int | tuple[int, ...]) -> Cost:
    register_lists = (instruction.reads, instruction.address_reads, instruction.writes)
    return Cost(
        *(tuple(REGISTER_NUMBERS[name] for name in names) for names in register_lists),
        accumulator=REGISTER_NUMBERS[instruction.accumulator],
        base_writeback=REGISTER_NUMBERS[instruction.base_writeback],
        access_bytes=instruction.access_bytes,
        unit=UNITS.index(unit),
        **fields,
    )


@cache
def load_simulators() -> ctypes.CDLL:
    return ctypes.CDLL(str(build_library("simulate")))


def run_simulator(
    name: str, is_older_core: bool, costs: list[Cost], indices: Sequence[int],
    addresses: Sequence[int],
) -> Schedule:
    simulator, count = load_simulators()[name], len(indices)
    simulator.restype = ctypes.c_long
    delays, causes = array("i", [0]) * count, array("B", [0]) * count
    arrays = (array("I", indices), array("I", addresses), delays, causes)
    pointers = [ctypes.c_void_p(values.buffer_info()[0]) for values in arrays]
    cycles = simulator(
        (Cost * len(costs))(*costs), *pointers[:2], ctypes.c_long(count),
        ctypes.c_bool(is_older_core), *pointers[2:],
    )
    if cycles < 0:
        raise MemoryError(f"{name} cannot allocate the state of {count} instructions")
    return Schedule(cycles, delays, causes)
