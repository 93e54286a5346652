"""Runs the benchmark's executables, from the build that scripts/test names."""

import os
import subprocess
from pathlib import Path

import pytest

from bench.model.tools import ModelError, get_plugin_api_version

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FOVEA_PROGRAM", ROOT / "build/aarch64/cli/fovea")).parents[1]
EMULATOR = os.environ.get("FOVEA_EMULATOR", "qemu-aarch64").split()


def run_program(name, *arguments, cwd=None):
    command = [*EMULATOR, BUILD / "bench" / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, cwd=cwd)


def find_plugin_error():
    try:
        get_plugin_api_version("qemu-aarch64")
    except ModelError as error:
        return str(error)
    return ""


PLUGIN_ERROR = find_plugin_error()
needs_plugins = pytest.mark.skipif(bool(PLUGIN_ERROR), reason=PLUGIN_ERROR)
