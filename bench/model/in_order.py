"""Instruction costs on Cortex-A53 and A55. docs/performance.md lists the sources."""

import re
from functools import cache
from typing import NamedTuple

from .instruction import Instruction, decode_line
from .simulation import Cost, encode_cost

# Every other vector instruction has a latency of 4.
VECTOR_LATENCIES = (
    (r"(and|bic|eor|mvn|orn|orr|movi|mvni|fc?cmpe?)$", 1),
    (r"(add|sub|neg|[su]r?hadd|[su]hsub|cm(eq|ge|gt|hi|hs|le|lt)|[su](max|min)p?|mov|shl|shrn2?"
     r"|s[lr]i|[su]shr|[su]?shll2?|[su]shl|f(ac|cm)(eq|ge|gt|le|lt)|rbit|bi[ft]|bsl|clz|cnt|dup"
     r"|ext|xtn2?|rev\d+|[su]mov|trn[12]|uzp[12]|zip[12]|fcsel|fmov)$", 2),
    (r"([su]abdl?2?|abs|addp|[su]addlp|[su]q(add|sub|neg)|suqadd|usqadd|[su](add|sub)[lw]2?"
     r"|(add|sub)hn2?|addv|[su]addlv|cmtst|[su]sra|rshrn2?|[su]rshr|[su]qshrn2?|[su]rshl|cls)$", 3),
)


class Timing(NamedTuple):
    unit: str
    issue_cycles: int  # for which later instructions cannot issue
    latency: int
    needs_slot_0: bool = False
    is_half_width: bool = False  # two such instructions can share the unit


def get_access_timing(instruction: Instruction, is_a53: bool) -> Timing:
    """The load path is 8 bytes wide, and the store path 16."""
    size, count = instruction.access_bytes, instruction.structure_count
    is_shuffled = count >= 3 and not instruction.is_lane
    is_lane_access = count > 0 and instruction.is_lane
    min_cycles = 2 if count >= 3 else 1
    if instruction.kind == "load":
        cycles = max(-(-size // 8) + (is_shuffled and instruction.element_bytes <= 2), min_cycles)
        is_small_vector = instruction.operands[0] in "bh" or is_lane_access
        needs_slot_0 = cycles > 1 or is_small_vector or instruction.register_count > 1
        return Timing("load", cycles, cycles + 2, needs_slot_0)
    cycles = max(-(-size // 16) + (is_shuffled and (count == 4 or size < 48 or is_a53)), min_cycles)
    return Timing("store", cycles, 1, cycles > 1 or count > 1 or is_lane_access)


def get_integer_timing(mnemonic: str, operands: str) -> Timing:
    if re.match(r"[su]div", mnemonic):
        return Timing("multiply", 8, 8, needs_slot_0=True)
    if re.match(r"[su]?m(ul|add|sub|neg)", mnemonic):
        is_64_bit = mnemonic[0] == "m" and operands[0] == "x" or mnemonic.endswith("h")
        return Timing("multiply", 1 + is_64_bit, 3 + is_64_bit)
    is_shifted = re.search(r"[la]s[lr] #|, [su]xt", operands) or "bf" in mnemonic
    return Timing("integer", 1, 2 if is_shifted else 1, is_half_width=True)


def get_vector_timing(instruction: Instruction, is_a53: bool) -> Timing:
    mnemonic, operands = instruction.mnemonic, instruction.operands
    if re.match(r"fdiv|fsqrt", mnemonic):
        cycles = 19 if instruction.element_bytes == 8 else 10 if mnemonic == "fdiv" else 9
        return Timing("divide", cycles, cycles + 3, needs_slot_0=True)
    if mnemonic in ("tbl", "tbx"):
        cycles = instruction.register_count - 2 + (mnemonic == "tbx")
        return Timing("vector", cycles, cycles + 1, needs_slot_0=True)
    if re.match(r"[su]aba|[su]adalp|[su]rsra|r(add|sub)hn", mnemonic):
        return Timing("vector", 2, 4, needs_slot_0=True)
    latency = next((n for pattern, n in VECTOR_LATENCIES if re.match(pattern, mnemonic)), 4)
    is_integer_dup = mnemonic == "dup" and re.search(r"\b[wx]\d", operands)
    if is_integer_dup or (mnemonic == "fmov" and operands[0] in "wx"):
        latency = 3
    if is_a53 and re.match(r"fml[as]|fn?m(add|sub)|frsqrts|frecps", mnemonic):
        latency = 8
    is_narrowing = re.match(r"\w*(xtu?n|shru?n)$|\w*xtu?n2$", mnemonic)
    is_lane_multiply = instruction.is_lane and bool(re.match(r"f?m(ul|l[as])|sq", mnemonic))
    is_full_width = is_lane_multiply or (
        instruction.is_q_form and not is_narrowing and not is_integer_dup
    )
    return Timing("vector", 1, latency, is_full_width, not is_full_width)


def get_timing(instruction: Instruction, is_a53: bool) -> Timing:
    match instruction.kind:
        case "load" | "store":
            return get_access_timing(instruction, is_a53)
        case "prefetch":
            return Timing("load", 1, 1)
        case "branch":
            return Timing("branch", 1, 1)
        case "integer":
            return get_integer_timing(instruction.mnemonic, instruction.operands)
    return get_vector_timing(instruction, is_a53)


@cache
def get_in_order_cost(line: str, is_a53: bool) -> Cost:
    instruction = decode_line(line)
    timing, mnemonic = get_timing(instruction, is_a53), instruction.mnemonic
    is_forwarded = instruction.accumulator and re.match(r"[su]?m|[su]dot|[su]a[bd]", mnemonic)
    if is_forwarded or ("mul" in mnemonic[:5] and mnemonic[0] != "f"):
        accumulator_latency = timing.issue_cycles
    else:
        accumulator_latency = min(timing.latency, 4) if instruction.accumulator else timing.latency
    return encode_cost(instruction, accumulator_latency=accumulator_latency, **timing._asdict())
