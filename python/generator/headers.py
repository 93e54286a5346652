"""Reads the enums, structs and functions of the public C headers, with their comments."""
import os
import re
from dataclasses import dataclass
from pathlib import Path

COMMENT = r"/\*\*(?:(?!\*/).)*\*/"
DECLARATION = r"(const )?(\w+) (\**)(\w+)((?:\[\w+\])*)"


@dataclass
class Variable:
    """A parameter or a field."""

    name: str
    type: str
    is_const: bool
    pointer_depth: int
    dimensions: list[str]
    comment: str = ""


@dataclass
class Function:
    return_type: str
    parameters: list[Variable]
    comment: str
    file_comment: str


def strip_comment(comment: str) -> str:
    lines = re.sub(r"^/\*\*<? ?(@file)?|\s*\*/$", "", comment).split("\n")
    return "\n".join(re.sub(r"^\s*\* ?", "", line) for line in lines).strip()


def parse_variable(declaration: str, comment: str = "") -> Variable:
    match = re.fullmatch(DECLARATION, " ".join(declaration.split()).replace("*const ", "*"))
    if not match:
        raise ValueError(f"cannot parse the declaration {declaration!r}")
    return Variable(match[4], match[2], bool(match[1]), len(match[3]),
                    re.findall(r"\w+", match[5]), " ".join(strip_comment(comment).split()))


def name_enumerators(identifiers: list[str]) -> dict[str, str]:
    """Maps Python's names to C's: FV_MORPH_TOP_HAT is "top-hat", without the common prefix."""
    prefix_length = os.path.commonprefix(identifiers).rindex("_") + 1
    return {identifier[prefix_length:].lower().replace("_", "-").removesuffix("-range")
            .removesuffix("-alpha").removesuffix("-weights"): identifier
            for identifier in identifiers}


class Headers:
    def __init__(self, directory: Path) -> None:
        self.enums: dict[str, dict[str, str]] = {}
        self.enumerator_comments: dict[str, str] = {}
        self.structs: dict[str, list[Variable]] = {}
        self.functions: dict[str, Function] = {}
        self.constants: dict[str, int] = {}
        for path in sorted(directory.glob("*.h")):
            self.parse_header(path.read_text(encoding="utf-8"))

    def parse_header(self, text: str) -> None:
        for name, value in re.findall(r"#define (FV_\w+) (\d+)\s", text):
            self.constants[name] = int(value)
        for kind, name, body in re.findall(r"typedef (enum|struct) (\w+) \{(.*?)\n\}", text, re.S):
            member = r"FV_\w+ =\s+\d+,?" if kind == "enum" else r"\w[^;/]*;"
            members = re.findall(rf"({COMMENT})?\s*({member})\s*(/\*\*<.*?\*/)?",
                                 re.sub(r"/\*\* @cond.*@endcond \*/", "", body, flags=re.S), re.S)
            if kind == "enum":
                comments = {code.split()[0]: " ".join(strip_comment(before or after).split())
                            for before, code, after in members}
                self.enumerator_comments |= comments
                self.enums[name] = name_enumerators(list(comments))
            elif "(*" not in body:
                self.structs[name] = [parse_variable(code[:-1], before or after)
                                      for before, code, after in members]
        file_comment = strip_comment(re.findall(COMMENT, text, re.S)[0])
        for comment, return_type, name, parameters in re.findall(
                rf"({COMMENT})\s*FV_API ([\w *]+?) ?\b(fv_\w+)\((.*?)\);", text, re.S):
            variables = [parse_variable(parameter) for parameter in parameters.split(",")
                         if parameter != "void"]
            self.functions[name] = Function(return_type, variables, strip_comment(comment),
                                            file_comment)

    def find_defaults_function(self, struct: str) -> str | None:
        return next((name for name, function in self.functions.items()
                     if function.return_type == struct and name.endswith("_defaults")), None)

    def get_shape(self, variable: Variable) -> tuple[int, ...]:
        return tuple(self.constants.get(side) or int(side) for side in variable.dimensions)
