"""Runs the program named by FOVEA_PROGRAM, under FOVEA_EMULATOR if that is set."""

import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PHOTOS = Path(__file__).resolve().parents[2] / "photos"
MEMORY_CAP_MIB = 256


class Fovea:
    """The command, in a directory of its own. An array among the arguments is passed as a .npy."""

    def __init__(self, directory):
        self.directory = directory
        self.program = Path(os.environ["FOVEA_PROGRAM"]).resolve()
        self.emulator = os.environ.get("FOVEA_EMULATOR", "").split()

    def _format_arguments(self, arguments):
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                np.save(self.directory / f"input{index}.npy", argument)
                argument = f"input{index}.npy"
            yield str(argument)

    def _read_files(self):
        return {path: path.read_bytes() for path in self.directory.rglob("*") if path.is_file()}

    def call(self, *arguments, limits_memory=False, max_file_bytes=None, stdin=None):
        """The finished process. QEMU and ASan need address space, so each has its own limit."""
        environment, limits = dict(os.environ), {}
        if limits_memory and self.emulator:
            environment["QEMU_RESERVED_VA"] = f"{MEMORY_CAP_MIB}M"
        elif limits_memory and b"__asan_init" in self.program.read_bytes():
            environment["ASAN_OPTIONS"] = f"max_allocation_size_mb={MEMORY_CAP_MIB}"
        elif limits_memory:
            limits[resource.RLIMIT_AS] = MEMORY_CAP_MIB << 20
        if max_file_bytes:
            limits[resource.RLIMIT_FSIZE] = max_file_bytes

        def set_limits():
            for name, limit in limits.items():
                resource.setrlimit(name, (limit, limit))

        return subprocess.run(
            [*self.emulator, self.program, *self._format_arguments(arguments)], cwd=self.directory,
            input=stdin,
            env=environment, capture_output=True, timeout=120,
            preexec_fn=set_limits if limits else None)

    def run(self, *arguments, **options):
        """Requires silent success, and returns standard output."""
        process = self.call(*arguments, **options)
        assert (process.returncode, process.stderr) == (0, b"")
        return process.stdout.decode()

    def compute(self, *arguments, outputs=1, **options):
        """The output as an array, or a list of them."""
        names = [f"output{index}.npy" for index in range(outputs)]
        assert self.run(*arguments, *(word for n in names for word in ("-o", n)), **options) == ""
        arrays = [np.load(self.directory / name) for name in names]
        return arrays[0] if outputs == 1 else arrays

    def get_error(self, *arguments, **options):
        """Requires one line of error with every file as it was, and returns the line."""
        formatted = list(self._format_arguments(arguments))
        before = self._read_files()
        process = self.call(*formatted, **options)
        message = process.stderr.decode()
        assert (process.returncode, process.stdout) == (1, b""), message
        assert message.startswith("fovea: ") and message.count("\n") == 1, message
        assert self._read_files() == before
        return message


@pytest.fixture
def fovea(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Fovea(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def photo():
    """A small RGB crop with odd sides."""
    return np.array(Image.open(PHOTOS / "coffee.png").convert("RGB"))[100:145, 200:267].copy()


@pytest.fixture(scope="session")
def gray(photo):
    return np.array(Image.fromarray(photo).convert("L"))
