"""The rules in plain English: in full, and in brief."""

from collections.abc import Callable, Mapping
from typing import Any

from warchain.game.effect import options_in_effect
from warchain.game.options import MAIN_OPTIONS, OPTIONS, SYMBOL, flag_text, read_option
from warchain.game.weights import PREFIX, is_weighted

Values = Mapping[str, Any]  # of the options that have an effect

_OPENING = "In each round, players P1 and P2 turn up their top cards, and the higher card wins."

_PICKUPS = {
    "p1": "with P1's card first",
    "p2": "with P2's card first",
    "winner": "with the winner's card first",
    "loser": "with the loser's card first",
    "high": "from the highest to the lowest",
    "low": "from the lowest to the highest",
    "shuffled": "in random order",
    "shuffled-packets": "in groups, each shuffled: the face-up pairs and the face-down cards",
}
_DISCARDS = {
    "none": "Won cards go under the hand.",
    "shuffled": "Won cards wait on a pile, which is shuffled and becomes the hand when the hand "
    "runs out.",
    "reversed": "Won cards wait on a pile, which becomes the hand, last card first, when the hand "
    "runs out.",
}
_ONE_PASS = (
    "Won cards are set aside, and never played. The game ends as soon as a player cannot lay all "
    "the cards that are needed. Whoever has won more cards wins, and equal numbers draw."
)
_BOTH_SHORT = {
    "more-cards": "whoever has more cards wins, and equal numbers draw",
    "draw": "the game is a draw",
    "p1": "P1 wins the game",
    "p2": "P2 wins the game",
}
_MEASURES = {
    "mean": "mean rank",
    "aces": "share of cards of the top rank",
    "faces": "share of high cards (J, Q, K and A in the usual deck)",
}
_STRATEGIES = {
    "when-out": "shuffles their hand, having put their pile under it if it is too small",
    "always": "shuffles their pile and hand together",
    "never": "puts their pile under their hand if it is too small, without shuffling",
    **{
        f"{when}-{measure}": f"shuffles their pile and hand together {word} the hand has a higher "
        f"{what} than the pile, and otherwise puts the pile under the hand if that is too small"
        for when, word in (("strong", "if"), ("weak", "unless"))
        for measure, what in _MEASURES.items()
    },
}


def _war(values: Values) -> str:
    count = values["face-down"]
    down = f"lays {count:,} card{'' if count == 1 else 's'} face down and " if count else ""
    return (
        f"In a war each player {down}turns up another card, and does so again if those are equal."
    )


def _pickup(values: Values) -> str:
    p1, p2 = (_PICKUPS[order] for order in values["pickup"])
    if p1 == p2:
        return f"Won cards are stacked {p1}."
    return f"Cards that P1 wins are stacked {p1}, and those that P2 wins, {p2}."


def _shuffle_chance(values: Values) -> str:
    chance = values["shuffle-chance"]
    if chance == 0:
        return ""
    text = f"an unknown chance {SYMBOL}" if chance == SYMBOL else f"a chance of {chance}"
    return f"Each time, there is {text} that the cards won are shuffled instead."


def _strategy(values: Values) -> str:
    if values["strategy"][0] == "none":
        return ""
    p1, p2 = map(strategy_action, values["strategy"])
    acts = f"each player {p1}" if p1 == p2 else f"P1 {p1}; and P2 {p2}"
    return (
        "Won cards wait on their owner's pile. "
        f"Whenever either hand is too small for the next cards to be laid, {acts}."
    )


def strategy_action(strategy: str) -> str:
    """What a player with this strategy does, as the rest of a sentence."""
    if not is_weighted(strategy):
        return _STRATEGIES[strategy]
    weights, _, threshold = strategy.removeprefix(f"{PREFIX}:").partition("@")
    return (
        f"weighs the ranks, lowest first, as {weights.replace(':', ', ')}, shuffles their pile and "
        f"hand together if the hand's mean weight less the pile's is above {threshold}, and "
        "otherwise puts the pile under the hand if that is too small"
    )


def _both_short(values: Values) -> str:
    lack = "too few" if values["short"] == "lose" else "none"
    return f"If both have {lack}, {_BOTH_SHORT[values['both-short']]}."


def _discard(values: Values) -> str:
    if values["shuffle-hands"]:
        return "Won cards join the hand."
    if values.get("fault") == "won-on-top":
        return "Won cards go on top of the hand, and so are played next."
    return _DISCARDS[values["discard"]]


def _ending(values: Values) -> str:
    stops = values.get("fault") == "stops-at-one-card"
    early = (
        "A player who has one card or none after a round loses, and if both do, the game is a draw."
    )
    if values["one-pass"]:
        return f"{_ONE_PASS} {early} Won cards count towards that." if stops else _ONE_PASS
    if stops:
        return early
    both = " If both have none, the game is a draw." if values.get("on-tie") == "discard" else ""
    return f"A player who has no cards left loses.{both}"


# Each option's sentence, by its value or from a function, in the order in which they are read.
_WORDS: dict[str, Mapping[Any, str] | Callable[[Values], str]] = {
    "ace-low": {False: "", True: "Aces are low."},
    "low-beats-high": {False: "", True: "The deck's lowest rank beats its highest."},
    "suits-ranked": {
        False: "",
        True: "Between equal ranks the higher suit wins: clubs are lowest, then diamonds, hearts "
        "and spades.",
    },
    "on-tie": {
        "war": "Equal cards start a war.",
        "return": "Equal cards go back to their owners, as if each had won their own.",
        "discard": "Equal cards both leave the game.",
        "p1": "P1 wins a round with equal cards.",
        "p2": "P2 wins a round with equal cards.",
    },
    "face-down": _war,
    "fault": {
        "none": "",
        "war-cards-lost": "All but the first two cards of a war leave the game.",
        "face-down-lost": "The face-down cards leave the game.",
        "tied-cards-lost": "The equal face-up cards leave the game.",
        "draw-to-p2": "Wherever these rules give a draw, P2 wins instead.",
        "won-on-top": "",  # in the words of `_discard`
        "stops-at-one-card": "",  # in the words of `_ending`
    },
    "pickup": _pickup,
    "layout": {
        "pairs": "After a war, the two players' cards alternate.",
        "piles": "After a war, all of one player's cards come before the other's.",
        "packets": "Each step of a war is stacked as one player's face-down cards, the other's, "
        "and the face-up pair.",
        "blocks": "Each step of a war is stacked as one player's cards, then the other's.",
    },
    "newest-first": {
        False: "Earlier cards come before later ones.",
        True: "Later cards come before earlier ones.",
    },
    "deciders-first": {
        False: "",
        True: "The two cards that decided a war are then moved to the front.",
    },
    "shuffle-chance": _shuffle_chance,
    "discard": _discard,
    "strategy": _strategy,
    "shuffle-hands": {False: "", True: "Both hands are shuffled before every round."},
    "short": {
        "lose": "A player with too few cards for a war loses.",
        "draw": "If either player has too few cards for a war, the game is a draw.",
        "last-card": "A player with too few cards for a war lays them all, the last face up, and "
        "one with none loses.",
        "shrink": "If a player has too few cards for a war, both lay only that many, the last face "
        "up, and one with none loses.",
        "reuse": "A player with too few cards for a war lays them all, the last face up, and one "
        "with none uses their last face-up card again.",
    },
    "both-short": _both_short,
    "one-pass": _ending,
}


# For an option that each entrant of a contest sets: a value that idles no other, and its sentence.
_VARIED = {
    "pickup": ("p1", "Each player stacks them in their own order."),
    "strategy": (
        "never",
        "Won cards wait on their owner's pile. Whenever either hand is too small for the next "
        "cards to be laid, each player's strategy says whether to shuffle.",
    ),
}


# The sentences that differ with more than two players.
_AMONG_MANY: dict[str, Mapping[Any, str] | str] = {
    "round": "In each round, everyone who has cards turns one up, and the highest card wins.",
    "on-tie": "Those who tie for the highest card go to war.",
    "layout": "The other cards follow round the table, a turn at a time.",
    "shuffle-hands": "All hands are shuffled before every round.",
    "short": {
        "lose": "A player with too few cards for a war leaves it, and their cards join those on "
        "the table. If that is everyone in the war, a single one who has the most cards stays.",
        "last-card": "A player with too few cards for a war lays them all, the last face up, and "
        "one with none leaves the war.",
    },
    "both-short": "If nobody is left in a war, the cards on the table leave the game.",
    "one-pass": "A player with no cards is out, and the last one with cards wins. If nobody has "
    "any, the game is a draw.",
}


def describe(options: Mapping[str, Any], varied: str | None = None, players: int = 2) -> str:
    """One paragraph on these checked values."""
    parts = sentences(options, varied)
    if players > 2:
        for name in parts.keys() & _AMONG_MANY:
            words = _AMONG_MANY[name]
            parts[name] = words if isinstance(words, str) else words[options[name]]
    return " ".join(parts.values())


def sentences(options: Mapping[str, Any], varied: str | None = None) -> dict[str, str]:
    """The parts of that paragraph, by option. Every option in `OPTIONS` must have words here."""
    if varied:
        options = {**options, varied: (_VARIED[varied][0],) * 2}
    values = options_in_effect(options)
    parts = {"round": _OPENING}
    for name in sorted(OPTIONS, key=list(_WORDS).index):
        if name == "pickup":
            parts["pot"] = "The round's winner takes the cards on the table."
        if name == varied:
            parts[name] = _VARIED[name][1]
        elif name in values:
            words = _WORDS[name]
            parts[name] = words(values) if callable(words) else words[values[name]]
    return {name: text for name, text in parts.items() if text}


def _brief_war(count: int) -> str:
    return f"{count or 'no'} card{'' if count == 1 else 's'} face down in a war"


def _brief_pickup(orders: tuple[str, str]) -> str | None:
    return _BRIEF_PICKUPS.get(orders[0]) if orders[0] == orders[1] else None


_BRIEF_PICKUPS = {
    "p1": "P1's card picked up first",
    "p2": "P2's card picked up first",
    "winner": "the winner's card picked up first",
    "loser": "the loser's card picked up first",
    "high": "won cards sorted, highest first",
    "low": "won cards sorted, lowest first",
    "shuffled": "won cards shuffled",
    "shuffled-packets": "won cards shuffled in groups",
}
# A few words for an option's value. One that has none is shown as its flag.
_PHRASES: dict[str, Callable[[Any], str | None]] = {
    "face-down": _brief_war,
    "pickup": _brief_pickup,
    "newest-first": {True: "later cards first"}.get,
    "shuffle-chance": "a chance {} of shuffling them".format,
    "short": {
        "lose": "running short in a war loses",
        "draw": "running short in a war draws",
        "last-card": "a short hand's last card fights",
        "shrink": "a war shrinks to fit a short hand",
    }.get,
    "discard": "won cards wait on a pile, which is {}".format,
    "low-beats-high": {True: "the lowest rank beats the highest"}.get,
    "suits-ranked": {True: "suits decide equal ranks"}.get,
    "ace-low": {True: "aces low"}.get,
    "on-tie": {
        "return": "equal cards go back",
        "discard": "equal cards leave the game",
        "p1": "P1 wins equal cards",
        "p2": "P2 wins equal cards",
    }.get,
    "one-pass": {True: "one pass through the hands"}.get,
    "shuffle-hands": {True: "hands shuffled before every round"}.get,
}


def summarise(options: Mapping[str, Any], varied: str | None = None) -> str:
    """A phrase for each of the main options, and for each other that changes the standard game."""
    if varied:
        options = {**options, varied: (_VARIED[varied][0],) * 2}
    phrases = []
    for name, value in options_in_effect(options).items():
        default = read_option(name, OPTIONS[name].default)[1]
        if name != varied and (name in MAIN_OPTIONS or default not in (value, options[name])):
            phrase = _PHRASES[name](value) if name in _PHRASES else None
            phrases.append(phrase or flag_text(name, value))
    return "; ".join(phrases)
