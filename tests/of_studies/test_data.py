"""The tables in data/ are what the product computes, and agree with what others have published."""

import csv
import json
import math
import random
import re
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
from stored import ROOT

import warchain
from studies import __main__ as studies_command
from studies.atlas import cases

DATA = ROOT / "data"
TABLES = [
    "censuses.csv",
    "chains.csv",
    "fractions.jsonl",
    "cycles.csv",
    "periods.csv",
    "records.csv",
]
OUTCOMES = ("p1", "p2", "draw", "loop")


@cache
def read(name):
    with (DATA / name).open(newline="", encoding="utf-8") as file:
        return list(map(json.loads, file) if name.endswith(".jsonl") else csv.DictReader(file))


def case_of(row):
    return row["deck"], row["rules"]


def by_case(name):
    groups = defaultdict(list)
    for row in read(name):
        groups[case_of(row)].append(row)
    return groups


def some(rows, count):
    return random.Random(1).sample(rows, count)


def total(rows, column):
    return sum(int(row[column]) for row in rows)


@cache
def rules_of(text):
    return warchain.Rules(f"--rules {text}")


def replay(row):
    deal = warchain.Deal(f"{row['p1_hand']} / {row['p2_hand']}")
    return warchain.play(deal, rules_of(row["rules"]), deck=row["deck"])


def fraction(text):
    # By way of Decimal, since int() refuses over 4,300 digits.
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def rounds_to(number, text):
    """Whether the text is the number, to as many places as it shows."""
    return abs(number - Fraction(text)) <= Fraction(1, 2 * 10 ** len(text.partition(".")[2]))


CENSUSES = {case_of(row): row for row in read("censuses.csv")}
CHAINS = {case_of(row): row for row in read("chains.csv")}


# Recomputing


@pytest.fixture
def build(monkeypatch, tmp_path):
    """Runs `python -m studies atlas` on the given cases only, and writes to tmp_path/data."""

    def run(name="atlas", censuses=(), chains=(), samples=()):
        for kind, chosen in {"CENSUSES": censuses, "CHAINS": chains, "SAMPLES": samples}.items():
            monkeypatch.setattr(cases, kind, [cases.Case(*case) for case in chosen])
        folders = ["--out", str(tmp_path), "--keep", str(tmp_path / "keep")]
        monkeypatch.setattr(sys, "argv", ["studies", name, *folders])
        studies_command.main()

    return run


def test_a_sample_of_every_table_is_recomputed(build, tmp_path):
    small = [case for case, row in CENSUSES.items() if 100 < int(row["deals"]) < 400_000]
    looping = [case for case in small if 0 < int(CENSUSES[case]["loop"]) < 10_000]
    censuses = {*some(small, 12), *some(looping, 8), ("5x4", "standard")}
    chains = some([case for case, row in CHAINS.items() if int(row["states"]) < 1_500], 10)
    chains.sort(key=cases.CHAINS.index)
    samples = [("13x4", "standard --fault war-cards-lost")]
    build(censuses=sorted(censuses, key=cases.CENSUSES.index), chains=chains, samples=samples)
    for name in TABLES:
        lines = (DATA / name).read_bytes().splitlines(keepends=True)
        heading = [lines.pop(0)] if name.endswith(".csv") else []
        rows = zip(lines, read(name), strict=True)
        expected = [line for line, row in rows if case_of(row) in {*censuses, *chains, *samples}]
        assert expected, name
        assert (tmp_path / "data" / name).read_bytes() == b"".join(heading + expected), name


def test_a_second_build_computes_nothing(build, monkeypatch, tmp_path):
    chosen = {"censuses": [("3x4", "standard")], "chains": [("3x2", "casual")]}
    build(**chosen)
    first = [(tmp_path / "data" / name).read_bytes() for name in TABLES]
    for command in ("exact", "loops", "simulate"):
        monkeypatch.setattr(warchain, command, None)
    build(**chosen)
    assert [(tmp_path / "data" / name).read_bytes() for name in TABLES] == first


def test_an_unknown_name_is_refused(build, capsys):
    with pytest.raises(SystemExit, match="2"):
        build("altas")
    assert "counts, atlas" in capsys.readouterr().err


def test_the_tables_cover_every_case():
    assert list(CENSUSES) == cases.CENSUSES
    assert list(CHAINS) == cases.CHAINS
    assert list(by_case("records.csv")) == cases.CENSUSES + cases.SAMPLES


def test_the_bounds_of_a_large_chain_hold_a_sample():
    row = max(CHAINS.values(), key=lambda row: int(row["states"]))
    sample = warchain.simulate(row["deck"], rules_of(row["rules"]), games=100_000, rng=1)
    for name in ("p1", "draw", "mean_rounds"):
        found = getattr(sample, name)
        assert abs(found.value - float(row[name])) < found.high - found.low, name


@pytest.mark.parametrize("path", sorted(DATA.glob("5x4-*.json")), ids=lambda path: path.name)
def test_kept_censuses_agree_with_a_sample(path):
    census, games = json.loads(path.read_text("utf-8")), 200_000
    sample = warchain.simulate("5x4", census["rules"], games=games, rng=1)
    for outcome, deals in census["counts"].items():
        expected = games * deals / census["deals"]
        assert abs(sample.counts[outcome] - expected) <= 4 * math.sqrt(expected) + 1
    assert sample.mean_rounds.value == pytest.approx(census["mean_rounds"]["value"], rel=0.01)


def test_rule_sets_left_out_on_distinct_cards_repeat_another():
    twins = {"bataille": "winner", "--pickup high": "winner", "--pickup low": "loser"}
    twins["--pickup winner"] = "winner"
    for rules in {rules for _, rules in CENSUSES if ("6x1", rules) not in CENSUSES}:
        leader = next((twins[words] for words in twins if words in rules), None)
        row = CENSUSES["6x1", f"standard --pickup {leader}" if leader else "standard"]
        found = warchain.exact("6x1", rules_of(rules))
        assert found.counts == {name: int(row[name]) for name in OUTCOMES}, rules
        assert found.longest == int(row["longest"]), rules


# Every row


def test_censuses_add_up():
    for row in CENSUSES.values():
        deck, deals = warchain.Deck(row["deck"]), int(row["deals"])
        assert deals == math.factorial(deck.cards) // math.prod(map(math.factorial, deck.counts))
        assert deals == sum(int(row[name]) for name in OUTCOMES), row
        mean = Fraction(int(row["total_rounds"]), deals - int(row["loop"]))
        assert rounds_to(mean, row["mean_rounds"]), row
        assert (row["cycles"] == "0") == (row["loop"] == "0"), row


def test_chains_lie_within_their_bounds():
    for row in CHAINS.values():
        low, high = (
            {name: Fraction(float(row[f"{name}_{end}"])) for name in (*OUTCOMES, "mean_rounds")}
            for end in ("low", "high")
        )
        assert sum(low[name] for name in OUTCOMES) <= 1 <= sum(high[name] for name in OUTCOMES)
        for name in low:
            assert 0 <= high[name] - low[name] < 1e-9, row
            assert rounds_to(low[name], row[name]), row
            assert rounds_to(high[name], row[name]), row


def test_fractions_add_up_and_match_the_chains():
    rational = [case for case, row in CHAINS.items() if row["method"] == "rational"]
    assert list(by_case("fractions.jsonl")) == rational
    for row in read("fractions.jsonl"):
        exact = {name: fraction(row[name]) for name in (*OUTCOMES, "mean_rounds")}
        assert sum(exact[name] for name in OUTCOMES) == 1, case_of(row)
        bounds = CHAINS[case_of(row)]
        for name, number in exact.items():
            assert float(bounds[f"{name}_low"]) <= number <= float(bounds[f"{name}_high"]), bounds


def test_periods_add_up_to_the_censuses():
    for case, rows in by_case("periods.csv").items():
        assert total(rows, "deals") == int(CENSUSES[case]["loop"]), case
        assert total(rows, "cycles") == int(CENSUSES[case]["cycles"]), case


def test_cycles_add_up_to_the_periods():
    periods = by_case("periods.csv")
    for case, rows in by_case("cycles.csv").items():
        assert len({row["cycle"] for row in rows}) == len(rows) == total(periods[case], "cycles")
        deals = Counter()
        for row in rows:
            deals[row["period"]] += int(row["deals"])
        assert deals == {row["period"]: int(row["deals"]) for row in periods[case]}, case


def test_proved_records_are_the_maxima_of_the_other_tables():
    records, periods = by_case("records.csv"), by_case("periods.csv")
    for case, census in CENSUSES.items():
        rows = {row["record"]: row for row in records[case]}
        assert {(row["method"], row["games"]) for row in records[case]} == {
            ("census", census["deals"])
        }
        longest = rows["rounds"]
        assert longest["value"] == census["longest"], case
        assert (longest["p1_hand"], longest["p2_hand"]) == (census["p1_hand"], census["p2_hand"])
        if case in periods:
            assert int(rows["period"]["value"]) == max(int(row["period"]) for row in periods[case])


# Replaying


def test_record_deals_replay():
    for row in read("records.csv"):
        played = replay(row)
        assert len(played.deal.p1) - len(played.deal.p2) in (0, 1), row
        assert played.outcome != "undecided", row
        assert getattr(played, row["record"]) == int(row["value"]), row


def test_a_sample_of_cycles_replays():
    for row in some(read("cycles.csv"), 300):
        played = replay(row)
        assert (played.entry, played.period, played.cycle) == (0, int(row["period"]), row["cycle"])


# Published figures


def test_published_censuses():
    shared = [row for row in read("published/censuses.csv") if case_of(row) in CENSUSES]
    assert len(shared) == 30
    for row in shared:
        ours = CENSUSES[case_of(row)]
        for name in ("deals", "draw", "loop", "longest"):
            assert row[name] in ("", ours[name]), row


def test_published_numbers_of_cycles():
    """Under these rules a cycle has a mirror image, but a deal need not reach both of the pair."""
    catalogues = by_case("cycles.csv")
    rows = [row for row in read("published/censuses.csv") if row["unseated_cycles"]]
    shared = [row for row in rows if case_of(row) in catalogues]
    assert len(shared) >= 5
    for row in shared:
        pairs = set()
        for cycle in catalogues[case_of(row)]:
            mirrored = cycle | {"p1_hand": cycle["p2_hand"], "p2_hand": cycle["p1_hand"]}
            pairs.add(frozenset([cycle["cycle"], replay(mirrored).cycle]))
        assert len(pairs) == int(row["unseated_cycles"]), row


def test_published_periods():
    ours, theirs = by_case("periods.csv"), by_case("published/periods.csv")
    shared = ours.keys() & theirs.keys()
    assert len(shared) >= 7
    for case in shared:
        first, second = ({r["period"]: r["deals"] for r in rows[case]} for rows in (ours, theirs))
        assert first == second, case


def test_published_deals_replay():
    for row in read("published/deals.csv"):
        played = replay(row)
        for name in ("outcome", "rounds", "flips", "period"):
            assert row[name] in ("", str(getattr(played, name))), row


def test_published_rates_for_the_full_deck():
    @cache
    def sample(rules, holding):
        return warchain.simulate(
            rules=rules_of(rules), holding=holding or None, games=30_000, rng=1
        )

    for row in read("published/full_deck.csv"):
        if row["figure"] == "longest":  # too much a matter of luck to compare
            continue
        # The blog's figures are those of this fault, and not of the rules that it describes.
        fault = " --fault war-cards-lost" * (row["source"] == "war-card-game")
        found = sample(row["rules"] + fault, row["holding"])
        is_by_cards = row["figure"] == "p1_with_three_top_cards"
        rate = found.p1_by_top_cards[3] if is_by_cards else getattr(found, row["figure"])
        assert abs(rate.value - float(row["value"])) < rate.high - rate.low, row


# The dictionary, and the product's independence


def test_shuffled_hands_are_recomputed_for_the_smallest_deck():
    for row in by_case("shuffled_hands.csv")["24", "standard --shuffle-hands"]:
        dealing = {name: row[name] or None for name in ("holding", "hand_size")}
        found = warchain.exact(row["deck"], row["rules"], **dealing)
        for name in ("p1", "p2", "draw", "mean_rounds"):
            quantity = getattr(found, name)
            assert quantity.low <= float(row[f"{name}_high"])
            assert quantity.high >= float(row[f"{name}_low"])


def test_the_worths_of_a_decks_cards_add_up_to_nothing():
    for (deck, _), rows in by_case("shuffled_hands.csv").items():
        cards = [row for row in rows if row["hand_size"]]
        assert 4 * len(cards) == int(deck)
        least = sum(float(row["p1_low"]) - float(row["p2_high"]) for row in cards)
        most = sum(float(row["p1_high"]) - float(row["p2_low"]) for row in cards)
        assert least <= 0 <= most < 1e-8


@pytest.mark.parametrize("name", TABLES)
def test_the_dictionary_names_every_column(name):
    sections = (DATA / "README.md").read_text("utf-8").split("\n## ")
    text = "".join(each for each in sections if each.startswith((name, "Common columns")))
    for column in read(name)[0]:
        assert f"`{column}`" in text


@pytest.mark.parametrize("path", sorted(DATA.glob("published/*.csv")), ids=lambda path: path.name)
def test_published_tables_have_their_columns_and_sources_named(path):
    page, rows = (path.parent / "README.md").read_text("utf-8"), read(f"published/{path.name}")
    (line,) = (line for line in page.splitlines() if line.startswith(f"| `{path.name}`"))
    assert all(f"`{column}`" in line for column in rows[0])
    assert all(f"`{row['source']}`" in page for row in rows if "source" in row)


def test_no_cell_passes_for_a_formula_a_date_or_a_rounded_number():
    for name in filter(lambda name: name.endswith(".csv"), TABLES):
        cells = {cell for row in read(name) for cell in row.values()}
        assert not [cell for cell in cells if re.match(r"[-+=@]|.*/|\d{16,}$", cell)], name


def test_the_product_never_reads_the_atlas():
    names = [path.name for path in DATA.rglob("*") if path.suffix in (".csv", ".json", ".jsonl")]
    folder = [r"\bdata/", r"""(/ |Path\()["']data["']"""]
    telltale = re.compile("|".join([r"\batlas\b", *folder, *map(re.escape, names)]))
    for path in (ROOT / "src").rglob("*.py"):
        assert not telltale.search(path.read_text("utf-8")), path
