"""The code that runs only on a board, on fixtures of /proc/cpuinfo and of the PMUs in sysfs."""

import os
import tempfile
from pathlib import Path

import pytest
from bench_program import BUILD, run_program

from bench.driver.results import read_results


def format_cpuinfo(*parts, implementer=0x41):
    return "".join(f"processor\t: {index}\nBogoMIPS\t: 48.00\nCPU implementer\t: {implementer:#x}\n"
                   f"CPU part\t: {part:#x}\n\n" for index, part in enumerate(parts))


def run_probe(cpuinfo, core=0, pmu_directory="/nonexistent", case="canny"):
    # /tmp may be tmpfs, which marks a generated file.
    with tempfile.TemporaryDirectory(dir=BUILD) as directory:
        path = cpuinfo if isinstance(cpuinfo, Path) else Path(directory, "cpuinfo")
        if path != cpuinfo:
            path.write_text(cpuinfo)
        result = run_program("machine-probe", path, str(core), pmu_directory, case)
        return result.stdout.splitlines()


@pytest.mark.parametrize("core, name, board", [
    (0, "Cortex-A53", "pi3"), (1, "Cortex-A55", "rk3566"), (2, "Cortex-A72", "pi4"),
    (3, "Cortex-A76", "pi5"),
])
def test_the_running_core_selects_the_modelled_cycles(core, name, board):
    expected = f"{read_results()['canny'][board].cycles:.3f}"
    cpuinfo = format_cpuinfo(0xd03, 0xd05, 0xd08, 0xd0b)
    assert run_probe(cpuinfo, core)[:3] == [name, "real", expected]


def test_other_cores_and_cases_have_no_modelled_cycles():
    assert run_probe(format_cpuinfo(0xd41))[:3] == ["Cortex-A78", "real", "0.000"]
    assert run_probe(format_cpuinfo(0xd03, implementer=0x51))[2] == "0.000"
    assert run_probe(format_cpuinfo(0xd03), case="cann")[2] == "0.000"


def test_the_hosts_cpuinfo_means_emulation():
    assert run_probe("processor\t: 0\nmodel name\t: Xeon\n")[:3] == ["Xeon", "emulated", "0.000"]


def test_cpuinfo_in_a_memfd_means_emulation():
    with os.fdopen(os.memfd_create("cpuinfo"), "w") as file:
        print(format_cpuinfo(0xd0b), file=file, flush=True)
        path = Path(f"/proc/{os.getpid()}/fd/{file.fileno()}")
        assert run_probe(path)[:3] == ["Cortex-A76", "emulated", "0.000"]


def test_each_cluster_has_a_cycle_event(tmp_path):
    assert run_probe("", pmu_directory=tmp_path)[3:] == ["0:0"]
    for name, pmu_type, mask_file in (("armv8_cortex_a55", 8, "cpus"), ("arm_dsu_0", 10, "cpumask"),
                                      ("armv8_cortex_a76", 9, "cpus")):
        (tmp_path / name / "events").mkdir(parents=True)
        (tmp_path / name / "events/cpu_cycles").write_text("event=0x0011\n")
        (tmp_path / name / "type").write_text(f"{pmu_type}\n")
        (tmp_path / name / mask_file).write_text("0-3\n")
    assert run_probe("", pmu_directory=tmp_path)[3:] == ["8:17", "9:17"]
