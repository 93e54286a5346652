"""Prints the table of docs/opencv.md, and fails if the header adds 2% to a call.

usage: FOVEA_DENSE_SAMPLE=1 scripts/bench --peers --json --board pi4 header_ |
           python3 bench/header_overhead.py
"""
import json
import sys
from collections import defaultdict

MAX_OVERHEAD = 0.02


def main() -> None:
    calls: dict[str, dict[str, float]] = defaultdict(dict)
    for row in json.load(sys.stdin):
        name, side = row["case"].removeprefix("header_").split("/")
        calls[name][side] = row["cycles"]
    overheads = {name: cycles["fovea"] / cycles["direct"] - 1
                 for name, cycles in calls.items() if "direct" in cycles}
    print("| Call | `cv::` | `fovea::` | Overhead over the C call |\n|---|--:|--:|--:|")
    for name in sorted(calls, key=lambda name: (name not in overheads, name.lower())):
        overhead = f"{overheads[name]:z.1%}" if name in overheads else ""
        print(f"| `{name}` | {calls[name]['opencv']:.2f} | {calls[name]['fovea']:.2f} "
              f"| {overhead} |")
    if max(overheads.values()) >= MAX_OVERHEAD:
        sys.exit(f"the header adds {max(overheads.values()):.1%}, not under {MAX_OVERHEAD:.0%}")


if __name__ == "__main__":
    main()
