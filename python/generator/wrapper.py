"""Converts one operation to a C wrapper, and collects what its stub and docstring need."""
import ast
import re
from dataclasses import dataclass, replace

from headers import Headers, Variable
from operations import Operation

NUMPY_TYPES = {"bool": "bool", "uint8_t": "uint8", "int8_t": "int8", "uint16_t": "uint16",
               "int16_t": "int16", "uint32_t": "uint32", "int32_t": "int32", "int": "int32",
               "uint64_t": "uint64", "float": "float32", "double": "float64"}
# Items that are rows of numbers. Other structs are records.
ROW_TYPES = {"fv_keypoint": ("float32", 4), "fv_point": ("float32", 2), "fv_match": ("int32", 3),
             "fv_int_point": ("int32", 2), "fv_segment": ("int32", 4), "fv_rect": ("int32", 4),
             "fv_descriptor": ("uint8", 32)}
SCALAR_TYPES = {"int": "int", "uint32_t": "int", "double": "float", "float": "float",
                "bool": "bool"}
CHANNEL_PARAMETERS = ("padding", "color", "black", "gains", "bars", "mean", "std")
MATRIX_SHAPES = {6: ["2", "3"], 9: ["3", "3"]}
VIEW_TYPES = ("fv_image", "fv_frame", "fv_tensor", "fv_pyramid")
VIEW_ANNOTATIONS = {"image": "Array", "tensor": "Array", "frame": "Frame"}


@dataclass
class Parameter:
    default: str | None  # Python source, or None if the parameter is required
    is_positional: bool = False
    annotation: str = ""
    comment: str = ""


def parse_signature(signature: str) -> tuple[str, dict[str, Parameter]]:
    definition = ast.parse(f"def {signature}: ...").body[0]
    assert isinstance(definition, ast.FunctionDef)
    arguments = definition.args
    defaults: list[ast.expr | None] = [None] * (len(arguments.args) - len(arguments.defaults))
    defaults += [*arguments.defaults, *arguments.kw_defaults]
    return definition.name, {
        argument.arg: Parameter(ast.unparse(default) if default else None,
                                argument in arguments.args,
                                ast.unparse(argument.annotation) if argument.annotation else "")
        for argument, default in zip(arguments.args + arguments.kwonlyargs, defaults)}


def name_alias(enum: str) -> str:
    return enum.removeprefix("fv_").title().replace("_", "")


class Wrapper:
    def __init__(self, headers: Headers, operation: Operation) -> None:
        self.headers = headers
        self.hints = operation.hints
        self.c_name = operation.function
        self.function = headers.functions[operation.function]
        self.name, self.parameters = parse_signature(operation.signature)
        self.item_types: set[str] = set()
        self.results: list[tuple[str, str]] = []  # names and annotations
        self.defaults_comments: list[str] = []
        # The wrapper's statements, in groups that run in this order.
        self.declarations: list[str] = []
        self.reads: list[str] = []
        self.array_reads: list[str] = []
        self.result_statements: list[str] = []
        self.setup = [operation.setup]
        self.view_statements: list[str] = []

        variables = [variable for variable in self.function.parameters if variable.name != "fv"]
        self.scope = {variable.name: variable.name for variable in variables}
        self.views = [variable.name for variable in variables if self.is_view_result(variable)]
        self.is_recordable = self.function.return_type == "fv_status" and not any(
            variable.pointer_depth > 1 for variable in variables) and any(
            variable.type in (*VIEW_TYPES, "fv_canvas", "fv_descriptors", "fv_boxes")
            or variable.name == "counts" for variable in variables)
        self.updated: list[tuple[str, str]] = []
        self.arguments = ["fv" if variable.name == "fv" else self.bind_variable(variable)
                          for variable in self.function.parameters]
        if self.function.return_type == "fv_map_source":
            self.result_statements.append("fv_map_source *source = add_map_source_result(call);")
            self.results.append(("source", "MapSource"))
        if not self.results:
            self.results = self.updated
            self.result_statements += [
                f"add_result(call, RESULT_OBJECT, call->arguments[${name}], NULL);"
                for name, _ in self.updated]
        unused = [name for name, parameter in self.parameters.items() if not parameter.annotation]
        if unused:
            raise ValueError(f"{self.name}: {self.c_name} has no use for {unused}")

    def is_view_result(self, variable: Variable) -> bool:
        return (variable.type in VIEW_TYPES
                and not variable.is_const and variable.name not in self.parameters
                and not self.hints.get(variable.name, "").startswith("="))

    def use(self, name: str, annotation: str, default: str = "None") -> str:
        """Annotates a parameter, or adds it as a keyword, and returns its index for C."""
        parameter = self.parameters.setdefault(name, Parameter(default))
        parameter.annotation = parameter.annotation or annotation
        return f"call, ${name}"

    def is_available(self, name: str) -> bool:
        """Tells whether the signature has `name` for a purpose other than a C parameter."""
        fields = [field.name for variable in self.function.parameters
                  if not variable.pointer_depth and variable.name not in self.parameters
                  for field in self.headers.structs.get(variable.type, [])]
        return name in self.parameters and name not in self.scope and name not in fields

    def get_item_type(self, c_type: str) -> str:
        self.item_types.add(c_type)
        return f"&{c_type}_item"

    def read_scalar(self, name: str, c_type: str, fallback: str = "0") -> str:
        names = self.headers.enums.get(c_type)
        index = self.use(name, name_alias(c_type) if names else SCALAR_TYPES[c_type])
        default = ast.literal_eval(self.parameters[name].default or "None")
        if names:
            value = fallback if default is None else names[default]
            return f"read_enum({index}, {c_type}_names, {value})"
        reader = {"float": "double", "uint32_t": "int"}.get(c_type, c_type)
        return f"read_{reader}({index}, {fallback if default is None else str(default).lower()})"

    def list_leaves(self, variable: Variable, path: str) -> list[tuple[str, str]]:
        """The C expression and type of each number in a struct or an array."""
        if variable.dimensions:
            element = Variable("", variable.type, False, 0, [])
            return [leaf for index in range(self.headers.get_shape(variable)[0])
                    for leaf in self.list_leaves(element, f"{path}[{index}]")]
        if variable.type in self.headers.structs:
            return [leaf for field in self.headers.structs[variable.type]
                    for leaf in self.list_leaves(field, f"{path}.{field.name}")]
        return [(path, variable.type)]

    def read_leaves(self, variable: Variable, path: str) -> None:
        leaves, index = self.list_leaves(variable, path), self.use(variable.name, "ArrayLike")
        count = len(leaves)
        # One number stands for each channel or side, but not for a matrix or a position.
        channel_count = 0 if variable.name == "color" else count
        read = (f"read_channels({index}, numbers, {count}, {channel_count})"
                if variable.name in CHANNEL_PARAMETERS else
                f"convert_numbers({index}, call->arguments[${variable.name}], numbers, {count}, "
                f"{count})")
        assignments = " ".join(
            f"{leaf} = numbers[{i}];" if c_type in ("double", "float") else
            f"{leaf} = convert_to_int({index}, numbers[{i}]);"
            for i, (leaf, c_type) in enumerate(leaves))
        self.reads.append(f"if (call->arguments[${variable.name}]) {{ double numbers[{count}] = "
                          f"{{{', '.join(leaf for leaf, _ in leaves)}}}; {read}; {assignments} }}")

    def read_array(self, variable: Variable, path: str, sides: list[str]) -> None:
        index = self.use(variable.name, "ArrayLike")
        item_type = self.get_item_type(variable.type)
        if sides == ["count", "2"]:
            sides, item_type = ["count"], self.get_item_type("fv_point")
        outputs = {i: self.scope[side] for i, side in enumerate(sides)
                   if side in self.scope and side not in self.parameters}
        expected = ", ".join("-1" if i in outputs else f"({side}) < 0 ? 0 : ({side})"
                             for i, side in enumerate(sides))
        stores = " ".join(f"{target} = sides[{i}] < 0 ? 0 : sides[{i}];"
                          for i, target in outputs.items())
        self.array_reads.append(f"{{ int sides[] = {{{expected}}}; {path} = read_array({index}, "
                                f"{item_type}, {len(sides)}, sides); {stores} }}")

    def read_options(self, variable: Variable) -> None:
        defaults = self.headers.find_defaults_function(variable.type)
        initializer = f"{defaults}()" if defaults else "{0}"
        if defaults:
            self.defaults_comments.append(self.headers.functions[defaults].comment)
        self.declarations.append(f"{variable.type} {variable.name} = {initializer};")
        fields = self.headers.structs[variable.type]
        for field in fields:
            self.scope.setdefault(field.name, f"{variable.name}.{field.name}")
        for field in fields:
            keyword = self.hints.get(variable.name, "") + field.name
            self.read_value(replace(field, name=keyword), f"{variable.name}.{field.name}")
            if keyword in self.parameters:
                self.parameters[keyword].comment = field.comment

    def is_array_side(self, name: str) -> bool:
        return name not in self.parameters and any(
            name in hint.split(", ") for hint in self.hints.values())

    def read_value(self, variable: Variable, path: str) -> None:
        """Assigns a C parameter or a field, which has been declared, from the arguments."""
        name, c_type, hint = variable.name, variable.type, self.hints.get(variable.name, "")
        size_name = name.replace("width", "size").replace("height", "size")
        if hint.startswith("="):
            self.reads.append(f"{path} = {hint[1:]};")
        elif self.is_array_side(name):
            pass
        elif size_name != name and size_name in self.parameters:
            if "width" in name:
                self.reads.append(f"read_size({self.use(size_name, 'Size')}, &{path}, "
                                  f"&{path.replace('width', 'height')});")
        elif c_type == "fv_calibration":
            self.reads.append(f"convert_calibration({self.use(name, 'Calibration')}, "
                              f"call->arguments[${name}], &{path});")
        elif c_type == "fv_image":
            self.declarations.append(f"fv_image {name}_view = {{0}};")
            self.reads.append(f"if (call->arguments[${name}]) convert_image("
                              f"{self.use(name, 'Array')}, call->arguments[${name}], &{name}_view, "
                              f"false); else {path} = NULL;")
            self.reads.insert(0, f"{path} = &{name}_view;")
        elif variable.pointer_depth:
            self.read_array(variable, path, hint.split(", "))
        elif variable.dimensions or c_type in self.headers.structs:
            self.read_leaves(variable, path)
        else:
            self.reads.append(f"{path} = {self.read_scalar(name, c_type, path)};")

    def bind_view(self, variable: Variable) -> None:
        name, kind = variable.name, variable.type.removeprefix("fv_")
        hint = self.hints.get(name)
        is_sequence = kind == "pyramid" or hint is not None
        annotation = "Sequence[Array]" if is_sequence else VIEW_ANNOTATIONS[kind]
        if kind == "image" and is_sequence:
            self.declarations.append(f"fv_image {name}[FV_MAX_CHANNELS] = {{0}};")
        else:
            self.declarations.append(
                f"{variable.type} {name}_view = {{0}}, *{name} = &{name}_view;")
        if name in self.views:
            self.bind_view_result(name, kind, annotation)
            return
        source = f"{self.use(name, annotation)}, call->arguments[${name}]"
        if kind == "pyramid":
            read = (f"{name}->count = "
                    f"convert_images({source}, {name}->levels, FV_MAX_LEVELS, false);")
        elif is_sequence:
            read = f"{hint} = convert_images({source}, {name}, FV_MAX_CHANNELS, false);"
        else:
            read = f"convert_{kind}({source}, {name}, {str(not variable.is_const).lower()});"
        if self.parameters[name].default:
            read = f"if (call->arguments[${name}]) {read} else {name} = NULL;"
        self.reads.append(read)
        if not variable.is_const:
            self.updated.append((name, annotation))

    def bind_view_result(self, name: str, kind: str, annotation: str) -> None:
        hint, view, count = self.hints.get(name), name, "0"
        if kind == "pyramid":
            self.array_reads.append(
                f"*{name} = {hint}; if ({name}->count < 1 || {name}->count > FV_MAX_LEVELS) "
                'fail_argument(call, $levels, PyExc_ValueError, "must be from 1 to %d, and ratio '
                'above 1", FV_MAX_LEVELS);')
            kind, view, count = "images", f"{name}->levels", f"{name}->count"
        elif hint:
            kind, count = "images", hint
        if self.is_available("dtype") and name != "squares":
            self.reads.append(f"{name}->type = read_dtype({self.use('dtype', 'DTypeLike')});")
        if self.is_available("size") and "width" not in self.scope:
            self.reads.append(f"read_size({self.use('size', 'Size')}, &{name}->width, "
                              f"&{name}->height);")
        if kind == "tensor" and self.is_available("shape"):
            self.reads.append(f"read_tensor_shape({self.use('shape', 'Sequence[int]')}, {name});")
        for field in self.headers.structs["fv_frame"] if kind == "frame" else []:
            for parameter in filter(self.is_available, (field.name, "yuv_" + field.name)):
                self.reads.append(
                    f"{name}->{field.name} = {self.read_scalar(parameter, field.type)};")
        view_count = len(self.views)
        index = self.use("out", annotation if view_count == 1 else
                         f"tuple[{', '.join(['Array | None'] * view_count)}]")
        self.view_statements.append(
            f"add_view_result({index}, get_output({index}, {self.views.index(name)}, "
            f"{view_count}), RESULT_{kind.upper()}, {view}, {count});")
        self.results.append((name, "tuple[Array, ...]" if kind == "images" else annotation))

    def add_result(self, name: str, annotation: str, statement: str) -> None:
        """Results are returned in the order of the C parameters, and views may come first."""
        (self.view_statements or self.result_statements).append(statement)
        self.results.append((name, annotation))

    def bind_list(self, variable: Variable) -> None:
        name, c_type = variable.name, variable.type
        item_type = self.get_item_type(self.headers.structs[c_type][0].type)
        if name in self.parameters:
            self.reads.append(f"{c_type} *{name} = read_list({self.use(name, 'ArrayLike')}, "
                              f"{item_type}, {str(not variable.is_const).lower()});")
            self.results += [] if variable.is_const else [(name, "Array")]
            return
        capacity = self.hints.get(name, "INT_MIN")
        if name not in self.hints and "capacity" in self.parameters:
            capacity = self.read_scalar("capacity", "int", capacity)
        self.add_result(name, "Array",
                        f"{c_type} *{name} = add_list_result(call, {item_type}, {capacity});")

    def bind_value_result(self, variable: Variable) -> None:
        name, c_type = variable.name, variable.type
        sides = self.hints[name].split(", ") if name in self.hints else [
            text for side in self.headers.get_shape(variable)
            for text in MATRIX_SHAPES.get(side, [str(side)])]
        shape = f"(npy_intp[]){{{', '.join(sides)}}}" if sides else "NULL"
        # A pipeline checks a transform when it records a later call that takes it.
        initializer = (f" if ({name}) *{name} = ({c_type}){{1, 1, 0, 0}};"
                       if c_type == "fv_box_transform" and not sides else "")
        self.add_result(name, "Array" if sides or c_type in ROW_TYPES else
                        SCALAR_TYPES.get(c_type, "Record"),
                        f"{c_type} *{name} = add_value_result(call, {self.get_item_type(c_type)}, "
                        f"{len(sides)}, {shape});{initializer}")

    def bind_special(self, variable: Variable) -> str | None:
        """Binds a type that has a reader of its own, and returns the statement."""
        name = variable.name
        channels = next((f"{image.name}->channels" for image in self.function.parameters
                         if image.type == "fv_image" and image.name != "mask"), "0")
        match variable.type:
            case "fv_border":
                self.reads.append(f"read_channels({self.use('border_value', 'ArrayLike', '0')}, "
                                  f"{name}.value, FV_MAX_CHANNELS, 0);")
                return f"fv_border {name} = {{{self.read_scalar(name, 'fv_border_mode')}}};"
            case "fv_shape":
                return (f"fv_shape {name} = read_kernel({self.use('kernel', 'Size | Array')}, "
                        f"{self.read_scalar('shape', 'fv_shape_kind')});")
            case "fv_operand":
                self.array_reads.append(
                    f"fv_operand {name} = "
                    f"read_operand({self.use(name, 'ArrayLike')}, &{name}_view, {channels});")
                return f"fv_image {name}_view = {{0}};"
            case "fv_canvas":
                self.updated.append((name, "Canvas"))
                return (f"fv_frame {name}_view = {{0}}; fv_canvas {name} = "
                        f"read_canvas({self.use(name, 'Canvas')}, &{name}_view);")
            case "char":
                return (f"const char *{name} = convert_text({self.use(name, 'str')}, "
                        f"call->arguments[${name}]);")
            case "fv_polygon":
                return f"fv_polygon {name} = read_polygon({self.use(name, 'ArrayLike')});"
            case "fv_map_source":
                return (f"const fv_map_source *{name} = read_capsule("
                        f'{self.use(name, "MapSource")}, "fovea.MapSource");')
            case "fv_map" if variable.is_const:
                return f"const fv_map *{name} = read_map({self.use(name, 'Map')});"
            case "fv_map":
                self.results.append((name, "Map"))
                return f"fv_map **{name} = add_map_result(call);"
            case "double" if self.hints.get(name) == "channels":
                self.array_reads.append(f"read_channels({self.use(name, 'ArrayLike')}, {name}, "
                                        f"FV_MAX_CHANNELS, {channels});")
                return f"double {name}[FV_MAX_CHANNELS] = {{0}};"
        return None

    def bind_variable(self, variable: Variable) -> str:
        """Emits the statements for one C parameter, and returns the expression to pass."""
        name, c_type, hint = variable.name, variable.type, self.hints.get(variable.name, "")
        fields = self.headers.structs.get(c_type, [])
        is_pointer = bool(variable.pointer_depth or variable.dimensions)
        if hint.startswith("="):
            self.declarations.append(f"{'const ' * variable.is_const}{c_type} "
                                     f"{'*' * is_pointer}{name} = {hint[1:]};")
        elif statement := self.bind_special(variable):
            self.declarations.append(statement)
        elif c_type in VIEW_TYPES:
            self.bind_view(variable)
        elif fields and fields[0].name == "items":
            self.bind_list(variable)
        elif is_pointer and not variable.is_const:
            self.bind_value_result(variable)
        elif is_pointer and (hint or variable.dimensions):
            self.declarations.append(f"const {c_type} *{name};")
            self.read_array(variable, name, hint.split(", ") if hint else variable.dimensions)
        elif fields and name not in self.parameters:
            self.read_options(variable)
            return "&" * is_pointer + name
        else:
            self.declarations.append(f"{c_type} {name} = {{0}};")
            self.read_value(variable, name)
            return "&" * is_pointer + name
        return name

    def format_source(self) -> str:
        names = list(self.parameters)
        parameters = self.parameters.values()
        invocation = {"fv_status": "call->status = ", "fv_map_source": "*source = ", "void": ""}[
            self.function.return_type] + f"{self.c_name}({', '.join(self.arguments)});"
        quoted_names = ", ".join(f'"{name}"' for name in names)
        statements = [
            f"static const char *const parameter_names[] = {{{quoted_names}}};",
            f'_Static_assert({len(names)} <= MAX_PARAMETERS, "too many parameters");',
            f'_Static_assert({len(self.results)} <= MAX_RESULTS, "too many results");',
            f'static const signature function = {{"{self.name}", parameter_names, {len(names)}, '
            f"{sum(parameter.is_positional for parameter in parameters)}, "
            f"{sum(parameter.default is None for parameter in parameters)}, "
            f"{str(self.is_recordable).lower()}, call_{self.name}}};",
            "call_state call[1];",
            "begin_call(call, &function, arguments, argument_count, keywords);",
            "if (call->has_failed) return call->block_result;",
            *self.declarations, *self.reads, *self.array_reads, *self.result_statements,
            *self.setup, *self.view_statements,
            f"for (fv_context *fv; (fv = get_next_context(call));) {{ {invocation} }}",
            "return finish_call(call);"]
        body = "".join(f"    {statement}\n" for statement in statements if statement)
        body = re.sub(r"\$(\w+)", lambda match: str(names.index(match[1])), body)
        return (f"static PyObject *call_{self.name}(PyObject *Py_UNUSED(module), PyObject *const "
                f"*arguments, Py_ssize_t argument_count, PyObject *keywords)\n{{\n{body}}}\n")
