"""Exact odds: choosing the method."""

from warchain.analysis.sizes import check_census, check_chain
from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.notation import Cards
from warchain.game.reading import read_jobs, read_name
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.results.exact import ExactResult

METHODS = ("census", "rational", "certified")


def exact(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    method: str | None = None,
    jobs: int | str | None = None,
) -> ExactResult:
    """The odds and lengths over all deals of a reduced deck, one `deal`, or all with a `holding`.

    Fixed rules get a census. Random rules get a Markov chain, solved in fractions where that is
    affordable and otherwise in floats with proved bounds. `method` forces one of the three.

    >>> exact("3x4").counts
    {'p1': 15305, 'p2': 16021, 'draw': 917, 'loop': 2407}
    >>> exact("3x2", "casual").draw.exact
    Fraction(113, 780)
    """
    setup, threads = set_up(deck, rules, deal, holding), read_jobs(jobs)
    method = None if method is None else read_name(method, METHODS, "method")
    if method == "census" and setup.pack.rules.random:
        raise InputError(
            f"method 'census' needs fixed rules, and these are random ({setup.pack.rules.flags}); "
            "use rational or certified"
        )
    # Each route imports only its own libraries, and only once the job is known to fit.
    if method in (None, "census") and not setup.pack.rules.random:
        check_census(setup)
        from warchain.analysis.exact_census import by_census

        return by_census(setup, threads)
    check_chain(setup)
    from warchain.analysis.exact_chain import by_chain

    return by_chain(setup, method)
