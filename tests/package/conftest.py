"""Builds the last commit outside the checkout, as its users would."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CROSS = ["--cross-file", ROOT / "cross/aarch64.ini"]
GCC = "aarch64-linux-gnu-gcc"


def run(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def run_emulated(program, libraries=""):
    return run("qemu-aarch64", "-cpu", "cortex-a76", "-E", f"LD_LIBRARY_PATH={libraries}", program)


def read_code_block(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)[1]


def get_cross_options(*names):
    return [word for name in names for word in ("--cross-file", ROOT / f"cross/{name}.ini")]


def build_and_install(source, directory, *options, cflags="", targets=()):
    """Builds what is installed and `targets`. Installs under DESTDIR, so nothing may depend on the
    prefix, and returns the prefix's path there."""
    build_directory = directory / "build"
    run("meson", "setup", build_directory, source, "--prefix=/opt/fovea", "--libdir=lib",
        "--wrap-mode=nodownload", "-Dwerror=true", "-Dtools=disabled", "-Dtests=disabled",
        "-Db_pch=true", *options, env=os.environ | {"CFLAGS": cflags})
    all_targets = json.loads(run("meson", "introspect", "--targets", build_directory))
    run("ninja", "-C", build_directory, *targets,
        *(Path(path).relative_to(build_directory) for target in all_targets
          if target["installed"] for path in target["filename"]))
    run("meson", "install", "-C", build_directory, "--no-rebuild", "--destdir", directory / "root")
    return directory / "root/opt/fovea"


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    """What `meson dist` holds, unpacked."""
    directory = tmp_path_factory.mktemp("dist")
    run("meson", "setup", directory / "build", ROOT, "-Dtools=disabled", "-Dtests=disabled")
    run("meson", "dist", "-C", directory / "build", "--no-tests", "--allow-dirty",
        "--formats=gztar")
    shutil.unpack_archive(next(directory.glob("build/meson-dist/*.tar.gz")), directory / "source")
    return next((directory / "source").iterdir())


@pytest.fixture(scope="session")
def static(tarball, tmp_path_factory):
    return build_and_install(tarball, tmp_path_factory.mktemp("static"), *CROSS)


@pytest.fixture(scope="session")
def bare_shared(tarball, tmp_path_factory):
    return build_and_install(
        tarball, tmp_path_factory.mktemp("bare"), *CROSS, "--buildtype=debug",
        "-Ddefault_library=shared", "-Dthreads=false", "-Dgetauxval=disabled", "-Dtools=enabled",
        "-Dtests=enabled", "-Dcore_variants=false")


@pytest.fixture
def app(tmp_path):
    """A directory with the README's program as app.c."""
    (tmp_path / "app.c").write_text(read_code_block("README.md", "c"))
    return tmp_path
