"""The public API is documented in numpy's style. pytest runs the examples as doctests."""

import dataclasses
import inspect
import re
import typing

import pytest

import warchain
import warchain.testing

PUBLIC = [
    getattr(module, name)
    for module in (warchain, warchain.custom, warchain.points, warchain.testing)
    for name in module.__all__
]
FUNCTIONS = list(filter(inspect.isfunction, PUBLIC))
CONSTRUCTORS = [warchain.Deck, warchain.Deal]


def sections(documented):
    """The text under each underlined heading of its own docstring."""
    _, *parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}$", inspect.cleandoc(documented.__doc__ or ""))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def listed(documented, heading):
    """The names on the `a, b : type` lines of a section."""
    lines = re.findall(r"(?m)^([\w*][\w*, ]*?)(?: :.*)?$", sections(documented).get(heading, ""))
    return {name.strip("* ") for line in lines for name in line.split(",")}


def parameters(function):
    """Their names, with the keys of `**keywords: Unpack[...]` in place of its own."""
    for name, parameter in inspect.signature(function).parameters.items():
        hint = parameter.annotation
        if parameter.kind is parameter.VAR_KEYWORD and isinstance(hint, str):
            hint = eval(hint, function.__globals__)
        if typing.get_origin(hint) is typing.Unpack:
            yield from typing.get_args(hint)[0].__annotations__
        else:
            yield name


def field_names(hint):
    """Those of a dataclass or NamedTuple, inherited ones included. Other types have none."""
    if not isinstance(hint, type):
        return ()
    if dataclasses.is_dataclass(hint):
        return [field.name for field in dataclasses.fields(hint)]
    return getattr(hint, "_fields", ())


def records():
    """The public dataclasses, their bases, and every record that their public fields can hold."""
    found, waiting = [], list(filter(inspect.isclass, PUBLIC))
    while waiting:
        hint = waiting.pop()
        waiting += typing.get_args(hint)
        if hint not in found and (names := field_names(hint)):
            found.append(hint)
            hints = typing.get_type_hints(hint)
            waiting += [*hint.__bases__, *(hints[name] for name in names if name[0] != "_")]
    return found


def name_of(documented):
    return f"{documented.__module__}.{documented.__name__}".removeprefix("warchain.")


@pytest.mark.parametrize("function", FUNCTIONS + CONSTRUCTORS, ids=name_of)
def test_every_parameter_is_described(function):
    assert inspect.signature(function).parameters.keys() <= listed(function, "Parameters")


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_every_keyword_is_described_where_the_docstring_points(function):
    described = listed(function, "Parameters")
    for name in re.findall(r"`(Question|Rules|validate)`", function.__doc__):
        other = getattr(warchain, name)
        described |= listed(other, "Parameters") | listed(other, "Attributes")
        if name == "validate":
            described |= listed(warchain.Question, "Attributes")
    assert set(parameters(function)) <= described


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_what_is_returned_is_described(function):
    assert sections(function).keys() & {"Returns", "Yields"}


@pytest.mark.parametrize("function", FUNCTIONS + CONSTRUCTORS, ids=name_of)
def test_there_is_an_example(function):
    assert ">>> " in sections(function).get("Examples", "")


@pytest.mark.parametrize("record", records(), ids=name_of)
def test_every_field_is_described(record):
    own = inspect.get_annotations(record).keys() & field_names(record)
    assert {name for name in own if name[0] != "_"} <= listed(record, "Attributes")


def test_the_search_reaches_nested_records_and_unpacked_keywords():
    assert {"Result", "TopCardOdds", "ClosedClass"} <= {each.__name__ for each in records()}
    assert "p1_by_top_cards" in parameters(warchain.validate)


def test_the_tour_names_every_function():
    names = [name for name in warchain.__all__ if getattr(warchain, name) in FUNCTIONS]
    assert [name for name in names if not re.search(rf"\b{name}\b", warchain.__doc__)] == []
