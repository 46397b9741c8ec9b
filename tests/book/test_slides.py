"""Presenting a page: with a clicker, from a file, and with the notes in a second window."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import NOTEBOOKS, REVEALED, ROOT, SITE, needs_book, parsed

pytestmark = needs_book
SCREEN = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
LIMITS = SITE / "notebooks" / "05_limits.html"
PRESENTED = [
    SITE / "book" / "lab.html",
    *(SITE / "notebooks" / f"{p.stem}.html" for p in NOTEBOOKS[1:]),
]
# For each slide: whether all its parts show and fit on the screen, and how much it is enlarged.
EVERY_SLIDE = """async () => {
  const [article, found] = [document.querySelector("article"), []];
  for (let [now, last] = [0, 1]; now !== last; ) {
    for (const _ of "ab") await new Promise(requestAnimationFrame);
    [now, last] = document.querySelector(".slide-bar span").textContent.split(" / ");
    const isWhole = [...article.querySelectorAll(".on-slide")].every((part) => {
      const { top, left, bottom, right } = part.getBoundingClientRect();
      return bottom > top && top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    });
    found.push([now, isWhole, Number(article.style.scale)]);
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
  return found;
}"""


@pytest.mark.parametrize("path", PRESENTED, ids=lambda path: path.stem)
def test_every_slide_fits_the_screen_without_shrinking_much(visit, path):
    page = visit(path, **SCREEN)
    page.get_by_role("button", name="Present", exact=True).click()
    slides = page.evaluate(EVERY_SLIDE)
    assert len(slides) >= 10
    assert [slide for slide in slides if not slide[1] or slide[2] < 0.85] == []


def test_answers_wait_for_the_presenter_whatever_they_have_saved(visit):
    page = visit(LIMITS, REVEALED, **SCREEN)
    before = page.evaluate("localStorage['cfs-course/2/reveal'] + localStorage.length")
    page.get_by_role("button", name="Present", exact=True).click()
    answer = page.locator("#scene-budget-one-thread figcaption")
    for _ in "to the question", "to its figure":
        page.keyboard.press("PageDown")
    expect(page.get_by_role("button", name="Just show me").first).to_be_visible()
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(page.locator(".slide-bar span")).to_have_text(re.compile("^3 /"))
    page.keyboard.press("Escape")
    expect(page.get_by_text("You might expect half a CPU")).to_be_visible()
    assert page.evaluate("localStorage['cfs-course/2/reveal'] + localStorage.length") == before


def test_a_figure_stays_live_and_the_clicker_works_from_its_slider(visit):
    page = visit("notebooks/05_limits.html?present#experiment-budget", **SCREEN)
    slider, counter = (
        page.locator("#experiment-budget input").first,
        page.locator(".slide-bar span"),
    )
    here = counter.inner_text()
    slider.press("ArrowRight")
    expect(page.locator("#experiment-budget .explore-sentence")).to_contain_text("uses 1000m")
    expect(counter).to_have_text(here)
    slider.press("PageDown")
    expect(counter).not_to_have_text(here)


def test_a_dragged_guess_lands_under_the_pointer_on_an_enlarged_slide(visit):
    page = visit("notebooks/05_limits.html?present=3", **SCREEN)
    figure = page.locator("#scene-budget-one-thread")
    label = figure.locator("svg text", has_text=re.compile("^150$")).bounding_box()
    page.mouse.click(label["x"] + label["width"] / 2, label["y"] - 60)
    page.keyboard.press("PageDown")
    expect(figure).to_contain_text("You said: 150")


def test_going_back_from_a_link_gives_no_answer_away(visit):
    page = visit("notebooks/05_limits.html?present#drills", **SCREEN)
    hidden = page.locator(".after-guess[hidden]")
    count = hidden.count()
    for _ in range(30):
        page.keyboard.press("PageUp")
    expect(page.locator(".slide-bar span")).to_have_text(re.compile("^1 /"))
    assert hidden.count() == count > 0


def test_the_notes_follow_the_slides_and_can_move_them(visit):
    page = visit(LIMITS, **SCREEN)
    page.get_by_role("button", name="Present", exact=True).click()
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Notes").click()
    expect(popup.value.get_by_text("Common mistakes.")).to_be_visible()
    for _ in range(2):
        popup.value.keyboard.press("PageDown")
    expect(page.locator(".slide-bar span")).to_have_text(re.compile("^3 /"))
    expect(popup.value.get_by_text("You might expect half a CPU")).to_be_visible()


def test_each_running_order_adds_up_and_links_to_slides():
    sections = (ROOT / "book" / "running_orders.md").read_text("utf-8").split("\n## ")[1:]
    for section, length in zip(sections, [120] * 6 + [240], strict=True):
        minutes = 0
        for hours, past, takes in re.findall(r"^\| (\d):(\d\d) \| (\d+) ", section, re.M):
            assert 60 * int(hours) + int(past) == minutes
            minutes += int(takes)
        assert minutes == length
        for address in re.findall(r'href="(.*?)\?present', section):
            assert parsed((SITE / "book" / address).resolve()).find(id="teaching-notes")
