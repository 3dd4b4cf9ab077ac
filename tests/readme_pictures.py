"""Makes the pictures in docs/. Run it as a script."""

import io
import tempfile
from pathlib import Path

from browser import chromium
from PIL import Image

import warchain
from warchain.game.setup import set_up
from warchain.pictures.basins import draw_basins, drawable_chain
from warchain.pictures.canvas import new_figure, render


def basins():
    figure, data = new_figure(7.5, 5), io.BytesIO()
    draw_basins(figure.subplots(), drawable_chain(set_up("4x2", "standard")))
    render(figure, data, "png")
    return data


def game():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder, "game.html")
        warchain.article(warchain.play(None, rng=48), file)
        page = browser.new_page(viewport={"width": 900, "height": 900}, reduced_motion="reduce")
        page.goto(file.as_uri())
        for _ in range(2):  # to the second war
            page.keyboard.press("w")
        return io.BytesIO(page.locator(".player").screenshot())


if __name__ == "__main__":
    for make in (basins, game):
        small = Image.open(make()).convert("RGB").quantize(256, dither=Image.Dither.NONE)
        small.save(Path(__file__).parents[1] / "docs" / f"{make.__name__}.png", optimize=True)
