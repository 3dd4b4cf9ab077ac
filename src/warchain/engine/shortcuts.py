"""The shortcuts, and the rule values that each is known to play.

A shortcut is code that relies on something about the rules without calling the general round.
Each lists the values that it plays. Of an option that it does not list, it plays the default alone.
So a new option or value is kept from every shortcut until someone adds it here; the general round
plays it meanwhile, or the command refuses it by name. Tests check these claims.
"""

from typing import NamedTuple

from warchain.errors import InputError
from warchain.game.options import OPTIONS
from warchain.game.rules import Rules, value_of

ANY = "*"  # of a number or a switch

switched_off: set[str] = set()  # by name, in tests


class Shortcut(NamedTuple):
    name: str
    values: dict[str, str]  # by option, with spaces between them

    def plays(self, rules: Rules) -> bool:
        return self.name not in switched_off and not self.unplayed(rules)

    def require(self, rules: Rules) -> None:
        """For a job that nothing else can do."""
        if not self.plays(rules):
            flags = " or ".join(self.unplayed(rules)) or "any rules while it is switched off"
            raise InputError(f"{self.name} cannot play {flags}; the other commands can")

    def unplayed(self, rules: Rules) -> list[str]:
        """The flags among these rules that it does not play."""
        flags = []
        for name, option in OPTIONS.items():
            known = self.values.get(name, str(option.default))
            value = value_of(rules, name)
            for each in dict.fromkeys(value if isinstance(value, tuple) else [value]):
                # A strategy's own weights follow a colon.
                if known != ANY and str(each).partition(":")[0] not in known.split():
                    flags.append(f"--{name}" if each is True else f"--{name} {each}")
        return flags


_FIXED = {
    **dict.fromkeys(
        ["face-down", "newest-first", "low-beats-high", "suits-ranked", "ace-low"], ANY
    ),
    "pickup": "p1 p2 winner loser high low",
    "layout": "pairs piles packets blocks",
    "short": "lose draw last-card shrink reuse",
    "discard": "none reversed",
    "fault": "none war-cards-lost face-down-lost tied-cards-lost draw-to-p2",
    "both-short": "more-cards draw p1 p2",
    "on-tie": "war return discard p1 p2",
    "deciders-first": ANY,
}
_RANDOM = _FIXED | {
    "pickup": "p1 p2 winner loser high low shuffled shuffled-packets",
    "shuffle-chance": ANY,
    "discard": "none reversed shuffled",
    "strategy": "none when-out always never strong-mean weak-mean strong-aces weak-aces "
    "strong-faces weak-faces weights",
}

# Most shortcuts take it that won cards go underneath, or that a game goes on while both have cards.
_AND_ON_TOP = {"fault": f"{_FIXED['fault']} won-on-top"}
_AND_AT_ONE = {"fault": f"{_FIXED['fault']} stops-at-one-card"}
_AND_BOTH = {"fault": f"{_FIXED['fault']} won-on-top stops-at-one-card"}
# They also take it that the top card is played next.
_AND_SHUFFLED_HANDS = {"shuffle-hands": ANY}

# fast/windows.py, and fast/battles.py with marked.py: several rounds for the price of one.
WINDOWS = Shortcut("windows", _RANDOM | _AND_AT_ONE)
BATTLES = Shortcut("battles", _RANDOM | _AND_AT_ONE)

# fast/draws.py: rounds with shuffled hands, played on counts. Its wars must keep every card.
DRAWS = Shortcut("drawing from counts", _RANDOM | _AND_AT_ONE | {"shuffle-hands": "True"})
DRAWN_WARS = Shortcut(
    "wars on counts", DRAWS.values | {"on-tie": "war", "fault": "none draw-to-p2 stops-at-one-card"}
)

# encode.py: if every pick-up may be shuffled, no repeat can prove a loop, so none is looked for.
NO_REPEATS = Shortcut(
    "not looking for repeats",
    _RANDOM | _AND_AT_ONE | _AND_SHUFFLED_HANDS | {"on-tie": "war discard p1 p2"},
)

# small_batches.py: a round depends only on the cards laid in it, and on the sizes of the hands.
REMEMBERED_ROUNDS = Shortcut("remembered rounds", _FIXED | _AND_AT_ONE | {"discard": "none"})

# pattern_proof.py, game/pattern.py and certificates: rounds depend only on how cards compare.
# Only samples and single games use it under a strategy, through merges.py.
PATTERN_PROOF = Shortcut("the proof by pattern", _FIXED | _AND_BOTH | {"strategy": "none never"})

# stalemate.py: nothing can capture a card of the top rank. This is a theorem, so it is always on.
STALEMATES = Shortcut(
    "the proof by stalemate",
    _RANDOM
    | _AND_BOTH
    | _AND_SHUFFLED_HANDS
    | {"on-tie": "return", "low-beats-high": "False", "suits-ranked": "False"},
)

# `treats_seats_alike`: one game, or one state of a chain, also stands for its mirror image.
_EVEN_HANDED = {
    "fault": "none war-cards-lost face-down-lost tied-cards-lost won-on-top stops-at-one-card",
    "both-short": "more-cards draw",
    "on-tie": "war return discard",
}
MIRRORING = Shortcut("mirroring", _RANDOM | _AND_SHUFFLED_HANDS | _EVEN_HANDED)

# census/kernels/merging.py: one deal stands for all that reach the same state in the first pass.
MERGING = Shortcut("merging deals", _FIXED)

# census/simd_backend.py: many small games at once. It is built on windows and on merging.
SIMD_CENSUS = Shortcut("the SIMD census", _FIXED)

# ordered_chain.py: rounds that differ only before the pick-up have the same successors.
SHARED_SUCCESSORS = Shortcut(
    "shared successors", _RANDOM | _AND_BOTH | {"discard": "none", "strategy": "none"}
)

# odds/one_pass/: the games of one pass are counted, and none is played.
ONE_PASS = Shortcut(
    "counting one pass", _RANDOM | _AND_ON_TOP | _AND_SHUFFLED_HANDS | {"one-pass": "True"}
)

# odds/shuffled_hands/: a round's chance has a factor for each rank, so no chain is stored.
SPLIT_SOLVER = Shortcut(
    "the solver for shuffled hands",
    {
        **dict.fromkeys(["face-down", "suits-ranked", "ace-low"], ANY),
        "shuffle-hands": "True",
        "short": "lose draw last-card",
    },
)

# cycles/construction/: rounds played backward, and rounds played with unknown cards.
BACKWARD_PLAY = Shortcut("backward play", _FIXED)
PATTERN_SEARCH = Shortcut("the search for patterns", _FIXED | {"on-tie": "war discard"})

# explanations/locks.py: no war is fought in a lock, so any rule for wars will do if it keeps every
# card. The two pick-ups must also put the same seat's card first, which is checked there.
LOCK_THEOREM = Shortcut(
    "the lock theorem",
    _FIXED
    | {
        "discard": "none",
        "low-beats-high": "False",
        "fault": "none draw-to-p2",
        "on-tie": "war return",
    },
)


def treats_seats_alike(rules: Rules) -> bool:
    """Whether swapping the hands is known just to swap the results."""
    mirrored = {"p1": "p2", "p2": "p1"}.get(rules.pickup[0], rules.pickup[0])
    same_choices = mirrored == rules.pickup[1] and rules.strategy[0] == rules.strategy[1]
    return (same_choices or rules.shuffle_hands) and MIRRORING.plays(rules)
