"""Who takes part in a tournament, and the game that each pairing plays."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.chance import SEED_BITS
from warchain.game.options import STRATEGIES, split_values
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.game.weights import is_weighted
from warchain.parsing import quote

Pair = tuple[str, str]  # P1's entrant and P2's


@dataclass(frozen=True)
class Entrants:
    """The `names` are values of one rule `option`, "strategy" or "pickup". `base` has the rest."""

    base: Setup
    option: str
    names: tuple[str, ...]

    @property
    def pairs(self) -> list[Pair]:
        return list(product(self.names, self.names))

    def setup(self, pair: Pair) -> Setup:
        return Setup.of(self.base.question.changed(**{self.option: pair}))


def read_entrants(base: Setup, strategies: object, pickups: object) -> Entrants:
    """The entrants, each checked against the deck and the rules."""
    if strategies is not None and pickups is not None:
        raise InputError("--strategies and --pickups each name the entrants; give one of them")
    if base.variant.rules.one_pass:
        raise InputError(
            "under --one-pass won cards are never played, so strategies and pick-up orders have "
            "no effect; `warchain exact --one-pass` gives the odds for them all"
        )
    if base.variant.rules.shuffle_hands:
        raise InputError(
            "under --shuffle-hands every card is drawn at random, so there is nothing for a player "
            "to choose; `warchain simulate --shuffle-hands` gives the odds"
        )
    if pickups is not None:
        entrants = Entrants(base, "pickup", _names("pickup", pickups))
    else:
        named = STRATEGIES[:-1] if strategies is None else _names("strategy", strategies)
        own = filter(is_weighted, base.variant.rules.strategy)  # as from a rules file
        entrants = Entrants(base, "strategy", tuple(dict.fromkeys([*named, *own])))
    count = len(entrants.names)
    if count > limits.ENTRANTS:
        raise LimitError(f"{count} entrants are beyond the limit of {limits.ENTRANTS}")
    for name in entrants.names:
        entrants.setup((name, name))
    return entrants


def _names(option: str, listed: object) -> tuple[str, ...]:
    if isinstance(listed, Iterable) and not isinstance(listed, str | bytes | Mapping):
        listed = list(listed)
    names = [Rules(**{option: [value]}).to_dict()[option] for value in split_values(listed)]
    if not names:
        raise InputError("a tournament needs entrants; name one or more")
    if "none" in names:
        raise InputError("'none' is no strategy; use 'never' for a player who does not shuffle")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"{option} {quote(name)} is entered more than once; keep one")
    return tuple(names)


def seed_for(seed: int, *purpose: object) -> int:
    """A seed of its own for each part of a run, so that the parts are independent."""
    digest = hashlib.blake2b(" ".join(map(str, (seed, *purpose))).encode(), digest_size=8)
    return int.from_bytes(digest.digest()) >> (64 - SEED_BITS)
