"""Counts the loads of a streamed source, in the instruction trace of streamed.c."""

import re
import subprocess

from bench_program import BUILD, ROOT, needs_plugins

from bench.model.traces import trace_program

WIDTH, HEIGHT, STRIDE = 301, 20, 320


def get_load_bytes(line):
    mnemonic, operands = line.split(None, 1)
    if mnemonic == "ld1":
        return 16 * len(re.findall(r"v\d+\.16b", operands))
    sizes = {"ldrb": 1, "ldrh": 2, "ldurb": 1, "ldurh": 2}
    register_bytes = {"w": 4, "x": 8, "q": 16}[operands[0]]
    return sizes.get(mnemonic, register_bytes * (2 if mnemonic == "ldp" else 1))


@needs_plugins
def test_each_source_byte_is_loaded_once_and_in_order(tmp_path):
    program = tmp_path / "streamed"
    subprocess.run(["aarch64-linux-gnu-gcc", "-O2", "-static", f"-I{ROOT}", f"-I{ROOT}/include",
                    ROOT / "tests/model/streamed.c", BUILD / "src/libfovea.a", "-lm",
                    "-o", program], check=True)
    (trace,) = trace_program([str(program)])
    assert len(trace.indices) == trace.instructions, "the trace must be complete"
    loads = [(address - trace.units, get_load_bytes(trace.lines[index]))
             for index, address in zip(trace.indices, trace.addresses)
             if 0 <= address - trace.units < HEIGHT * STRIDE]
    offsets = [start + i for start, size in loads for i in range(size)]
    assert offsets == [y * STRIDE + x for y in range(HEIGHT) for x in range(WIDTH)]
    assert all((trace.units + start) % size == 0 for start, size in loads)
    assert sum(size == 64 for _, size in loads) == 3 * HEIGHT
