"""Why the tie rate is near one half: the lock, the race to it, the zigzag, and a blog's figures."""

import warchain
from studies.harness import Build, Table, shown
from studies.tie_rate import blog, decks, zigzag

SEED = 1
CHANGES = {
    "--suits-ranked": "No wars at all",
    "--layout piles": "After a war, all P1's cards go back before P2's",
    "--face-down 2": "Bigger wars",
    "--face-down 3": "Bigger still",
    "--pickup winner": "Both stack the high card first",
    "--shuffle-chance 1/100": "One pick-up in a hundred is shuffled",
}
JOKERS = {"13x4": "52 cards", "13x4+1": "One joker", "13x4+2": "Two jokers"}
WARS = {
    "standard": "The standard rules",
    "--face-down 0": "No card face down, `--face-down 0`",
    "bataille": "That, and the winner's card first, `--rules bataille`",
}


def changes(why: warchain.RulesExplanation) -> Table:
    rates = {change.label: change.tie for change in why.changes}
    table = [["One change", "Means", "Ties, %"]]
    for flag, meaning in CHANGES.items():
        rate = rates[flag]
        table.append([f"`{flag}`", meaning, shown(rate, 2) if rate.value else "none seen"])
    return table


def jokers(build: Build) -> None:
    games = build.size(10_000, 10)
    compared = build.compute(warchain.compare, list(JOKERS), list(WARS), games=games, rng=SEED)
    table = [["Ties, %", *JOKERS.values()]]
    for rules, words in WARS.items():
        rates = [each.tie for each in compared if each.rules == warchain.Rules(rules)]
        table.append([words, *(shown(tie, 2) if tie.value else "none seen" for tie in rates)])
    build.table(table)
    rows = [decks.record(result) for result in compared]
    build.csv("studies/tie_rate_jokers.csv", rows)
    no_face_down = next(each for each in compared if each.rules.flags == "--face-down 0")
    like_locks = sum(zigzag.seen(no_face_down).values())
    build.quotes(
        f"only {like_locks:.0%} of its 52-card games have a lock's period",
        f"Each figure is from {games:,} games",
        f"of which {sum(row['undecided'] for row in rows) or 'none'} was undecided",
    )


def locks(why: warchain.RulesExplanation) -> Table:
    table = [["Hands", "Groups", "Period", "Locked states for each", "Loops seen"]]
    for lock, mirrored in zip(why.locks, reversed(why.locks), strict=True):
        if lock.hands <= mirrored.hands:
            loops = lock.loops + (mirrored.loops if mirrored != lock else 0)
            digits, _, power = f"{lock.states:.2e}".partition("e+")
            cells = lock.groups, f"{lock.period:,}", f"{digits} × 10^{power}", loops  # noqa: RUF001
            table.append([" and ".join(map(str, lock.hands)), *cells])
    return table


def draw_passes(build: Build, why: warchain.RulesExplanation) -> None:
    with build.figure("in_turn.png", (7.5, 3.2)) as axes:
        for fate, name in {"looping": "games that loop", "ending": "games that end"}.items():
            passes = [each for each in why.passes if getattr(each, fate)]
            shares = [100 * getattr(each, fate).value for each in passes]
            axes.plot([each.number for each in passes], shares, ".-", label=name)
        axes.axhline(50, color="0.6", linestyle=":", label="tossing a coin")
        axes.set(xlabel=f"pass through the hands ({why.pass_rounds} rounds each)", ylim=(45, 100))
        axes.set(ylabel="rounds won by the\nlast round's loser, %")
        axes.legend(loc="center right")


def explain(build: Build) -> None:
    deck, games = build.size(("13x4", 100_000), ("4x4", 500))
    why = build.compute(warchain.explain, deck=deck, games=games, rng=SEED)
    build.json("studies/tie_rate_explanation.json", why.to_dict())
    build.table(changes(why), names=2)
    draw_passes(build, why)
    build.plot(why.example, "lock.png")
    build.table(locks(why))
    in_turn = sum(lock.loops for lock in why.locks)
    states = sorted(lock.states for lock in why.locks)
    first, third = why.passes[0].looping.value, why.passes[2].looping.value
    build.quotes(
        f"Of {sum(kind.loops for kind in why.kinds):,} loops examined, {in_turn:,}",
        f"from {first:.0%} in the first pass to {third:.0%} in the third",
        f"P1 plays a won pair back {why.stacking[0]}, and P2 {why.stacking[1]}",
        f"after {why.example.entry:,} rounds",
        str(why.example.deal),
        f"{states[-1]:,}",
        f"about {round(states[-1] / states[0], -2):,.0f} times as many",
        *{f"Each row is {each.games:,} games" for each in why.changes if each.label in CHANGES},
    )


def run(build: Build) -> None:
    results = decks.measure(build)
    rows = [decks.record(result) for series in results.values() for result in series]
    build.csv("studies/tie_rate.csv", rows)
    build.table(decks.table(results))
    decks.draw(build, results)
    *_, at_44, at_48, full = results[""]
    build.quotes(
        f"{shown(full.loop, 2)}% never ended, and {full.counts['draw'] or 'none'} was drawn",
        f"{full.periods.get(52, 0) / full.counts['loop']:.0%} of all loops",
        f"{at_44.tie.value:.0%} with 44 cards and {at_48.tie.value:.0%} with 48",
        f"{sum(row['undecided'] or 0 for row in rows) or 'No'} game was undecided",
    )
    zigzag.explain(build, {result.deck.ranks: result for result in results[""]})
    jokers(build)
    explain(build)
    blog.judge(build)
