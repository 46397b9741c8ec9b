"""Print the built book as one PDF, and link to it from the front page. It needs Chromium.

Joining several PDFs would lose their accessibility tags. So the pages are joined as HTML, after
their scripts have drawn the figures, and are printed once.
"""

import io
import os
import shutil
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlparse

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

ROOT = Path(__file__).parents[1]
SITE, NAME = ROOT / "_build" / "html", "kubernetes-cpu.pdf"
TITLE = yaml.safe_load((ROOT / "_config.yml").read_bytes())["title"]
ONLY_ON_SCREEN = {"book/playground", "book/tools", "book/marking", "book/review_1", "book/review_2"}
PLACE = "<!-- the PDF -->"  # on the front page
AS_PRINTED = """async () => {
  dispatchEvent(new Event("beforeprint"));
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  for (const input of document.querySelectorAll("input")) {
    input.toggleAttribute("checked", input.checked);
    input.setAttribute("value", input.value);
  }
  for (const area of document.querySelectorAll("textarea")) area.textContent = area.value;
  return document.querySelector("article").outerHTML;
}"""
STYLE = """
@page { size: A4; margin-bottom: 18mm }
@page { @bottom-center { content: counter(page); font: 9pt sans-serif } }
main > article { break-before: page }
.book-title { margin: 0 0 8mm; font-size: 28pt }
.book-contents a { display: flex; justify-content: space-between }
.book-contents a { color: inherit; text-decoration: none }
.book-contents h2 { margin: 3mm 0 0; font-size: 11pt }
.book-contents { font-size: 10pt; line-height: 1.3 }
"""


class Listed(NamedTuple):
    page: str
    part: str  # the caption above it in the contents, if it is the first of its part


def entries() -> list[Listed]:
    contents = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    found = [Listed(contents["root"], "")]
    for part in contents["parts"]:
        pages = [each["file"] for c in part["chapters"] for each in [c, *c.get("sections", [])]]
        printed = [page for page in pages if page not in ONLY_ON_SCREEN]
        found += [Listed(page, part["caption"] * (page == printed[0])) for page in printed]
    return found


def anchor(page: str, fragment: str = "") -> str:
    return f"{Path(page).name}--{fragment}"


def relink(articles: Mapping[str, Tag], soup: BeautifulSoup) -> None:
    """A link leads into the PDF, or to the published book, or else it becomes plain text."""
    published = os.environ.get("BOOK_URL", "").rstrip("/")
    for page, article in articles.items():
        for link in article.select("a[href]"):
            address = urljoin(f"/{page}.html", str(link["href"]))
            path, fragment = urlparse(address).path, unquote(urlparse(address).fragment)
            if not address.startswith("/"):
                continue
            if (other := path[1:].removesuffix(".html")) in articles and "?present" not in address:
                target = articles[other].find(id=fragment) if fragment else None
                link["href"] = f"#{anchor(other, fragment * bool(target))}"
                if target and not articles[other].find(id=anchor(other, fragment)):
                    target.insert_before(soup.new_tag("span", id=anchor(other, fragment)))
            elif published:
                link["href"] = published + address
            else:
                del link["href"]


def contents(
    listed: Sequence[Listed], articles: Mapping[str, Tag], numbers: Mapping[str, int]
) -> str:
    lines = []
    for page, part in listed:
        title = articles[page].select("h1")[0].get_text().removesuffix("#")
        lines += [f"<h2>{escape(part)}</h2>"] * bool(part)
        number = numbers.get(anchor(page), 0)
        lines.append(f'<a href="#{anchor(page)}"><span>{escape(title)}</span>{number}</a>')
    return f'<h1 class="book-title">{TITLE}</h1><nav class="book-contents">{"".join(lines)}</nav>'


def printed(page: Page, listed: Sequence[Listed]) -> bytes:
    """It prints twice, because the contents need the page numbers of the first printing."""
    page.emulate_media(media="print", reduced_motion="reduce")
    articles: dict[str, Tag] = {}
    for name, _ in listed:
        page.goto((SITE / f"{name}.html").as_uri())
        soup = BeautifulSoup(page.evaluate(AS_PRINTED), "html.parser")
        articles[name] = soup.select("article")[0]
        articles[name]["id"] = anchor(name)
        for unwanted in soup.select("script, .cfs-work, .byline p:has(a[download])"):
            unwanted.extract()
    relink(articles, soup)
    styles = page.evaluate(
        "[...document.querySelectorAll('link[rel=stylesheet]')].map((e) => e.outerHTML)"
    )
    numbers: dict[str, int] = {}
    whole = SITE / "book" / "whole.html"  # there, every page's pictures have the same addresses
    try:
        for _ in range(2):
            whole.write_text(
                f'<!DOCTYPE html><html lang="en" class="cfs-book"><meta charset="utf-8">'
                f"<title>{TITLE}</title>{''.join(styles)}<style>{STYLE}</style><body><main>"
                f"{contents(listed, articles, numbers)}{''.join(map(str, articles.values()))}",
                "utf-8",
            )
            page.goto(whole.as_uri())
            pdf = page.pdf(prefer_css_page_size=True, tagged=True, outline=True)
            reader = PdfReader(io.BytesIO(pdf))
            numbers = {
                name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
                for name, place in reader.named_destinations.items()
            }
    finally:
        whole.unlink()
    return pdf


if __name__ == "__main__":
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(viewport={"width": 703, "height": 1000})  # A4, less its margins
        tab.set_default_timeout(300_000)
        (SITE / "downloads" / NAME).write_bytes(printed(tab, entries()))
    front = SITE / "book" / "intro.html"
    link = f'<p>To read on paper, download <a href="../downloads/{NAME}">the book as a PDF</a>.</p>'
    front.write_text(front.read_text("utf-8").replace(PLACE, link), "utf-8")
    print(f"Wrote {SITE / 'downloads' / NAME}")
