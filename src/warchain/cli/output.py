"""Printing a result and drawing its picture, as the flags ask."""

import argparse
import json
import sys
from contextlib import suppress

import warchain
from warchain.cli.streams import OutputFailed
from warchain.cli.terminal import show
from warchain.result import Result


def show_result(
    result: "Result | warchain.CompareResult",
    arguments: argparse.Namespace,
    text: str | None = None,
) -> None:
    """Print the JSON, or else `text` or the result's own report. Then draw it for `--plot`."""
    if arguments.json:
        show(json.dumps(result.to_dict(), allow_nan=False))
    else:
        show(text or report_text(result, arguments))
    draw_result(result, arguments)


def report_text(result: "Result | warchain.CompareResult", arguments: argparse.Namespace) -> str:
    """The result's summary, or its whole report for `--details`."""
    return result.details() if arguments.details else str(result)


def draw_result(result: "Result | warchain.CompareResult", arguments: argparse.Namespace) -> None:
    if arguments.plot and not result.partial:
        with suppress(OutputFailed):  # the picture is wanted all the same
            sys.stdout.flush()
        warchain.plot(result, arguments.plot)
