"""Packs installed distributions as wheels, so that pip's isolated build needs no package index.

usage: repack_wheels.py OUTPUT_DIRECTORY DISTRIBUTION...
"""
import sys
import zipfile
from importlib import metadata
from pathlib import Path


def write_wheel(distribution: metadata.Distribution, output_directory: Path) -> None:
    """pip generates scripts and bytecode again, so they are left out."""
    name = f"{distribution.name.replace('-', '_')}-{distribution.version}-py3-none-any.whl"
    with zipfile.ZipFile(output_directory / name, "w") as wheel:
        for file in distribution.files or []:
            path = Path(str(file.locate()))
            if file.parts[0] != ".." and file.suffix != ".pyc" and path.is_file():
                wheel.write(path, str(file))


def main() -> None:
    output_directory = Path(sys.argv[1])
    output_directory.mkdir()
    for name in sys.argv[2:]:
        write_wheel(metadata.distribution(name), output_directory)


if __name__ == "__main__":
    main()
