"""Choosing the command, and turning whatever stops it into a line and an exit code."""

import errno
import logging
import os
import sys
from importlib import import_module

from warchain.cli.flags import Parser
from warchain.cli.terminal import one_estimate, progress_bar, show
from warchain.errors import InputError, LimitError
from warchain.support.parsing import read_name
from warchain.support.progress import shown_by
from warchain.version import __version__

# Each command, and what it takes before its flags. A command is the module of that name in this
# folder, with `add_flags(parser)`, `run(arguments)` and an `EXAMPLE`. Its docstring is its help.
# It may set `RULES` to its default preset, or `TAKES_RULES = False`.
COMMANDS = {
    "play": "DEAL ",
    "exact": "",
    "simulate": "",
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
DONE, BAD_INPUT, BEYOND_LIMIT, OUR_FAULT, INTERRUPTED = 0, 2, 3, 70, 130


def run(words: list[str]) -> int:
    """Run the command line that follows `warchain`, and return its exit code."""
    log, notices = logging.getLogger("warchain"), _Notices()
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        with shown_by(progress_bar if sys.stderr.isatty() else one_estimate):
            code = _dispatch(words)
        sys.stdout.flush()
    except InputError as error:
        return _fail(BAD_INPUT, str(error))
    except LimitError as error:
        return _fail(BEYOND_LIMIT, str(error))
    except MemoryError:
        return _fail(BEYOND_LIMIT, "out of memory; try a smaller deck")
    except KeyboardInterrupt:
        return _fail(INTERRUPTED, "interrupted")
    except OSError as error:
        return _output_failed(error)
    except Exception as error:
        return _fail(OUR_FAULT, f"internal error; please report it with this command: {error!r}")
    finally:
        log.removeHandler(notices)
    return code


def _dispatch(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"], ["help"]) and words[1:]:
        words = [words[1], "--help"]
    if not words or words[0] in ("-h", "--help", "help", "--version"):
        show(f"warchain {__version__}" if words[:1] == ["--version"] else _overview())
        return DONE
    name = read_name(words[0], COMMANDS, "command")
    command = import_module(f"warchain.cli.{name}")
    parser = Parser(
        prog=f"warchain {name}",
        usage=f"%(prog)s {COMMANDS[name]}[flags]",
        description=command.__doc__,
        epilog=f"example: {command.EXAMPLE}",
    )
    command.add_flags(parser)
    if getattr(command, "TAKES_RULES", True):
        parser.add_rules(getattr(command, "RULES", "standard"))
    return command.run(parser.read(words[1:])) or DONE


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
            "\n`warchain COMMAND --help` lists its flags, and `warchain --version` the version.",
        ]
    )


def _output_failed(error: OSError) -> int:
    # A closed pipe, as after `| head`, is no error. Windows reports it as an invalid argument.
    if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL):
        return DONE
    return _fail(BAD_INPUT, f"cannot write {error.filename or 'the output'}: {error.strerror}")


def _fail(code: int, message: str) -> int:
    print(f"warchain: {message}", file=sys.stderr)
    return code


class _Notices(logging.Handler):
    """Looks standard error up each time, so that notices appear above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)
