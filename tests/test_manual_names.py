"""A program that follows a released manual finds every name that the manual showed."""

import dataclasses
import inspect
import re
import tomllib
import typing
from importlib import import_module

import pytest
from stored import TESTS

import warchain
from warchain.cli.main import run

NAMES = tomllib.loads((TESTS / "manual_names.toml").read_text("utf-8"))


def public(path):
    module_name, _, name = path.rpartition(".")
    module = import_module(module_name)
    assert name in module.__all__
    return getattr(module, name)


def keywords(function):
    """Its parameters, with the keys of `**options: Unpack[...]` in place of that one."""
    for name, parameter in inspect.signature(function).parameters.items():
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            yield from typing.get_args(parameter.annotation)[0].__annotations__
        else:
            yield name


@pytest.mark.parametrize("path", NAMES["keywords"])
def test_keywords(path):
    assert set(NAMES["keywords"][path].split()) <= set(keywords(public(path)))


def test_rule_options():
    assert set(NAMES["rule options"].split()) <= set(keywords(warchain.exact))


@pytest.mark.parametrize("path", NAMES["attributes"])
def test_attributes(path):
    kind = public(path)
    names = set(dir(kind))
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    assert set(NAMES["attributes"][path].split()) <= names


@pytest.mark.parametrize("command", NAMES["flags"])
def test_flags(command, capsys):
    assert run([*command.split(), "--help-all"]) == 0
    listed = re.findall(r"(?m)(?:^  |, )(--[a-z][a-z0-9-]*)", capsys.readouterr().out)
    assert set(NAMES["flags"][command].split()) <= set(listed)
