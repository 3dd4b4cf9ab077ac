"""Which decks the atlas covers under which rules. Raise a number to go further."""

from typing import NamedTuple

import warchain


class Case(NamedTuple):
    """A deck under a rule set. `rules` is what follows `--rules`: a preset, then any flags.

    Bare flags would do for warchain, but a spreadsheet takes a leading dash for a formula.
    """

    deck: str
    rules: str

    @property
    def flags(self) -> str:
        return f"--rules {self.rules}"

    @property
    def columns(self) -> dict[str, str]:
        return {"deck": self.deck, "rules": self.rules}


# The most ranks N in the decks Nx1, Nx2, Nx3 and Nx4. Distinct cards make no wars, so a rule set
# that would only repeat another there has 0.
FIXED = {
    "standard": (12, 7, 5, 5),
    "bataille": (0, 7, 4, 5),
    "codingame": (0, 7, 5, 4),
    "standard --pickup p2": (10, 6, 4, 4),
    "standard --pickup winner": (14, 7, 5, 4),
    "standard --pickup loser": (14, 6, 4, 4),
    "standard --pickup high": (0, 6, 4, 4),
    "standard --pickup low": (0, 6, 4, 4),
    "standard --face-down 0": (0, 6, 4, 4),
    "standard --face-down 0 --pickup high": (0, 7, 4, 5),
    "standard --face-down 3": (0, 6, 4, 4),
    "standard --face-down 3 --pickup winner": (0, 6, 4, 4),
    "standard --layout piles": (0, 6, 4, 4),
    "standard --layout piles --pickup winner": (0, 6, 4, 4),
    "standard --short draw": (0, 6, 4, 4),
    "standard --short last-card": (0, 6, 4, 4),
    "standard --short shrink": (0, 6, 4, 4),
    "standard --short reuse": (0, 6, 4, 4),
    "standard --discard reversed": (10, 6, 4, 4),
    "standard --low-beats-high": (10, 6, 4, 4),
    "standard --fault war-cards-lost": (0, 6, 4, 4),
}
RANDOM = {
    "casual": (9, 6, 4, 4),
    "maskset": (8, 5, 3, 3),
    "casual --face-down 0": (0, 5, 3, 3),
    "casual --face-down 3": (0, 5, 3, 3),
    "casual --low-beats-high": (8, 5, 3, 3),
    "casual --fault war-cards-lost": (0, 5, 3, 3),
    "standard --shuffle-chance 0.01": (7, 4, 3, 2),
    "standard --discard shuffled": (9, 6, 4, 4),
}

# These censuses take so long that their whole results are kept in data/, and read from there.
SAVED_CENSUSES = {
    Case("5x4", "standard"): "5x4-standard.json",
    Case("5x4", "bataille"): "5x4-bataille.json",
    Case("5x4", "standard --face-down 0 --pickup high"): "5x4-high.json",
}

MOST_DEALS_FOR_CYCLES = 10**9  # the largest census that is run again to list its cycles
MOST_CYCLES_OF_A_PRESET, MOST_CYCLES_OF_A_VARIANT = 5_000, 1_000  # for a case to be in cycles.csv
MOST_LOOPS_FOR_ENTRY = 500_000  # the most looping deals that are played to find the longest entry

SAMPLE_GAMES, SAMPLE_SEED = 100_000, 1


def _cases(ranks_by_rules: dict[str, tuple[int, int, int, int]]) -> list[Case]:
    return [
        Case(f"{ranks}x{copies}", rules)
        for rules, most_ranks in ranks_by_rules.items()
        for copies, most in enumerate(most_ranks, 1)
        for ranks in range(3 if warchain.Rules(f"--rules {rules}").low_beats_high else 2, most + 1)
    ]


CENSUSES, CHAINS = _cases(FIXED), _cases(RANDOM)
# With P1's card first and none face down, most 52-card games are too long to sample.
SAMPLES = [Case("13x4", rules) for rules in FIXED if rules != "standard --face-down 0"]

# What `--quick` builds instead.
QUICK_CENSUSES = [Case("3x4", "standard")]
QUICK_CHAINS = [Case("3x2", "casual")]
QUICK_SAMPLES = [Case("4x4", "standard")]
