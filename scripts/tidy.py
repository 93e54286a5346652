"""Runs clang-tidy on the source files that have changed since they last passed.

usage: tidy.py BUILD_DIRECTORY FILE...    Run it from the repository's root, as scripts/lint does.

A file that passes gets a stamp in build/tidy, with the paths of the files that it includes and a
digest of their contents, the compile command, the configuration and clang-tidy's version.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
STAMP_DIRECTORY = Path("build/tidy")
COMPILER_ARGUMENTS = [
    "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Qunused-arguments",
    "-fno-caret-diagnostics",
    # The kernels' commands name precompiled.h without its directory.
    f"-iquote{Path('kernels').resolve()}",
    # The analyser explores a tenth of its default number of paths, which keeps CI to minutes.
    "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000",
]


@functools.cache
def hash_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if Path(path).is_file() else ""


def compute_digest(settings: str, paths: list[str]) -> str:
    return hashlib.sha256("\n".join([settings, *map(hash_file, paths)]).encode()).hexdigest()


def read_dependencies(depfile: Path, build_directory: Path) -> list[str]:
    """Returns the prerequisites of the Make rule in `depfile`."""
    prerequisites = depfile.read_text().replace("\\\n", " ").split(": ", 1)[1]
    return [str(build_directory / path) for path in shlex.split(prerequisites)]


def check_source(source: Path, build_directory: Path, extra_arguments: list[str], settings: str,
                 start_time: float) -> bool:
    """Returns whether `source` passes, and prints clang-tidy's output if it fails."""
    stamp_path = STAMP_DIRECTORY / f"{source}.json"
    if stamp_path.exists():
        stamp = json.loads(stamp_path.read_text())
        if stamp["digest"] == compute_digest(settings, stamp["paths"]):
            return True
    with tempfile.TemporaryDirectory() as temporary_directory:
        depfile = Path(temporary_directory) / "dependencies"
        arguments = [*COMPILER_ARGUMENTS, *extra_arguments, f"-Wp,-MD,{depfile}"]
        result = subprocess.run(
            [CLANG_TIDY, "--quiet", "-p", build_directory, source,
             *(f"--extra-arg={argument}" for argument in arguments)],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode != 0:
            print(result.stdout, end="", flush=True)
            return False
        paths = read_dependencies(depfile, build_directory)
    paths += [str(directory / ".clang-tidy") for directory in source.parents]
    # A file that was edited during this run may differ from the one that clang-tidy read.
    if all(os.path.getmtime(path) < start_time for path in paths if os.path.exists(path)):
        stamp_path.parent.mkdir(parents=True, exist_ok=True)
        new_path = stamp_path.with_suffix(f".{os.getpid()}")
        new_path.write_text(json.dumps({"digest": compute_digest(settings, paths), "paths": paths}))
        new_path.replace(stamp_path)
    return True


def main() -> int:
    start_time = time.time()
    build_directory, *sources = map(Path, sys.argv[1:])
    database = json.loads((build_directory / "compile_commands.json").read_text())
    commands = {Path(entry["directory"], entry["file"]).resolve(): entry["command"]
                for entry in database}
    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True)

    def check_with_settings(source: Path) -> bool:
        command = commands.get(source.resolve())
        extra_arguments = []
        if command is None:  # clang-tidy then adapts another file's command
            command = "\n".join(commands.values())
            extra_arguments = ["-std=c23" if source.suffix == ".c" else "-std=c++23"]
        settings = "\n".join([version, hash_file(__file__), command])
        return check_source(source, build_directory, extra_arguments, settings, start_time)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as executor:
        return 0 if all(list(executor.map(check_with_settings, sources))) else 1


if __name__ == "__main__":
    sys.exit(main())
