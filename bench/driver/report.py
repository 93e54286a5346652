"""Regenerates the figures in the README, docs/performance.md and its chart from the results."""

from collections.abc import Iterable

from ..model.boards import BOARDS
from ..model.tools import ModelError
from .chart import draw_chart
from .goals import (
    ROOT, Goal, Results, Speedup, compute_means, compute_speedups, read_goals, restrict_goals,
)
from .results import read_recorded_compiler, read_results

PIXEL_COUNT = 1280 * 720
JOB_TITLES = {
    "job_tensor": "NV12 to a 416×416 tensor",
    "job_gradient": "Undistort, blur, gradients",
    "job_motion": "Motion detection",
    "canny": "Canny",
    "optical_flow": "Track 500 points",
}
APPLICATION_TITLES = {
    "app_stereo": "Stereo depth",
    "app_detector": "Detector, without inference",
    "app_motion": "Surveillance motion",
    "app_slam": "SLAM features",
    "app_odometry": "Visual odometry",
    "app_scanner": "Document scanner",
    "app_raw": "Raw camera",
}
PEER_TITLES = {
    "acl": "Compute Library", "carotene": "Carotene", "kleidicv": "KleidiCV", "simd": "Simd",
    "opencv4": "OpenCV 4", "opencv5": "OpenCV 5", "opencv5_approx": "OpenCV 5",
}


def replace_section(document: str, name: str, content: str) -> str:
    """The document with `content` between the markers of `name`, if it has them."""
    opening, closing = f"<!-- bench:{name} -->", f"<!-- /bench:{name} -->"
    before, opened, remainder = document.partition(opening)
    _, closed, after = remainder.partition(closing)
    if opened and not closed:
        raise ModelError(f"{opening} has no {closing} after it")
    return f"{before}{opening}\n{content}\n{closing}{after}" if opened else document


def format_markdown(
    title: str, rows: Iterable[list[str]], extra_headings: Iterable[str] = ()
) -> str:
    """A table with a column for each board."""
    extra = list(extra_headings)
    heading = [title, *(f"{board.title} ({board.core})" for board in BOARDS.values()), *extra]
    alignment = ["---", *["--:"] * len(BOARDS), *["---"] * len(extra)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heading, alignment, *rows))


def format_ratios(speedup: Speedup, template: str = "{:.2f}×") -> list[str]:
    return [template.format(speedup.ratios[board]) for board in BOARDS]


def format_headline(results: Results, goals: dict[str, Goal]) -> str:
    comparisons = (
        ("The fastest peer of each case", goals, "base", "**{:.2f}×**"),
        ("OpenCV 5 alone", restrict_goals(goals, "opencv5"), "base", "{:.2f}×"),
        ("KleidiCV 26.12 alone", restrict_goals(goals, "kleidicv"), "base", "{:.2f}×"),
        ("OpenCV 5 or libyuv, extended suite", goals, "extended", "{:.2f}×"),
    )
    rows = [
        [f"{title} ({mean.case_count} cases)", *format_ratios(mean, template)]
        for title, peer_goals, suite, template in comparisons
        if (mean := compute_means(results, peer_goals).get(suite))
    ]
    return format_markdown("Modelled speed-up over", rows)


def format_jobs(
    results: Results, goals: dict[str, Goal], heading: str, titles: dict[str, str]
) -> str:
    def format_cell(case: str, board: str) -> str:
        scale = PIXEL_COUNT / (1000 * BOARDS[board].megahertz)
        peer_milliseconds = goals[case].peer_cycles[board] * scale
        return f"{results[case][board].cycles * scale:.1f} ({peer_milliseconds:.1f})"

    rows = ([title, *(format_cell(case, board) for board in BOARDS)]
            for case, title in titles.items() if case in results)
    return format_markdown(heading, rows)


def format_cases(results: Results, goals: dict[str, Goal]) -> str:
    speedups, rows = compute_speedups(results, goals), []
    for name, mean in compute_means(results, goals).items():
        for case in (case for case in speedups if goals[case].group == name):
            peers = dict.fromkeys(PEER_TITLES.get(x, x) for x in goals[case].peer_names.values())
            cells = [f"{results[case][board].cycles:.2f} ({ratio})"
                     for board, ratio in zip(BOARDS, format_ratios(speedups[case]))]
            rows.append([f"`{case}`", *cells, f"{goals[case].ratio:g}", ", ".join(peers)])
        rows.append([f"**Mean of {name} ({mean.case_count})**",
                     *format_ratios(mean, "**{:.2f}×**"), f"{mean.goal:.2f}", ""])
    return format_markdown("Case", rows, ["Goal", "Fastest peers"])


def write_report() -> None:
    results, goals = read_results(), read_goals()
    sections = {
        "headline": format_headline(results, goals),
        "jobs": format_jobs(results, goals, "Modelled ms per 720p frame (fastest peer)",
                            JOB_TITLES),
        "applications": format_jobs(results, goals, "Modelled ms per frame (OpenCV 4.6)",
                                    APPLICATION_TITLES),
        "table": f"Built with `{read_recorded_compiler()}`.\n\n{format_cases(results, goals)}",
    }
    groups: dict[str, list[Speedup]] = {}
    for case, speedup in compute_speedups(results, goals).items():
        groups.setdefault(goals[case].group, []).append(speedup)
    files = {ROOT / "docs/performance.svg": draw_chart(groups)}
    for path in (ROOT / "docs/performance.md", ROOT / "README.md"):
        files[path] = path.read_text(encoding="utf-8")
        for name, content in sections.items():
            files[path] = replace_section(files[path], name, content)
    for path, content in files.items():
        path.write_text(content, encoding="utf-8")
        print(f"Wrote {path.relative_to(ROOT)}")
