"""How often `diagnose` names the rules of a program, over random mixtures of the fixed options.

Each program plays the plain definition of the game with up to four changes: rule options, a fault,
a cap or a unit. What `diagnose` names is then made into a second program, and the two are given
fresh deals. They *play the same* if they answer every one alike.

    python -m studies.benchmarks.diagnosis [--programs 200] [--first 0]
"""

import argparse
import random
import shlex
import statistics
import time
from typing import NamedTuple

import warchain
from warchain import InputError, Rules
from warchain.game.chance import Stream
from warchain.game.options import OPTIONS
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.validation.evidence.counting import BASE_UNITS, FLAGS, UNITS, read_counting

CAPS = (200, 300, 500, 750, 1_000, 2_000)
FRESH_DEALS, FRESH_ROUNDS = 400, 2_500


class Program(NamedTuple):
    """With a cap it looks for no loops, as few real programs do both."""

    rules: Rules
    counting: object
    gives_capped_length: bool = True
    most_rounds: float = float("inf")

    @classmethod
    def of(cls, flags, **settings):
        words, counting = shlex.split(flags), {}
        for name in FLAGS:
            if f"--{name}" in words:
                at = words.index(f"--{name}")
                counting[name] = words.pop(at + 1)
                del words[at]
        return cls(Rules(shlex.join(words)), read_counting(counting), **settings)

    def __call__(self, p1, p2):
        p1, p2 = [*map(str, p1)], [*map(str, p2)]
        rules, counting = self.rules, self.counting
        if len({*p1, *p2}) < 3:  # the lowest rank cannot beat the highest
            rules = Rules(rules, low_beats_high=False)
        variant = Variant.of_cards((*p1, *p2), rules)
        state = State((variant.read(p1), variant.read(p2)))
        unit = counting.unit or "rounds"
        counts, seen = dict.fromkeys((*BASE_UNITS, "completed"), 0), {state}
        for played in rounds_of(state, variant, Stream(0)):
            counts["rounds"] += 1
            counts["comparisons"] += len(played.stages)
            counts["flips"] += played.flips
            counts["completed"] += not played.unfinished
            length = counts[unit.removesuffix("+1")] + unit.endswith("+1")
            used = counts[counting.cap_unit] + (not played.outcome)
            if counting.cap and used > counting.cap:
                return self._capped(played.after), length if self.gives_capped_length else None
            if played.outcome:
                return played.outcome, length
            if played.after in seen and counting.capped_as == "loop":
                return "loop", None
            if counts["rounds"] > self.most_rounds:
                return "undecided", None
            seen.add(played.after)
        raise AssertionError("the last round has an outcome")

    def _capped(self, state):
        if self.counting.capped_as != "leader":
            return self.counting.capped_as
        p1, p2 = (len(hand + pile) for hand, pile in zip(*state, strict=True))
        return "p1" if p1 > p2 else "p2" if p2 > p1 else "draw"


def fixed_flags():
    """For each way to differ, the flags that it may give. Programs get ranks without suits."""
    ways = {}
    for name, option in OPTIONS.items():
        values = [v for v in option.values if str(v) != str(option.default)]
        flags = [f"--{name}" if value is True else f"--{name} {value}" for value in values]
        ways[name] = [each for each in flags if not Rules(each).random]
    ways["unit"] = [f"--unit {unit}" for unit in UNITS[1:]]
    ways["cap"] = [
        f"--cap {cap} --capped-as {way} --cap-unit {unit}"
        for cap in CAPS
        for way in ("loop", "draw", "p1", "p2", "leader")
        for unit in ("rounds", "rounds", *BASE_UNITS[1:])
    ]
    return {k: v for k, v in ways.items() if v and k not in ("suits-ranked", "ace-low")}


def mixture(rng):
    ways = fixed_flags()
    return " ".join(rng.choice(ways[name]) for name in rng.sample([*ways], rng.randint(1, 4)))


def fresh_deals(rng):
    """Plain shuffles, which owe nothing to the deals that `diagnose` chooses."""
    for number in range(FRESH_DEALS):
        ranks, copies = (13, 4) if number % 40 == 0 else (rng.randint(3, 6), rng.randint(1, 4))
        cards = [*range(2, 2 + ranks)] * copies
        rng.shuffle(cards)
        split = len(cards) // 2 if number % 2 == 0 else rng.randrange(1, len(cards))
        yield cards[:split], cards[split:]


def first_difference(one, other, rng):
    """A deal that the two programs answer differently, or None."""
    settings = {"gives_capped_length": False, "most_rounds": FRESH_ROUNDS}
    pair = Program.of(one, **settings), Program.of(other, **settings)
    for deal in fresh_deals(rng) if pair[0] != pair[1] else ():
        # A loop, a game cut off and called a loop, and one too long for this check are all alike.
        answers = (program(*deal) for program in pair)
        if len({each[0] in ("loop", "undecided") or each for each in answers}) > 1:
            return deal
    return None


def trial(number):
    """Whether the first candidate plays the same, whether it was called settled, and the time."""
    rng = random.Random(number)
    flags = mixture(rng)
    program = Program.of(flags, gives_capped_length=rng.random() < 0.5)
    began = time.process_time()
    try:
        found = warchain.diagnose(command=program, rng=number, jobs=1, time_limit="10min")
    except InputError as error:
        print(f"{number}: {flags}\n    refused: {error}", flush=True)
        return False, False, time.process_time() - began
    seconds = time.process_time() - began
    named = found.candidates[0].flags if found.candidates else None
    right = named is not None and not first_difference(flags, named, rng)
    verdict = ("same" if right else "WRONG") + ("" if found.settled else ", not settled")
    print(f"{number}: {flags}\n    {named}: {verdict}, {seconds:.1f} s", flush=True)
    return right, found.settled, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first program's seed")
    arguments = parser.parse_args()
    numbers = range(arguments.first, arguments.first + arguments.programs)
    right, settled, seconds = zip(*map(trial, numbers), strict=True)
    wrongly = sum(sure and not same for same, sure in zip(right, settled, strict=True))
    print(f"Named by rules that play the same: {sum(right)} of {len(right)}")
    print(f"Called the best fit: {sum(settled)}, of which wrong: {wrongly}")
    print(f"Processor seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    return sum(right) < 0.98 * len(right) or wrongly > 0


if __name__ == "__main__":
    raise SystemExit(main())
