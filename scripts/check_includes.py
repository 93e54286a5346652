"""Fails on an include cycle, or on an include of a higher layer (docs/architecture.md).

usage: check_includes.py FILE...    Paths are relative to the top of the tree.
"""
import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s+(?:"([^"]+)"|<(fovea/[^>]+)>)', re.MULTILINE)
LIBRARY_DIRECTORIES = ("reference", "kernels", "src")

# Path prefixes from the lowest layer to the highest. The first that matches applies.
LAYERS = ("include/", "src/base/", "reference/kernel.h", "src/runtime/", "src/pipeline/",
          "reference/common/", "kernels/common/", "src/common/")
GROUP_LAYER = len(LAYERS)
CLIENT_LAYER = GROUP_LAYER + 1


def get_layer(path: str) -> int:
    if re.fullmatch(r"kernels/[^/]+", path):  # the NEON headers that all groups share
        return LAYERS.index("reference/kernel.h")
    for index, prefix in enumerate(LAYERS):
        if path.startswith(prefix):
            return index
    return GROUP_LAYER if path.startswith(LIBRARY_DIRECTORIES) else CLIENT_LAYER


def is_upward(source: str, target: str) -> bool:
    """Kernels see only the base layer and other kernels, and only kernels see NEON headers."""
    source_top, target_top = source.split("/")[0], target.split("/")[0]
    if source_top in ("reference", "kernels") and target_top == "src":
        return not target.startswith("src/base/")
    if target_top == "kernels" and source_top in ("reference", "src"):
        return True
    return get_layer(target) > get_layer(source)


def find_includes(path: str) -> list[str]:
    targets = []
    for quoted, public in INCLUDE.findall(Path(path).read_text(encoding="utf-8")):
        candidates = [Path("include", public)] if public else [Path(path).parent / quoted,
                                                               Path(quoted)]
        targets += [str(candidate) for candidate in candidates if candidate.is_file()][:1]
    return targets


def find_cycle(edges: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(edges).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def find_errors(paths: list[str]) -> list[str]:
    """A module is a header with its source file; a group is a directory of operations."""
    errors = []
    modules: dict[str, set[str]] = defaultdict(set)
    groups: dict[str, set[str]] = defaultdict(set)
    for source in paths:
        for target in find_includes(source):
            if is_upward(source, target):
                errors.append(f"{source} includes {target}, which is in a higher layer")
            source_module, target_module = (str(Path(p).with_suffix("")) for p in (source, target))
            if source_module != target_module:
                modules[source_module].add(target_module)
            source_group, target_group = (Path(p).parent.name for p in (source, target))
            if get_layer(source) == get_layer(target) == GROUP_LAYER and \
                    source_group != target_group:
                groups[source_group].add(target_group)
    for kind, edges in (("modules", modules), ("groups", groups)):
        if cycle := find_cycle(edges):
            errors.append(f"include cycle among {kind}: {' -> '.join(cycle)}")
    return errors


if __name__ == "__main__":
    sys.exit("\n".join(find_errors(sys.argv[1:])) or None)
