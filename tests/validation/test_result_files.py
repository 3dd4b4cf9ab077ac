"""Other simulators' files, in the shapes in which they come."""

import csv
import gzip
import io
import json
import random
import sys
import zipfile

import pytest
from evidence import evidence_in
from simulators import shuffle, war

import warchain
from warchain import InputError, limits, validate
from warchain.validation.evidence import games as kept_games

GAMES = "game,winner,rounds\n1,p1,12\n2,p2,1040\n3,loop,\n4,p1,7\n"
QUICK = {"reference_games": 12_000}
TOTALS = "games,p1 wins,p2 wins,ties,mean rounds\n34650,15305,16021,9.6%,1234.5\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="results.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def read(path, **inputs):
    """Counts by label, and lengths, of each run."""
    with evidence_in(path, **inputs) as evidence:
        return [
            (
                run.games,
                {rate.label: (rate.low, rate.high) for rate in run.rates if rate.top is None},
                [(each.units[0], each.mean, each.seen) for each in run.lengths],
            )
            for run in evidence.runs
        ]


RECORDS = [
    {"winner": w, "rounds": n} for w, n in [("p1", 12), ("p2", 1040), ("loop", None), ("p1", 7)]
]

ROWS = [["winner", "rounds"], *(list(record.values()) for record in RECORDS)]


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in parts.items():
            packed.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def xlsx(**sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="a/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": '<Relationships><Relationship Id="a" Target="xl/workbook.xml" '
        'Type="a/relationships/officeDocument"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="r"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(parts)


def ods(rows):
    def cell(value):
        kind = "string-value" if isinstance(value, str) else "value"
        held = "" if value is None else f'office:{kind}="{value}"'
        return f"<table:table-cell {held}/>"

    data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Games">{data}</table:table>',
        }
    )


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(GAMES.encode("utf-16"), mtime=0),
        xlsx(Notes=[["Played on Monday"]], Empty=[], Games=[["My games"], [], *ROWS]),
        ods(ROWS),
        "winner,rounds,log\np1,12," + "x" * 140_000 + "\np2,1040,\nloop,,\np1,7,\n",
        "run,winner,rounds\n# a, plain, comment\n#1 new,p1,12\nmean,p2,1040\nc,loop,\nd,p1,7\n",
        "winner,rounds,count\np1,12,1\np2,1040,1\ndraw,9,0\nloop,,1\np1,7,1\nTotal,,4\n",
        json.dumps({"columns": ROWS[0], "index": [0, 1, 2, 3], "data": ROWS[1:]}),
        json.dumps(dict(enumerate(RECORDS))),
        json.dumps(dict(zip("abcd", RECORDS, strict=True))),
        json.dumps({"seed": 1} | {key: [each[key] for each in RECORDS] for key in RECORDS[0]}),
        "winner,rounds,wins\np1,12,1\np2,1040,1\nDraws,9,0\nloop,,1\np1,7,1\n",
        json.dumps({"schema": {"fields": [{"name": "winner"}]}, "data": RECORDS}),
        json.dumps(ROWS).replace("null", "NaN"),
        "".join(json.dumps(record, indent=1) for record in RECORDS).encode("utf-8-sig"),
        GAMES.replace(",", ";").replace("1040", "1.040"),
        GAMES.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        GAMES.replace("\n", "\r").upper().encode("utf-8-sig"),
        "sep=,\nResults,,\nRésumé of 4 games\n\n".encode("cp1252") + GAMES.encode() + b",,\n\n",
        GAMES.replace("1040", '"1,040"').replace(",7", ", 7.0 ") + "Total,,1059\n",
        GAMES.replace("3,loop,\n", "# a comment\ngame,winner,rounds\n3,loop\n"),
        "Outcome N_Rounds\nA 12\nB 1040\ninfinite NA\nA 7\n",
        "# Run\n\n|**Result**|Tricks|\n|:-|-:|\n|Player 1|12|\n|2|1 040|\n|cycle||\n|1|7|\n\nEnd.",
        '"","result","rounds","infinite"\n"1","W",12,FALSE\n"2","L",1040,FALSE\n'
        '"3","L",,TRUE\n"4","W",7,FALSE\n',
        "# winner rounds\n1.0e+00 1.2e+01\n2.0e+00 1.04e+03\nloop -1.0e+00\n1.0e+00 7.0e+00\n",
        GAMES + "\x1a",
        "rounds,winner\n12,p1\n,loop\n1040,p2\n7,p1\n",
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"seed": 1, "games": RECORDS}),
        json.dumps({key: [record[key] for record in RECORDS] for key in RECORDS[0]}),
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_games_read_alike_however_saved(content, saved):
    lengths = {1: {12: 1, 7: 1}, 2: {1040: 1}, 8: {}}
    counts = {1: (2, 2), 2: (1, 1), 4: (0, 0), 8: (1, 1)}
    assert read(saved(content, "results.txt")) == [(4, counts, [("rounds", None, lengths)])]


@pytest.mark.parametrize(
    "content",
    [
        "Games;P1 Wins;P2 Wins;Ties;Mean rounds\n34.650;15.305;16.021;9,6 %;1.234,5\n",
        "|Games|P1|P2|Tie %|Avg rounds|\n|-|-|-|-|-|\n|34,650|15,305|16,021|9.6|1,234.5|\n",
        '{"n_games": 34650, "counts": {"p1": 15305, "p2": 16021}, "tie_rate": 0.096,'
        ' "mean_rounds": 1234.5}',
        "run;games;p1_wins;p2_wins;ties;mean_rounds\nbase;34 650;15 305;16 021;9,6 %;1 234,5\n",
        "statistic,value\ngames,34650\nP1 wins,15305\nP2 wins,16021\nties,9.6%\nmean rounds,1234.5",
    ],
)
def test_totals_read_alike_however_saved(content, saved):
    ((games, counts, lengths),) = read(saved(content, "other.txt"))
    assert [(games, counts, lengths)] == read(saved(TOTALS))
    assert (games, counts[12], lengths[0][1].value) == (34_650, (3_310, 3_343), 1234.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"\xd0\xcf\x11\xe0\0\0", "not plain text"),
        (b"PK\x03\x04\0\0", "no whole .xlsx or .ods workbook"),
        (gzip.compress(GAMES.encode(), mtime=0)[:-9], "damaged or cut short"),
        ("winner,rounds\n", "no games"),
        ("game,winner\n1,p1\n2,p2\n4,p1\n5,p1\n7,p2\n", "2 have no result"),
        ("winner,status\np1,ok\np2,crashed\n", "'crashed' under 'status'"),
        ("games,ties,tie_rate\n3000,272,46.8%\n", "do not agree"),
        ("aces,win_rate\n0,0.18\n1,0.33\n", "wins by cards dealt need"),
        ("winner,result\np1,p1\n", "'winner' and 'result' could both be 'outcome'"),
        ("winner\np1\nAnn\n", r"'ann' \(line 3\)"),
        ("winner,rounds\np1,12\np2,many\n", "line 3, 'rounds': 'many'"),
        ("winner,rounds\np1,12\np2,\np1,\n", "2 of the 3 games that were won have no rounds"),
        ("winner,rounds\np1,12\np2,1,040\np1,9\n", "line 3 has 3 cells"),
        ('winner,rounds,note\np1,12,"a\np2,7,b\np1,9,c\n', "line 2: a quotation mark is left open"),
        ("|games|p1|p2|\n" + "|9|4|5|\n" * 3 + "|10|4|\n|9|4|5|\n", "line 5 has 2 cells"),
        ('[{"winner": "p1"},\n{"winner": p2}]', "line 2 is not JSON"),
        ('[{"winner": "p1"},\n{"winner": "p2"}', "line 2 is not JSON"),
        ('[{"winner": "p1"},\n{"winner": "p2"},]', "line 2 is not JSON"),
        ("games;p1;mean rounds\n50;20;1.234\n", "add --decimal"),
        ("games,p1,p2\n10,4,6\n10,4,11\n", "line 3: p2-wins 11 is more than the 10 games"),
        ("p1,ties\n4,6\n", "how many games"),
        ("outcome,count\np1,3\np2,4\np1,5\n", "'count' may count the games of each row"),
        ("outcome,%\np1,44\np2,46\n", "how many games"),
        ('{"winner": "p1"}\n{"winner": "p1", "winner": "p2"}', "key 'winner' comes twice"),
        ('{"a": [{"winner": "p1"}], "b": [{"winner": "p2"}]}', "both 'a' and 'b' list records"),
        ("deal,winner,pickup\n1 / 2,p2,p1\n2 / 1,p1,p2\n", "line 3 has other rules"),
        ("Rank,Count,Wins,Games\nK,5,1,2\n", "line 2: P1 cannot be dealt 5 cards of rank K"),
        ("games,p1_rate,tie_rate\n3000,0.29,42%\n", "'0.29' .* may be a percentage or a share"),
        ("games,tie_rate\n900,NaN\n", "line 2: it has no figure"),
        ("p1_hand,winner\n1 2,p1\n", "a deal takes p1-hand and p2-hand"),
        ("deal,winner\n1 2 / 2 1,p1\n1 2 / X 1,p1\n", "line 3: cannot read card 'X'"),
        ("deal,winner\n1 1 / 1 2,p1\n1 2 / 2 1,p1\n2 1 / 2 1,p1\n", "line 2: .* 3 cards of rank 1"),
        ("deal,winner\n1 2 / 2 1,p1\n2 1 / 2 1,p1\n1 / 2 2 1,p2\n", "line 4: .* P1 has 1 cards"),
        ("deal,winner\n1C 2C / 2C 1D,p1\n", "line 2: .* '2C' comes 2 times"),
    ],
)
def test_what_is_unclear_or_impossible_is_named(content, message, saved):
    with pytest.raises(InputError, match=message):
        validate(saved(content), reference_games=12_000, rng=1)


def test_standard_input(monkeypatch, saved):
    piped = io.TextIOWrapper(io.BytesIO(gzip.compress(GAMES.encode())))
    monkeypatch.setattr(sys, "stdin", piped)
    assert read("-") == read(saved(GAMES))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_first_accent_may_come_late(encoding, saved):
    path = saved(("winner\n" + "Ann\n" * 40_000 + "René\n").encode(encoding))
    ((_, counts, _),) = read(path, labels={"Ann": "p1", "René": "p2"})
    assert (counts[1], counts[2]) == ((40_000, 40_000), (1, 1))


def test_a_key_may_come_late_and_nan_anywhere(saved):
    early = [{"winner": "p1", "ratio": float("nan")}] * 30_000
    ((_, counts, _),) = read(saved(json.dumps([*early, {"winner": "p2", "infinite": True}])))
    assert (counts[1], counts[2], counts[8]) == ((30_000, 30_000), (0, 0), (1, 1))


def test_long_json_keeps_its_lines(saved):
    text = '{"winner": "p1", "note": "to NaN go,]"}\n' * 20_000 + '{"winner": "Ann"}\n'
    with pytest.raises(InputError, match=r"'ann' \(line 20,001\)"):
        read(saved(text))


def test_json_past_the_limit_must_come_as_lines(saved, monkeypatch):
    monkeypatch.setattr(limits, "JSON_CHARACTERS", 100)
    with pytest.raises(InputError, match="JSON Lines"):
        read(saved(json.dumps(RECORDS)))
    assert read(saved("\n".join(map(json.dumps, RECORDS)))) == read(saved(GAMES))


def test_what_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 5_000)
    with pytest.raises(InputError, match="unpacks to over 5,000 bytes"):
        read(saved(xlsx(Games=ROWS * 50)))
    with pytest.raises(InputError, match="unpacks to over 1,000,000 bytes"):
        read(saved(gzip.compress(b"\n" * 1_000_001), "claims.toml.gz"))


def changed(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as packed:
        return zipped({n: packed.read(n).decode().replace(old, new) for n in packed.namelist()})


def repeated(rows, columns, value):
    """An .ods of `ROWS`, and then of one cell many times over."""
    cell = f'<table:table-cell {value} table:number-columns-repeated="{columns}"/>'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return changed(ods(ROWS), "</table:table>", row + "</table:table>")


def test_a_small_workbook_that_spans_too_many_cells_is_refused(saved):
    far = '<row r="1000000"><c r="CL1000000"><v>1</v></c></row></sheetData>'
    for book in (
        repeated(900_000, 100, 'office:value="1"'),
        changed(xlsx(A=ROWS), "</sheetData>", far),
    ):
        with pytest.raises(InputError, match="unpacks to over 10,000,000 cells"):
            read(saved(book))
    # Spreadsheets pad a sheet with empty cells.
    assert read(saved(repeated(1_048_000, 1_024, ""))) == read(saved(GAMES))


def test_one_of_several_sheets_is_chosen(saved):
    path = saved(xlsx(Games=ROWS, Sums=[["games", "ties"], [1000, 0.096]]), "both.xlsx")
    with pytest.raises(InputError, match=r"2 of its sheets .* --sheet NAME"):
        read(path)
    assert read(path, sheet="Sums") == [(1000, {12: (96, 96)}, [])]


def test_only_true_sums_and_comments_are_left_out(saved):
    text = "run,games,p1,ties\na,100,40,NA\n#2 new,100,90,1\n# later\n"
    assert [c[1][0] for _, c, _ in read(saved(text + "Total,200,130,\nMean,100,65,\n"))] == [40, 90]
    assert [c[1][0] for _, c, _ in read(saved(text + "mean,100,66,9\n"))] == [40, 90, 66, 156]


@pytest.mark.parametrize(
    ("content", "same"),
    [
        ("games,p1,cap\n9,4,none", "games,p1\n9,4"),
        ("12\n7\n", "length\n12\n7\n"),
        ("min_turns,max_turns,games\n0,9,5\n10,19,6", "turns,count\n0-9,5\n10-19,6"),
        ("games,mean,min,max\n9,44,3,70", "games,mean length,shortest,longest\n9,44,3,70"),
        (
            ",seed,rounds\ncount,9.0,9.0\nmean,5,44.2\nstd,2,30\nmin,1,3.0\n25%,3,19.0\nmax,9,70.0",
            "games,mean rounds,shortest,p25,longest\n9,44.2,3,19.0,70",
        ),
        ("Kings in hand,games,wins\n0,55,27", "rank,count,games,wins\nK,0,55,27"),
    ],
)
def test_figures_under_other_names(content, same, saved):
    def figures(text):
        with evidence_in(saved(text)) as evidence:
            return [(run.games, run.rates, run.lengths) for run in evidence.runs]

    assert figures(content) == figures(same)


def test_numbered_columns(saved):
    columns, labels = {"1": "outcome", "2": "length"}, {"0": "p1", "1": "p2"}
    ((games, _, lengths),) = read(saved("0,1,2\n1,0,12\n1,1,2\n"), columns=columns, labels=labels)
    assert (games, lengths) == (2, [("rounds", None, {1: {12: 1}, 2: {2: 1}})])


@pytest.mark.parametrize(
    "content",
    [
        '{"deck": "3x4", "pickup": "winner", "results": [{"games": 2, "p1": 1}]}',
        '{"games": [{"winner": "p1"}], "config": {"deck": "3x4", "pickup": "winner"}}',
        '{"meta": {"deck": "3x4", "rules": {"pickup": "winner"}}, "games": [{"winner": "p1"}]}',
        '{"deck": "3x4", "pickup": "winner", "summary": {"games": 2, "p1": 1}}',
        "deck,pickup,outcome\n3x4,winner,p1\n3x4,winner,p2\n",
    ],
)
def test_rules_beside_the_results_count(content, saved):
    result = validate(saved(content))
    assert (str(result.deck), result.rules.flags) == ("3x4", "--pickup winner")


def test_games_under_other_rules_make_another_run(saved):
    path = saved("pickup,outcome\nwinner,p1\nhigh,p2\nwinner,p1\n")
    runs = [check.run for check in validate(path, deck="3x2").checks if check.name == "P1 wins"]
    assert runs == ["line 2 (--pickup winner)", "line 3 (--pickup high)"]


def test_a_column_that_only_has_the_name_of_a_rule_is_pointed_out(saved):
    assert "Not used: 'deck'" in validate(saved("deck,outcome\nblue,p1\n"), deck="3x2").notes[0]


def test_what_pandas_prints_of_several_columns_is_totals(saved):
    described = "count    300.0\nmean      32.7\nName: rounds, dtype: float64\n"
    counts = "winner\np1      158\np2      140\ndraw      2\nName: count, dtype: int64\n"
    same = "games,p1 wins,p2 wins,draws,mean rounds\n300,158,140,2,32.7\n"
    assert read(saved(described + counts, "printed.txt")) == read(saved(same))


def test_what_r_prints_is_totals(saved):
    printed = "> table(games$winner)\n\ndraw   p1   p2 \n   2  158  140 \n"
    assert read(saved(printed, "r.txt")) == read(saved("p1 wins,p2 wins,draws\n158,140,2\n"))


def test_a_row_that_holds_a_chosen_number_is_no_header(saved):
    rows = [f"{at},Player {1 + at % 3 % 2},{at * 37 % 11 + 1}" for at in range(1, 61)]
    assert read(saved("\n".join(rows)), columns={"3": "rounds"})[0][0] == 60


def test_a_hand_may_be_written_without_spaces(saved):
    spaced = "hand1,hand2,winner\nK Q J,J K Q,p1\n"
    assert read(saved(spaced.replace(" ", ""), "a.csv")) == read(saved(spaced))


def test_messages_that_fill_the_gaps_between_numbered_games_are_games(saved):
    records = [
        {"game": at, "winner": f"p{1 + at % 2}"} if at % 9 else {"game": at, "msg": "cycle seen"}
        for at in range(1, 101)
    ]
    path = saved("\n".join(map(json.dumps, records)), "a.jsonl")
    assert validate(path, deck="3x4", rng=1).games == 100


def test_a_header_of_numbers_is_no_game(saved):
    rows = [f"3,{1 + at % 3 % 2},{at * 37 % 101 + 9}" for at in range(60)]
    with pytest.raises(InputError, match="column 1 is the outcome"):
        read(path := saved("\n".join(["0,1,2", *rows])))
    assert read(path, columns={"1": "outcome", "2": "rounds"})[0][0] == 60


def test_a_few_rows_in_a_report_are_not_taken_for_games(saved):
    report = "".join(f"Stufe {name} bei 12\n" for name in "abcd") + "winner,rounds\np1,7\np2,9\n"
    with pytest.raises(InputError, match="Most of its numbers are outside its table"):
        read(saved(report))


def test_a_message_among_json_lines_is_no_game(saved):
    lines = [*RECORDS[:2], {"msg": "halfway"}, *RECORDS[2:]]
    assert read(saved("\n".join(map(json.dumps, lines)), "a.jsonl")) == read(saved(GAMES))


def test_a_row_for_each_round_is_asked_about(saved):
    rows = [f"{game},{at},{1 + at % 2}" for game in range(1, 30) for at in range(1, 9)]
    with pytest.raises(InputError, match="save one row for each game"):
        read(saved("\n".join(["game,round,taker", *rows])))


def test_a_row_of_labels_is_not_taken_for_the_header(saved):
    ((games, counts, _),) = read(saved("winner,loser\np1,p2\np2,p1\np1,p2\n"))
    assert (games, counts[1]) == (3, (2, 2))


def test_the_report_says_where_the_table_starts(saved):
    assert "header on line 3" in validate(saved("My games\n\n" + GAMES), deck="3x2").notes[0]


def test_shares_have_one_scale_in_a_file(saved):
    runs = read(saved("games,tie_rate,pickup\n1000,0.8,winner\n1000,9.6,p1\n"))
    assert [counts[12] for _, counts, _ in runs] == [(8, 8), (96, 96)]


def test_flags_must_agree_with_what_a_file_says(saved):
    assert read(saved("winner\n" + "p1\n" * 1_000), games="1k")[0][0] == 1_000
    with pytest.raises(InputError, match="it has 4 games, not --games 1k"):
        read(saved(GAMES), games="1k")
    with pytest.raises(InputError, match="it has deck 3x2, not --deck 3x4"):
        read(saved("deck,games,p1\n3x2,10,4\n"), deck="3x4")


def test_flags_override_the_rules_that_rows_of_totals_share(saved):
    path = saved("games,loops,short,pickup\n34650,2407,draw,p1\n34650,0,draw,shuffled\n")
    result = validate(path, "--short lose --pickup high", deck="3x2")
    assert (result.rules.short, result.checks[0].run) == ("lose", "line 2 (--pickup p1)")


def test_flags_map_the_rest(saved):
    path = saved("who;n;winner\nAnn;1.234;x\nBob;1.000;y\n")
    ((_, counts, lengths),) = read(
        path,
        columns={"who": "outcome", "n": "flips"},
        labels={"ann": "p1", "Bob": "draw"},
        decimal="comma",
    )
    assert (counts[1], counts[4]) == ((1, 1), (1, 1))
    assert lengths == [("flips", None, {1: {1234: 1}, 4: {1000: 1}})]


@pytest.mark.parametrize("name", ["games.csv", "games.tsv", "games.jsonl"])
@pytest.mark.parametrize(
    ("deck", "rules", "games", "limit"),
    [
        ("5x4", "standard", 300, 60),
        ("4x2", "--suits-ranked", 300, 10**6),
        ("3x2", "casual", 2_500, 10**6),
    ],
)
def test_our_own_rows_pass(name, deck, rules, games, limit, tmp_path):
    warchain.simulate(deck, rules, games=games, max_rounds=limit, out=tmp_path / name, rng=1)
    assert validate(tmp_path / name, rules, rng=1).verdict == "consistent"
    assert validate(tmp_path / name, "--pickup high", rng=1).verdict == "inconsistent"


def test_our_own_totals_pass(saved):
    played = warchain.simulate("3x4", "--pickup high", games=5_000, rng=1)
    result = validate(saved(json.dumps(played.to_dict()), "totals.json"), rng=1)
    assert (result.verdict, result.rules.flags) == ("consistent", "--pickup high")
    assert len(result.checks) == 9


@pytest.mark.parametrize("start", [{"holding": "3 3 1"}, {"deal": "3 1 2 / 2 3 1"}])
def test_our_own_totals_say_how_they_were_dealt(start, saved):
    played = warchain.simulate("3x2", games=3_000, rng=1, **start)
    result = validate(saved(json.dumps(played.to_dict()), "totals.json"), rng=1, **QUICK)
    assert (result.verdict, result.deal, result.holding) == (
        "consistent",
        played.deal,
        played.holding,
    )


def test_the_first_deal_that_differs_is_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_games, "_CARDS_IN_MEMORY", 0)
    path = tmp_path / "games.csv"
    warchain.simulate("3x4", games=5_000, out=path, rng=1)
    rows = list(csv.reader(path.read_text().splitlines()))
    changed = [at for at in range(4_500, 5_001) if rows[at][3] == "p1"][:2]
    for at in changed:
        rows[at][5] = "999"
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    result = validate(path)
    found = result.disagreement
    assert (found.line, str(found.deal)) == (changed[0] + 1, " / ".join(rows[changed[0]][1:3]))
    assert (result.checks[0].claimed, found.game.outcome, found.trace[0].round) == (4_998, "p1", 1)


def test_chosen_deals_are_only_replayed(saved):
    text = 'deal,outcome,rounds\nA K Q / 2 5 9,p1,3\n"[1, 3, 5] / [2, 4]",loop,\n'
    assert validate(saved(text), "--pickup winner").verdict == "consistent"
    assert validate(saved(text.replace(",3", ",4")), "--pickup winner").disagreement.line == 2
    with pytest.raises(InputError, match="only under fixed rules"):
        validate(saved(text), "casual")


def played_file(bug, deals=True):
    rng, lines = random.Random(1), ["deal,outcome,rounds"]
    for _ in range(2_500):
        cards = [rank for rank in (2, 9, 10) for _ in range(4)]
        shuffle(cards, rng, bug)
        outcome, rounds = war(cards[:6], cards[6:], bug)
        deal = " / ".join(" ".join(map(str, hand)) for hand in (cards[:6], cards[6:]))
        lines.append(f"{deal},{outcome},{rounds or ''}")
    return "\n".join(line if deals else line.partition(",")[2] for line in lines)


@pytest.mark.parametrize("bug", [None, "swap-with-any", "never-stays-put"])
def test_a_biased_deal_is_caught(bug, saved):
    replayed, shuffled = validate(saved(played_file(bug))).checks
    assert (replayed.passed, shuffled.passed) == (True, bug is None)


@pytest.mark.parametrize("bug", [None, "war-cards-lost", "rounds-off-by-one", "p1-tested-first"])
def test_bugs_show_without_deals(bug, saved):
    result = validate(saved(played_file(bug, deals=False)), deck="3x4")
    assert result.verdict == ("inconsistent" if bug else "consistent")


def test_lengths_with_the_right_mean_can_have_the_wrong_distribution(saved):
    header, *rows = played_file(None, deals=False).splitlines()
    lengths = [int(row.split(",")[1]) for row in rows if not row.endswith(",")]
    mean, extra = divmod(sum(lengths), len(lengths))
    level = iter([mean + 1] * extra + [mean] * len(lengths))
    even = [row if row.endswith(",") else f"{row.split(',')[0]},{next(level)}" for row in rows]
    result = validate(saved("\n".join([header, *even])), deck="3x4", columns={"rounds": "rounds"})
    checks = {check.name: check.passed for check in result.checks}
    assert (checks["mean rounds"], checks["distribution of rounds"]) == (True, False)


def test_a_cap_called_a_tie_is_caught_until_it_is_admitted(saved, tmp_path):
    warchain.simulate("5x4", games=4_000, max_rounds=100, out=tmp_path / "all.csv", rng=1)
    with (tmp_path / "all.csv").open() as file:
        rows = [(row["outcome"], row["rounds"]) for row in csv.DictReader(file)]
    cut = ("tie,100" if who in ("loop", "undecided") else f"{who},{n}" for who, n in rows)
    path = saved("\n".join(["result,turns", *cut]))
    result = validate(path, deck="5x4", rng=1)
    assert result.verdict == "inconsistent"
    assert validate(path, deck="5x4", cap=100, rng=1).verdict == "consistent"


def test_a_table_of_pairings_with_total_lengths(saved):
    lines = ["| S1 | S2 | P1 | P2 | Tie | Hands | Games |", "|--|--|--|--|--|--|--|"]
    for pair in ("3,2", "2,4"):
        played = warchain.simulate(rules=f"--rules maskset --strategy {pair}", games=9_000, rng=1)
        total = round(played.mean_comparisons.value * 9_000)
        cells = [*pair.split(","), played.counts["p1"], played.counts["p2"], 0, total, 9_000]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    path = saved("\n".join(lines), "pairs.md")
    with pytest.raises(InputError, match="unit='comparisons'"):
        validate(path, "maskset", reference_games="20k", rng=1)
    result = validate(path, "maskset", unit="comparisons", reference_games="20k", rng=1)
    assert result.verdict == "consistent"
    last = result.checks[-1]
    assert (last.run, last.name) == ("line 4 (--strategy never,weak-mean)", "mean comparisons")


@pytest.mark.parametrize(("wins", "verdict"), [(44, "consistent"), (50, "inconsistent")])
def test_small_batches_are_summed(wins, verdict, saved):
    assert validate(saved("games,p1\n" + f"100,{wins}\n" * 40), deck="3x4").verdict == verdict


def test_deals_with_a_holding_bring_their_deck(tmp_path):
    file = tmp_path / "games.csv"
    warchain.simulate("3x2", holding="1 2 3", games=3000, out=file, rng=1)
    assert warchain.validate(file, holding="1 2 3", rng=1).verdict == "consistent"


def test_the_smallest_deal_that_differs_is_pointed_out(tmp_path):
    path = tmp_path / "games.csv"
    rows = ["5 6 / 2 3,p1,9", "5 6 / 2 3,p1,2", "5 / 2,p2,4", "5 6 / 2 3,p2,5"]
    path.write_text("\n".join(["deal,outcome,rounds", *rows]))
    result = validate(path, chosen_deals=True)
    assert result.disagreement.line == 2
    assert result.causes[0].example.line == 4
