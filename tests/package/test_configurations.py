"""Each supported configuration builds without warnings and passes smoke.c.

A build takes most of a minute, so independent options share one, at -O1 unless the level matters.
"""

import re

import pytest

from conftest import GCC, ROOT, build_and_install, run_emulated, get_cross_options, run

SMOKE_SOURCE = ROOT / "tests/package/smoke.c"
ARMV7_GCC = "arm-linux-gnueabihf-gcc"
CORTEX_A9_FLAGS = ["-mcpu=cortex-a9", "-mfloat-abi=hard", "-mfpu=vfpv3-d16"]
CORTEX_M7_FLAGS = ["-mcpu=cortex-m7", "-mfloat-abi=hard", "-mfpu=fpv5-d16"]
TOOL_TARGETS = ["cli/fovea", "bench/fovea-bench", "examples/demo"]


def link_program(source, prefix, output_directory, *compiler):
    program = output_directory / source.stem
    run(*compiler, "-std=c2x", source, f"-I{prefix}/include", f"-L{prefix}/lib",
        f"-Wl,-rpath,{prefix}/lib", "-lfovea", "-lm", "-o", program)
    return program


@pytest.fixture(scope="session")
def expected_digest(static, tmp_path_factory):
    output = run_emulated(link_program(SMOKE_SOURCE, static, tmp_path_factory.mktemp("smoke"), GCC))
    assert re.fullmatch(r"neon [0-9a-f]{8}\n", output)
    return output.split()[1]


@pytest.fixture(scope="session")
def armv7_clang(tarball, tmp_path_factory):
    return build_and_install(
        tarball, tmp_path_factory.mktemp("clang"), *get_cross_options("armv7", "armv7-clang"),
        "-Doptimization=1", "-Ddefault_library=both", "-Dtools=enabled", targets=TOOL_TARGETS)


def test_debug_shared_build_without_threads(bare_shared, expected_digest, tmp_path):
    output = run_emulated(link_program(SMOKE_SOURCE, bare_shared, tmp_path, GCC))
    assert output.split() == ["neon", expected_digest]


def test_tools_and_tests_link_with_the_shared_library(bare_shared):
    build_directory = bare_shared.parents[2] / "build"
    run("ninja", "-C", build_directory, *TOOL_TARGETS, "tests/test_lookup")
    run("meson", "test", "-C", build_directory, "--no-rebuild", "lookup")
    assert "resize" in run("qemu-aarch64", build_directory / "cli/fovea", "--help")


def test_musl_with_fast_math(tarball, expected_digest, tmp_path):
    prefix = build_and_install(
        tarball, tmp_path, *get_cross_options("aarch64", "aarch64-musl"),
        "-Ddefault_library=shared", cflags="-Ofast -ffast-math -ffp-contract=fast")
    program = link_program(SMOKE_SOURCE, prefix, tmp_path, GCC,
                           "-specs=/usr/lib/aarch64-linux-musl/musl-gcc.specs")
    assert "ld-musl" in run("readelf", "--program-headers", program)
    assert run_emulated(program).split() == ["neon", expected_digest]


@pytest.mark.parametrize("link_flags", [[], ["-static"]])
def test_clang_for_armv7(armv7_clang, expected_digest, tmp_path, link_flags):
    program = link_program(SMOKE_SOURCE, armv7_clang, tmp_path, ARMV7_GCC, *link_flags)
    assert run("qemu-arm", "-cpu", "cortex-a9", program).split() == ["neon", expected_digest]


def link_bare_metal_program(source_directory, output_directory, cpu_flags):
    cross_text = (ROOT / "cross/arm-none-eabi.ini").read_text()
    assert str(CORTEX_A9_FLAGS) in cross_text
    cross_file = output_directory / "cross.ini"
    cross_file.write_text(cross_text.replace(str(CORTEX_A9_FLAGS), str(cpu_flags)))
    prefix = build_and_install(source_directory, output_directory, "--cross-file", cross_file,
                               "-Doptimization=1")
    return link_program(SMOKE_SOURCE, prefix, output_directory, "arm-none-eabi-gcc", *cpu_flags,
                        "--specs=rdimon.specs")


def test_bare_metal_cortex_a9(tarball, expected_digest, tmp_path):
    program = link_bare_metal_program(tarball, tmp_path, CORTEX_A9_FLAGS)
    assert run("qemu-arm", "-cpu", "cortex-a9", program).split() == ["neon", expected_digest]


def test_cortex_m7_has_only_the_scalar_path(tarball, tmp_path):
    """The program is not run: QEMU 7.2 aborts in user mode with an M-profile core."""
    program = link_bare_metal_program(tarball, tmp_path, CORTEX_M7_FLAGS)
    attributes = run("readelf", "--arch-specific", program)
    assert "Microcontroller" in attributes and "SIMD" not in attributes
    symbols = run("nm", program)
    assert "_scalar" in symbols and "_neon" not in symbols


@pytest.mark.parametrize("build, compiler, emulator", [
    ("static", GCC, "qemu-aarch64"), ("armv7_clang", ARMV7_GCC, "qemu-arm")])
def test_a_backtrace_passes_through_the_library(request, tmp_path, build, compiler, emulator):
    run(emulator, link_program(ROOT / "tests/package/backtrace.c", request.getfixturevalue(build),
                               tmp_path, compiler, "-funwind-tables"))


def test_an_exception_passes_through_the_library(static, tmp_path):
    run("aarch64-linux-gnu-g++", "-std=c++23", ROOT / "tests/package/exception.cpp",
        f"-I{static}/include", static / "lib/libfovea.a", "-o", tmp_path / "exception")
    run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu",
        "-E", "LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib", tmp_path / "exception")
