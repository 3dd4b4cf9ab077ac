"""Say why a deal loops or how it ends, or why the rules tie as often as they do."""

import argparse
import json
from pathlib import Path

import warchain
from warchain import limits
from warchain.cli.flags import Parser, given, read_deal, rules_of
from warchain.cli.output import show_result
from warchain.errors import InputError
from warchain.support.files import check_target, whole_file

EXAMPLE = "warchain explain --html why.html"
_SHARED = ("deck", "holding", "hand-size", "max-rounds", "seed", "jobs")


def add_flags(parser: Parser) -> None:
    parser.add_deal("*")
    text = f"for rules: how many to sample ({limits.DEFAULT_GAMES:,}, or fewer if games are long)"
    parser.add_argument("--games", metavar="N", help=text)
    text = "for rules: also count the games that a simulator would cut off after N rounds"
    parser.add_argument("--cap", metavar="N", help=text)
    text = "for a deal that loops: save its proof, for `warchain check`"
    parser.add_argument("--certificate", metavar="FILE", type=Path, help=text)
    parser.add_argument("--html", metavar="FILE", type=Path, help="write a page, with pictures")
    parser.add_shared(*_SHARED)
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    if arguments.certificate and not arguments.deal:
        raise InputError("--certificate needs a deal; `warchain loops --limit 1` finds one")
    for path in filter(None, (arguments.certificate, arguments.html)):
        check_target(path)
    flags = given(arguments, *_SHARED, "games", "cap")
    deal = read_deal(arguments) if arguments.deal else None
    result = warchain.explain(deal, rules_of(arguments), **flags)
    show_result(result, arguments)
    if arguments.html:
        warchain.article(result, arguments.html)
    if arguments.certificate:
        _save_certificate(getattr(result, "certificate", None), arguments.certificate)


def _save_certificate(certificate: object, path: Path) -> None:
    if certificate is None:
        raise InputError(
            f"{str(path)!r} not written: only a loop under fixed rules has a certificate"
        )
    with whole_file(path) as file:
        file.write(json.dumps(certificate) + "\n")
