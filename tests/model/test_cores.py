"""Small loops whose cycles follow from each core's issue and latency rules."""

from statistics import median

import pytest

from bench.driver.goals import ROOT, read_table
from bench.model.boards import BOARDS, estimate_memory_cycles, simulate_core
from bench.model.instruction import decode_line
from bench.model.out_of_order import compute_port_bounds
from bench.model.simulation import STALL_CAUSES

LOAD_ADDRESS, STORE_ADDRESS = 0x1000, 0x2000


def simulate_loop(board, template, iteration_count, offset=0, store_address=STORE_ADDRESS):
    """In `template`, ";" separates instructions, and N is a new register in each iteration."""
    lines = [line.strip().replace(" ", "\t", 1).replace("N", str(index % 16))
             for index in range(iteration_count) for line in template.split(";")]
    bases = {"ld": LOAD_ADDRESS + offset, "st": store_address + offset}
    addresses = [bases.get(line[:2], 0) for line in lines]
    return simulate_core(BOARDS[board], lines, range(len(lines)), addresses)


def measure_loop(template, **options):
    """Steady-state cycles per iteration on the A53, A55, A72 and A76."""
    return [(simulate_loop(board, template, 480, **options).cycles
             - simulate_loop(board, template, 240, **options).cycles) / 240 for board in BOARDS]


@pytest.mark.parametrize("template, expected", [
    ("add xN, x20, x21", [1 / 2, 1 / 2, 1 / 2, 1 / 3]),
    ("add xN, x20, x21, lsr #3", [1 / 2, 1 / 2, 1, 1]),
    ("mul wN, w20, w21", [1, 1, 1, 1]),
    ("mul xN, x20, x21", [2, 2, 3, 3]),
    ("udiv wN, w20, w21", [8, 8, 9, 9]),
    ("b #4", [1, 1, 1, 1]),
    ("prfm pldl1keep, [x20]", [1, 1, 1, 1 / 2]),
    ("add vN.8b, v30.8b, v31.8b", [1 / 2, 1 / 2, 1 / 2, 1 / 2]),
    ("add vN.16b, v30.16b, v31.16b", [1, 1, 2 / 3, 1 / 2]),
    ("xtn vN.8b, v30.8h", [1 / 2, 1 / 2, 1 / 2, 1 / 2]),
    ("mul vN.16b, v30.16b, v31.16b", [1, 1, 2, 2]),
    ("umull vN.8h, v30.8b, v31.8b", [1, 1, 1, 1]),
    ("fmul vN.2s, v30.2s, v31.s[0]", [1, 1, 1 / 2, 1 / 2]),
    ("mul vN.4h, v30.4h, v31.4h", [1 / 2, 1 / 2, 1, 1]),
    ("ushr vN.8h, v30.8h, #1", [1, 1, 1, 1]),
    ("ushl vN.8h, v30.8h, v31.8h", [1, 1, 2, 1]),
    ("uadalp vN.8h, v30.16b", [2, 2, 1, 1]),
    ("uabd vN.16b, v30.16b, v31.16b", [1, 1, 1, 1 / 2]),
    ("addv bN, v30.16b", [1, 1, 2, 2]),
    ("fmul vN.4s, v30.4s, v31.4s", [1, 1, 1, 1 / 2]),
    ("scvtf vN.4s, v30.4s", [1, 1, 2, 2]),
    ("fdiv vN.4s, v30.4s, v31.4s", [10, 10, 18, 7]),
    ("dup vN.8h, w20", [1 / 2, 1 / 2, 1, 1]),
    ("tbl vN.16b, { v20.16b }, v31.16b", [1, 1, 1.5, 1 / 2]),
    ("tbl vN.16b, { v20.16b, v21.16b }, v31.16b", [2, 2, 3, 1 / 2]),
    ("tbl vN.16b, { v20.16b, v21.16b, v22.16b, v23.16b }, v31.16b", [4, 4, 7, 1.5]),
    ("ldr dN, [x20]", [1, 1, 1, 1 / 2]),
    ("ldr qN, [x20]", [2, 2, 1, 1 / 2]),
    ("ld2 { v0.16b, v1.16b }, [x20]", [4, 4, 2, 1]),
    ("ld3 { v0.16b, v1.16b, v2.16b }, [x20]", [7, 7, 4, 2]),
    ("ld4 { v0.16b, v1.16b, v2.16b, v3.16b }, [x20]", [9, 9, 5, 5]),
    ("str wN, [x20]", [1, 1, 1, 1 / 2]),
    ("str qN, [x20]", [1, 1, 2, 1]),
    ("str qN, [x20], #16", [1, 1, 2, 1]),
    ("st3 { v0.16b, v1.16b, v2.16b }, [x20]", [4, 3, 8, 3]),
    ("st4 { v0.16b, v1.16b, v2.16b, v3.16b }, [x20]", [5, 5, 12, 6]),
])
def test_throughput(template, expected):
    assert measure_loop(template) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("template, expected", [
    ("add x0, x0, x1", [1, 1, 1, 1]),
    ("add x0, x1, x0, lsr #3", [2, 2, 2, 2]),
    ("mul w0, w0, w1", [3, 3, 3, 2]),
    ("madd w0, w1, w2, w0", [1, 1, 1, 1]),
    ("ldr x0, [x0]", [3, 2, 4, 4]),
    ("eor v0.16b, v0.16b, v1.16b", [1, 1, 3, 2]),
    ("add v0.16b, v0.16b, v1.16b", [2, 2, 3, 2]),
    ("uqadd v0.16b, v0.16b, v1.16b", [3, 3, 3, 2]),
    ("mul v0.8h, v0.8h, v1.8h", [4, 4, 4, 5]),
    ("sqrshrun v0.8b, v0.8h, #2", [4, 4, 4, 4]),
    ("umlal v0.8h, v1.8b, v2.8b", [1, 1, 1, 1]),
    ("fadd v0.4s, v0.4s, v1.4s", [4, 4, 4, 2]),
    ("fmla v0.4s, v1.4s, v2.4s", [4, 4, 3, 2]),
    ("fmla v0.4s, v0.4s, v2.4s", [8, 4, 7, 4]),
    ("tbl v0.16b, { v1.16b }, v0.16b", [2, 2, 6, 2]),
    ("ld1 { v0.b }[1], [x20]", [3, 3, 3, 2]),
    ("fmov s0, w0; fmov w0, s0", [5, 5, 11, 5]),
])
def test_latency(template, expected):
    assert measure_loop(template) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("template, a53, a55", [
    ("ldr qN, [x20]; add v20.16b, v30.16b, v31.16b; add v21.16b, v30.16b, v31.16b", 4, 4),
    ("add v20.16b, v30.16b, v31.16b; ldr dN, [x20]", 2, 1),
    ("add v20.16b, v30.16b, v31.16b; ldr xN, [x20]", 1, 1),
    ("ldr qN, [x20]; add x21, x22, x23", 2, 2),
    ("ldr xN, [x20]; str x21, [x22]", 2, 1),
    ("subs x0, x0, #1; b.ne #-4", 1, 1),
])
def test_in_order_pairing(template, a53, a55):
    assert measure_loop(template)[:2] == pytest.approx([a53, a55], rel=0.02)


@pytest.mark.parametrize("template, offset, expected", [
    ("ldr qN, [x20]", 8, [2, 2, 1, 1 / 2]),
    ("ldr qN, [x20]", 1, [3, 3, 1, 1]),
    ("ldr qN, [x20]", 56, [2, 2, 2, 1]),
    ("str qN, [x20]", 8, [2, 2, 3, 2]),
])
def test_misaligned_accesses(template, offset, expected):
    assert measure_loop(template, offset=offset) == pytest.approx(expected, rel=0.02)


def test_out_of_order_loads_wait_for_overlapping_stores():
    increment = "ldr w0, [x20]; add w0, w0, #1; str w0, [x20]"
    assert measure_loop(increment, store_address=LOAD_ADDRESS)[2:] == [7, 7]
    narrow_store = increment.replace("str", "strb")
    assert measure_loop(narrow_store, store_address=LOAD_ADDRESS)[2:] == [12, 12]
    assert max(measure_loop(increment)[2:]) < 1.1


@pytest.mark.parametrize("board, template, offset, cause", [
    ("rk3566", "add v0.16b, v0.16b, v1.16b", 0, "operand"),
    ("rk3566", "ldr qN, [x20]", 0, "multi-cycle"),
    ("rk3566", "ldr qN, [x20]", 1, "misaligned"),
    ("rk3566", "add vN.16b, v30.16b, v31.16b", 0, "unpaired"),
    ("pi5", "umull vN.8h, v30.8b, v31.8b", 0, "port"),
    ("pi5", "ldr x0, [x0]", 0, "operand"),
])
def test_stall_causes(board, template, offset, cause):
    schedule = simulate_loop(board, template, 50, offset)
    assert STALL_CAUSES[schedule.causes[-1]] == cause
    assert sum(schedule.delays) == schedule.cycles


def test_port_bounds_count_each_operation_in_every_class_that_contains_its_ports():
    bounds = compute_port_bounds(["mul\tv0.8h, v1.8h, v2.8h", "add\tv0.8h, v1.8h, v2.8h"], False)
    assert (bounds["V0"], bounds["V"], bounds["V1"], bounds["dispatch"]) == (2, 1.5, 0, 0.5)


@pytest.mark.parametrize("read_bytes, written_bytes", [(2068, 0), (0, 1602), (1091, 1091)])
def test_a_microsecond_of_each_bandwidth(read_bytes, written_bytes):
    assert estimate_memory_cycles(BOARDS["pi3"], read_bytes, written_bytes) == pytest.approx(1400)


@pytest.mark.parametrize("line, reads, writes, writeback", [
    ("ldr\tq0, [x1], #16", (), ("v0",), "x1"),
    ("str\tw2, [x1, x3]", ("x2",), (), None),
    ("ld1\t{ v0.h }[3], [x1]", ("v0",), ("v0",), None),
    ("subs\tw0, w1, #1", ("x1",), ("x0", "flags"), None),
    ("bsl\tv0.16b, v1.16b, v2.16b", ("v0", "v1", "v2"), ("v0",), None),
])
def test_data_flow(line, reads, writes, writeback):
    actual = decode_line(line)
    assert (actual.reads, actual.writes, actual.base_writeback) == (reads, writes, writeback)


@pytest.mark.parametrize("core", ["A53", "A55", "A72", "A76"])
def test_the_manual_summarizes_the_validation_table(core):
    errors = [float(row["modelled"]) / float(row["measured"]) - 1
              for row in read_table(ROOT / "bench/model/validation.tsv")
              if row["core"] == core.lower()]
    summary = f"| {core} | {len(errors)} | {median(map(abs, errors)):.0%} |"
    assert summary in (ROOT / "docs/performance.md").read_text()
