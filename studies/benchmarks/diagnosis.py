"""How often `diagnose` names the rules of a program, over random mixtures of the fixed options.

Each program is a plain simulator, which uses no kernel, with up to four changes: rule options, a
fault, a cap or a unit. What `diagnose` names is then made into a second program, and the two
are given fresh deals. They *play the same* if they answer every one alike.

    python -m studies.benchmarks.diagnosis [--programs 200] [--first 0]
"""

import argparse
import functools
import random
import shlex
import statistics
import time
from typing import NamedTuple

import warchain
from warchain import InputError, Rules
from warchain.game.options import OPTIONS
from warchain.game.pickup import Laid, pick_up
from warchain.game.round import ends_short
from warchain.validation.evidence.counting import BASE_UNITS, FLAGS, UNITS, read_counting

CAPS = (200, 300, 500, 750, 1_000, 2_000)
FRESH_DEALS, FRESH_ROUNDS = 400, 2_500  # a longer game is taken to loop


class Program(NamedTuple):
    """It looks for loops unless it has a cap, and calls a game that reaches it something else."""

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
        counting, seen = self.counting, set()
        unit = counting.unit or "rounds"
        counts = dict.fromkeys((*BASE_UNITS, "completed"), 0)
        for outcome, (hand1, hand2), (pile1, pile2) in rounds(self.rules, p1, p2, counts):
            if counting.cap and counts[counting.cap_unit] + (not outcome) > counting.cap:
                lead = len(hand1 + pile1) - len(hand2 + pile2)
                outcome = leader(lead) if counting.capped_as == "leader" else counting.capped_as
                if not self.gives_capped_length:
                    return outcome, None
            if outcome:
                return outcome, counts[unit.removesuffix("+1")] + unit.endswith("+1")
            if counting.capped_as == "loop":
                state = bytes([*hand1, 0, *hand2, 0, *pile1, 0, *pile2])
                if state in seen or counts["rounds"] > self.most_rounds:
                    return "loop", None
                seen.add(state)
        raise AssertionError("the last round has an outcome")


def leader(lead, draw="draw"):
    return "p1" if lead > 0 else "p2" if lead < 0 else draw


def rounds(rules, p1, p2, counts):
    """After each round, any outcome, the hands and the piles. `counts` is kept up to date."""
    hands, piles, ranks = (list(p1), list(p2)), ([], []), {*p1, *p2}
    upset = {min(ranks), max(ranks)} if rules.low_beats_high and len(ranks) > 2 else None
    takers = piles if rules.one_pass or rules.discard == "reversed" else hands
    draw, need = "p2" if rules.fault == "draw-to-p2" else "draw", rules.face_down + 1

    def lay(seat):
        if not hands[seat]:
            hands[seat].extend(reversed(piles[seat]))
            piles[seat].clear()
        return hands[seat].pop(0)

    def take(seat, cards):
        on_top = rules.fault == "won-on-top" and takers is hands
        at = 0 if on_top else len(takers[seat])
        takers[seat][at:at] = cards

    def held():
        return [len(hands[s]) + (0 if rules.one_pass else len(piles[s])) for s in (0, 1)]

    def result():
        one, two = map(len, piles) if rules.one_pass else held()
        return leader(one - two, draw)

    while True:
        up = [lay(0), lay(1)]
        stages = [((up[0],), (up[1],))]
        for unit in BASE_UNITS:
            counts[unit] += 1
        while up[0] == up[1] and rules.on_tie == "war":
            left = held()
            if (
                ending := (min(left) < need and result())
                if rules.one_pass
                else ends_short(left, rules)
            ):
                counts["flips"] += min(left)
                yield ending, hands, piles
                return
            sizes = [min(need, min(left) if rules.short == "shrink" else own) for own in left]
            stages.append(tuple(tuple(lay(s) for _ in range(sizes[s])) for s in (0, 1)))
            up = [laid[-1] if laid else old for laid, old in zip(stages[-1], up, strict=True)]
            counts["comparisons"] += 1
            counts["flips"] += sizes[0]
        counts["completed"] += 1
        if up[0] != up[1] or rules.on_tie in ("p1", "p2"):
            p2_wins = up[1] > up[0] or (up[0] == up[1] and rules.on_tie == "p2")
            winner = int(p2_wins != ({*up} == upset))
            take(winner, gathered(rules.flags, winner, *stages))
        elif rules.on_tie == "return" and not rules.one_pass:
            take(0, up[:1])
            take(1, up[1:])
        if rules.fault == "stops-at-one-card":
            one, two = (len(hands[s]) + len(piles[s]) > 1 for s in (0, 1))
            if not (one and two):
                yield leader(one - two), hands, piles
                return
        yield None if (hands[0] and hands[1]) or all(held()) else result(), hands, piles


@functools.lru_cache(10_000)
def gathered(flags, winner, *stages):
    table = [tuple(Laid(cards[:-1], cards[-1:]) for cards in stage) for stage in stages]
    return pick_up(table, winner, read_rules(flags), None)


read_rules = functools.cache(Rules)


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
        ranks, copies = (13, 4) if number % 4 == 0 else (rng.randint(3, 6), rng.randint(1, 4))
        cards = [*range(2, 2 + ranks)] * copies
        rng.shuffle(cards)
        split = len(cards) // 2 if number % 2 == 0 else rng.randrange(1, len(cards))
        yield cards[:split], cards[split:]


def first_difference(one, other, rng):
    """A deal that the two programs answer differently, or None."""
    settings = {"gives_capped_length": False, "most_rounds": FRESH_ROUNDS}
    pair = Program.of(one, **settings), Program.of(other, **settings)
    for deal in fresh_deals(rng) if pair[0] != pair[1] else ():
        if pair[0](*deal) != pair[1](*deal):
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
