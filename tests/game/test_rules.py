"""Single rules of the plain definition, on cases small enough to check by eye."""

import pytest

import warchain
from warchain import Rules
from warchain.game.chance import Stream
from warchain.game.pickup import Laid, pick_up

WAR = [
    (Laid((), ("A",)), Laid((), ("B",))),
    (Laid(("a1", "a2"), ("X",)), Laid(("b1", "b2"), ("Y",))),
]


@pytest.mark.parametrize(
    ("flags", "order"),
    [
        ("--layout pairs", "A B a1 b1 a2 b2 X Y"),
        ("--layout piles", "A a1 a2 X B b1 b2 Y"),
        ("--layout packets", "A B a1 a2 b1 b2 X Y"),
        ("--layout blocks", "A B a1 a2 X b1 b2 Y"),
        ("--layout pairs --newest-first", "X Y a2 b2 a1 b1 A B"),
        ("--layout piles --newest-first", "X a2 a1 A Y b2 b1 B"),
        ("--layout packets --newest-first", "X Y a2 a1 b2 b1 A B"),
        ("--layout blocks --newest-first", "X a2 a1 Y b2 b1 A B"),
        ("--deciders-first", "X Y A B a1 b1 a2 b2"),
        ("--deciders-first --layout piles --newest-first --pickup loser", "Y X b2 b1 B a2 a1 A"),
        ("--deciders-first --fault war-cards-lost", "A B"),
        ("--pickup loser", "B A b1 a1 b2 a2 Y X"),
        ("--fault war-cards-lost", "A B"),
        ("--fault face-down-lost", "A B X Y"),
        ("--fault tied-cards-lost", "a1 b1 a2 b2 X Y"),
    ],
)
def test_pick_up_order(flags, order):
    assert pick_up(WAR, 0, Rules(flags), Stream(0)) == order.split()


@pytest.mark.parametrize(
    ("deal", "flags", "ending"),
    [
        ("5 9 / 5 2 3 4", "--face-down 2", ("p2", 1, 1, 2)),
        ("5 9 / 5 2", "--face-down 2", ("draw", 1, 1, 2)),
        ("5 9 / 5 2", "--face-down 2 --fault draw-to-p2", ("p2", 1, 1, 2)),
        ("5 9 / 5 2 3 4", "--face-down 2 --short draw", ("draw", 1, 1, 2)),
        ("5 9 / 5 2 3 4", "--face-down 2 --short last-card", ("p1", 1, 2, 2)),
        ("5 9 / 5 2 3 4", "--face-down 2 --short shrink", ("p1", 3, 4, 4)),
        ("5 / 5 2 3", "--short last-card", ("p2", 1, 1, 1)),
        ("5 / 5 2 3", "--short reuse", ("p1", 1, 2, 1)),
        ("5 / 5 2 5", "--short reuse", ("draw", 1, 2, 1)),
        ("1 2 / 3 1", "--low-beats-high", ("p1", 2, 2, 2)),
        ("5h / 5D", "--suits-ranked", ("p1", 1, 1, 1)),
        ("A / 2", "", ("p1", 1, 1, 1)),
        ("A / 2", "--ace-low", ("p2", 1, 1, 1)),
        ("9 / 2 3 4 5", "--one-pass", ("p1", 1, 1, 1)),
        ("9 5 2 3 / 2 5 9 4", "--one-pass", ("p2", 2, 3, 4)),
        ("9 5 2 3 / 2 5 9 4", "--one-pass --fault war-cards-lost", ("draw", 2, 3, 4)),
        ("2 5 9 9 / 3 5 2", "--one-pass --short last-card --strategy always", ("p2", 2, 2, 3)),
        ("5 9 / 5 2 3", "--one-pass --both-short p1", ("draw", 1, 1, 2)),
        ("5 5 / 5 5 9", "--one-pass --on-tie return --fault draw-to-p2", ("p2", 2, 2, 2)),
        ("5 5 9 / 5 5", "--one-pass --on-tie discard", ("draw", 2, 2, 2)),
        ("2 | 3 3 3 / 9", "--one-pass", ("p1", 1, 1, 1)),
    ],
)
def test_outcome_and_the_three_lengths(deal, flags, ending):
    game = warchain.play(deal, flags)
    assert (game.outcome, game.rounds, game.comparisons, game.flips) == ending


def test_a_hand_is_refilled_after_its_last_winnings_join_the_pile():
    rounds = list(warchain.play("5 6 / 1 2 3", "--discard reversed").trace())
    assert [played.after for played in rounds[:2]] == ["6 | 5 1 / 2 3", "2 6 1 5 / 3"]


def test_a_trace_replays_a_random_game_and_closes_a_loop():
    game = warchain.play("1 2 3 4 / 4 2 1 3", "casual", rng=3)
    assert len(list(game.trace())) == game.rounds
    assert list(game.trace())[-1].winner in (game.outcome, None)
    loop = list(warchain.play("1 3 5 / 2 4", "--pickup winner").trace())
    assert len(loop) == 3 + 6
    assert loop[2].after == loop[-1].after


def test_the_stream_is_splitmix64():
    assert Stream(0)._next() == 0xE220A8397B1DCDAF  # the reference generator's first output


@pytest.mark.parametrize(
    ("deal", "flags", "outcome", "rounds"),
    [
        ("3 1 / 3", "", "p1", 1),
        ("3 1 / 3", "--both-short draw", "draw", 1),
        ("3 1 / 3", "--both-short p2", "p2", 1),
        ("3 1 2 / 3", "--both-short p2", "p1", 1),  # P1 is not short
        ("3 1 / 3", "--both-short p2 --short last-card", "p1", 1),
        ("3 / 3", "--both-short p1 --short draw", "draw", 1),
        ("3 2 / 3 1", "--on-tie discard", "p1", 2),
        ("3 / 3", "--on-tie discard --fault draw-to-p2", "p2", 1),
        ("3 / 3 1", "--on-tie p2", "p2", 1),
        ("3 / 3", "--on-tie return --pickup shuffled", "loop", None),
    ],
)
def test_ties_and_both_players_short(deal, flags, outcome, rounds):
    explained = warchain.explain(deal, flags)
    assert (explained.outcome, explained.rounds) == (outcome, rounds)


def test_a_round_that_nobody_wins_is_not_p1_s():
    first = next(warchain.play("3 2 / 3 1", "--on-tie return").trace())
    assert (first.winner, first.won, first.after) == ("none", (), "2 3 / 1 3")


def test_cards_on_the_table_when_a_war_ends_the_game_are_not_lost():
    (played,) = warchain.play("7 2 / 7 3 4 5", face_down=3).trace()
    assert played.after == "2 / 3 4 5"
