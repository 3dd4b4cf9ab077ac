"""`compare` with changes of rule, smaller decks and ranges."""

import pytest

import warchain
from warchain import InputError, LimitError, Question
from warchain.game.changes import changed_rules, game_of
from warchain.odds.compared_rows import compared_rows


def rows_for(deck, rules="family", **parameters):
    return compared_rows([(rules, warchain.Rules(rules))], [deck], parameters, changes=True)


def test_every_change_that_explain_tries_is_there_once():
    rows = [row for row in rows_for("52+2") if row.question.deck == warchain.Deck("52+2")]
    asked = Question("52+2", "family")
    games = {game_of(asked.rules), *(game_of(change.rules) for change in changed_rules(asked))}
    assert {game_of(row.question.rules) for row in rows} == games
    assert len(rows) == len(games)
    assert all(row.question == Question("52+2", row.label) for row in rows)


@pytest.mark.parametrize(
    ("deck", "smaller"),
    [
        ("52+2", ["13x4", "48+2", "44+2", "40+2", "36+2", "32+2"]),
        ("16", ["12", "8"]),
        ("4,3,2,1", ["3,2,1", "2,1"]),
    ],
)
def test_smaller_decks(deck, smaller):
    decks = [str(row.question.deck) for row in rows_for(deck)]
    assert [each for each in decks if each != decks[0]] == smaller


def test_rows_are_sorted_by_mean_length():
    compared = warchain.compare("2,2,1", players=3, changes=True)
    means = [result.mean_rounds for result in compared]
    assert means == sorted(means)
    for label, result in zip(compared.labels, compared.results, strict=True):
        assert result.question == Question(result.deck, label, players=3)
    assert compared.labels[compared.changes.index(None)] == "standard"
    assert len(warchain.plot(compared).axes[0].patches) == len(means)


def test_a_range_of_hand_sizes():
    compared = warchain.compare("3x2", hand_size="2..4")
    assert compared.results == tuple(warchain.exact("3x2", hand_size=n) for n in (2, 3, 4))
    assert compared.labels[0] == "standard --hand-size 2"


@pytest.mark.parametrize(
    ("sizes", "error"),
    [("4..2", InputError), ("0..2", InputError), ("2..6", InputError), ("1..999999", LimitError)],
)
def test_a_bad_range_is_refused(sizes, error):
    with pytest.raises(error):
        warchain.compare("3x2", hand_size=sizes)


def opening(compared):
    return " ".join(str(compared).split("\n\n")[0].split())


def test_a_change_within_the_luck_of_a_sample_is_not_recommended():
    usual, lucky, shorter = (
        warchain.simulate(deck, "family", players=3, games=50, rng=seed)
        for deck, seed in (("16", 1), ("16", 2), ("8", 1))
    )
    lucky, usual = sorted((lucky, usual), key=lambda result: result.mean_rounds.value)
    compared = warchain.CompareResult(
        results=(shorter, lucky, usual),
        labels=("shorter", "lucky", "usual"),
        changes=("Fewer cards.", "Only the seed.", None),
        seed=1,
    )
    assert "1. shorter" in opening(compared)
    assert "lucky" not in opening(compared)


@pytest.mark.parametrize(
    ("capped_as", "ended"), [("undecided", "end within 2 rounds"), ("draw", "end or reach the cap")]
)
def test_means_under_a_cap_say_which_games_they_are_over(capped_as, ended):
    options = {"players": 3, "cap": "10s", "capped_as": capped_as}
    compared = warchain.compare("2,2,1", changes=True, **options)
    assert f"means are of the games that {ended}." in opening(compared)
    assert ("did not end before the cap" in opening(compared)) == (capped_as == "undecided")
    for each in (compared, warchain.compare("2,2,1", **options)):
        title = warchain.plot(each).axes[-1].get_title(loc="left")
        assert " ".join(title.split()).endswith(ended)
