"""The kinds of game, and which kind gets the blame when a game differs.

A game's kind is the last of its events (see `following.py`) in the order of `KINDS`. But if games
with one war differ, a game with a war and then a short hand will too, and that says nothing about
short hands. So a game counts under the first of its events that is *wrong*, if any is: one that
differs in games with no event before it that is wrong, and none after it.
"""

from collections.abc import Iterable

from warchain.engine.recording import DOUBLE_WAR, WAR

KINDS = ("no war", "one war", "double war", "one short", "both short", "loops and caps")


def wrong_events(differing: Iterable[int]) -> int:
    """The events that are wrong, given those of each game that differs.

    >>> bin(wrong_events([0b0001, 0b0101, 0b1000]))
    '0b1001'
    """
    wrong = 0
    for events in sorted(map(int, differing)):
        if events and not events & wrong:
            # Whatever is wrong with single wars is likely to be wrong with double ones.
            inherited = events & DOUBLE_WAR if wrong & WAR else 0
            wrong |= inherited or 1 << events.bit_length() - 1
    return wrong


def kind_of(events: int, wrong: int) -> int:
    """An index into `KINDS`.

    >>> KINDS[kind_of(0b0101, wrong=0)], KINDS[kind_of(0b0101, wrong=0b1001)]
    ('one short', 'one war')
    """
    blamed = events & wrong
    return (blamed & -blamed or events).bit_length()
