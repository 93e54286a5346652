import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

COMPILERS = {
    "aarch64": ["aarch64-linux-gnu-gcc"],
    "thumb": ["arm-linux-gnueabihf-gcc", "-mthumb"],
    "a32": ["arm-linux-gnueabihf-gcc", "-marm"],
}


@pytest.fixture(scope="session")
def marked(tmp_path_factory):
    """marked.c, built for each instruction set."""
    directory = tmp_path_factory.mktemp("marked")
    for name, compiler in COMPILERS.items():
        source = Path(__file__).with_name("marked.c")
        command = [*compiler, "-O2", "-static", f"-I{ROOT}", source, "-o", directory / name]
        subprocess.run(command, check=True)
    return {name: str(directory / name) for name in COMPILERS}
