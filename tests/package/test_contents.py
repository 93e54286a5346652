"""The installed headers, names and sizes."""

import re

import pytest

from conftest import GCC, ROOT, run

KIB = 1024


def list_defined_names(*arguments):
    listing = run("aarch64-linux-gnu-nm", "--defined-only", *arguments)
    return set(re.findall(r"^\w+ \w (\S+)$", listing, re.M))


def list_public_functions(prefix):
    text = "".join(path.read_text() for path in prefix.glob("include/fovea/*.h"))
    return set(re.findall(r"^FV_API [^(]*?(\w+)\(", text, re.M))


@pytest.mark.parametrize("compiler", [
    [GCC, "-xc", "-std=c11"], ["gcc", "-xc", "-std=c23"],
    ["g++", "-xc++", "-std=c++11"], ["g++", "-xc++", "-std=c++23"]])
def test_each_header_compiles_alone(static, compiler):
    headers = sorted(static.glob("include/fovea/*.h"))
    umbrella_header = (static / "include/fovea/fovea.h").read_text()
    assert [path.name for path in headers if f'"{path.name}"' not in umbrella_header] == ["fovea.h"]
    run(*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *headers)


def test_opencv_headers_are_installed(static):
    def list_headers(prefix):
        return {path.relative_to(prefix) for path in prefix.glob("include/fovea/**/*.hpp")}

    assert (static / "include/fovea/opencv.hpp").is_file()
    assert list_headers(static) == list_headers(ROOT)


def test_the_archive_defines_only_prefixed_names(static):
    names = list_defined_names("--extern-only", static / "lib/libfovea.a")
    assert list_public_functions(static) <= names
    assert [name for name in names if not name.startswith(("fv_", "fvi_"))] == []


def test_the_shared_library_exports_the_headers_functions(bare_shared):
    exported = list_defined_names("--dynamic", bare_shared / "lib/libfovea.so")
    assert exported == list_public_functions(bare_shared)


def test_nothing_global_is_writable(static):
    listing = run("aarch64-linux-gnu-size", "-A", static / "lib/libfovea.a")
    assert ".text" in listing
    assert re.findall(r"^\.(?:t?bss|t?data(?!\.rel\.ro))\S* +[1-9].*", listing, re.M) == []


def measure_sizes(static, directory, functions):
    """A program's machine code, and everything that it loads."""
    link_flags = [f"-Wl,--require-defined={name}" for name in functions]
    (directory / "app.c").write_text("int main(void) { return 0; }")
    run(GCC, "app.c", "-Wl,--gc-sections", *link_flags, static / "lib/libfovea.a", "-lm",
        cwd=directory)
    listing = run("aarch64-linux-gnu-size", "-A", directory / "a.out")
    return [int(re.search(rf"^{name} +(\d+)", listing, re.M)[1]) for name in (".text", "Total")]


@pytest.mark.parametrize(
    "row", ["`fv_accumulate`", "`fv_multiply`", "`fv_convert`", "`fv_remap`", "Everything"])
def test_size_is_as_published(static, tmp_path, row):
    page = (ROOT / "docs/getting-started.md").read_text()
    *published, limit = map(int, re.findall(r"(\d+) KiB", re.search(rf"\| {row} \|.*", page)[0]))
    functions = list_public_functions(static) if row == "Everything" else [
        row.strip("`"), "fv_create", "fv_destroy", "fv_wrap", "fv_error"]
    linked_sizes = measure_sizes(static, tmp_path, functions)
    empty_sizes = measure_sizes(static, tmp_path, [])
    gained = [(after - before) / KIB for after, before in zip(linked_sizes, empty_sizes)]
    assert gained[0] < limit
    assert gained == pytest.approx(published, rel=0.1)
