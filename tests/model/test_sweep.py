"""The sweep for performance outliers: its limits, and the calls that it gets from the tests."""

import pytest
from bench_program import BUILD, EMULATOR, needs_plugins

from bench.driver import sweep
from bench.driver.sweep import MINIMAL, NEON, SCALAR, BASELINE, Cost, Run
from bench.model.tools import ModelError

needs_emulator = pytest.mark.skipif(not EMULATOR, reason="instructions are counted under QEMU")


def mock_counts(monkeypatch, instructions):
    def count_calls(program, call_count, runs):
        return {"op #0": {run: Cost("U8", instructions(run), run.width * run.height)
                          for run in runs}}

    monkeypatch.setattr(sweep, "count_calls", count_calls)
    monkeypatch.setattr(sweep, "get_cpu_paths", lambda program: {NEON: "NEON"})


@pytest.mark.parametrize("scalar, neon, excesses", [(10, 4, [0.8]), (10, 6, [1.2]), (1, 1, [])])
def test_neon_may_run_half_of_scalar_and_copies_are_exempt(monkeypatch, scalar, neon, excesses):
    mock_counts(monkeypatch, lambda run: run.width * run.height * (
        scalar if run.features == SCALAR else neon))
    findings = sweep.compare_with_scalar(None, 1)
    assert [finding.excess for finding in findings] == pytest.approx(excesses)


def test_a_size_is_allowed_its_rows_and_the_cost_of_a_call(monkeypatch):
    small = Run(100, 10)
    costs = {BASELINE: 2 * 1280 * 720, small: 2300 + 1000 + 500, MINIMAL: 500,
             small._replace(in_pipeline=1): 2 * (2300 + 1000 + 700),
             MINIMAL._replace(in_pipeline=1): 700}
    mock_counts(monkeypatch, costs.get)
    findings = sweep.compare_sizes(None, 1, [small])
    assert [finding.excess for finding in findings] == pytest.approx([1, 2])


def test_an_unknown_test_is_rejected():
    with pytest.raises(ModelError, match="no test of operations is named grey"):
        sweep.find_programs(BUILD, ["grey"])


@needs_emulator
@needs_plugins
def test_a_generated_call_is_the_same_call_on_each_path():
    scalar, neon = Run(641, 8, 16, SCALAR), Run(641, 8, 16, NEON)
    calls = sweep.count_calls(*sweep.find_programs(BUILD, ["hsv"]), 2, [scalar, neon])
    assert len(calls) >= 2
    for call in calls.values():
        assert call[scalar].parameters == call[neon].parameters
        assert call[scalar].pixels == 641 * 8
        assert call[scalar].instructions > call[neon].instructions > 0


@needs_emulator
@needs_plugins
def test_work_that_follows_a_list_is_not_compared_across_sizes():
    [program] = sweep.find_programs(BUILD, ["match"])
    assert list(sweep.count_calls(program, 1, [Run(64, 8)])) == ["match_hamming #0"]
    assert not sweep.count_calls(program, 1, [Run(64, 8), Run(32, 8)])
