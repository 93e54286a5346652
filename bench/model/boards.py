"""The modelled boards: a core and its memory bandwidth. docs/performance.md lists the sources."""

from collections.abc import Sequence
from typing import NamedTuple

from .in_order import get_in_order_cost
from .out_of_order import get_out_of_order_cost
from .simulation import Schedule, run_simulator

CACHE_512_KIB, CACHE_2_MIB = 1, 2  # indices into the caches of trace.c


class Board(NamedTuple):
    title: str
    core: str
    qemu_cpu: str  # gives the program the core's features and MIDR_EL1
    mispredict_cycles: int
    megahertz: int
    read_megabytes_per_second: int
    write_megabytes_per_second: int
    copy_megabytes_per_second: int  # bytes copied; the traffic is twice as much
    cache_index: int = CACHE_512_KIB

    @property
    def is_in_order(self) -> bool:
        return self.core in ("A53", "A55")


BOARDS = {
    "pi3": Board("Raspberry Pi 3", "A53", "cortex-a53", 8, 1400, 2068, 1602, 1091),
    "rk3566": Board("RK3566", "A55", "cortex-a76,midr=0x412fd050", 8, 1890, 5615, 6104, 3240),
    "pi4": Board("Raspberry Pi 4", "A72", "cortex-a72", 15, 1500, 4310, 3445, 2563),
    "pi5": Board("Raspberry Pi 5", "A76", "cortex-a76", 11, 2400, 14877, 10012, 6010, CACHE_2_MIB),
}


def simulate_core(
    board: Board, lines: list[str], indices: Sequence[int], addresses: Sequence[int]
) -> Schedule:
    """Schedules `lines[index]` for each of `indices`, with its first access at `addresses`."""
    is_older_core = board.core in ("A53", "A72")
    get_cost = get_in_order_cost if board.is_in_order else get_out_of_order_cost
    name = "simulate_in_order" if board.is_in_order else "simulate_out_of_order"
    costs = [get_cost(line, is_older_core) for line in lines]
    return run_simulator(name, is_older_core, costs, indices, addresses)


def estimate_memory_cycles(board: Board, read_bytes: int, written_bytes: int) -> float:
    """Stores are assumed to stream without reading their cache lines."""
    microseconds = max(
        read_bytes / board.read_megabytes_per_second,
        written_bytes / board.write_megabytes_per_second,
        (read_bytes + written_bytes) / (2 * board.copy_megabytes_per_second),
    )
    return microseconds * board.megahertz
