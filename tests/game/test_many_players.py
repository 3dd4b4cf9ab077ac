"""The round for any number of players, typed deals for them, and what they cannot have."""

import json
from itertools import chain, islice

import pytest
from drawn import seeds
from hypothesis import given
from hypothesis import strategies as st
from stored import FORMATS

import warchain
from warchain import InputError, Question, Rules
from warchain.cli.main import run
from warchain.game import many_players
from warchain.game.chance import Stream
from warchain.game.options import OPTIONS
from warchain.game.state import State
from warchain.game.whole_game import rounds_of

RULES = st.builds(
    lambda more, **options: Rules(more, **options),
    st.sampled_from(["standard", "--discard shuffled", "--shuffle-hands"]),
    face_down=st.integers(0, 4),
    pickup=st.sampled_from(["p1", "winner", "high", "low", "shuffled"]),
    short=st.sampled_from(["lose", "last-card"]),
)
DECKS = st.lists(st.integers(2, 7), min_size=2, max_size=5)


class SortsFirst(Stream):
    """Its shuffles do not depend on the order in which a pot was gathered."""

    def shuffle(self, cards):
        cards.sort()
        super().shuffle(cards)


def random_position(question, players, stream):
    cards = list(question.variant.cards)
    stream.shuffle(cards)
    return many_players.dealt(cards, players, question.rules.shuffle_hands)


@given(DECKS, RULES, seeds)
def test_with_two_players_it_is_the_plain_round(deck, rules, seed):
    question, dealer = Question(deck, rules), Stream(seed)
    for _ in range(20):
        start = random_position(question, 2, dealer)
        plain = rounds_of(State(*start), question.variant, SortsFirst(seed))
        general = many_players.rounds_among(start, rules, SortsFirst(seed))
        for expected, played in islice(zip(plain, general, strict=True), 40):
            assert played.outcome == expected.outcome
            if not expected.outcome:  # where the cards lie at the end is of no account
                assert (played.after, played.winner) == (expected.after, expected.winner)


@given(DECKS, RULES, st.integers(3, 4), seeds)
def test_cards_leave_the_game_only_with_a_pot_that_nobody_wins(deck, rules, players, seed):
    position = random_position(Question(deck, rules), players, Stream(seed))
    for played in islice(many_players.rounds_among(position, rules, Stream(seed)), 60):
        pot = [card for down, up in played.stages for card in chain(*down.values(), up.values())]
        lost = pot if played.winner is None else []
        assert sorted(chain(lost, *chain(*played.after))) == sorted(chain(*chain(*position)))
        position = played.after


@pytest.mark.parametrize(
    ("deal", "flags", "after"),
    [
        ("5 1 2 / 3 9 / 5 4 6", "", "out / 9 / 5 3 5 1 4 2 6"),
        ("5 1 2 / 3 9 / 5 4 6", "--pickup winner", "out / 9 / 5 5 3 4 1 6 2"),
        ("5 9 / 5 1 2 / 5 3 4", "", "out / out / 5 5 5 9 1 3 2 4"),  # P1 is short
        ("5 9 / 5 1 2 / 5 3 4", "--short last-card", "5 5 5 1 3 9 2 4 / out / out"),
        ("5 9 / 5 1 2 / 3 4", "", "out / 1 2 5 5 3 9 / 4"),  # P2 is left alone
        ("5 9 / 5 / 3 4", "", "9 5 5 3 / out / 4"),  # both are short, and P1 has more
        ("5 9 / 5 8 / 3 4", "", "out / out / 4"),  # the pot leaves the game
    ],
)
def test_wars(deal, flags, after):
    assert next(warchain.play(deal, flags or "standard", players=3).trace()).after == after


def test_a_trace_has_a_column_for_each_player(capsys):
    assert run(["play", "5 9 / 5 1 2 / 5 3 4", "--players", "3", "--trace"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["1", "5", "5", "5", "war"] in lines
    assert ["(9)", "(1)", "2", "(3)", "4", "P3"] in [line[:6] for line in lines]


@given(st.sampled_from(["standard", "--pickup low", "family"]), seeds)
def test_a_game_is_what_its_trace_shows(rules, seed):
    game = warchain.play(deck="3x3", rules=rules, players=3, seed=seed)
    again = warchain.play(game.deal, rules, players=3, seed=seed)
    states = [str(game.deal), *(played.after for played in again.trace())]
    if game.outcome == "loop":
        assert states.index(states[-1]) == game.entry == len(states) - 1 - game.period
    else:
        left = [f"p{n}" for n, hand in enumerate(states[-1].split(" / "), 1) if hand != "out"]
        assert (left or ["draw"], len(states) - 1) == ([game.outcome], game.rounds)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (name, option.values[1])
        for name, option in OPTIONS.items()
        if name not in ("face-down", "discard", "shuffle-hands")
    ]
    + [("discard", "reversed"), ("pickup", "high,low"), ("hand-size", 3), ("holding", "A")],
)
def test_an_option_for_two_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=rf"--{name}\b.*warchain\.custom"):
        Question(players=3, **{name.replace("-", "_"): value})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate --players 9", "from 2 to 8"),
        ("simulate --players 1", "from 2 up"),
        ("exact --players 4 --deck 3x1", "more than the 3 cards"),
        ("simulate --players 3 --wars", "--wars"),
        ("simulate --players 3 --cap 5 --capped-as p1", "--capped-as p1"),
        ("simulate --players 3 --out games.csv", "--out"),
        ("exact --players 3 --deck 3x2 --method census", "--method"),
        ("play --players 3 --html game.html", "--html"),
        ("play 1 / 2 / 3", "--players 3"),
        ("play 1 / 2 --players 3", "3 hands"),
        ("play 1 / / 2 --players 3", "P2's hand is empty"),
        ("loops --rules FILE", "3 players"),
        ("validate --games 100 --ties 5% --rules FILE", "3 players"),
    ],
)
def test_bad_input(line, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = str(FORMATS / "rules-players-1.toml")
    assert run([file if word == "FILE" else word for word in line.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_rules_file_gives_the_deck_and_players_that_a_question_lacks():
    file = FORMATS / "rules-players-1.toml"
    assert Question(rules=file) == Question("13x4+2", "family", players=3)
    assert Question("3x2", Rules(file, face_down=0), players=2) == Question(
        "3x2", "family --face-down 0"
    )
    assert Question(rules=file, deal="1 / 2 / 3").deck.cards == 3


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("play", []),
        ("exact", []),
        ("exact --deck 3x2 --players 3", []),
        ("compare", ["results", 0]),
        ("validate --games 100k --ties 6.7%", []),
    ],
)
def test_commands_take_a_deck_from_a_rules_file(line, path, tmp_path, capsys):
    (tmp_path / "ours.toml").write_text('deck = "3x2"')
    assert run([*line.split(), "--rules", str(tmp_path / "ours.toml"), "--json"]) in (0, 1)
    answer = json.loads(capsys.readouterr().out)
    for key in path:
        answer = answer[key]
    assert answer["deck"] == "3x2"
