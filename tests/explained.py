"""Explanations that are quick to make, and the pages that show them."""

import json
from contextlib import contextmanager
from html.parser import HTMLParser

import pytest

from warchain.cycles.explanations import neighbours
from warchain.game import changes

# The changes that can take a cause away, besides those that restore a standard rule.
TESTS_OF_CAUSES = ("--pickup shuffled", "--pickup winner", "--both-short p1")


@contextmanager
def few_neighbours(*flags, decks=False):
    """Other rules and decks take most of an explanation's time, so only these are tried."""
    every = changes.changed_rules

    def few(question):
        return [each for each in every(question) if each.flag in flags or each.restores_default]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(changes, "changed_rules", few)
        if not decks:
            patch.setattr(neighbours, "smaller_decks", lambda *_: ())
        yield


def words(result):
    return " ".join(str(result).split())


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.games, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        tag, attributes = self.tags[-1] if self.tags else ("", {})
        if attributes.get("type") == "application/json" and data.strip():
            self.games.append(json.loads(data))
        elif tag not in ("script", "style"):
            self.text += data
