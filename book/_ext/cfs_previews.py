"""A description and a picture for every page: in a link's preview, and on the front page.

The description is in the page's metadata. The pictures are screenshots, which
book/thumbnails.py takes. A preview is one of those beneath the page's title.
"""

import os
import textwrap
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

THUMBNAILS = Path(__file__).parents[1] / "_static" / "thumbnails"
SHORT_ADDRESSES = {"index": "book/intro", "limits": "book/limits"}
CARD, MARGIN = (1200, 630), 56
PAPER, INK, MUTED = "#fcfbf8", "#1f2933", "#52606d"
PLACE = "<!--chapters-->"


def thumbnail(page: str) -> Path:
    """A page with no picture of its own has the front page's."""
    own = THUMBNAILS / f"{Path(page).name}.webp"
    return own if own.exists() else THUMBNAILS / "intro.webp"


def draw_card(title: str, book: str, picture: Path, path: Path) -> None:
    card = Image.new("RGB", CARD, PAPER)
    pen, face = ImageDraw.Draw(card), findfont("DejaVu Sans:bold")
    pen.text((MARGIN, 40), textwrap.shorten(title, 36), INK, ImageFont.truetype(face, 52))
    pen.text((MARGIN, CARD[1] - 58), book, MUTED, ImageFont.truetype(face, 24))
    fitted = ImageOps.contain(Image.open(picture), (CARD[0] - 2 * MARGIN, 420))
    card.paste(fitted, ((CARD[0] - fitted.width) // 2, 130 + (420 - fitted.height) // 2))
    path.parent.mkdir(exist_ok=True)
    card.quantize(128).save(path)


def preview(app: Sphinx, page: str, root: str) -> dict[str, str]:
    """Most services want a picture's whole address, so give BOOK_URL when you publish."""
    if not (description := app.env.metadata[page].get("description")):
        raise ExtensionError(f"{page} needs a description in its metadata")
    title, card = app.env.titles[page].astext(), f"_previews/{Path(page).name}.png"
    if not Path(app.outdir, card).exists():
        draw_card(title, app.config.html_title, thumbnail(page), Path(app.outdir, card))
    site = os.environ.get("BOOK_URL")
    image = f"{site.rstrip('/')}/{card}" if site else root + card
    return {"title": title, "description": description, "image": image}


class Chapters(SphinxDirective):
    """Every chapter, with its picture. The titles are known only once all pages are read."""

    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", PLACE, format="html")]


def chapter_list(app: Sphinx) -> str:
    chapters = sorted(page for page in app.env.titles if page.startswith("notebooks/"))[1:]
    items = [
        f'<li><a href="../{page}.html"><img src="../_static/thumbnails/{thumbnail(page).name}" '
        f'alt="" loading="lazy"><span>{number}. {escape(app.env.titles[page].astext())}</span></a>'
        for number, page in enumerate(chapters, 1)
    ]
    return f'<ol class="chapters">{"".join(items)}</ol>'


def describe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The search page and the pages of source have the book's own preview."""
    described = SHORT_ADDRESSES.get(page, page)
    described = described if described in app.env.titles else app.config.root_doc
    context["preview"] = preview(app, described, "../" * page.count("/"))
    if PLACE in context.get("body", ""):
        context["body"] = context["body"].replace(PLACE, chapter_list(app))


def short_addresses(app: Sphinx) -> list[tuple[str, dict[str, Any], str]]:
    return [(a, {"target": f"{page}.html"}, "forward.html") for a, page in SHORT_ADDRESSES.items()]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("chapters", Chapters)
    app.connect("html-page-context", describe)
    app.connect("html-collect-pages", short_addresses)
    return {"parallel_read_safe": True}
