"""Rule options as keywords, and `seed` for `rng`."""

import ast
import inspect
import pickle
import typing

import pytest

import warchain
import warchain.testing
from warchain import InputError, Rules
from warchain.game.options import OPTIONS
from warchain.game.rules import RuleOptions

NAMES = [name.replace("-", "_") for name in OPTIONS]
FUNCTIONS = {
    f"{module.__name__}.{name}": function
    for module in (warchain, warchain.custom, warchain.points, warchain.testing)
    for name in module.__all__
    if inspect.isfunction(function := getattr(module, name))
}


def having(parameter):
    names = [n for n, f in FUNCTIONS.items() if parameter in inspect.signature(f).parameters]
    return pytest.mark.parametrize("function", [FUNCTIONS[n] for n in names], ids=names)


def declared(function):
    """The keywords that a type checker finds behind `**`."""
    *_, rest = inspect.signature(inspect.unwrap(function)).parameters.values()
    return typing.get_args(rest.annotation)[0].__annotations__.keys()


def required(function):
    """A value for each argument that has no default."""
    values = {"step": lambda *_: None, "deck": "2x1", "against": "1,2"}
    parameters = inspect.signature(function).parameters.values()
    return [
        values.get(each.name)
        for each in parameters
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    ]


def test_type_checkers_know_every_option():
    assert list(RuleOptions.__annotations__) == NAMES


@having("rules")
def test_whatever_takes_rules_takes_options(function):
    assert set(NAMES) <= declared(function)
    with pytest.raises(InputError, match=rf"{function.__name__}\(\) .*'pikup'.* mean 'pickup'"):
        function(*required(function), pikup="high")
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.count(".") > 1])
def test_the_other_modules_refuse_a_misspelt_keyword_alike(name):
    function = FUNCTIONS[name]
    with pytest.raises(InputError, match="no keyword 'misspelt'") as refusal:
        function(*required(function), misspelt=1)
    assert isinstance(refusal.value, TypeError)


@having("rng")
def test_whatever_takes_rng_takes_seed(function):
    assert "seed" in inspect.signature(function).parameters
    with pytest.raises(TypeError, match="only one of them"):
        function(*required(function), rng=1, seed=1)


def test_a_function_with_no_chance_takes_no_seed():
    with pytest.raises(TypeError, match="no keyword 'seed'"):
        warchain.exact("3x2", seed=1)


@pytest.mark.parametrize(
    ("name", "value"), [(name, each) for name in OPTIONS for each in OPTIONS[name].values[-2:]]
)
def test_each_option_reaches_the_game(name, value):
    option = {name.replace("-", "_"): value}
    assert warchain.play("2C 3C / 4C", "bataille", **option).rules == Rules("bataille", **option)


def test_options_go_on_top_of_any_rules(tmp_path):
    (tmp_path / "mine.toml").write_text('pickup = "high"\nface-down = 2\n')
    base = Rules(pickup="high", face_down=2)
    for rules in (base, base.flags, base.to_dict(), tmp_path / "mine.toml"):
        assert warchain.play("2 / 1", rules, face_down=1).rules == Rules(pickup="high")
        assert warchain.play("2 / 1", rules=rules, face_down=1).rules == Rules(pickup="high")
    assert warchain.play("2 / 1", "maskset", strategy=None).rules.strategy == ("none", "none")


def test_options_and_seed_give_the_same_results_as_flags_and_rng():
    assert warchain.exact("3x2", pickup="shuffled") == warchain.exact("3x2", "casual")
    sample = warchain.simulate("3x2", "casual", games=50, rng=0)
    assert warchain.simulate("3x2", pickup="shuffled", games=50, seed=0) == sample
    assert warchain.play(seed=3) == warchain.play(None, rng=3)
    assert warchain.compare("3x2", ["standard"], face_down=0, seed=1).labels == (
        "standard --face-down 0",
    )


def test_an_option_at_its_default_still_overrides_a_file(tmp_path):
    file = tmp_path / "claims.toml"
    file.write_text('deck = "3x2"\nface-down = 0\npickup = "high"\ngames = 90\ndraws = 6\n')
    found = warchain.validate(file, face_down=1, seed=1)
    assert found == warchain.validate(file, "--face-down 1", rng=1)
    assert found.rules == Rules(pickup="high")


@having("rules")
def test_signature_and_docstring_are_those_in_the_source(function):
    written = inspect.unwrap(function)
    assert "__signature__" not in vars(function)
    (definition,) = ast.parse(inspect.getsource(written)).body
    assert inspect.getdoc(function) == ast.get_docstring(definition)


def test_the_defaults_in_a_signature_can_be_passed():
    bound = inspect.signature(warchain.play).bind("2 / 1", "bataille")
    bound.apply_defaults()
    assert warchain.play(*bound.args, **bound.kwargs) == warchain.play("2 / 1", "bataille")


def test_sweep_takes_a_list_of_decks():
    found = warchain.sweep(["3x2", warchain.Deck("2x2"), "3..4x1", [2, 1]], pickup="high")
    decks = ["3x2", "2x2", "3x1", "4x1", "2,1"]
    assert list(found) == [warchain.exact(deck, "--pickup high") for deck in decks]
    with pytest.raises(InputError):
        warchain.sweep([])
