"""Code cells in the built book: their folds, and editing and running one."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import CHAPTERS, SITE, needs_book, parsed

pytestmark = needs_book
PAGES = [SITE / "notebooks" / f"{chapter.stem}.html" for chapter in CHAPTERS]
CELL = ".cell:has(> [data-cell])"
LOADED = "performance.getEntries().map(e => e.name).filter(name => name.includes('_python/'))"


def first_page_with(markup):
    return next(path for path in PAGES if path.exists() and markup in path.read_text("utf-8"))


def runnable_cell(visit, **settings):
    page = visit("notebooks/01_requests_and_limits.html?reveal", **settings)
    return page.locator(CELL).first


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def run(cell, code):
    cell.locator(".cm-content").fill(code)
    press(cell, "Run")
    return cell.locator(".cfs-own")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_python_is_folded_beneath_its_output(path):
    page = parsed(path)
    assert page.select(".cell > .cell_output + details.cfs-code:not([open])")
    assert not page.select(".cell_input, .cell > details ~ *, .cell:not(:has(*))")
    assert not page.select(".cell:not(.tag_show-input) > .highlight-python")
    assert "Not yet:" not in page.get_text()


def test_a_cell_is_edited_run_stopped_and_reset(visit):
    cell = runnable_cell(visit)
    books, reply = cell.locator(".cell_output").first, cell.locator(".cfs-reply")
    expected = books.inner_text()
    expect(cell.locator("summary")).to_contain_text("Edit and run · loads Python")
    assert cell.page.evaluate(LOADED) == []
    cell.locator("summary").press("Enter")
    expect(cell.locator(".cm-content")).to_be_visible()
    assert ["editor" in name for name in cell.page.evaluate(LOADED)] == [True]

    press(cell, "Run")
    expect(reply).to_contain_text("Done")
    assert cell.locator(".cfs-own").inner_text().split() == ["Your", "result", *expected.split()]
    expect(books).to_be_hidden()
    own = run(cell, "from cfs_model.course import table\ntable([{'<i>': '<b>', 'n': 6 * 7}])")
    expect(own.locator("th, td")).to_have_text(["<i>", "n", "<b>", "42"])
    expect(run(cell, "print('so far')\n1 / 0")).to_contain_text("so far")
    expect(reply).to_contain_text("Line 2. ZeroDivisionError")
    run(cell, "while True: pass")
    press(cell, "Stop")
    expect(reply).to_have_text("Stopped.")
    press(cell, "Reset")
    expect(own).to_be_hidden()
    assert books.inner_text() == expected
    assert not cell.page.evaluate("Object.keys(localStorage).some(key => key.includes('/cell/'))")


def test_the_code_in_a_solution_runs_with_the_chapters_objects(visit):
    page = visit("notebooks/10_priority.html?reveal")
    solution = page.locator("#exercises details:not(.cfs-code)", has_text="quota counts it.")
    solution.get_by_text("Solution", exact=True).click()
    solution.get_by_text("Edit and run").click()
    press(solution, "Run")
    expect(solution.locator(".cfs-own")).to_contain_text("The code ran, and printed nothing.")
    expect(run(solution, "assert not catch_all")).to_contain_text("Line 1. AssertionError")


def test_an_edit_is_kept_exported_cleared_and_imported(visit):
    cell = runnable_cell(visit)
    page, editor = cell.page, cell.locator(".cm-content")
    page.on("dialog", lambda dialog: dialog.accept())
    data = json.loads(cell.locator("[data-cell]").get_attribute("data-cell"))
    cell.locator("summary").click()
    editor.fill("mine = 1")
    page.reload()
    cell.locator("summary", has_text="edited").click()
    expect(editor).to_have_text("mine = 1")
    page.get_by_label("Your name").fill("A Learner")
    with page.expect_download() as download:
        press(page.locator(".cfs-work"), "Export")
    assert json.loads(download.value.path().read_text("utf-8"))["work"][data["key"]] == "mine = 1"
    press(page.locator(".cfs-work"), "Clear")
    expect(cell.locator("summary")).not_to_contain_text("edited")
    expect(editor).to_contain_text(data["code"].splitlines()[0])
    page.locator(".cfs-work [type=file]").set_input_files(download.value.path())
    expect(editor).to_have_text("mine = 1")


def test_without_javascript_a_fold_opens_and_promises_no_more(visit):
    page = visit(first_page_with("data-cell="), java_script_enabled=False)
    fold = page.locator("[data-cell]:visible").first
    fold.get_by_text("Show the code").click()
    expect(fold.locator("pre").last).to_be_visible()


def test_on_a_phone_python_scrolls_and_printed_text_wraps(visit):
    name = first_page_with('class="cfs-printed"').name
    page = visit(f"notebooks/{name}?reveal", viewport={"width": 360, "height": 700})
    fold = page.locator(".cell > .cfs-code:not([data-cell])").first
    fold.locator("summary").click()
    expect(fold.locator("pre")).to_have_css("white-space", "pre")
    expect(fold.locator("pre")).to_have_attribute("tabindex", "0")
    expect(page.locator(".cfs-printed span:not(.is-row)").first).to_have_css(
        "white-space", "pre-wrap"
    )
    for text in page.locator(".cfs-printed:not(:has(.is-row))").all():
        assert text.evaluate("text => text.scrollWidth") <= 360


def test_paper_gets_the_solutions_and_no_folded_code(visit):
    page = visit(first_page_with("data-cell="))
    titles = "[...document.querySelectorAll('article [open] > summary')].map(e => e.textContent)"
    page.evaluate(f"addEventListener('beforeprint', () => window.opened = {titles})")
    page.pdf()
    opened = page.evaluate("window.opened")
    assert opened.count("Solution") == page.locator("summary:text-is('Solution')").count() >= 4
    assert not [title for title in opened if "code" in title or "Edit" in title]
    assert page.locator("article details[open]").count() == 0
    page.emulate_media(media="print")
    assert page.locator(".cfs-code:visible").count() == 0
