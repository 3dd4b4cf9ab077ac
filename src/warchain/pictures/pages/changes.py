"""The tie rates with one rule changed, each with its new rule in words and a bar."""

import re
from collections.abc import Sequence
from html import escape

from warchain.explanations.neighbours import changed_rules
from warchain.explanations.result import RulesExplanation, TieRate, own_rate
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.pictures.pages.document import flags
from warchain.result import counted
from warchain.support.digits import known_text, value_text

_KEY = (
    '<ul class="key"><li class="loop">games that never end</li><li class="draw">draws</li>'
    "<li>games with a winner</li></ul>"
)


def changes_list(result: RulesExplanation, changes: Sequence[TieRate]) -> str:
    """These changes, after the rules as they are."""
    setup = set_up(result.deck, result.rules, None, result.holding, result.hand_size)
    changed = {flag: other.variant.rules for flag, other in changed_rules(setup)}
    items = [_item("<b>The rules as they are.</b>", own_rate(result))]
    for change in changes:
        words = _difference(result.rules, changed[change.label])
        items.append(_item(f"{escape(words)} {flags(change.label)}", change))
    return f'<ul class="changes">{"".join(items)}</ul>{_KEY}'


def _difference(old: Rules, new: Rules) -> str:
    """What the new rules say that the old do not.

    >>> _difference(Rules(), Rules(pickup="low"))
    'Won cards are stacked from the lowest to the highest.'
    >>> _difference(Rules(on_tie="p1", low_beats_high=True), Rules(on_tie="p1"))
    "This no longer holds: The deck's lowest rank beats its highest."
    """
    before, after = _sentences(old), _sentences(new)
    if added := [sentence for sentence in after if sentence not in before]:
        return " ".join(added)
    dropped = " ".join(sentence for sentence in before if sentence not in after)
    return f"This no longer holds: {dropped}" if dropped else "This makes no difference here."


def _sentences(rules: Rules) -> list[str]:
    return re.split(r"(?<=\.) ", rules.describe())


def _item(html: str, rate: TieRate) -> str:
    share = value_text(rate.tie, percent=True) if rate.tie.value else "0%"
    known = known_text(rate.tie, percent=True)
    if rate.games:
        known = f"95% interval {known}; {counted(rate.games, 'game')}"
        known += f", of which {rate.undecided:,} were stopped undecided" * bool(rate.undecided)
    else:
        known = f"proved to be {known}" if rate.tie.exact is None else f"exactly {known}"
    bars = "".join(
        f'<i class="{kind}" style="width: {width:.2%}"></i>'
        for kind, width in (("loop", rate.loop.value), ("draw", rate.tie.value - rate.loop.value))
    )
    at_least = "at least " * bool(rate.undecided)
    return (
        f"<li><span>{html}</span><span>No winner: <b>{at_least}{share}</b>"
        f'<span class="bar">{bars}</span><small>{escape(known)}</small></span></li>'
    )
