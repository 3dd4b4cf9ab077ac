"""The pages in headless Chromium: on a phone, on a laptop, darkened and printed."""

import shlex
from functools import cache

import pytest
from browser import chromium
from explained import TESTS_OF_CAUSES, few_neighbours

import warchain
from warchain.cli.main import run

pytestmark = pytest.mark.thorough

PHONE, LAPTOP = 360, 1280
LOOP = "play '1 3 5 / 2 4' --pickup winner"
GAME = "play --seed 3"
LONG = "play --deck 250x4 --rules casual --seed 2"
PILES = "play --seed 2 --discard shuffled"
RING = "play --deck 4x2 --seed 1"
LESSON = "explain --games 500 --seed 1"
PAGES = [
    GAME,
    LONG,
    RING,
    LESSON,
    "play --deck 13x4+2 --discard shuffled --face-down 3 --seed 2",
    "play --one-pass --on-tie discard --seed 2",
    "play --fault war-cards-lost --short reuse --suits-ranked --strategy 2,3 --seed 1",
    "play --deck 2x40 --face-down 6 --short last-card --seed 5",
    "play '1 1 1 1 1 1 1 1 1 1 1 1 1 1 3 / 1 1 1 1 1 1 1 1 1 1 1 1 1 1 2' --face-down 0",
    "play '999999999999999999 1 / 2 888888888888888888'",
    "play '2 / 2'",
    f"{LOOP} --cap 1e12 --capped-as leader",
    "explain '1 3 5 / 2 4' --pickup winner",
    "explain 'A K Q / 2 5 9'",
    "explain --deck 3x2 --rules casual --games 500 --seed 1",
]
# What sticks out of the window or of the green table.
CUT_OFF = """[...document.querySelectorAll("main *:not(svg *)")].filter((each) => {
  const box = each.getBoundingClientRect();
  const room = (each.parentElement.closest(".felt") ?? document.body).getBoundingClientRect();
  return box.width && (box.left < room.left - 1 || box.right > room.right + 1);
}).map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @cache
    def write(line):
        file = tmp_path_factory.mktemp("page") / "page.html"
        with few_neighbours(*TESTS_OF_CAUSES, decks=True):
            assert run([*shlex.split(line), "--html", str(file)]) == 0
        return file

    return write


@pytest.fixture(scope="module")
def screens(browser):
    """One tab for each screen, since opening one takes longer than most tests."""

    @cache
    def tab(width):
        size = {"width": width, "height": 800}
        page, noise = browser.new_page(viewport=size, has_touch=width == PHONE, offline=True), []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", noise.append)
        page.on("request", lambda each: each.is_navigation_request() or noise.append(each.url))
        page.clock.install(time=0)
        page.clock.pause_at(1_000)
        return page, noise

    return tab


@pytest.fixture
def visit(screens, written):
    """Opens a command's page, and afterwards checks that it logged and fetched nothing."""
    noises = []

    def open_page(line, width=LAPTOP):
        page, noise = screens(width)
        noise.clear()
        noises.append(noise)
        page.emulate_media(media="screen", color_scheme="light", reduced_motion="reduce")
        page.goto(written(line).as_uri())
        return page

    yield open_page
    assert not any(noises)


on_both_screens = pytest.mark.parametrize("width", [PHONE, LAPTOP])


def shown(page):
    return page.locator(".caption b").first.inner_text()


def hands(page):
    names = "cards => cards.map((card) => card.ariaLabel.split(' ')[0]).join(' ')"
    return " / ".join(page.locator(f"[data-row='{n}'] .card").evaluate_all(names) for n in (0, 1))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    return shown(page)


@on_both_screens
@pytest.mark.parametrize("line", PAGES)
def test_nothing_is_cut_off(line, width, visit):
    page = visit(line, width)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    for player in page.locator(".player").all():
        for key in ("Home", "ArrowRight", "w", "w", "l", "End"):
            player.press(key)
            assert page.evaluate(CUT_OFF) == []
        assert player.locator(".caption em").inner_text() or "left out" in player.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")


def test_the_check_for_cut_off_parts_can_fail(visit):
    page = visit(LOOP)
    page.add_style_tag(content="h1 { min-width: 2000px }")
    assert page.evaluate(CUT_OFF)


def test_stepping_shows_the_cards_of_each_round(visit):
    page = visit(LOOP)
    assert (shown(page), hands(page)) == ("The deal", "1 3 5 / 2 4")
    for played in warchain.play("1 3 5 / 2 4", "--pickup winner").trace():
        assert (press(page, "Next round"), hands(page)) == (f"Round {played.round}", played.after)
        assert "".join(page.locator(".ring .here .p1").all_text_contents()) in played.after
    assert "after round 3" in page.locator(".caption em").inner_text()
    assert page.locator(".ring .here .when").text_content() == "round 3"
    assert page.locator(".chart .repeat").get_attribute("d") == "M3 -9V100M9 -9V100"


def test_buttons_and_keys_go_to_the_same_rounds(visit):
    page = visit(LOOP)
    moves = [
        ("End", "To the last round", "Round 9"),
        ("ArrowLeft", "Back one round", "Round 8"),
        ("l", "Start of loop", "Round 3"),
        ("ArrowRight", "Next round", "Round 4"),
        ("Home", "Back to the deal", "The deal"),
    ]
    for key, _, expected in moves:
        page.keyboard.press(key)
        assert shown(page) == expected
    for _, button, expected in moves:
        assert press(page, button) == expected


@on_both_screens
def test_next_war_finds_every_war_and_the_buttons_stay_still(width, visit):
    page = visit(GAME, width)
    wars = [each.round for each in warchain.play(None, rng=3).trace() if len(each.stages) > 1]
    top = "document.querySelector('.controls').offsetTop"
    tops = {page.evaluate(top)}
    for number in wars:
        page.keyboard.press("w")
        assert shown(page) == f"Round {number}"
        assert page.locator(".table .back").count() >= 2
        tops.add(page.evaluate(top))
    assert press(page, "Back to the deal") == "The deal"
    assert press(page, "Next war") == f"Round {wars[0]}"
    page.keyboard.press("End")
    assert page.get_by_role("button", name="Next war").is_disabled()
    assert len(tops) == 1


def test_playing_pausing_and_speed(visit):
    page = visit(GAME)
    assert press(page, "Play") == "Round 1"
    page.clock.run_for(2_100)
    assert press(page, "Pause") == "Round 3"
    page.clock.run_for(5_000)
    assert shown(page) == "Round 3"
    page.get_by_label("Speed").select_option("30")
    page.get_by_role("slider").fill("325")
    page.locator(".player").press("Space")
    page.clock.run_for(1_000)
    assert shown(page) == "Round 350"
    assert page.locator(".caption em").inner_text().endswith("P1 wins the game.")
    assert page.get_by_role("button", name="Play").count() == 1


@on_both_screens
def test_the_chart_can_be_scrubbed(width, visit):
    page = visit(GAME, width)
    slider = page.get_by_role("slider")
    (slider.tap if width == PHONE else slider.click)()
    assert shown(page) in ("Round 174", "Round 175", "Round 176")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, box["y"] + 30)
    page.mouse.up()
    assert shown(page) == "Round 350"


def test_a_long_game_is_small_and_steps_over_its_gap(visit, written):
    page = visit(LONG)
    assert written(LONG).stat().st_size < 200_000
    page.get_by_role("slider").fill("100")
    assert "are left out" in page.locator(".caption em").inner_text()
    assert press(page, "Next round") == "Round 133,178"
    assert press(page, "To the last round") == "Round 133,478"


def test_the_lesson_answers_first_and_its_players_are_apart(visit):
    page = visit(LESSON)
    assert page.locator(".answer").bounding_box()["y"] < 500
    assert page.locator(".pairs svg.card").count() == 4
    page.keyboard.press("End")
    assert page.locator(".caption b").all_inner_texts() == ["The deal", "The deal"]
    press(page, "Start of loop")
    page.keyboard.press("ArrowRight")
    assert page.locator(".caption b").all_inner_texts() == ["Round 3", "The deal"]


def test_a_loop_goes_round_for_ever(visit):
    page = visit(RING)
    game = warchain.play(None, deck="4x2", rng=1)
    lap = [played.after for played in game.trace()][game.entry :]
    page.keyboard.press("End")
    page.keyboard.press("Space")
    page.clock.run_for(30_500)
    assert shown(page) == f"Round {game.entry + game.period + 31}"
    assert hands(page) == lap[30 % game.period]
    assert page.locator(".caption em").inner_text() == "This is lap 4 of the loop."


def test_suits_follow_their_cards_from_lap_to_lap(visit):
    """The two 1s change places in each lap, which the ranks do not show."""
    page = visit("play '3 1 / 1 3'")
    cards = "cards => cards.map((card) => card.ariaLabel)"
    for _ in range(7):
        before = page.locator("[data-row] .slot:first-child .card").evaluate_all(cards)
        page.keyboard.press("ArrowRight")
        assert page.locator(".table .card").evaluate_all(cards) == before


def test_keys_still_work_after_a_click(visit):
    page = visit(GAME)
    assert press(page, "Next round") == "Round 1"
    page.keyboard.press("Space")
    page.clock.run_for(2_100)
    assert shown(page) == "Round 4"
    speed = page.get_by_label("Speed")
    speed.focus()
    speed.select_option("4")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert (shown(page), speed.input_value()) == ("Round 1", "4")
    page.locator("summary").click()
    page.keyboard.press("Space")
    assert shown(page) == "Round 2"


def test_space_presses_a_button_that_was_tabbed_to(visit):
    page = visit(GAME)
    page.get_by_role("button", name="Next round").focus()
    page.keyboard.press("Space")
    page.clock.run_for(2_100)
    assert shown(page) == "Round 1"


@on_both_screens
def test_the_buttons_are_on_the_screen_beside_piles(width, visit):
    page = visit(PILES, width)
    controls, felt = (page.locator(name).bounding_box() for name in (".controls", ".felt"))
    assert controls["y"] + controls["height"] <= 800
    assert width == PHONE or felt["y"] + felt["height"] <= controls["y"]


def test_the_count_of_hidden_cards_is_not_covered_on_a_phone(visit):
    page = visit(LONG, PHONE)
    seen = """(back) => {
      const text = document.createRange();
      text.selectNodeContents(back);
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const corners = [[left + 1, top + 1], [right - 1, bottom - 1]];
      return corners.every(([x, y]) => document.elementFromPoint(x, y) === back);
    }"""
    assert page.locator(".more .back").first.evaluate(seen)


def test_the_tables_of_a_lesson_fit_a_phone(visit):
    page = visit(LESSON, PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    edges = page.locator("table").evaluate_all("all => all.map((t) => t.getBoundingClientRect())")
    assert len(edges) >= 4
    assert max(edge["right"] for edge in edges) <= PHONE


@on_both_screens
def test_a_ring_of_twelve_rounds_can_be_read(width, visit):
    hand = visit(RING, width).locator(".ring .p1")
    assert hand.count() == 14
    assert hand.last.bounding_box()["height"] >= 15


def test_a_browser_that_darkens_pages_leaves_the_cards_alone(visit):
    page = visit(GAME, PHONE)
    page.emulate_media(color_scheme="dark")  # as on a phone that has a dark theme
    hand, session = page.locator(".row.p2"), page.context.new_cdp_session(page)
    light = hand.screenshot()
    session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    darkened = hand.screenshot()
    session.send("Emulation.setAutoDarkModeOverride", {})
    assert darkened == light


def test_a_printed_lesson_has_its_bars_keys_and_folded_sections_but_no_buttons(visit):
    page = visit(LESSON)
    page.emulate_media(media="print")
    folded = "document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.foldedOnPaper = {folded})")
    page.pdf()
    assert (page.evaluate("foldedOnPaper"), page.evaluate(folded)) == (0, 3)
    inked = "all => all.map((each) => getComputedStyle(each).printColorAdjust)"
    assert set(page.locator(".bar i, .key li, .felt").evaluate_all(inked)) == {"exact"}
    assert page.locator("button:visible, select:visible, input:visible").count() == 0
