"""The pages in headless Chromium, as on a phone and on a laptop."""

import shlex
from functools import cache

import pytest
from browser import chromium

import warchain
from warchain.cli.main import run

pytestmark = pytest.mark.thorough

LOOP = "play '1 3 5 / 2 4' --pickup winner"
GAME = "play --seed 3"
LONG = "play --deck 250x4 --rules casual --seed 2"
LESSON = "explain --games 2000 --seed 1"
PAGES = [
    LOOP,
    GAME,
    LONG,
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
    "explain --deck 4x1 --pickup winner --games 500 --seed 1",
]
# What sticks out of the window or of the green table. A wide table scrolls in its own box.
CUT_OFF = """[...document.querySelectorAll("main *:not(.scrolls *, svg *)")].filter((each) => {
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
        assert run([*shlex.split(line), "--html", str(file)]) == 0
        return file

    return write


@pytest.fixture(params=[390, 1280])
def visit(request, browser, written):
    """Opens a command's page, and afterwards checks that it logged and fetched nothing."""
    size = {"width": request.param, "height": 800}
    page, noise = browser.new_page(viewport=size, has_touch=request.param < 500, offline=True), []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    page.on("request", lambda each: each.is_navigation_request() or noise.append(each.url))

    def open_page(line):
        page.goto(written(line).as_uri())
        return page

    yield open_page
    page.close()
    assert noise == []


def shown(page):
    return page.locator(".caption b").first.inner_text()


def hands(page):
    names = "cards => cards.map((card) => card.ariaLabel.split(' ')[0]).join(' ')"
    return " / ".join(page.locator(f"[data-row='{n}'] .card").evaluate_all(names) for n in (0, 1))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    return shown(page)


@pytest.mark.parametrize("line", PAGES)
def test_nothing_is_cut_off(line, visit):
    page = visit(line)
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


def test_next_war_finds_every_war_and_the_buttons_stay_still(visit):
    page = visit(GAME)
    wars = [each.round for each in warchain.play(None, rng=3).trace() if len(each.stages) > 1]
    top = "document.querySelector('.controls').offsetTop"
    tops = {page.evaluate(top)}
    for number in wars:
        assert press(page, "Next war") == f"Round {number}"
        assert page.locator(".table .back").count() >= 2
        tops.add(page.evaluate(top))
    assert page.get_by_role("button", name="Next war").is_disabled()
    assert len(tops) == 1


def test_playing_pausing_and_speed(visit):
    page = visit(GAME)
    page.clock.install(time=0)
    page.clock.pause_at(1_000)
    assert press(page, "Play") == "Round 1"
    page.clock.run_for(2_100)
    assert press(page, "Pause") == "Round 3"
    page.clock.run_for(5_000)
    assert shown(page) == "Round 3"
    page.get_by_label("Speed").select_option("30")
    page.get_by_role("slider").fill("325")
    page.locator(".player").press("Space")
    page.clock.run_for(1_000)
    assert (shown(page), page.locator(".caption em").inner_text()) == (
        "Round 350",
        "P1 wins the game.",
    )
    assert page.get_by_role("button", name="Play").count() == 1


def test_the_chart_can_be_scrubbed(visit):
    page = visit(GAME)
    slider = page.get_by_role("slider")
    (slider.tap if page.viewport_size["width"] < 500 else slider.click)()
    assert shown(page) in ("Round 174", "Round 175", "Round 176")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, box["y"] + 30)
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
