"""The playground in Chromium. Its answers are compared with native Python's."""

import pytest
from playwright.sync_api import expect

from cfs_model import size_for_latency
from cfs_model.course.figures.playground.answers import PRESETS, play
from tests.support import SITE, needs_book

pytestmark = needs_book
PAGE = "book/playground.html"


def expect_answer(page, link):
    native = play(link)
    expect(page.locator("[data-link]:not([aria-busy])")).to_have_attribute(
        "data-link", native["link"]
    )
    for finding, view in zip(page.locator(".cfs-finding").all(), native["views"], strict=True):
        expect(finding.locator("dd")).to_have_text(list(view["figures"].values()))
        expect(finding).to_contain_text(view["sentence"])
    return native["link"]


def test_the_default_and_the_presets_need_no_python(visit):
    page = visit(PAGE)
    expect_answer(page, "")
    expect(page.get_by_text("throttled for 87.5 ms")).to_be_visible()
    for title, link in PRESETS.items():
        page.get_by_label("Examples").select_option(label=title)
        expect_answer(page, link)
    assert not page.evaluate("performance.getEntries().some(e => e.name.includes('_python'))")


def test_typing_comparing_and_copying(visit, site):
    page = visit(PAGE, permissions=["clipboard-read", "clipboard-write"])
    page.locator("[name=load]").select_option("traffic")
    for label, typed in {
        "CPU limit": "0,75",
        "Requests per burst": "6",
        "Busy neighbours": "2",
    }.items():
        page.get_by_label(label).fill(typed)
    link = "load=traffic&limit=750m&clump=6&neighbours=2"
    expect_answer(page, link)
    page.get_by_role("button", name="Compare").click()
    page.get_by_label("Linux").select_option("7.3")
    link = expect_answer(page, f"{link}&linux=7.3&vs.linux=6.12")
    expect(page).to_have_url(f"{site}{PAGE}#{link}")
    copies = {f"Copy as {form}": text for form, text in play(link)["views"][0]["copies"].items()}
    for button, text in (copies | {"Copy link": page.url}).items():
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text("Copied:")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == text

    page.get_by_label("CPU limit").fill("750")
    expect(page.locator(".cfs-mistake")).to_contain_text("add m")
    expect(page.get_by_role("button", name="Copy link")).to_be_disabled()
    assert page.url.endswith(link)


def test_a_link_opens_from_files_and_its_text_stays_text(visit):
    page = visit(SITE / PAGE)
    page.goto(f"{page.url}#load=busy&limit=730m&threads=6&cpus=8")
    page.reload()
    expect_answer(page, "load=busy&limit=730m&threads=6&cpus=8")
    expect(page.get_by_label("CPU limit")).to_have_value("730m")
    page.evaluate("location.hash = 'linux=<img src=x onerror=alert(1)>'")
    expect(page.locator(".cfs-trouble")).to_contain_text("<img src=x")
    assert page.locator(".cfs img").count() == 0


def test_a_slip_that_is_taken_back_leaves_an_answer(visit):
    link = "load=traffic&target=60ms&linux=7.4"
    page = visit(f"{PAGE}#{link}")
    page.get_by_label("Threads", exact=True).fill("5")
    expect_answer(page, f"{link}&threads=5")
    page.get_by_label("Threads", exact=True).evaluate("""input => {
      for (input.value of ["50", "5"]) input.dispatchEvent(new Event("input", { bubbles: true }));
    }""")
    expect_answer(page, f"{link}&threads=5")
    expect(page.get_by_role("button", name="Copy link")).to_be_enabled()


def test_a_target_brings_the_answer_of_size(visit):
    page = visit(f"{PAGE}#load=traffic&rate=40&work=8ms&target=100ms")
    advice = size_for_latency(rate=40, work_ms=8, threads=4, p99_ms=100)
    expect(page.locator(".cfs-offer pre")).to_contain_text(str(advice))
    page.get_by_role("button", name="Use that request and limit").click()
    expect(page.get_by_label("CPU request")).to_have_value(f"{advice.crowded_request[1]}m")
    expect(page.get_by_text("It meets the target")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_player_by_keyboard(visit, motion):
    page = visit(PAGE, reduced_motion=motion)
    pill, time = page.locator(".cfs-pill"), page.get_by_label("Time", exact=True)
    time.press("Home")
    for words in "12.5 ms: all 4 threads are throttled", "100 ms: all 4 threads run":
        page.get_by_label("Step forward").press("Enter")
        expect(pill).to_have_text(words)
    expect(time).to_have_attribute("aria-valuetext", f"{words}. Budget left: 50 ms.")
    page.get_by_role("button", name="Play").press("Enter")
    expect(pill).to_have_text("130 ms: no work to do")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
