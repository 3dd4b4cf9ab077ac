"""Say why a deal loops or how it ends, or why the rules tie as often as they do."""

import argparse
import json
from pathlib import Path

import warchain
from warchain import limits
from warchain.cli.flags import add_deal, add_output, add_shared, read_deal, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.question import DEALING
from warchain.pictures.formats import PAGE
from warchain.reports.files import check_target, whole_file
from warchain.reports.targets import Kind

EXAMPLE = "warchain explain --html why.html"
COMMON = ("deck", "games", "html", "certificate", "seed", "details", "json")
_SHARED = ("deck", *DEALING, "max-rounds", "seed", "jobs")
_CERTIFICATE = Kind("a certificate", rb'\s*\{\s*"format":\s*"warchain certificate"')


def add_flags(parser: Parser) -> None:
    add_deal(parser)
    text = f"for rules: how many to sample ({limits.DEFAULT_GAMES:,}, or fewer if games are long)"
    parser.add_argument("--games", metavar="N", help=text)
    text = "for rules: also count the games that a simulator would cut off after N rounds"
    parser.add_argument("--cap", metavar="N", help=text)
    text = "for a deal that loops: save its proof, for `warchain check`"
    parser.add_argument("--certificate", metavar="FILE", type=Path, help=text)
    parser.add_argument("--html", metavar="FILE", type=Path, help="write a page, with pictures")
    add_shared(parser, *_SHARED)
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.certificate and not arguments.deal:
        raise InputError("--certificate needs a deal; `warchain loops --limit 1` finds one")
    if arguments.certificate:
        check_target(arguments.certificate, _CERTIFICATE)
    if arguments.html:
        check_target(arguments.html, PAGE)
    flags = typed_keywords(arguments, *_SHARED, "games", "cap")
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
            f"{str(path)!r} not written: a certificate is only for a loop under fixed rules "
            "whose period is known"
        )
    with whole_file(path, _CERTIFICATE) as file:
        file.write(json.dumps(certificate) + "\n")
