"""One question, read from one table, reaches every result whole."""

import dataclasses
import json
import pickle

import pytest

import warchain
from warchain import InputError, Question
from warchain.cli.main import run
from warchain.game.question import (
    CAPPING,
    COUNTING,
    DEALING,
    PARAMETERS,
    SEATING,
    DealingOptions,
    OddsOptions,
    PlayOptions,
)
from warchain.game.rules import RuleOptions
from warchain.game.setup import Setup
from warchain.parsing import keyword_of
from warchain.result import QuestionFields, Result

DEALT = {"holding": "2", "hand_size": 3}
EVERYTHING = DEALT | {"cap": 9, "capped_as": "leader", "wars": True, "seconds_a_round": 2.5}


def keywords(names):
    return set(map(keyword_of, names))


def test_the_classes_written_for_type_checkers_match_the_table():
    assert {each.name for each in dataclasses.fields(Question)} == {"rules"} | keywords(PARAMETERS)
    for typed, names in [
        (DealingOptions, DEALING),
        (PlayOptions, SEATING + DEALING + CAPPING),
        (OddsOptions, SEATING + DEALING + CAPPING + COUNTING),
    ]:
        assert typed.__annotations__.keys() - RuleOptions.__annotations__ == keywords(names)
    assert keywords(DEALING) <= QuestionFields.__annotations__.keys() & Result.__annotations__


def test_a_question_is_a_frozen_value():
    question = Question("3x2", "casual", holding=[3, 1], cap="1k")
    same = Question([2, 2, 2], pickup="shuffled", holding="1 3", cap=1000, capped_as="undecided")
    assert {question} == {same, pickle.loads(pickle.dumps(question)), eval(repr(question))}
    with pytest.raises(dataclasses.FrozenInstanceError):
        question.cap = 1


def test_a_change_keeps_the_rest_and_is_checked():
    question = Question("3x2", **EVERYTHING)
    assert question.changed(face_down=0) == Question("3x2", "--face-down 0", **EVERYTHING)
    with pytest.raises(InputError, match="--hand-size 3"):
        question.changed(deck="3x1")


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("exact", EVERYTHING),
        ("play", DEALT | {"cap": 9}),
        ("chain", DEALT),
        ("export", DEALT),
    ],
)
def test_a_result_has_its_question(name, asked):
    result = getattr(warchain, name)(deck="2x2", pickup="high", **asked)
    assert result.question == Question("2x2", pickup="high", **asked)


def test_each_row_of_a_table_has_its_question():
    expected = [Question(deck, **EVERYTHING) for deck in ("2x2", "3x2")]
    for rows in (warchain.sweep("2..3x2", **EVERYTHING), warchain.compare("2..3x2", **EVERYTHING)):
        assert [row.question for row in rows] == expected


def test_flags_ask_the_same_question_as_keywords(capsys):
    flags = "--holding 2 --hand-size 3 --cap 9 --capped-as leader --wars --seconds-a-round 2.5"
    assert run(["exact", "--deck", "2x2", "--json", *flags.split()]) == 0
    assert json.loads(capsys.readouterr().out) == warchain.exact("2x2", **EVERYTHING).to_dict()


def test_a_function_refuses_the_parameters_that_it_would_ignore():
    with pytest.raises(TypeError, match="'cap'"):
        warchain.loops("3x2", cap=5)


def test_an_unknown_chance_stays_unknown():
    question = Question("2x2", shuffle_chance="p")
    assert warchain.exact("2x2", shuffle_chance="p").question == question
    with pytest.raises(InputError, match="--shuffle-chance p"):
        Setup.of(question)


def test_a_cap_can_be_taken_away():
    assert Question("3x2", cap=5, capped_as="leader").changed(cap=None) == Question("3x2")
