"""What the book keeps in the browser, and the ways to take the course out of it."""

import json
import re
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from cfs_model.course.exercises.drills import drills_of
from tests.support import CHAPTERS, REVEALED, ROOT, SITE, exported_from, needs_book

pytestmark = needs_book
EXPORTED = ROOT / "tests" / "released" / "work_format_1.json"  # never change it
CHAPTER = "notebooks/15_your_cluster.html"


def press(page, name):
    page.locator(".cfs-work").get_by_role("button", name=name).click()


def code_in(page):
    page.locator(".cfs-exercise").scroll_into_view_if_needed()
    return page.locator(".cm-content")


def test_work_survives_a_reload_but_manifests_only_on_request(visit):
    page = visit(CHAPTER, REVEALED)
    shop, manifests = page.locator(".cfs-box textarea").all()
    slider, example = page.get_by_label("Request of reports"), manifests.input_value()
    shop.fill("my shop")
    manifests.fill("my secret")
    slider.press("End")
    code_in(page).fill("my_code = 1")
    assert "my secret" not in page.evaluate("JSON.stringify(localStorage)") + str(
        exported_from(page)
    )
    page.reload()
    expect(shop).to_have_value("my shop")
    expect(manifests).to_have_value(example)
    expect(slider).to_have_attribute("aria-valuetext", "5000m")
    expect(page.locator(".explore-sentence", has_text='"fits"')).to_be_visible()
    expect(code_in(page)).to_have_text("my_code = 1")
    assert page.locator(".cfs-box").first.locator(".cfs-report").count() == 0  # not the example's

    manifests.fill("mine to keep")
    page.get_by_label("Save this text").check()
    page.reload()
    expect(manifests).to_have_value("mine to keep")
    page.get_by_label("Save this text").uncheck()
    assert "mine to keep" not in page.evaluate("JSON.stringify(localStorage)")


COUNTERS = "#is-my-container-throttled textarea"


def test_a_second_tab_neither_replaces_nor_keeps_a_manifest(visit):
    first = visit("book/tools.html")
    second = first.context.new_page()
    second.goto(first.url)
    one, other = (page.get_by_label("Manifests, or an error message") for page in (first, second))
    other.fill("a secret")
    one.fill("to keep")
    first.get_by_label("Save this text").check()
    first.locator(COUNTERS).fill("a sign")  # once this arrives, the change before it has
    expect(second.locator(COUNTERS)).to_have_value("a sign")
    expect(other).to_have_value("a secret")
    other.fill("a longer secret")
    assert exported_from(second)["work"] == {"cpu.stat": "a sign", "manifests": "to keep"}


def test_the_wrong_file_does_not_cost_a_repair(visit):
    page = visit(CHAPTER)
    box, text = page.locator(".cfs-box").first, page.get_by_label("Your shop's manifest")
    text.fill("my repair")
    wrong = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"hello"}
    box.locator("[type=file]").set_input_files(wrong)
    expect(box).to_contain_text("could not be read")
    assert exported_from(page)["work"] == {"shop/1": "my repair"}
    text.press("x")
    box.get_by_role("button", name="Undo").click()
    expect(text).to_have_value("my repair")


def test_an_export_of_format_1_opens_whole_and_can_be_cleared(visit, site):
    page = visit(CHAPTER)
    page.locator(".cfs-work [type=file]").set_input_files(EXPORTED)
    expect(page.get_by_label("Seed")).to_have_value("7")
    expect(page.get_by_label("Your shop's manifest")).to_have_value("shop 7, half repaired")
    expect(page.get_by_label("Manifests, or an error message")).to_have_value("kind: Pod")
    expect(page.get_by_label("Namespace")).to_have_value("shop")
    expect(page.get_by_label("remove a pod first")).to_be_checked()
    expect(code_in(page)).to_contain_text("return 1000")
    assert len(exported_from(page)["work"]) == len(json.loads(EXPORTED.read_text("utf-8"))["work"])
    page.goto(f"{site}notebooks/01_requests_and_limits.html")
    expect(form := page.locator(".drill").first).to_contain_text("Problem 3, 2 solved")
    expect(form).to_contain_text(drills_of(1)[0].problem(2).question)

    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Clear")
    expect(form).to_contain_text("Problem 1")
    assert exported_from(page)["work"] == {}


def test_a_bad_import_loses_nothing_and_breaks_nothing(visit):
    page = visit(CHAPTER)
    page.get_by_label("Your shop's manifest").fill("mine")

    def bring(text):
        file = {"name": "w.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator(".cfs-work [type=file]").set_input_files(file)
        return page.locator(".cfs-work [role=status]")

    whole = '{"course": "cfs-model", "format": 1, "work": {"shop/1": "theirs"}}'
    expect(bring(whole[:-5])).to_contain_text("it was cut short")
    expect(bring(whole.replace(": 1", ": 3"))).to_contain_text("a later edition")
    expect(bring(whole)).to_have_text("Nothing was imported.")  # the question was declined
    keys = json.loads(EXPORTED.read_text("utf-8"))["work"]
    odd = {"course": "cfs-model", "format": 1, "work": dict.fromkeys(keys, {"options": 5})}
    odd["work"] |= exported_from(page)["work"] | {"name": "A Learner"}  # or it would replace them
    expect(bring(json.dumps(odd))).to_contain_text("Imported")
    page.reload()
    expect(page.get_by_label("Your shop's manifest")).to_have_value("mine")


BLOCKED = """Object.defineProperty(window, "localStorage", {
  configurable: true, get() { throw new DOMException("denied", "SecurityError"); } })"""
FULL = """for (let size = 2 ** 22, n = 0; size >= 1; ) {
  try { localStorage.setItem(n++, "x".repeat(size)); } catch { size /= 2; } }"""


@pytest.mark.parametrize("state", ["blocked", "full"])
def test_without_storage_it_still_runs_and_says_so(visit, state):
    page = visit("book/tools.html", before=BLOCKED if state == "blocked" else "")
    if state == "full":
        page.evaluate(FULL)
    box = page.locator("#is-my-container-throttled .cfs-box")
    box.locator("textarea").fill("nr_periods 8 nr_throttled 2")
    expect(page.get_by_role("alert")).to_contain_text(f"storage is {state}")
    page.get_by_role("button", name="Close").click()
    box.get_by_role("button", name="Read the text").click()
    expect(box.locator(".cfs-report")).to_contain_text("2 of 8")
    assert exported_from(page)["work"] == {"cpu.stat": "nr_periods 8 nr_throttled 2"}


def test_the_install_line_names_the_wheel_wherever_the_site_is(visit, site):
    for where, root in ("book/run.html", site), (SITE / "book/run.html", f"{SITE.as_uri()}/"):
        address = re.search('"(.*)"', visit(where).locator("[data-install]").first.inner_text())[1]
        assert address.startswith(root)
        with zipfile.ZipFile(SITE / address.removeprefix(root)) as wheel:
            assert "cfs_model/course/display/widget.js" in wheel.namelist()


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_downloaded_chapter_first_says_what_it_needs(chapter):
    with zipfile.ZipFile(SITE / "downloads" / "chapters.zip") as archive:
        content = archive.read(f"cfs-course/{chapter.name}")
        nbformat.validate(notebook := nbformat.reads(content.decode(), as_version=4))
        wheel = re.search(r"%pip install (\S+)", notebook.cells[0].source)[1]
        assert f"cfs-course/{wheel}" in archive.namelist()
    assert (SITE / "_sources" / "notebooks" / chapter.name).read_bytes() == content


def test_importing_another_learners_work_does_not_mix_the_two(visit):
    page = visit(CHAPTER)
    page.on("dialog", lambda dialog: dialog.accept())
    for name, key in ("Ada", "code/a"), ("Bo", "code/b"), ("Bo", "code/c"):
        work = {"course": "cfs-model", "format": 2, "work": {"name": name, key: "x"}}
        file = {"name": "w.json", "mimeType": "text/json", "buffer": json.dumps(work).encode()}
        page.locator(".cfs-work [type=file]").set_input_files(file)
        page.wait_for_function(f"localStorage['cfs-course/2/{key}']")
    assert exported_from(page)["work"] == {"code/b": "x", "code/c": "x"}
