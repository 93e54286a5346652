"""Prints the functions of kernels/ and reference/ that no test ran, and fails if there are any.

usage: kernel_coverage.py ARCHIVE LOG_DIRECTORY

ARCHIVE is a libfovea.a. LOG_DIRECTORY holds the logs that QEMU writes with `-d in_asm`, which name
the function of every block that it translates, so the build needs no instrumentation.
"""

import re
import subprocess
import sys
from pathlib import Path

# Compilers append suffixes such as .constprop.0 to the names of a function's clones.
DEFINED_FUNCTION = re.compile(r"((?:kernels|reference)_\w+\.c)\.o:\w+ [tT] (\w+)")
EXECUTED_FUNCTION = re.compile(r"^IN: (\w+)", re.MULTILINE)


def main() -> int:
    archive, log_directory = sys.argv[1:]
    symbols = subprocess.check_output(["nm", "--print-file-name", archive], text=True)
    defined = set(DEFINED_FUNCTION.findall(symbols))
    if not defined:
        sys.exit(f"{archive} has no function of kernels/ or reference/")
    executed: set[str] = set()
    for log in Path(log_directory).iterdir():
        executed.update(EXECUTED_FUNCTION.findall(log.read_text()))
    untested = sorted((file, name) for file, name in defined if name not in executed)
    for file, name in untested:
        print(f"{file.replace('_', '/', 2)}: no test ran {name}")
    return 1 if untested else 0


if __name__ == "__main__":
    sys.exit(main())
