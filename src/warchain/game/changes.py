"""The rule sets that differ from a given one in a single option."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from warchain.errors import InputError
from warchain.game.description import sentences
from warchain.game.effect import options_in_effect
from warchain.game.options import OPTIONS
from warchain.game.question import Question
from warchain.game.rules import Rules, value_of, without_idle_options
from warchain.game.setup import Setup

# Options that add to the game, and so can simply be switched off.
_EXTRAS = ("strategy", "one-pass", "suits-ranked")
# Among the rules these sentences follow others about wars, and alone they make no sense.
_LEADS = {
    "both-short": "On running short in a war: ",
    "newest-first": "On stacking a war's cards: ",
}


class Change(NamedTuple):
    flag: str
    option: str
    before: Rules
    question: Question  # with the change made

    @property
    def setup(self) -> Setup:
        return Setup.of(self.question)

    @property
    def rules(self) -> Rules:
        return self.question.rules

    @property
    def restores_default(self) -> bool:
        return bool(value_of(self.rules, self.option) == value_of(Rules(), self.option))

    @property
    def has_effect(self) -> bool:
        return game_of(self.rules) != game_of(self.before)

    @property
    def words(self) -> str:
        # One fault takes the place of another, though their sentences are about different things.
        swaps = self.option == "fault" and "none" not in (self.before.fault, self.rules.fault)
        dropped = f"This rule is dropped: “{self.old_words}”"
        if swaps and self.new_words and self.old_words:
            return f"{self.new_words} {dropped}"
        lead = _LEADS.get(self.option, "")
        return lead + self.new_words if self.new_words else dropped

    @property
    def clause(self) -> str:
        """The change in quotes, to end a sentence, so that it is not taken for a rule in force."""
        if self.new_words:
            return f"one rule is changed to this: “{self.new_words}”"
        return f"this rule is dropped: “{self.old_words}”"

    @property
    def new_words(self) -> str:
        """The rule that it brings in, if any."""
        # A rule that is switched off is told by its own words, not by all that it had made idle.
        if self.restores_default and self.option in _EXTRAS:
            return ""
        return _only_in(self.rules, self.before, self.option)

    @property
    def old_words(self) -> str:
        """The rule that it takes away."""
        return _only_in(self.before, self.rules, self.option)


def changed_rules(question: Question) -> Iterator[Change]:
    rules = question.rules
    for name, option in OPTIONS.items():
        for value in option.values if option.compared is None else option.compared:
            switch = f"--{name}" if value else f"--no-{name}"
            flag = f"--{name} {value}" if option.placeholder else switch
            with suppress(InputError):  # the change does not suit this deck or the other rules
                changed = question.changed(**{name: value})
                if without_idle_options(changed.rules) != without_idle_options(rules):
                    yield Change(flag, name, rules, changed)


def changes_by_flag(setup: Setup) -> dict[str, Change]:
    return {change.flag: change for change in changed_rules(setup.question)}


def game_of(rules: Rules) -> frozenset[tuple[str, Any]]:
    """Equal for rules that differ only in options with no effect."""
    return frozenset(options_in_effect(_values(rules)).items())


def rule_sentences(rules: Rules) -> dict[str, str]:
    """The rules in words, by option, less the options that have no effect."""
    return sentences(_values(rules))


def _values(rules: Rules) -> dict[str, Any]:
    return {name: value_of(rules, name) for name in OPTIONS}


def _only_in(rules: Rules, others: Rules, option: str) -> str:
    """What these rules say that the others do not: of this option, or else of any."""
    theirs = rule_sentences(others)
    new = {name: text for name, text in rule_sentences(rules).items() if theirs.get(name) != text}
    return new.get(option) or " ".join(new.values())
