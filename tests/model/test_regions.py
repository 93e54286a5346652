"""The model from end to end, on marked.c."""

import re
import subprocess

import pytest
from bench_program import needs_plugins

from bench.model import counts, views
from bench.model.cycles import estimate_cycles
from bench.model.tools import ModelError
from bench.model.traces import trace_program

pytestmark = needs_plugins
ITERATIONS = 20000
on_each_instruction_set = pytest.mark.parametrize("build", ["aarch64", "thumb", "a32"])


@pytest.fixture(scope="module")
def traces(marked):
    return {trace.name: trace for trace in trace_program([marked["aarch64"]])}


@on_each_instruction_set
def test_profile_is_exact_and_excludes_unmarked_code(marked, build):
    loops = counts.count_instructions([marked[build]])[0]
    by_function = counts.count_by_function(loops, counts.list_functions(marked[build]))
    assert [function.name.split(".")[0] for function, _ in by_function] == [
        "run_long_loop",
        "run_short_loop",
        "main",
    ]
    assert [total // ITERATIONS for _, total in by_function] == [6, 3, 0]
    assert 0 < loops.instructions - 9 * ITERATIONS < 30


@on_each_instruction_set
def test_listing_finds_the_loops(marked, build):
    text = "\n".join(views.format_report("listing", [marked[build]], ["rk3566"]))
    loops = re.findall(r"([\d.]+)% of the region; an iteration covers 1.0 units in (\d+)", text)
    assert [(round(float(percent)), int(size)) for percent, size in loops[:2]] == [(67, 6), (33, 3)]
    assert ("in 6 instructions, 3.0 A55 cycles" in text) == (build == "aarch64")


@pytest.mark.parametrize("board, port, expected", [("pi3", "issue", 9 / 2), ("pi5", "I", 7 / 3)])
def test_bound_is_that_of_the_busiest_port(traces, board, port, expected):
    """Of the nine instructions per unit, seven need one of the A76's three integer ports."""
    assert views.compute_bound(traces["loops"], board) == (port, pytest.approx(expected, rel=0.01))


def test_both_plugins_count_alike(marked, traces):
    regions = counts.count_instructions([marked["aarch64"]])
    counted = {region.name: region.instructions for region in regions}
    assert counted == {name: trace.instructions for name, trace in traces.items()}


def test_bytes_miss_again_only_if_the_cache_cannot_hold_them(traces):
    for name, expected in (("cached", [2, 1, 1]), ("uncached", [2, 2, 1])):
        fills = [total / traces[name].units for total in traces[name].filled_bytes]
        assert fills == pytest.approx(expected, abs=0.01)
    assert estimate_cycles(traces["cached"], "pi3").memory == pytest.approx(1400 / 2068, rel=0.01)


def test_only_random_branches_are_mispredicted(traces):
    assert traces["steady"].mispredicted < 10
    assert traces["random"].mispredicted == pytest.approx(ITERATIONS / 2, rel=0.1)


def test_the_sample_is_scaled_to_the_whole_region(traces):
    loops = traces["loops"]
    assert len(loops.indices) < loops.instructions / 2
    sampled = [loops.lines[index] for index in loops.indices]
    assert sampled.count("nop") / len(sampled) == pytest.approx(5 / 9, abs=0.01)
    assert 9 / 2 <= estimate_cycles(loops, "rk3566").compute < 9
    assert 9 / 4 <= estimate_cycles(loops, "pi5").compute < 9 / 2


def test_a_program_without_marks_is_counted_as_a_whole(tmp_path):
    source, program = tmp_path / "exit.s", tmp_path / "exit"
    source.write_text(".globl _start\n_start: mov x0, 0\nmov x8, 94\nsvc 0\n")
    subprocess.run(["aarch64-linux-gnu-gcc", "-static", "-nostdlib", source, "-o", program],
                   check=True)
    assert counts.count_process_instructions([str(program)]) == 3


def test_invalid_programs_are_rejected(marked, tmp_path):
    with pytest.raises(ModelError, match="AArch64 only"):
        trace_program([marked["thumb"]])
    with pytest.raises(ModelError, match="not an Arm executable"):
        counts.count_instructions([__file__])
    with pytest.raises(ModelError, match="cannot read"):
        counts.count_instructions([str(tmp_path / "missing")])
