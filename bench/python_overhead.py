"""Times calls on a 16×16 array beside cv2's, and on a large one in each layout.

Run it with scripts/python.
"""
import importlib
import timeit
import tracemalloc

import numpy

CALLS = [
    ("fovea.flip(a, 'vertical')", "cv2.flip(a, 0)"),
    ("fovea.add(a, b)", "cv2.add(a, b)"),
    ("fovea.add(a, b, out=c)", "cv2.add(a, b, dst=c)"),
    ("fovea.threshold(a, 99)", "cv2.threshold(a, 99, 255, cv2.THRESH_BINARY)"),
    ("fovea.count_nonzero(a)", "cv2.countNonZero(a)"),
    ("fovea.rgb_to_gray(rgb)", "cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)"),
    ("fovea.resize(a, (8, 8))", "cv2.resize(a, (8, 8))"),
    ("fovea.gaussian(a, 5)", "cv2.GaussianBlur(a, (5, 5), 0)"),
    ("fovea.canny(a, 50, 150)", "cv2.Canny(a, 50, 150)"),
]
# Views of 1920×1080 pixels, of which the last three need a copy.
LAYOUTS = ["packed", "large[:1080, 9:1929]", "large[::2, :1920]", "packed[::-1]",
           "large[:1080, ::2]", "large[:1920, :1080].T",
           "numpy.broadcast_to(packed[0], (1080, 1920))"]
CALL_COUNT = 200
REPEAT_COUNT = 200


def time_small_calls() -> None:
    rng = numpy.random.default_rng(0)
    variables: dict[str, object] = {name: importlib.import_module(name)
                                    for name in ("fovea", "cv2")}
    variables.update(zip("abc", rng.integers(0, 256, (3, 16, 16), dtype=numpy.uint8)))
    variables["rgb"] = rng.integers(0, 256, (16, 16, 3), dtype=numpy.uint8)
    print(f"{'Minimum in microseconds':32}{'fovea':>8}{'cv2':>8}")
    for statements in CALLS:
        timers = [timeit.Timer(statement, globals=variables) for statement in statements]
        samples = [[timer.timeit(CALL_COUNT) for timer in timers] for _ in range(REPEAT_COUNT)]
        fovea_us, opencv_us = (min(column) / CALL_COUNT * 1e6 for column in zip(*samples))
        print(f"{statements[0]:32}{fovea_us:8.2f}{opencv_us:8.2f}")


def time_layouts() -> None:
    variables = {"fovea": importlib.import_module("fovea"), "numpy": numpy,
                 "large": numpy.ones((2160, 3840), numpy.uint8),
                 "packed": numpy.ones((1080, 1920), numpy.uint8),
                 "output": numpy.ones((1080, 1920), numpy.uint8)}
    print(f"\n{'fovea.copy(view, out=output)':48}{'Microseconds':>14}{'Peak bytes':>12}")
    for layout in LAYOUTS:
        variables["view"] = eval(layout, variables)
        timer = timeit.Timer("fovea.copy(view, out=output)", globals=variables)
        seconds = min(timer.repeat(REPEAT_COUNT, 1))
        tracemalloc.start()
        timer.timeit(1)
        print(f"{layout:48}{seconds * 1e6:14.0f}{tracemalloc.get_traced_memory()[1]:12}")
        tracemalloc.stop()


if __name__ == "__main__":
    time_small_calls()
    time_layouts()
