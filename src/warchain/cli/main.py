"""Choosing the command, and turning whatever stops it into a line and an exit code."""

import logging
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module

from warchain.cli.flags import add_rules
from warchain.cli.parser import Parser
from warchain.cli.streams import OutputFailed, StandardError, StandardOutput, is_closed_pipe
from warchain.cli.terminal import reporting, show
from warchain.errors import InputError, LimitError
from warchain.game.options import MAIN_OPTIONS
from warchain.jobs.notices import Reporter
from warchain.parsing import read_name
from warchain.validation.evidence.doubts import Unclear, as_flags, command_line
from warchain.version import __version__

# Each command, and what it takes before its flags. A command is the module of that name in this
# folder, with `add_flags(parser)`, `run(arguments)` and an `EXAMPLE`. Its docstring is its help.
# `COMMON` names the flags that `--help` shows, beside the main rules; without it, all are shown.
# A command may set `RULES` to its default preset, or `TAKES_RULES = False`.
COMMANDS = {
    "play": "[DEAL] ",
    "exact": "",
    "simulate": "",
    "compare": "",
    "loops": "",
    "explain": "[DEAL] ",
    "check": "FILE ",
    "validate": "[FILE] ",
    "diagnose": "[FILE] ",
    "tournament": "",
    "reply": "",
    "points": "ACTION ",
    "chain": "",
    "export": "FILE ",
}
# What shortens each command, for the notice of one that takes long.
QUICKER = {
    "play": ["a lower --max-rounds"],
    "exact": ["a smaller --deck"],
    "simulate": ["fewer --games"],
    "compare": ["fewer --games"],
    "loops": ["a lower --limit", "fewer --games"],
    "explain": ["fewer --games", "a lower --max-rounds"],
    "validate": ["fewer --reference-games", "fewer --games for --run"],
    "diagnose": ["fewer --departures"],
    "tournament": ["fewer --games", "a smaller --deck"],
    "points": ["smaller decks", "fewer --seconds for a search"],
    "chain": ["a smaller --deck"],
    "export": ["a smaller --deck"],
}
DONE, BAD_INPUT, BEYOND_LIMIT, OUR_FAULT, INTERRUPTED = 0, 2, 3, 70, 130
_HELP = ("-h", "--help", "--help-all", "help")
_TRACEBACK = "WARCHAIN_TRACEBACK"  # the environment variable that asks for one


def run(words: list[str]) -> int:
    """Run the command line that follows `warchain`, and return its exit code."""
    output = StandardOutput(sys.stdout)
    with redirect_stdout(output), redirect_stderr(StandardError(sys.stderr)):
        try:
            code = _exit_code(words)
        finally:
            with suppress(OutputFailed):
                output.flush()
        if output.error and not is_closed_pipe(output.error):
            return _fail(code or BAD_INPUT, f"cannot write the output: {output.error.strerror}")
    return code


def _exit_code(words: list[str]) -> int:
    log, notices = logging.getLogger("warchain"), _Notices()
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        return _dispatch(words)
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        return _stopped_by(error)
    finally:
        log.removeHandler(notices)


def _stopped_by(error: BaseException) -> int:
    # A signal can surface as another error, such as the ImportError of a half-loaded library.
    if isinstance(error.__context__, KeyboardInterrupt | SystemExit):
        error = error.__context__
    match error:
        case OutputFailed():  # `run` says why
            return DONE
        case SystemExit():  # after --help, SIGTERM or a hang-up
            return int(error.code or DONE)
        case KeyboardInterrupt():
            return _fail(INTERRUPTED, "interrupted")
        case InputError():
            return _fail(BAD_INPUT, str(error))
        case LimitError():
            return _fail(BEYOND_LIMIT, str(error))
        case MemoryError():
            return _fail(BEYOND_LIMIT, "out of memory; try a smaller deck")
    if os.environ.get(_TRACEBACK, "") not in ("", "0"):
        traceback.print_exception(error)
    if isinstance(error, OSError):
        return _fail(BAD_INPUT, f"the operating system reported an error: {error}")
    return _fail(
        OUR_FAULT,
        f"internal error: {error!r}. Please report it with this command, and with the traceback "
        f"that is shown when the environment variable {_TRACEBACK} is 1",
    )


def _dispatch(words: list[str]) -> int:
    if words[1:] and words[0] in _HELP:
        words = [words[1], "--help-all" if "--help-all" in words else "--help"]
    if not words or words[0] in (*_HELP, "--version"):
        show(f"warchain {__version__}" if words[:1] == ["--version"] else _overview())
        return DONE
    name = read_name(words[0], COMMANDS, "command")
    command = import_module(f"warchain.cli.{name}")
    common = getattr(command, "COMMON", ())
    parser = Parser(
        common=common and (*common, "rules", *MAIN_OPTIONS),
        prog=f"warchain {name}",
        usage=f"%(prog)s {COMMANDS[name]}[flags]",
        description=command.__doc__,
        epilog=f"example: {command.EXAMPLE}",
    )
    command.add_flags(parser)
    if getattr(command, "TAKES_RULES", True):
        add_rules(parser, getattr(command, "RULES", "standard"))
    arguments = parser.read(words[1:])
    is_long = any(getattr(arguments, flag, None) for flag in ("checkpoint", "scheduler"))
    with reporting(Reporter(QUICKER.get(name, ()), has_flag=parser.has_flag, up_front=is_long)):
        try:
            return command.run(arguments) or DONE
        except Unclear as unclear:
            typed = command_line(["warchain", *words])
            asked = unclear.asked(as_flags, lambda answers: f"{typed} {as_flags(answers)}")
            return _fail(BAD_INPUT, asked)


def _overview() -> str:
    commands = {name: import_module(f"warchain.cli.{name}") for name in COMMANDS}
    return "\n".join(
        [
            "usage: warchain COMMAND [flags]\n",
            "Exact odds, looping deals and fast sampling for the card game War.\n",
            "commands:",
            *(f"  {name:<12}{command.__doc__}" for name, command in commands.items()),
            "\nexamples:",
            *(f"  {command.EXAMPLE}" for command in commands.values()),
            "\n`warchain COMMAND --help` lists a command's main flags, and `--help-all` the rest.",
            "`warchain --version` gives the version.",
        ]
    )


def _fail(code: int, message: str) -> int:
    print(f"warchain: {message}", file=sys.stderr)
    return code


class _Notices(logging.Handler):
    """Looks standard error up each time, so that notices appear above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)
