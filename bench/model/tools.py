"""Runs the model's external programs: the C compiler, LLVM's tools, and QEMU with a plugin."""

import hashlib
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

LLVM_VERSION = 22
SOURCE_DIRECTORY = Path(__file__).resolve().parent
CACHE_DIRECTORY = SOURCE_DIRECTORY.parents[1] / "build" / "model"
ELF_ARM, ELF_AARCH64 = 40, 183


class ModelError(Exception):
    """An error that the user can correct."""


def get_output(command: list[str], input_text: str = "") -> str:
    try:
        result = subprocess.run(command, input=input_text, capture_output=True, text=True)
    except OSError as error:
        raise ModelError(f"cannot run {command[0]}: {error.strerror}") from error
    if result.returncode:
        reason = result.stderr[-2000:].strip()
        raise ModelError(f"{command[0]} exited with status {result.returncode}: {reason}")
    return result.stdout


def run_llvm(tool: str, arguments: list[str], input_text: str = "") -> str:
    return get_output([f"llvm-{tool}-{LLVM_VERSION}", *arguments], input_text)


def build_library(name: str, *flags: str) -> Path:
    """Compiles NAME.c to a shared library, which is cached under a digest of its inputs."""
    source = SOURCE_DIRECTORY / f"{name}.c"
    inputs = source.read_bytes() + (SOURCE_DIRECTORY / "plugin.h").read_bytes()
    digest = hashlib.sha256(inputs + " ".join(flags).encode()).hexdigest()
    library = CACHE_DIRECTORY / f"{name}-{digest[:16]}.so"
    if not library.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE_DIRECTORY) as directory:
            output = Path(directory, library.name)
            get_output(["cc", "-std=c2x", "-O2", "-shared", "-fPIC", *flags, str(source),
                        "-o", str(output)])
            output.replace(library)
    return library


@cache
def get_plugin_api_version(qemu: str) -> int:
    """The version of plugin.h that `qemu` accepts. Raises ModelError if it has no plugins."""
    version_text = get_output([qemu, "--version"]).partition("\n")[0]
    if "-plugin" not in get_output([qemu, "-h"]):
        raise ModelError(
            f"{version_text} was built without plugin support, which the model needs. Put one "
            f"that has it first in PATH: Debian 12's qemu-user, or a dynamically linked {qemu} "
            "configured with --enable-plugins"
        )
    version = tuple(map(int, re.findall(r"version (\d+)\.(\d+)", version_text)[0]))
    return 7 if version >= (11, 1) else 2 if version >= (9, 0) else 1


def is_aarch64(program: str) -> bool:
    """True for an AArch64 executable and false for an Armv7 one. Raises ModelError otherwise."""
    try:
        with open(program, "rb") as file:
            header = file.read(20)
    except OSError as error:
        raise ModelError(f"cannot read {program}: {error.strerror}") from error
    machine = int.from_bytes(header[18:], "little")
    if not header.startswith(b"\x7fELF") or machine not in (ELF_ARM, ELF_AARCH64):
        raise ModelError(f"{program} is not an Arm executable")
    return machine == ELF_AARCH64


def get_emulator_command(program: str, cpu: str | None = None) -> list[str]:
    """The start of a command that runs `program` with the features of QEMU's `cpu`."""
    if is_aarch64(program):
        return ["qemu-aarch64", "-cpu", cpu or "cortex-a76"]
    return ["qemu-arm", "-cpu", cpu or "cortex-a9"]


def run_with_plugin(name: str, command: list[str], cpu: str | None) -> tuple[str, bytes]:
    """Returns the program's standard output and the plugin's output."""
    qemu = get_emulator_command(command[0], cpu)
    plugin = build_library(name, f"-DPLUGIN_API_VERSION={get_plugin_api_version(qemu[0])}")
    with tempfile.NamedTemporaryFile() as output:
        paths = [str(path).replace(",", ",,") for path in (plugin, output.name)]
        return get_output([*qemu, "-plugin", ",out=".join(paths), *command]), output.read()


def match_regions(program_output: str, record_count: int) -> list[tuple[str, int]]:
    """The name and units that model_begin() printed for each of the plugin's records."""
    regions = re.findall(r"^region (\S+) (\d+)$", program_output, re.MULTILINE)
    if not record_count or record_count != len(regions):
        raise ModelError(f"{len(regions)} marked regions began and {record_count} ended; "
                         "expected equal counts of at least 1")
    return [(name, int(units)) for name, units in regions]
