"""Instruction costs on Cortex-A72 and A76. docs/performance.md lists the sources."""

import re
from functools import cache
from typing import NamedTuple

from .instruction import Instruction, decode_line
from .simulation import Cost, encode_cost

# Bits of a port mask, as in simulate.c. An operation takes the lowest free port of its mask.
I0, I1, M, B, L0, L1, SA, S, V1, V0, DIV = (1 << bit for bit in range(11))
IS_STORE_ADDRESS = 1 << 15

# The ports of each class of operation. I: integer; M: multi-cycle integer; B: branch; L: load;
# SA, S: store address and data; V: either vector pipe; V0: multiply and convert; V1: shift.
COMMON_PORTS = {"M": M, "B": B, "S": S, "V": V0 | V1, "V0": V0, "V1": V1, "DIV": DIV}
A72_PORTS = COMMON_PORTS | {"I": I0 | I1, "L": L0, "SA": SA}
A76_PORTS = COMMON_PORTS | {"I": I0 | I1 | M, "L": L0 | L1, "SA": L0 | L1}

# By table register count: the A72's operations in Q form; the A76's latency and operations.
A72_TABLE_OPERATIONS = (3, 6, 10, 14)
A76_TABLE_COSTS = {"tbl": ((2, 1), (2, 1), (4, 2), (4, 3)), "tbx": ((2, 1), (4, 2), (6, 3), (6, 5))}


class Timing(NamedTuple):
    latency: int
    operations: list[str]  # one port-cycle each
    accumulator_latency: int = 0  # 0 if the result is not forwarded to an accumulate
    dispatch_slots: float = 1


def uses_bank(registers: tuple[str, ...], bank: str) -> bool:
    return any(register[0] == bank for register in registers)


def get_load_timing(instruction: Instruction, is_a72: bool) -> Timing:
    size, count, is_q = instruction.access_bytes, instruction.structure_count, instruction.is_q_form
    beats = -(-size // 16)
    if not uses_bank(instruction.writes, "v"):
        return Timing(4, ["L"] * (1 if is_a72 or size < 16 else 2))
    if count and instruction.is_lane:
        operations = ["L"] * (1 + (count > 2)) + ["V"] * count
        return Timing(8 if is_a72 or count > 2 else 7, operations, dispatch_slots=count)
    if count > 1:
        # Measured cycles per Q-form LD2, LD3 and LD4: A76 1, 2, 5; A72 2.7, 5, 6.
        shuffles = ((4, 8, 10) if is_a72 else (2, 3, 10))[count - 2] // (1 if is_q else 2)
        loads = 4 if count == 3 and is_q and not is_a72 else beats
        return Timing(11 if is_a72 else 6 + count, ["L"] * loads + ["V"] * shuffles,
                      dispatch_slots=(beats + shuffles) / (1 if is_a72 else 2))
    slots = beats if is_a72 else -(-beats // 2)
    return Timing(5 + (beats > 2), ["L"] * beats, dispatch_slots=slots)


def get_store_timing(instruction: Instruction, is_a72: bool) -> Timing:
    size, count, is_q = instruction.access_bytes, instruction.structure_count, instruction.is_q_form
    if not uses_bank(instruction.reads, "v"):
        return Timing(1, ["SA"] * (2 if is_a72 and size > 8 else 1))
    if is_a72:
        interleave_cycles = {3: 8, 4: 12}.get(count, 0) // (1 if is_q else 2)
        cycles = 1 if instruction.is_lane else interleave_cycles or -(-size // 8)
        shuffles = count if count > 1 or instruction.is_lane else 0
        return Timing(1, ["SA"] * cycles + ["V"] * shuffles, dispatch_slots=cycles)
    if instruction.is_lane:
        cycles = 1 + (count > 2)
    else:
        cycles = (6 if is_q else 3) if count == 4 else -(-size // 16)
    operations = ["SA"] * cycles + ["S"] * cycles + ["V"] * (2 * cycles if count > 2 else cycles)
    return Timing(1, operations, dispatch_slots=cycles)


def get_integer_timing(mnemonic: str, operands: str, is_a72: bool) -> Timing:
    if re.match(r"[su]div", mnemonic):
        return Timing(9, ["M"] * 9)
    if re.match(r"[su]?m(ul|add|sub|neg)", mnemonic):
        if mnemonic[0] == "m" and operands[0] == "x" or mnemonic.endswith("h"):
            return Timing(4 + is_a72, ["M"] * 3, 3)
        return Timing(2 + is_a72, ["M"], 1)
    slow_shift = r"[la]s[lr] #|, [su]xt" if is_a72 else r"[la]sr #|lsl #([5-9]|\d\d)|, [su]xt"
    is_shifted = re.search(slow_shift, operands) and not re.search(r"#\d+, lsl", operands)
    if mnemonic.startswith("bf") or (is_shifted and re.match(r"add|sub|cm[pn]|neg", mnemonic)):
        return Timing(2, ["M"])
    return Timing(1, ["I"])


def get_transfer_timing(instruction: Instruction, is_a72: bool) -> Timing:
    """A move or conversion between an integer register and a vector register."""
    mnemonic = instruction.mnemonic
    if uses_bank(instruction.reads, "x"):
        if mnemonic == "fmov":
            return Timing(5, ["L"]) if is_a72 else Timing(3, ["M"])
        if is_a72:
            return Timing(8, ["L", "V"])
        if mnemonic == "dup":
            return Timing(3, ["M"])
        return Timing(6 if "cvt" in mnemonic else 5, ["M", "V"])
    if "cvt" in mnemonic:
        return Timing(8, ["V0", "L"]) if is_a72 else Timing(4, ["V0", "V1"])
    return Timing(6, ["L", "I"]) if is_a72 else Timing(2, ["V1"])


def get_divide_timing(instruction: Instruction, is_a72: bool) -> Timing:
    is_double, is_sqrt = instruction.element_bytes == 8, instruction.mnemonic == "fsqrt"
    is_q = instruction.is_q_form
    if is_a72:
        cycles = (15 if is_sqrt else 9) * (2 if is_double else 1) * (4 if is_q else 1) // 2
        return Timing(max(cycles, 17 if is_sqrt else 11), ["V0"] + ["DIV"] * cycles)
    cycles = (14 if is_double else 7) if is_q else (7 if is_double else 2 if is_sqrt else 3)
    return Timing(16 if is_double else 10, ["V0"] + ["DIV"] * cycles)


def get_table_timing(instruction: Instruction, is_a72: bool) -> Timing:
    length, is_q = instruction.register_count - 2, instruction.is_q_form
    if is_a72:
        count = A72_TABLE_OPERATIONS[length - 1] if is_q else length
        return Timing(3 * length + 3 * is_q, ["V"] * count, dispatch_slots=count)
    latency, count = A76_TABLE_COSTS[instruction.mnemonic][length - 1]
    return Timing(latency, ["V"] * count, dispatch_slots=-(-count // 2))


def get_vector_timing(instruction: Instruction, is_a72: bool) -> Timing:
    mnemonic, operands, is_q = instruction.mnemonic, instruction.operands, instruction.is_q_form
    basic_latency, halves = 3 if is_a72 else 2, 2 if is_q else 1
    a72_halves = halves if is_a72 else 1
    if re.match(r"[su]dot", mnemonic):
        return Timing(2, ["V"], 1)
    if re.match(r"[su](mul|ml[as])l", mnemonic):
        return Timing(4, ["V0"], 1)
    if re.match(r"sqdm(ul|l[as])l|pmull", mnemonic):
        return Timing(4, ["V0"])
    if re.match(r"p?mul$|ml[as]$|sqr?dm(ul|l[as])h", mnemonic):
        accumulator_latency = halves if mnemonic[0] == "m" else 0
        return Timing(4 + (is_q and not is_a72), ["V0"] * halves, accumulator_latency)
    if re.match(r"[su]aba|[su]adalp|[su]r?sra", mnemonic):
        return Timing(4, ["V1"] * (a72_halves if mnemonic.endswith("aba") else 1), 1)
    if re.match(r"([su]?addl?|[suf](max|min)(nm)?)v$", mnemonic):
        latency = 3 if instruction.element_bytes == 4 else 6
        return Timing(latency, ["V1"] * (2 if ".16b" in operands else 1))
    if re.match(r"s[lr]i|[su]shl$", mnemonic):
        return Timing(basic_latency, ["V1"] * a72_halves)
    if re.match(r"shl$|[su]?shll|[su]shr$|shrn", mnemonic):
        return Timing(basic_latency, ["V1"])
    if re.search(r"sh[lr]|qxtu?n", mnemonic):
        return Timing(4, ["V1"] * (a72_halves if "shl" in mnemonic and "#" not in operands else 1))
    if re.search(r"cvt|frint|recpe|rsqrte", mnemonic):
        is_four_lanes = ".4s" in operands
        return Timing(3 + (is_four_lanes and not is_a72), ["V0"] * (1 + is_four_lanes))
    if re.match(r"fc?cmp", mnemonic):
        return Timing(basic_latency, ["V0"])
    if re.match(r"fml[as]|fn?m(add|sub)|frsqrts|frecps", mnemonic):
        return Timing(7, ["V"] * halves, 3) if is_a72 else Timing(4, ["V"], 2)
    if re.match(r"fn?mul", mnemonic):
        return Timing(4, ["V"] * halves) if is_a72 else Timing(3, ["V"], 2)
    if is_a72 and re.match(r"fadd|fsub|fabd", mnemonic):
        return Timing(4, ["V"] * halves)
    if is_a72 and re.match(r"bsl|bi[tf]$|cl[sz]|cnt|[su]abd|[su]addlp", mnemonic):
        return Timing(3, ["V"] * halves)
    return Timing(basic_latency, ["V"])


def get_timing(instruction: Instruction, is_a72: bool) -> Timing:
    match instruction.kind:
        case "prefetch":
            return Timing(1, ["L"])
        case "branch":
            return Timing(1, ["B"])
        case "load":
            return get_load_timing(instruction, is_a72)
        case "store":
            return get_store_timing(instruction, is_a72)
        case "integer":
            return get_integer_timing(instruction.mnemonic, instruction.operands, is_a72)
    if uses_bank(instruction.reads + instruction.writes, "x"):
        return get_transfer_timing(instruction, is_a72)
    if re.match(r"fdiv|fsqrt", instruction.mnemonic):
        return get_divide_timing(instruction, is_a72)
    if instruction.mnemonic in ("tbl", "tbx"):
        return get_table_timing(instruction, is_a72)
    return get_vector_timing(instruction, is_a72)


@cache
def get_out_of_order_cost(line: str, is_a72: bool) -> Cost:
    instruction = decode_line(line)
    latency, operations, accumulator_latency, slots = get_timing(instruction, is_a72)
    if is_a72 and re.match(r"(\{ )?(v\d+\.(16b|8h|4s|2d)|q\d)", instruction.operands):
        # Each Q-form result takes two of the three dispatch slots: 1.5 a cycle, as measured.
        slots = max(slots, 2 * len(instruction.writes))
    ports = A72_PORTS if is_a72 else A76_PORTS
    return encode_cost(
        instruction,
        "load" if instruction.kind == "prefetch" else instruction.kind,
        latency=latency,
        accumulator_latency=accumulator_latency or latency,
        dispatch_half_slots=round(2 * slots),
        operations=tuple(ports[name] | IS_STORE_ADDRESS * (name == "SA") for name in operations),
    )


def compute_port_bounds(lines: list[str], is_a72: bool) -> dict[str, float]:
    """The minimum cycles that dispatch and each class of port need for aligned `lines`."""
    costs = [get_out_of_order_cost(line, is_a72) for line in lines]
    masks = [mask & ~IS_STORE_ADDRESS for cost in costs for mask in cost.operations if mask]
    half_slots = sum(cost.dispatch_half_slots for cost in costs)
    bounds = {"dispatch": half_slots / (6 if is_a72 else 8)}
    for name, ports in (A72_PORTS if is_a72 else A76_PORTS).items():
        if name != "SA" or is_a72:
            bounds[name] = sum(mask | ports == ports for mask in masks) / ports.bit_count()
    return bounds
