"""The kinds of picture and page. Checking one loads no matplotlib, so can come before the work."""

from pathlib import Path

from warchain.reports.files import check_target
from warchain.reports.targets import Kind, kind_by_suffix

PAGE = Kind(
    "a page that warchain wrote",
    rb"<!doctype html>.*\n<footer>Computed by warchain [^\s<]+\.</footer>\s+</main>\s+"
    rb'<script type="module">.*</script>\s+</html>\s*\Z',
)
# Each has the stamp that `canvas.render` puts in its metadata.
PICTURES = {
    ".png": Kind("a plot that warchain wrote", rb"\x89PNG.{0,200}\0\x11tEXtSoftware\0warchain"),
    ".svg": Kind(
        "a plot that warchain wrote",
        rb"<\?xml.{0,2000}<dc:creator>\s*<cc:Agent>\s*<dc:title>warchain</dc:title>",
    ),
    # It starts with matplotlib's own mark, since a paper that includes a plot has its stamp too.
    ".pdf": Kind(
        "a plot that warchain wrote", rb"%PDF-1\.\d\n%\xac\xdc \xab\xba.*/Creator \(warchain\)"
    ),
}


def check_picture(path: Path) -> Kind:
    kind = kind_by_suffix(path, PICTURES)
    check_target(path, kind)
    return kind
