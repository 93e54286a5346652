"""Writes the extension's wrappers and their type stub, from operations.py and the C headers.

usage: generate.py HEADER_DIRECTORY OUTPUT_SOURCE OUTPUT_STUB
"""
import json
import re
import sys
import textwrap
from pathlib import Path

from headers import Headers
from operations import OPERATIONS
from wrapper import NUMPY_TYPES, ROW_TYPES, Wrapper, name_alias

STUB_PROLOGUE = '''from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias, TypeVar, type_check_only

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._structures import Calibration, Frame

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = numpy.record
Size: TypeAlias = int | Sequence[int]
OrbPattern: TypeAlias = Literal["opencv", "fovea"] | NDArray[numpy.int8]
Canvas = TypeVar("Canvas", Array, Frame)
__version__: str

@type_check_only
class MapSource: ...
@type_check_only
class Map: ...
class _Plan:
    def __init__(self, function: Callable[..., list[Any]], examples: list[Any], /) -> None: ...
    def run(self, arrays: tuple[Any, ...], /) -> list[Any]: ...
    def update(self, parameters: list[Any], /) -> None: ...
    def move_crop(self, slot: int, x: int, y: int, /) -> None: ...
    def describe(self) -> str: ...

def set_thread_count(count: int, /) -> None: ...
def get_thread_count() -> int: ...
def get_last_variant() -> str: ...
def create_background_model(size: Size, /) -> Array: ...
def _split_contours(contours: Array, points: Array, /) -> list[Array]: ...
def _wrap_frame(*arguments: Any) -> Frame: ...
'''


def list_record_fields(headers: Headers, struct: str) -> list[object]:
    return [(field.name, list_record_fields(headers, field.type) if field.type in headers.structs
             else NUMPY_TYPES.get(field.type, "int32"), headers.get_shape(field))
            for field in headers.structs[struct]]


def format_item_type(headers: Headers, c_type: str) -> str:
    if c_type in NUMPY_TYPES or c_type in ROW_TYPES:
        numpy_type, column_count = ROW_TYPES.get(c_type) or (NUMPY_TYPES[c_type], 0)
        layout = f"NPY_{numpy_type.upper()}, {column_count}"
    else:
        layout = f"NPY_VOID, 0, {json.dumps(repr(list_record_fields(headers, c_type)))}"
    return f"static item_type {c_type}_item = {{sizeof({c_type}), {layout}}};\n"


def format_parameters(wrapper: Wrapper, has_annotations: bool) -> str:
    texts: list[str] = []
    for name, parameter in wrapper.parameters.items():
        if not parameter.is_positional and "*" not in texts:
            texts.append("*")
        if has_annotations:
            name += f": {parameter.annotation}" + " | None" * (parameter.default == "None")
        texts.append(f"{name}={parameter.default}" if parameter.default else name)
    return ", ".join(texts)


def describe_results(headers: Headers, wrapper: Wrapper) -> list[str]:
    lines = [f"Returns {', '.join(name for name, _ in wrapper.results)}."]
    for variable in wrapper.function.parameters:
        fields = headers.structs.get(variable.type, [])
        if fields and fields[0].name == "items":
            kind = "columns" if fields[0].type in ROW_TYPES else "fields"
            names = ", ".join(field.name for field in headers.structs[fields[0].type])
            lines.append(f"`{variable.name}` has " + (
                "rows of 32 bytes." if names == "words" else f"the {kind} {names}."))
        elif (variable.name, "Record") in wrapper.results:
            names = ", ".join(field.name for field in fields)
            lines.append(f"`{variable.name}` is a record of {names}.")
    return lines


def format_docstring(headers: Headers, wrapper: Wrapper) -> str:
    """The C function's comment, with Python's names, and then the parameters and results."""
    enums = {name_alias(name): names for name, names in headers.enums.items()}
    lines = []
    for name, parameter in wrapper.parameters.items():
        choices = ", ".join(map(repr, enums.get(parameter.annotation, {})))
        if parameter.comment or choices:
            lines.append(f"{name}: {parameter.comment} {choices}".replace("  ", " ").strip())
    lines += [f"Where None: {' '.join(comment.split())}" for comment in wrapper.defaults_comments]
    lines += describe_results(headers, wrapper)
    python_names = {operation.function: operation.signature.split("(")[0]
                    for operation in reversed(OPERATIONS)}
    comment = re.sub(r"@param fv .*\n", "", wrapper.function.comment)
    # A variant that takes the name of a simpler C function takes its description too.
    if wrapper.c_name != f"fv_{wrapper.name}" and comment.startswith(f"As fv_{wrapper.name}()"):
        comment = headers.functions[f"fv_{wrapper.name}"].comment
    text = "\n\n".join(filter(None, [
        comment,
        "\n".join(textwrap.fill(line, 96, subsequent_indent="    ") for line in lines),
        wrapper.function.file_comment.partition("\n\n")[2], f"In C: {wrapper.c_name}."]))
    values = {identifier: repr(name) for names in headers.enums.values()
              for name, identifier in names.items()}
    values |= {name: str(value) for name, value in headers.constants.items()}
    text = re.sub(r"#(FV_\w+)", lambda match: values.get(match[1], match[1]), text)
    text = re.sub(r"@param (\w+)", r"\1:", text)
    text = re.sub(r"fv_\w+(?=\(\))", lambda match: python_names.get(match[0], match[0]), text)
    return re.sub(r"\bnull\b", "None", text)


def format_source(headers: Headers, wrappers: list[Wrapper]) -> str:
    parts = ['#include "binding.h"\n']
    for enum, names in headers.enums.items():
        entries = "".join(f'{{"{name}", {identifier}}}, ' for name, identifier in names.items())
        parts.append(f"const enumerator {enum}_names[] = {{{entries}{{0}}}};\n")
    item_types = {c_type for wrapper in wrappers for c_type in wrapper.item_types}
    parts += [format_item_type(headers, c_type) for c_type in sorted(item_types)]
    parts += [wrapper.format_source() for wrapper in wrappers]
    parts.append("PyMethodDef operation_methods[] = {\n")
    for wrapper in wrappers:
        docstring = (f"{wrapper.name}($module, /, {format_parameters(wrapper, False)})\n--\n\n"
                     + format_docstring(headers, wrapper))
        literal = json.dumps(docstring, ensure_ascii=False)
        parts.append(f'{{"{wrapper.name}", (PyCFunction)(void (*)(void))call_{wrapper.name}, '
                     f"METH_FASTCALL | METH_KEYWORDS, {literal}}},\n")
    return "".join(parts) + "{0}};\n"


def format_stub(headers: Headers, wrappers: list[Wrapper]) -> str:
    annotations = {parameter.annotation for wrapper in wrappers
                   for parameter in wrapper.parameters.values()}
    parts = [STUB_PROLOGUE]
    parts += [f"{name_alias(enum)}: TypeAlias = Literal[{', '.join(map(repr, names))}]\n"
              for enum, names in headers.enums.items() if name_alias(enum) in annotations]
    for wrapper in wrappers:
        results = ", ".join(annotation for _, annotation in wrapper.results)
        results = f"tuple[{results}]" if len(wrapper.results) > 1 else results
        docstring = textwrap.indent(f'"""{format_docstring(headers, wrapper)}\n"""', "    ")
        parts.append(f"\ndef {wrapper.name}({format_parameters(wrapper, True)}) -> {results}:\n"
                     f"{docstring}\n")
    return "".join(parts)


def main() -> None:
    header_directory, source_path, stub_path = map(Path, sys.argv[1:])
    headers = Headers(header_directory)
    wrappers = [Wrapper(headers, operation) for operation in OPERATIONS]
    source_path.write_text(format_source(headers, wrappers), encoding="utf-8")
    stub_path.write_text(format_stub(headers, wrappers), encoding="utf-8")


if __name__ == "__main__":
    main()
