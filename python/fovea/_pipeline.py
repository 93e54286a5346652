"""Pipelines, recorded from a Python function."""
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy

from . import _native
from ._structures import Frame, Parameter


def flatten_like(template: Any, value: Any) -> list[Any]:
    """Lists what `value`, which may be None, has where `template` has placeholders."""
    if isinstance(template, Frame):
        if value is not None and not (isinstance(value, Frame) and value[1:] == template[1:]):
            raise ValueError(f"Pipeline: expected a Frame with {template[1:]}")
        return flatten_like(template.planes, None if value is None else value.planes)
    if template is None or isinstance(template, numpy.ndarray):
        if value is not None and value is not template:
            raise TypeError("Pipeline: out must be None for an array that function names itself")
        return []
    if not isinstance(template, (tuple, list)):
        return [value]
    values = [None] * len(template) if value is None else value
    if not isinstance(values, (tuple, list)) or len(values) != len(template):
        raise TypeError(f"Pipeline: expected {len(template)} arrays or frames")
    return [array for pair in zip(template, values) for array in flatten_like(*pair)]


def assemble_like(template: Any, arrays: Iterator[Any]) -> Any:
    """The inverse of flatten_like()."""
    if isinstance(template, Frame):
        return Frame(assemble_like(template.planes, arrays), *template[1:])
    if isinstance(template, (tuple, list)):
        return tuple([assemble_like(item, arrays) for item in template])
    return template if template is None or isinstance(template, numpy.ndarray) else next(arrays)


def create_template(example: Any) -> Any:
    """The structure of `example`, with a placeholder for each image."""
    if isinstance(example, Frame):
        return Frame(create_template(example.planes), *example[1:])
    return tuple(map(create_template, example)) if isinstance(example, (tuple, list)) else object()


class Pipeline:
    """The operations that `function` calls, fused to run a few rows at a time.

    `function` is called once, with a placeholder for each of `examples`: images or frames, whose
    pixels do not matter. It returns the outputs. Any other image that it uses is kept alive, and
    read or written in place by each run.

    `function` also gets a keyword for each of `parameters`, to pass to operations. A run can give
    it another value.
    """

    def __init__(self, function: Callable[..., Any], *examples: Any, **parameters: Any) -> None:
        if "out" in parameters:
            raise TypeError("Pipeline: a parameter cannot be named out")
        self._parameters = {name: Parameter(value) for name, value in parameters.items()}
        self._inputs: Any = None
        self._outputs: Any = None
        template = create_template(examples)

        def record_calls(*placeholders: Any) -> list[Any]:
            self._inputs = assemble_like(template, iter(placeholders))
            self._outputs = function(*self._inputs, **self._parameters)
            return flatten_like(self._outputs, self._outputs)

        self._plan = _native._Plan(record_calls, flatten_like(template, examples))
        self._lock = threading.Lock()
        # Most pipelines map images to one image, and their runs skip the traversal of structures.
        self._is_flat = self._outputs is not None and not any(
            isinstance(item, (tuple, list, numpy.ndarray)) for item in (*template, self._outputs))

    def __call__(self, *inputs: Any, out: Any = None, **values: Any) -> Any:
        """Runs on inputs like the examples. `out` has the structure of the results.

        A parameter that is not among `values` has the value of its example.
        """
        is_flat = self._is_flat and len(inputs) == len(self._inputs)
        arrays = ((*inputs, out) if is_flat else
                  (*flatten_like(self._inputs, inputs), *flatten_like(self._outputs, out)))
        with self._lock:
            if values or self._parameters:
                self._set_parameters(values)
            results = self._plan.run(arrays)
        return results[0] if is_flat else assemble_like(self._outputs, iter(results))

    def _set_parameters(self, values: dict[str, Any]) -> None:
        if unexpected := values.keys() - self._parameters.keys():
            raise TypeError(f"Pipeline: unexpected keyword argument {min(unexpected)!r}")
        changed = {name: parameter for name, parameter in self._parameters.items()
                   if name in values or parameter.is_stale}
        for name, parameter in changed.items():
            parameter.value, parameter.is_stale = values.get(name, parameter.example), True
        self._plan.update(list(changed.values()))
        for parameter in changed.values():
            for slot, locate_crop in parameter.crops:
                self._plan.move_crop(slot, *locate_crop())
        for name, parameter in changed.items():
            parameter.is_stale = name in values

    def describe(self) -> str:
        """The passes, stages and instruction sets of the plan."""
        with self._lock:
            return str(self._plan.describe())
