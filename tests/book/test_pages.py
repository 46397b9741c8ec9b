"""The pages that people link to, what a link to any page shows, and the frame around them all."""

import json
from pathlib import Path
from statistics import mean

import pytest
import yaml
from PIL import Image
from playwright.sync_api import expect

from cfs_model.course import make, recording
from tests.support import CHAPTERS, NOTEBOOKS, ROOT, SITE, built_pages, needs_book, parsed

pytestmark = needs_book
FRONT, LIMITS = SITE / "book" / "intro.html", SITE / "book" / "limits.html"
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
ADDRESSES = json.loads((ROOT / "tests" / "released" / "addresses.json").read_bytes())


def shown(path, name):
    return parsed(path).select_one(f"meta[property='og:{name}']")["content"]


def test_every_page_has_a_description_and_a_picture_of_its_own():
    paths = [each.values[0] for each in built_pages()]
    assert len({shown(path, "description") for path in paths}) == len(paths)
    for path in paths:
        assert 50 < len(shown(path, "description")) < 200, path
        assert Image.open(SITE / "_previews" / Path(shown(path, "image")).name).size == (1200, 630)
    thumbnails = {path.stem for path in (ROOT / "book" / "_static" / "thumbnails").iterdir()}
    assert thumbnails == {"intro", "limits", *(path.stem for path in NOTEBOOKS)}


@pytest.mark.parametrize(("short", "page"), [("index.html", FRONT), ("limits.html", LIMITS)])
def test_a_short_address_previews_like_its_page_and_leads_there(visit, short, page):
    assert shown(SITE / short, "title") == shown(page, "title")
    expect(visit(short).get_by_role("heading", level=1)).to_contain_text(shown(page, "title"))


@pytest.mark.parametrize("page", ADDRESSES)
def test_a_released_address_still_lands_on_its_section(page):
    ids = {tag["id"] for tag in parsed(SITE / page).select("[id]")}
    assert set(ADDRESSES[page]) <= ids


def test_the_question_the_figure_and_three_doors_fit_one_phone_screen(visit):
    page = visit(FRONT, **PHONE)
    expect(page.locator(".doors a")).to_have_count(3)
    expect(page.locator(".doors")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("source", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_a_picture_in_its_first_screen(visit, source):
    page = visit(SITE / "notebooks" / f"{source.stem}.html", **PHONE)
    first = page.locator(".cfs-figure, .explore, .picture").first
    assert first.bounding_box()["y"] < PHONE["viewport"]["height"] - 200


def test_a_returning_reader_can_continue(visit):
    page = visit("notebooks/05_limits.html#slow-start-up")
    page.locator("a.home").evaluate("link => link.click()")
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#slow-start-up > h2")).to_be_in_viewport()


def test_the_contents_close_after_a_tap(visit):
    page = visit(SITE / "notebooks" / "05_limits.html", **PHONE)
    page.get_by_role("button", name="Contents").tap()
    page.locator("#contents").get_by_role("link", name="Slow start-up").tap()
    expect(page.locator("#contents")).to_be_hidden()
    expect(page.locator("#slow-start-up > h2")).to_be_in_viewport()


def test_the_dark_theme_is_kept_and_prints_dark_on_white(visit):
    page = visit("book/limits.html")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("figcaption").first).to_have_css("color", "rgb(31, 41, 51)")


def test_the_guide_to_limits_shows_its_five_choices_with_their_yaml_on_screen_and_on_paper(visit):
    page = visit(LIMITS)
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        expect(page.locator("#what-to-set pre:visible")).to_have_count(5)


def test_the_guide_to_limits_has_no_python():
    assert not parsed(LIMITS).article.select(".highlight-python, .cell")


@pytest.mark.parametrize(
    ("case", "kernel", "words"),
    [
        ("d-web-request", "6.12", "was {} ms when neither pod had a limit"),
        ("d-web-request-limit", "6.12", "raised it to {} ms"),
        ("d-web-request-hog-limit", "6.12", "lowered it to {} ms"),
        ("d-web-request", "7.3", "in our experiment was {} ms"),
    ],
)
def test_the_guide_to_limits_quotes_the_recordings(case, kernel, words):
    real = recording(case, kernel)
    web = next(path for path in real.runs[0] if "web" in path)
    text = " ".join(parsed(LIMITS).get_text().split())
    assert words.format(round(mean(real.measured(web, "p99")))) in text


def test_the_guides_yaml_is_accepted_and_does_what_its_choice_says():
    pods = []
    for listing in parsed(LIMITS).select("#what-to-set pre"):
        app = {"name": "app", "image": "app"} | yaml.safe_load(listing.get_text())
        pods.append(make.cluster(make.pod("web", containers=[app])).pod("web"))
    assert [pod.qos for pod in pods] == ["Guaranteed"] * 3 + ["Burstable"] * 2
    assert ["cpu" in pod.limits for pod in pods] == [True, True, True, False, True]
    assert all(pod.limits["memory"] == pod.requests["memory"] for pod in pods)
