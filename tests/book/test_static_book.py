"""The built book in Chromium, from file:// and with no kernel."""

import pytest
from playwright.sync_api import expect

from tests.support import REVEALED, SITE, built_pages, needs_book

pytestmark = needs_book
LIMITS = SITE / "notebooks" / "05_limits.html"
MARKUP = "element => element.outerHTML"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
BROKEN_CODE = """[...document.querySelectorAll("code > span")]
  .filter((word) => word.textContent.length <= 20 && word.getClientRects().length > 1)
  .map((word) => word.textContent)"""
COVERED_BY_A_LINK = """[...document.querySelectorAll(".scene-link")].filter((link) => {
  const letters = new Range();
  letters.selectNodeContents(link);
  return letters.getBoundingClientRect().top < link.parentElement.getBoundingClientRect().top - 1;
}).map((link) => link.hash)"""


@pytest.mark.parametrize("path", built_pages())
def test_a_page_fits_a_phone_and_its_experiments_answer_the_keyboard(visit, path):
    page = visit(path, REVEALED, reduced_motion="reduce", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(BROKEN_CODE) == []
    assert page.evaluate(COVERED_BY_A_LINK) == []
    experiments = page.locator(".explore").all()
    # Chapter 20's experiments run the learner's code. test_project_page.py tries them.
    assert experiments or path.parent.name == "book" or path.stem == "20_build_the_model"
    for experiment in experiments:
        image = experiment.locator("img, table").locator("visible=true")
        seen, height = {image.evaluate(MARKUP)}, experiment.bounding_box()["height"]
        for control in experiment.locator("[type=range], :checked").all():
            slider = control.get_attribute("type") == "range"
            control.focus()
            for key in ["Home", "End"] if slider else ["ArrowRight"]:
                experiment.page.keyboard.press(key)
                expect(experiment).not_to_have_attribute("aria-busy", "true")
                seen.add(image.evaluate(MARKUP))
        assert len(seen) > 1
        if alt := image.get_attribute("alt"):
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
            assert alt.split() == experiment.locator(".explore-sentence").text_content().split()
        assert experiment.bounding_box()["height"] == pytest.approx(height, abs=1)


@pytest.mark.parametrize(("settings", "action"), [({}, "click"), (PHONE, "tap")])
def test_mouse_and_touch(visit, settings, action):
    experiment = visit(LIMITS, REVEALED, **settings).locator("#experiment-budget")
    getattr(experiment.get_by_label("CPU limit"), action)(position={"x": 3, "y": 15})
    expect(experiment.locator(".explore-sentence")).to_contain_text("for 93.8 ms")  # 100 - 25 / 4


def test_without_javascript_the_default_picture_shows(visit):
    page = visit(LIMITS, java_script_enabled=False)
    expect(page.get_by_role("img", name="run for 12.5 ms")).to_be_visible()
    assert "CPU limit: 500m;" in page.locator("#experiment-budget noscript").text_content()
    assert page.get_by_role("slider").count() == 0
