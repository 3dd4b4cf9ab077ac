"""Your own rules: write one round as a function, and get its odds, loops and samples.

The function is called a *step*. It takes a *state* and a `Chance`, and returns the next state, or a
string that ends the game and names its *outcome*. The first state is a tuple with a hand for each
player. A hand is a tuple of ranks from 1 up, top card first. docs/python.md has a guide.

In this game the players turn up one card each, and a coin settles a tie:

>>> def step(hands, chance):
...     (first, *_), (second, *_) = hands
...     if first == second:
...         return chance.choice(["p1", "p2"])
...     return "p1" if first > second else "p2"
>>> exact(step, "3x2").outcomes["p1"].exact
Fraction(1, 2)

Only the names in `__all__` are public.

chance.py       A step's source of randomness, which records its choices and can repeat them.
game.py         Dealing, and calling a step with checks on what it does.
generators.py   Catching a step that draws from a global generator.
answers.py      `exact`, `simulate` and `loops`, which `warchain.odds.steps` works out.
"""

from warchain.custom.answers import CustomLoop, exact, loops, simulate
from warchain.custom.chance import Chance
from warchain.odds.steps.result import CustomResult

__all__ = ["Chance", "CustomLoop", "CustomResult", "exact", "loops", "simulate"]
