"""Estimate what the marked regions of a static Arm program cost. See docs/performance.md."""

import argparse
import signal
import sys

from . import views
from .boards import BOARDS
from .tools import ModelError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.model", description=__doc__)
    parser.add_argument("--board", action="append", default=[], choices=BOARDS,
                        help=views.BOARD_HELP)
    choice = parser.add_mutually_exclusive_group()
    for view, text in views.HELP.items():
        choice.add_argument(f"--{view}", dest="view", action="store_const", const=view, help=text)
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        command = [options.program, *options.arguments]
        for line in views.format_report(options.view, command, options.board):
            print(line)
    except ModelError as error:
        sys.exit(f"model: {error}")


if __name__ == "__main__":
    main()
