"""Answering the same question for each pair of a rule set and a deck."""

import logging
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Unpack

from warchain import limits
from warchain.errors import InputError, Interrupted, LimitError
from warchain.game.chance import draw_seed
from warchain.game.deck import orders, read_deck_list
from warchain.game.keywords import check_keywords, rng_or_seed, split_rule_options
from warchain.game.options import flag_text, read_option
from warchain.game.question import DeckLike, OddsOptions, Question, read_games, read_max_rounds
from warchain.game.rules import Rules, RulesLike, draws_at_random, layers_of, value_of, values_of
from warchain.game.rules_file import read_key
from warchain.game.setup import Setup
from warchain.jobs.notices import reported
from warchain.jobs.progress import stages
from warchain.jobs.workers import note_one_core
from warchain.odds.compare_result import CompareResult
from warchain.odds.compared_rows import Compared, compared_rows
from warchain.odds.exact import choose_method, solve_among_many, solve_exactly
from warchain.odds.sampling.simulate import sample_odds
from warchain.odds.shuffled_hands import choosing
from warchain.odds.steps.sampling import sample_steps
from warchain.odds.steps.war import WarOfMany
from warchain.odds.table import Answer
from warchain.parsing import quote, read_jobs

_log = logging.getLogger(__name__)


@reported
def compare(
    decks: DeckLike | Iterable[DeckLike] | None = None,
    rules: "RulesLike | Iterable[RulesLike]" = "standard",
    *,
    changes: bool = False,
    games: int | str | None = None,
    max_rounds: int | str | None = None,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[OddsOptions],
) -> CompareResult:
    """Find the odds of each rule set on each deck: exact where that is quick, or else sampled.

    The size of a job decides whether it is quick, and the clock never does, so a seed repeats the
    whole table. Every pair is checked before the first is started.

    Parameters
    ----------
    decks : Deck, str or iterable of them, optional
        Decks and ranges of decks, such as "2..13x4", "3x4 13x4" or ["3x4", "4,4,3,1"]. The
        default is the deck of each rules file, or else "13x4".
    rules : Rules, str, path, mapping or iterable of them, default "standard"
        The rule sets. Each is a preset's name, flags, or anything else that `Rules` takes.
        Rule options given as keywords change them all, but a rule set's own flags, or the keys of
        its file or mapping, come first. A keyword that no rule set takes is refused, and so is one
        that makes different rule sets the same.
    changes : bool, default False
        Add a row for each single change of the rules that has an effect, and for the next smaller
        decks. All rows are then sorted by mean length, shortest first.
    games : int or str, default 100,000, or 10,000 with `changes` or more than two players
        How many games to play for each pair that is sampled.
    max_rounds : int or str, optional
        A sampled game that has neither ended nor been proved to loop by this round is undecided.
        The default is 20,000 with `changes`, and otherwise that of `simulate`.
    rng : int or numpy.random.Generator, optional
        The seed of every sample, or a generator to draw it from. The default is a fresh seed.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    **options
        How the cards are dealt, such as ``holding="A A"``, and `players`, `cap`, `capped_as`,
        `wars` and `seconds_a_round`, as `Question` describes them. Also any option of `Rules`, such
        as ``pickup="winner"``, which changes `rules`. Here `hand_size` and `players` may be
        ranges, such as "26..40", which give a row for each number.

    Returns
    -------
    CompareResult
        A result for each pair, just as `exact` or `simulate` gives it.

    Raises
    ------
    Interrupted
        On Ctrl-C. It carries the pairs that were finished.

    Examples
    --------
    >>> [result.draw.exact for result in compare("3x2", ["standard", "casual"])]
    [Fraction(1, 15), Fraction(113, 780)]
    """
    check_keywords(compare, options, OddsOptions)
    seed = draw_seed(rng_or_seed(rng, seed))
    rule_options, parameters = split_rule_options(options)
    listed = [None] if decks is None else read_deck_list(decks)
    rows = compared_rows(_read_rule_sets(rules, rule_options), listed, parameters, changes)
    if changes:  # there are many rows, and under some changes games hardly ever end
        games = limits.CHANGES_GAMES if games is None else games
        max_rounds = limits.CHANGES_MAX_ROUNDS if max_rounds is None else max_rounds
    quick = {row: _is_quick(row.question) for row in rows}  # which also checks them all
    threads = read_jobs(jobs)
    if any(row.question.players > 2 for row in rows):
        note_one_core(threads)
    answered: list[tuple[Compared, Answer]] = []

    def so_far() -> CompareResult:
        ordered = sorted(answered, key=_mean_rounds) if changes else answered
        return CompareResult(
            results=tuple(result for _, result in ordered),
            labels=tuple(row.label for row, _ in ordered),
            changes=tuple(row.change for row, _ in ordered) if changes else None,
            seed=seed if any(result.is_sampled for _, result in ordered) else None,
            partial=len(answered) < len(rows),
        )

    try:
        with stages(len(rows)) as job:
            for number, row in enumerate(rows, 1):
                job.place = f"row {number:,} of {len(rows):,}"
                wanted = read_games(games, row.question)
                budget = read_max_rounds(max_rounds, row.question)
                with job.stage(1):
                    answer = _solved(row.question, threads) if quick[row] else None
                    answer = answer or _sampled(row.question, wanted, budget, seed, threads)
                answered.append((row, answer))
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    return so_far()


def _solved(question: Question, jobs: int | None) -> Answer | None:
    try:
        if question.players > 2:
            return solve_among_many(question)
        return solve_exactly(question, jobs=jobs)
    except LimitError:  # a chain's size is known only by exploring it
        _log.info("Deck %s is too large to solve after all; sampling", question.deck)
        return None


def _sampled(
    question: Question, games: int, max_rounds: int, seed: int, jobs: int | None
) -> Answer:
    if question.players > 2:
        return sample_steps(WarOfMany(question, merged=False), games, max_rounds, seed)
    return sample_odds(question, games=games, max_rounds=max_rounds, rng=seed, jobs=jobs)


def _mean_rounds(answered: tuple[Compared, Answer]) -> float:
    _, result = answered
    return math.inf if result.mean_rounds is None else result.mean_rounds.value


def _is_quick(question: Question) -> bool:
    """Whether the job's size promises an exact answer in seconds."""
    if question.players > 2:
        most = limits.QUICK_RANDOM_STEP_DEALS if question.rules.random else limits.QUICK_STEP_DEALS
        return orders(question.deck.counts) <= most
    setup, variant = Setup.of(question), question.variant
    if draws_at_random(variant.rules):
        return choosing.is_quick(setup)
    if variant.rules.random:
        return orders(variant.copies) <= limits.QUICK_CHAIN_DEALS
    if choose_method(None, variant.rules) == "census":
        work = setup.deals * variant.deck.cards**2  # a game's length grows about as this square
        work *= limits.REPLAYED_WORK if setup.cap or setup.wars else 1
        return setup.deals <= limits.QUICK_CENSUS_DEALS and work <= limits.QUICK_CENSUS_WORK
    return True


class _RuleSet(NamedTuple):
    label: str  # what was typed, and then the shared options that apply
    rules: Rules
    name: str  # in a message
    alone: dict[str, object]  # each option's value without the shared ones
    overridden: set[str]  # the options of its preset or `Rules` that shared ones changed


def _read_rule_sets(rules: Any, options: Mapping[str, Any]) -> list[tuple[str, Rules]]:
    """Each different rule set, with its label."""
    is_one = isinstance(rules, str | Mapping) or not isinstance(rules, Iterable)
    shared = {read_option(name, value)[0]: value for name, value in options.items()}
    listed = [_rule_set(each, shared) for each in ([rules] if is_one else rules)]
    if not listed:
        raise InputError("there are no rule sets to compare; give one or more")
    for name, value in _checked(shared).items():
        if all(value_of(each.rules, name) != value for each in listed):
            raise InputError(
                f"the shared {flag_text(name, value)} would change nothing, since every rule set "
                f"has its own {name}; leave out one or the other"
            )
    first_with: dict[Rules, _RuleSet] = {}
    for each in listed:
        twin = first_with.setdefault(each.rules, each)
        lost = {name for name in shared if twin.alone[name] != each.alone[name]}
        if lost := lost | (twin.overridden ^ each.overridden):
            flags = " and ".join(f"--{name}" for name in sorted(lost))
            raise InputError(
                f"the shared {flags} would undo the difference between {twin.name} and "
                f"{each.name}; write it in the flags of each rule set that it is for"
            )
    return list(dict.fromkeys((each.label, each.rules) for each in listed))


def _rule_set(source: Any, shared: Mapping[str, Any]) -> _RuleSet:
    """Shared options change a preset or a `Rules`, and give way to flags and keys of its own."""
    defaults, (preset, own) = values_of(Rules()), map(_checked, layers_of(source))
    applied = {name: value for name, value in shared.items() if name not in own}
    alone = defaults | preset | own
    rules = Rules(alone | applied)  # only now, since a shared option may settle a clash
    overridden = {name for name in preset.keys() & applied if alone[name] != value_of(rules, name)}
    typed = str(source).strip()
    if isinstance(source, Rules | Mapping):
        stated = (name for name in alone if alone[name] != defaults.get(name))
        typed = " ".join(flag_text(name, alone[name]) for name in stated)
    typed = typed or "standard"
    label = " ".join([*typed.split(), *(_flag(name, value) for name, value in applied.items())])
    named = repr(source) if isinstance(source, Rules) else quote(typed)
    return _RuleSet(label, rules, named, alone, overridden)


def _checked(options: Mapping[str, Any]) -> dict[str, object]:
    return dict(read_key(name, value) for name, value in options.items())


def _flag(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {','.join(map(str, value)) if isinstance(value, tuple | list) else value}"
