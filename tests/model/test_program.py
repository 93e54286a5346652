"""The command line of fovea-bench."""

import json

import pytest
from bench_program import EMULATOR, ROOT, run_program


def run_bench(*arguments):
    return run_program("fovea-bench", *arguments)


def test_cases_have_distinct_names_and_are_chosen_by_prefix():
    names = run_bench("--list").stdout.split()
    assert len(set(names)) == len(names)
    assert run_bench("--list", "memcpy_r", "memc").stdout.split() == ["memcpy_gray", "memcpy_rgb"]


def test_every_case_runs_at_an_odd_size_with_padded_rows():
    result = run_bench("--marks", "--size", "161x97", "--pad", "5")
    assert result.returncode == 0, result.stderr
    names = run_bench("--list").stdout.split()
    assert result.stdout.splitlines() == [f"region {name} {161 * 97}" for name in names]


def test_json_describes_the_run_and_admits_emulation():
    image = ROOT / "photos/camera.png"
    result = run_bench("--json", "--time", "0", "--image", image, "memcpy_gray")
    report = json.loads(result.stdout)
    assert (report["width"], report["height"], report["threads"]) == (512, 512, 1)
    assert report["emulated"] == bool(EMULATOR) == ("mean nothing" in result.stderr)
    (case,) = report["cases"]
    assert case["median_ms"] * case["megapixels_per_second"] == pytest.approx(262.144, rel=1e-4)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["memcpy", "nothing"], "no case starts with 'nothing'"),
        (["--exact", "memcpy"], "no case is named 'memcpy'"),
        (["--size", "64"], "--size takes WxH"),
        (["--size", "64x0"], "--size takes WxH"),
        (["--size", "65536x1"], "--size takes WxH"),
        (["--threads", "2x"], "--threads takes"),
        (["--pad", "-1"], "--pad takes"),
        (["--cpu", "sve"], "--cpu takes"),
        (["--image", "missing.png"], "missing.png"),
        (["--compare"], "no peers"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    result = run_bench(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
