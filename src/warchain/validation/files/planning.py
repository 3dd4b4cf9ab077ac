"""Learning from the start of a log how it tells of its games.

"Player 1 wins!" may end a round or a game, one game may end with several lines, and a length may
come before its result or after it. Each is settled for a whole wording, by trying it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from warchain.validation.evidence.labels import P1
from warchain.validation.files.assembly import Ending, Event, Game, Plan, assembled, could_be_one
from warchain.validation.files.lines import Shape
from warchain.validation.files.outcomes import WON, Word, known_outcome
from warchain.validation.files.sentences import Kind, Scope
from warchain.validation.files.spread import Spreads
from warchain.validation.files.vocabulary import LENGTHS, MEASURES, measure_of

Head = Sequence[Event | Ending]

_ALWAYS = 0.98
_TITLES = 4  # lines in a run, which may have words of play in them
_BY_CHANCE = 1e-3
_LINES_A_ROUND = 6  # of play; results that come more often than that are of rounds


def is_win(word: Word) -> bool:
    return bool(word.text and not word.mark and (known_outcome(word.text) or P1) & WON)


def games_of(head: Head, plan: Plan) -> list[Game]:
    return [each for each in assembled([*head, Ending.CUT], plan) if isinstance(each, Game)]


def plan_for(head: Head, shapes: Sequence[Shape]) -> Plan:
    counters = Counter[str]()
    for shape in shapes:
        if counter := shape.says.counter:
            counters[counter.name] += shape.count
    plan = Plan(counter=max(counters, key=counters.__getitem__, default=None))
    runs = max(sum(isinstance(event, Ending) for event in head), 1)
    play = sum(shape.count for shape in shapes if shape.says.kind is Kind.PLAY)
    results = sum(shape.count for shape in shapes if shape.says.word)
    is_narrated = play > max(_TITLES * runs, 0.8 * results)
    plan = plan._replace(is_narrated=is_narrated, by_lengths=_lengths_alone(shapes))
    plan = plan._replace(within=_within_games(head, shapes, plan, play))
    games = games_of(head, plan)
    if _is_marked(games):
        plan = plan._replace(is_marked=True)
    else:
        wins = [game.scope for game in games if is_win(game.word)]
        pairs = _pairs(games)
        # With no bounds to go by, a weak result is trusted only if there is nothing better.
        weakest = min(max(wins, default=Scope.WEAK), Scope.BARE)
        plan = plan._replace(pairs=pairs, weakest=weakest)
    return plan._replace(before=_before(head, plan))


def _lengths_alone(shapes: Sequence[Shape]) -> frozenset[str]:
    """The line that gives each game's length, in a log that names no winner."""
    lines = Counter[str]()
    for shape in shapes:
        if shape.says.word and is_win(shape.says.word):
            return frozenset()
        roles = {measure_of(slot.role) for slot in shape.says.slots}
        if shape.says.kind is Kind.FIGURES and roles & set(LENGTHS) and roles <= set(MEASURES):
            lines[shape.wording] += shape.count
    if (games := max(lines.values(), default=0)) < 2 * _TITLES:
        return frozenset()
    return frozenset(wording for wording in lines if "@" not in wording and lines[wording] == games)


def _within_games(head: Head, shapes: Sequence[Shape], plan: Plan, play: int) -> frozenset[str]:
    """The results that are of rounds and wars. `play` counts the lines of play."""
    results = [shape for shape in shapes if shape.says.word]
    lines, scopes = Counter[str](), {shape.wording: shape.says.scope for shape in results}
    for shape in results:
        lines[shape.wording] += shape.count
    wins = {shape.wording for shape in results if shape.says.word and is_win(shape.says.word)}
    going_on = _followed_by_rounds(head, plan)
    within = {wording for wording in lines if going_on[wording] > lines[wording] / 10}
    if wins <= within:  # the counter may run on from game to game
        within = {wording for wording in within if scopes[wording] < Scope.GAME}
    if not within and _has_a_length_each(shapes, lines.total()):
        return frozenset()
    sure = {wording for wording in scopes if scopes[wording] is Scope.GAME} - within
    if not sure & wins and (rest := wins - within):
        rarest = min(rest, key=lambda wording: (-scopes[wording], lines[wording]))
        if 0.8 <= play / lines[rarest] < _LINES_A_ROUND and lines[rarest] > 20:
            return frozenset(lines.keys() - sure)
        sure.add(rarest)
    spreads = Spreads()
    games = games_of(head, plan._replace(within=frozenset(lines.keys() - sure)))
    measure = _usual_length(games, shapes)
    for game in games:
        spreads.add(game, measure)
    for wording in lines.keys() - sure:
        spread = spreads.of[wording]
        if spread.crowded > spread.gaps / 10 and spreads.fills_games(wording):
            within.add(wording)
    return frozenset(within)


def _has_a_length_each(shapes: Sequence[Shape], results: int) -> bool:
    """Whether there is about one line with a game's length for each result."""
    lines = Counter[str]()
    for shape in (shape for shape in shapes if shape.says.kind is Kind.FIGURES):
        if any(measure_of(slot.role) in LENGTHS for slot in shape.says.slots):
            lines[shape.wording] += shape.count
    return any(count >= results > 2 * _TITLES for count in lines.values())


def _followed_by_rounds(head: Head, plan: Plan) -> Counter[str]:
    """How often the counter went on rising after each result."""
    going_on, since, last = Counter[str](), list[str](), None
    for event in head:
        if isinstance(event, Ending):
            since, last = [], None
            continue
        says = event.shape.says
        if says.counter and says.counter.name == plan.counter:
            number = event.numbers[says.counter.at]
            if number != last or number == "1":  # a game may end in its first round
                rises = last is not None and last.isdecimal() and number == str(int(last) + 1)
                going_on.update(since if rises else ())
                since, last = [], number
        if says.word:
            since.append(event.shape.wording)
    return going_on


def _usual_length(games: Sequence[Game], shapes: Sequence[Shape]) -> str | None:
    lengths = {slot.name for s in shapes for slot in s.says.slots if slot.role in LENGTHS}
    names = Counter(name for game in games for name in game.measures if name in lengths)
    return max(names, key=names.__getitem__, default=None)


def _is_marked(games: Sequence[Game]) -> bool:
    """Whether runs, games' numbers or the counter part the games, so that each part has one."""
    together = [(one, two) for one, two in pairwise(games) if not two.is_apart]
    clashes = sum(not one.word.agrees(two.word) for one, two in together)
    parts = len(games) - len(together)
    wordings = {game.shape.wording for game in games if game.shape}
    is_plain = parts >= 10 or len(games) <= parts * len(wordings)
    return is_plain and clashes <= parts * (1 - _ALWAYS)


def _pairs(games: Sequence[Game]) -> frozenset[tuple[str, str]]:
    """Two wordings tell of one game if one always stands beside the other, and agrees with it."""
    wordings = [game.shape.wording if game.shape else "" for game in games]
    lines, beside, of_wins = Counter(wordings), Counter[tuple[str, str]](), set()
    for pair, (one, two) in zip(pairwise(wordings), pairwise(games), strict=True):
        if pair[0] != pair[1] and could_be_one(one, two):
            beside[pair] += 1
            of_wins |= {pair} if is_win(one.word) and is_win(two.word) else set()
    pairs = set()
    for pair, count in beside.items():
        for rare, other in (pair, pair[::-1]):
            chance = lines[other] / len(games) / (2 if pair in of_wins else 1)
            if count >= _ALWAYS * lines[rare] and chance**count < _BY_CHANCE:
                pairs.add(pair)
    return frozenset(pairs)


def _before(head: Head, plan: Plan) -> frozenset[str]:
    """The measures that more wins have if they are taken from before the result than after it."""
    first_lines: dict[str, int] = {}
    for event in (event for event in head if isinstance(event, Event)):
        for slot in event.shape.says.slots:
            first_lines.setdefault(slot.name, event.line)
    games = games_of(head, plan)
    after, before = (
        Counter(name for game in each if is_win(game.word) for name in game.measures)
        for each in (games, games_of(head, plan._replace(before=frozenset(first_lines))))
    )
    wins = max(sum(is_win(game.word) for game in games), 1)
    # Where they alternate, each way misses at most the one at an end, and the first line decides.
    return frozenset(
        name
        for name in before.keys() & first_lines.keys()
        if before[name] - after[name]
        > (1 + wins / 100) * (-1) ** (first_lines[name] < games[0].line)
    )
