"""The ratios to the fastest peer as an SVG dot plot, on a logarithmic scale."""

import math
from html import escape

from ..model.boards import BOARDS
from .goals import Speedup

WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 760, 190, 30, 78, 16
COLORS = dict(zip(BOARDS, ("#d97706", "#dc2626", "#059669", "#2563eb")))


def draw_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(text)}</text>'


def draw_dot(x: float, y: float, board: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="4" fill="{COLORS[board]}" opacity="0.8"/>'


def draw_chart(groups: dict[str, list[Speedup]]) -> str:
    """To the right of 1 Fovea is faster, and to the left the peer is."""
    cases = [case for members in groups.values() for case in members]
    ratios = [ratio for case in cases for ratio in case.ratios.values()]
    min_power = math.floor(math.log2(min([1.0, *ratios])))
    max_power = math.ceil(math.log2(max([2.0, *ratios])))
    height = TOP + ROW_HEIGHT * (len(groups) + len(cases)) + 10

    def get_x(ratio: float) -> float:
        fraction = (math.log2(ratio) - min_power) / (max_power - min_power)
        return LEFT + (WIDTH - LEFT - RIGHT) * fraction

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#111">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        draw_text(10, 22, "Speed-up over the fastest peer, modelled", ' font-size="15"'),
    ]
    for index, (name, board) in enumerate(BOARDS.items()):
        x = LEFT + 130 * index
        parts += [draw_dot(x, 40, name), draw_text(x + 9, 44, board.title)]
    for power in range(min_power, max_power + 1):
        grid_x, color = get_x(2.0**power), "#ddd" if power else "#111"
        parts.append(f'<path d="M{grid_x:.1f} {TOP - 6}V{height - 6}" stroke="{color}"/>')
        parts.append(draw_text(grid_x, TOP - 12, f"{2.0 ** power:g}×", ' text-anchor="middle"'))
    y = TOP
    for group, members in groups.items():
        parts.append(draw_text(10, y + 12, group, ' font-weight="bold"'))
        y += ROW_HEIGHT
        for case in members:
            parts.append(draw_text(LEFT - 8, y + 12, case.name, ' text-anchor="end"'))
            parts += [draw_dot(get_x(ratio), y + 8, name) for name, ratio in case.ratios.items()]
            y += ROW_HEIGHT
    return "\n".join([*parts, "</svg>", ""])
