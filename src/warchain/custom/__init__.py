"""Your own rules: write one round as a function, and get its odds, loops and samples.

The function is called a *step*. It takes a *state* and a `Chance`, and returns the next state, or a
string that ends the game and names its *outcome*. The first state is a tuple with a hand for each
player. A hand is a tuple of ranks from 1 up, top card first. docs/custom.md is the guide.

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
exploring.py    The chain of all states that the deals can reach.
solving.py      `exact` and `loops`, from that chain.
sampling.py     `simulate`.
result.py       What those three return.
"""

from warchain.custom.chance import Chance
from warchain.custom.result import CustomLoop, CustomResult
from warchain.custom.sampling import simulate
from warchain.custom.solving import exact, loops

__all__ = ["Chance", "CustomLoop", "CustomResult", "exact", "loops", "simulate"]
