"""Each way of linking that docs/getting-started.md gives, run from its code blocks."""

import os
import re
from pathlib import Path

import pytest

from conftest import CROSS, GCC, ROOT, read_code_block, run_emulated, run

PAGE = "docs/getting-started.md"
ON_NEON = re.compile(r"Resized on the (neon|dotprod) path\n")


def test_pkg_config(static, app):
    flags = run("pkg-config", "--define-prefix", "--cflags", "--libs", "fovea",
                env=os.environ | {"PKG_CONFIG_PATH": str(static / "lib/pkgconfig")})
    run(GCC, "-std=c11", "-Wall", "-Wextra", "-Werror", "app.c", *flags.split(), cwd=app)
    assert ON_NEON.fullmatch(run_emulated(app / "a.out"))


@pytest.mark.parametrize("kind", ["static", "bare_shared"])
def test_cmake(request, kind, app):
    prefix = request.getfixturevalue(kind)
    (app / "CMakeLists.txt").write_text(read_code_block(PAGE, "cmake"))
    run("cmake", "-GNinja", "-S", app, "-B", app / "build", "-DCMAKE_SYSTEM_NAME=Linux",
        f"-DCMAKE_C_COMPILER={GCC}", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", app / "build")
    assert ON_NEON.fullmatch(run_emulated(app / "build/app"))


def find_cmake_package(prefix, directory, version="", pointer_bytes=8):
    """Returns the include directory of fovea::fovea, or None if find_package() rejects it."""
    (directory / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 4.4)
        project(app NONE)
        set(CMAKE_SIZEOF_VOID_P {pointer_bytes})
        find_package(fovea {version} QUIET PATHS "{prefix}" NO_DEFAULT_PATH)
        if(fovea_FOUND)
          get_target_property(include_directory fovea::fovea INTERFACE_INCLUDE_DIRECTORIES)
          message(STATUS "include=${{include_directory}}")
        endif()""")
    output = run("cmake", "-GNinja", "--fresh", "-S", directory, "-B", directory / "build")
    match = re.search("include=(.*)", output)
    return match and Path(match[1])


@pytest.mark.parametrize("version, is_accepted", [
    ("0.0.1", True), ("{} EXACT", True), ("99", False), ("0.0.1...<99", True), ("0.0.1...{}", True),
    ("0.0.1...<{}", False), ("0.0.1...0.0.9", False), ("98...99", False)])
def test_cmake_version_ranges(static, tmp_path, version, is_accepted):
    installed_version = run("pkg-config", "--modversion", static / "lib/pkgconfig/fovea.pc").strip()
    include_directory = find_cmake_package(static, tmp_path, version.format(installed_version))
    assert (include_directory is not None) == is_accepted


def test_cmake_rejects_another_pointer_size(static, tmp_path):
    assert find_cmake_package(static, tmp_path, pointer_bytes=4) is None


def test_cmake_follows_a_linked_library_directory(static, tmp_path):
    (tmp_path / "lib").symlink_to(static / "lib")
    assert find_cmake_package(tmp_path, tmp_path) == static / "include"


def test_meson_subproject(app):
    run("git", "clone", "--quiet", ROOT, app / "origin")
    (app / "subprojects").mkdir()
    (app / "subprojects/fovea.wrap").write_text(
        read_code_block(PAGE, "ini").replace("URL", (app / "origin").as_uri()))
    (app / "meson.build").write_text(
        "project('app', 'c')\nexecutable('app', 'app.c', dependencies: dependency('fovea'))\n")
    run("meson", "setup", "build", *CROSS, "-Doptimization=1", cwd=app)
    run("meson", "compile", "-C", "build", cwd=app)
    assert ON_NEON.fullmatch(run_emulated(app / "build/app"))


def test_the_whole_archive_links_into_a_shared_object(static, app):
    run(GCC, "-shared", "-Wl,--no-undefined,-z,text,--whole-archive", static / "lib/libfovea.a",
        "-Wl,--no-whole-archive", "-lm", "-pthread", "-o", app / "libplugin.so")
    run(GCC, "app.c", f"-I{static}/include", "-L.", "-lplugin", cwd=app)
    assert ON_NEON.fullmatch(run_emulated(app / "a.out", app))


def test_without_linux_the_caller_states_the_features(bare_shared, tmp_path):
    undefined_symbols = run("aarch64-linux-gnu-nm", "-Du", bare_shared / "lib/libfovea.so")
    assert "memcpy" in undefined_symbols and not re.search("pthread|getauxval", undefined_symbols)
    (tmp_path / "app.c").write_text(
        "#include <fovea/fovea.h>\n#include <stdio.h>\nint main(void) {\n"
        + read_code_block(PAGE, "c")
        + 'printf("%u %u", fv_cpu_features(), fv_restrict_features(fv, ~0u)); }')
    run(GCC, "app.c", f"-I{bare_shared}/include", f"-L{bare_shared}/lib", "-lfovea", cwd=tmp_path)
    assert run_emulated(tmp_path / "a.out", bare_shared / "lib") == "1 3"
