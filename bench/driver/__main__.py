"""Models the benchmark's cases, or on an Arm machine times them. See docs/performance.md."""

import argparse
import signal
import subprocess
import sys

from ..model import views
from ..model.boards import BOARDS
from ..model.tools import ModelError, get_emulator_command, get_plugin_api_version
from .goals import Goal, read_goals
from .report import write_report
from .results import (
    MAX_INCREASE_PERCENT, check_counts, get_compiler, update_results, write_results,
)
from .runs import build_command, list_cases, model_cases
from .table import format_json, format_table

FORWARDED_OPTIONS = {
    "image": "another input image",
    "size": "crop or tile the image to WxH",
    "pad": "bytes after each row",
    "threads": "split each call as for this many threads, and model all of the work",
    "cpu": "scalar, neon or best",
}
RECORD_ACTIONS = {
    "record": "update the cases' rows of bench/results.tsv; without cases, all rows and --report",
    "report": "regenerate the documents' figures from bench/results.tsv",
    "check": f"fail if a case runs {MAX_INCREASE_PERCENT}%% more instructions than recorded",
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, allow_abbrev=False)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="a prefix of cases' names")
    parser.add_argument("--program", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--group", action="append", default=[],
                        help="add the cases of a group of goals.tsv, or of base or extended")
    parser.add_argument("--board", action="append", default=[], choices=BOARDS,
                        help=views.BOARD_HELP)
    parser.add_argument("--no-sharing", action="store_true",
                        help="trace each board, even where several execute the same code")
    for name, text in FORWARDED_OPTIONS.items():
        parser.add_argument(f"--{name}", help=text)
    build = parser.add_mutually_exclusive_group()
    build.add_argument("--armv7", action="store_true", help="count the Armv7 build's instructions")
    build.add_argument("--gcc16", action="store_true", help="model the build by GCC 16")
    build.add_argument("--clang", action="store_true", help="model the build by Clang")
    build.add_argument("--peers", action="store_true", help="add other libraries, as CASE/LIBRARY")
    choice = parser.add_mutually_exclusive_group()
    for view, text in ({"json": "print JSON"} | views.HELP | RECORD_ACTIONS).items():
        choice.add_argument(f"--{view}", dest="view", action="store_const", const=view, help=text)
    options = parser.parse_intermixed_args()
    given = {name for name, value in vars(options).items() if value}
    unexpected = given - {"program", "view", "cases", "group", "no_sharing"}
    if options.view in RECORD_ACTIONS and unexpected:
        parser.error(f"--{options.view} does not combine with --{min(unexpected)}")
    if options.view == "json" and options.armv7:
        parser.error("--json does not combine with --armv7, whose cycles are not modelled")
    return options


def select_cases(options: argparse.Namespace, goals: dict[str, Goal]) -> list[str]:
    """Goals without a case are skipped."""
    cases = list_cases(options.program, options.cases) if options.cases or not options.group else []
    for group in options.group:
        names = {case for case, goal in goals.items() if group in (goal.group, goal.suite)}
        members = [case for case in list_cases(options.program) if case.split("/")[0] in names]
        if not members:
            raise ModelError(f"--group is {group}, which has no case; see bench/goals.tsv")
        cases += members
    return sorted(set(cases))


def format_preamble(options: argparse.Namespace) -> str:
    lines = ["Modelled cycles per pixel. A ratio is the fastest peer's cycles over Fovea's."]
    if options.size or options.image or options.pad:
        lines.append("Those peers were recorded on the built-in image, at 1280x720 and packed.")
    if options.peers:
        lines.append("In the row of a peer that ran just now, a ratio is its cycles over Fovea's.")
    return "\n".join(lines)


def run_action(options: argparse.Namespace) -> bool:
    """Returns False if a check failed."""
    if options.view == "report":
        write_report()
        return True
    program, goals = options.program, read_goals()
    get_plugin_api_version(get_emulator_command(program)[0])
    cases = select_cases(options, goals)
    if options.view == "check":
        return check_counts(program, cases)
    values = vars(options)
    forwarded = [f"--{name}={values[name]}" for name in FORWARDED_OPTIONS if values[name]]
    view = options.view or ("count" if options.armv7 else None)
    if view in views.HELP:
        command = build_command(program, forwarded, cases)
        print(*views.format_report(view, command, options.board), sep="\n")
        return True
    boards = [board for board in BOARDS if board in (options.board or BOARDS)]
    # Another size or stride can select kernels that the thumbnail does not.
    share_runs = not (options.no_sharing or options.size or options.image or options.pad)
    results = model_cases(program, forwarded, cases, boards, share_runs)
    if view == "json":
        print(format_json(results))
        return True
    print(format_preamble(options), *format_table(results, goals), sep="\n", flush=True)
    if view == "record" and (options.cases or options.group):
        update_results(results, get_compiler(program))
    elif view == "record":
        write_results(results, get_compiler(program))
        write_report()
    if not options.peers:
        return True
    command = [*get_emulator_command(program), program, "--compare", *forwarded, "--exact", *cases]
    return subprocess.run(command).returncode == 0


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        sys.exit(0 if run_action(parse_options()) else 1)
    except ModelError as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
