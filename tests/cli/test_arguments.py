"""The command line: help, common options, and errors."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal


def test_every_listed_operation_has_help(fovea):
    names = re.findall(r"^  ([a-z][\w-]*) ", fovea.run("--help"), re.MULTILINE)
    assert "copy" in names and len(set(names)) == len(names)
    for name in names:
        assert fovea.run(name, "--help").startswith(f"usage: fovea {name} ")


def test_version_and_info(fovea):
    assert re.fullmatch(r"fovea \d+\.\d+\.\d+\n", fovea.run("--version"))
    assert re.search(r"^features: (none|neon|neon dotprod)$", fovea.run("info"), re.MULTILINE)


@pytest.mark.parametrize("cpu", ["scalar", "neon"])
def test_cpu_chooses_the_path(fovea, gray, cpu):
    flags = ("sobel", gray, "--cpu", cpu, "--verbose", "-o", "gx.npy", "-o", "gy.npy")
    if cpu == "neon" and "neon" not in fovea.run("info"):
        assert "no NEON" in fovea.get_error(*flags)
    else:
        assert fovea.call(*flags).stderr.decode() == f"sobel ran on the {cpu} path\n"


def test_threads_do_not_change_the_result(fovea, rng):
    image = rng.integers(0, 256, (600, 601), np.uint8)
    assert_array_equal(fovea.compute("sobel", image, "--threads=3", outputs=2),
                       fovea.compute("sobel", image, outputs=2))


def test_name_that_starts_with_a_dash(fovea, gray):
    np.save("-a.npy", gray)
    fovea.run("copy", "-o", "-b.npy", "--", "-a.npy")
    assert_array_equal(np.load("-b.npy"), gray)


@pytest.mark.parametrize("line, cause", [
    ("", "name an operation"),
    ("blurr a.npy -o b.npy", "'blurr' is not an operation"),
    ("info extra", "takes 0 inputs"),
    ("gaussian -o b.npy", "takes 1 input, not 0"),
    ("gaussian a b c d e f -o b.npy", "takes 1 input, not 6"),
    ("sobel a.npy -o b.npy", "takes 2 -o outputs, not 1"),
    ("gaussian a.npy -o", "-o needs a file name"),
    ("gaussian no.png -o b.npy", "no.png: No such file"),
    ("gaussian . -o b.npy", "Is a directory"),
    ("accumulate-weighted a.npy a.npy -o b.npy", "needs --alpha"),
    ("gaussian a.npy -o b.npy --kernel", "--kernel needs a value"),
    ("gaussian a.npy -o b.npy --kern 3", "no option --kern;"),
    ("gaussian a.npy -o b.npy -", "no option -;"),
    ("gaussian a.npy -o b.npy --kernel 3 --kernel 5", "twice"),
    ("gaussian a.npy -o b.npy --border mirror", "constant|replicate"),
    ("corners a.npy -o b.npy --k 0.05", "--k does not apply"),
    ("gaussian a.npy -o b.npy --value 1,", "comma-separated numbers"),
    ("gaussian a.npy -o b.npy --value 1,2", "one for each channel"),
    ("gaussian a.npy -o b.npy --value 1,2,3,4,5", "at most 4"),
    ("gaussian a.npy -o b.npy --verbose=1", "takes no value"),
    ("gaussian a.npy -o b.npy --threads 2.5", "must be an integer"),
    ("gaussian a.npy -o b.npy --threads 4294967298", "must be an integer"),
    ("gaussian a.npy -o b.npy --threads 0", "fv_use_threads"),
    ("accumulate-weighted a.npy a.npy -o b.npy --alpha 0,5", "finite number"),
    ("accumulate-weighted a.npy a.npy -o b.npy --alpha nan", "finite number"),
])
def test_invalid_command_line(fovea, gray, line, cause):
    np.save("a.npy", gray)
    assert cause in fovea.get_error(*line.split())


def test_error_stays_on_one_line(fovea):
    assert "a?b.png" in fovea.get_error("copy", "a\nb.png", "-o", "b.png")
