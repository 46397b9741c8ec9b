"""Chapter 20 in the book's page."""

from playwright.sync_api import expect

from cfs_model.course.exercises.project.steps import steps
from tests.support import SITE, needs_book

pytestmark = needs_book


def test_steps_build_on_each_other_and_end_at_the_real_kernel(visit):
    page = visit(SITE / "notebooks" / "20_build_the_model.html")
    first, second, *_, last = page.locator("[data-step]").all()

    def run(step, code):
        step.scroll_into_view_if_needed()
        step.locator(".cm-content").fill(code)
        step.get_by_role("button", name="Run", exact=True).click()

    run(second, steps()["2"].solution)
    expect(second).to_contain_text("Step 1 must pass first")
    run(first, steps()["1"].solution)
    expect(first).to_contain_text("Correct")
    first.get_by_label("CPU limit").press("Home")
    expect(first.get_by_role("img", name="usage_usec is 30000")).to_be_visible()
    page.reload()
    second.get_by_role("button", name="Run", exact=True).click()
    expect(second.get_by_role("img", name="finishes at 108 ms")).to_be_visible()
    last.get_by_role("button", name="Run my simulator").click()
    expect(last).to_contain_text("Step 3 must pass first")
    last.get_by_label("Use the solutions").check()
    expect(last.locator("tbody tr")).to_have_count(9)
