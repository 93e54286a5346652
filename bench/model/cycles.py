"""The cycles of a traced region on a board."""

from typing import NamedTuple

from .boards import BOARDS, estimate_memory_cycles, simulate_core
from .traces import Trace


class Estimate(NamedTuple):
    case: str
    board: str
    instructions: int  # of the entire region
    compute: float  # cycles per unit of work, if every access hit the L1 cache
    memory: float  # cycles per unit of work, to move the lines that miss the last-level cache

    @property
    def cycles(self) -> float:
        return self.compute + self.memory


def estimate_cycles(trace: Trace, board_name: str) -> Estimate:
    board = BOARDS[board_name]
    schedule = simulate_core(board, trace.lines, trace.indices, trace.addresses)
    compute = schedule.cycles * trace.instructions / len(trace.indices)
    compute += trace.mispredicted * board.mispredict_cycles
    memory = estimate_memory_cycles(
        board, trace.filled_bytes[board.cache_index], trace.dirtied_bytes[board.cache_index]
    )
    units = trace.units
    return Estimate(trace.name, board_name, trace.instructions, compute / units, memory / units)
