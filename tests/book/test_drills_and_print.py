"""Drills in the built book, and what comes out of a printer."""

import json
import re

import pytest
from playwright.sync_api import expect

from cfs_model.__main__ import main
from cfs_model.course.exercises.drills import DRILLS
from cfs_model.course.exercises.drills.marking import mark, reading, replies
from cfs_model.course.exercises.drills.openings import opening
from tests.support import ROOT, SITE, TYPED, needs_book

pytestmark = needs_book


BY_NAME = {drill.name: drill for drill in DRILLS}


def drill_on_page(visit, name, saved=None, **settings):
    """The drill's form, for a reader who comes with that saved work."""
    keep = f"localStorage['cfs-course/1/drill/{name}'] ??= {json.dumps(json.dumps(saved))}"
    path = next(SITE.glob(f"notebooks/{BY_NAME[name].chapter:02}_*.html"))
    return visit(path, keep if saved else "", **settings).locator(f".drill[data-name={name}]")


def press(form, name):
    form.get_by_role("button", name=name, exact=True).click()


def expect_problem(form, name, seed):
    expect(form.locator(".drill-question")).to_have_text(BY_NAME[name].problem(seed).question)


def test_the_book_marks_as_the_notebook_does(visit):
    """The script itself is run, since a drill with buttons has no box to type into."""
    script = (
        (ROOT / "cfs_model/course/exercises/drills/marking.js")
        .read_text("utf-8")
        .replace("export ", "")
    )
    problems = {name: BY_NAME[name].problem(0) for name, _, _ in TYPED}
    cases = [
        [reading(problems[name]), {"replies": replies(problems[name])}, typed]
        for name, typed, _ in TYPED
    ]
    marked = visit(SITE / "book" / "cheat_sheet.html").evaluate(
        f"(cases) => {{ {script}; return JSON.parse(cases).map((each) => markAnswer(...each)); }}",
        json.dumps(cases),
    )
    assert marked == [mark(problems[name], typed) for name, typed, _ in TYPED]


def test_a_reply_goes_with_an_edit_and_the_hint_stays(visit):
    form, drill = drill_on_page(visit, "pod_request"), BY_NAME["pod_request"]
    box = form.get_by_label("Your answer")
    press(form, "Hint")
    box.fill("1150m")
    box.press("Enter")
    expect(form.get_by_role("status")).to_have_text("Correct.")
    box.press("Backspace")
    expect(form).not_to_contain_text("Correct")
    expect(form).to_contain_text(drill.hint)
    press(form, "Another problem")
    expect_problem(form, "pod_request", 1)
    expect(form).not_to_contain_text(drill.hint)
    press(form, "Show solution")
    expect(form).to_contain_text(drill.problem(1).solution)


def test_a_few_answers_are_buttons_and_the_chosen_problems_come_first(visit):
    form = drill_on_page(visit, "rollout_room")
    press(form, "Yes")  # 2 replicas, and 250m to spare for a pod of 500m
    expect(form.get_by_role("status")).to_contain_text("Not quite")
    press(form, "No")
    expect(form.get_by_role("status")).not_to_contain_text("Not quite")
    expect(form).not_to_contain_text("1 solved")  # the second of two buttons earns nothing
    for number, seed in enumerate([*opening(BY_NAME["rollout_room"])[1:], 1, 4], 2):
        press(form, "Another problem")
        expect_problem(form, "rollout_room", seed)
        expect(form).to_contain_text(f"Problem {number}")
        expect(form.get_by_role("button", pressed=True)).to_have_count(0)
        if seed == 12:  # the first that is saved whole
            form.page.reload()
            expect_problem(form, "rollout_room", seed)


def test_a_saved_index_keeps_its_problem_though_the_page_opens_with_others(visit):
    assert 1 not in opening(BY_NAME["first_evicted"])
    form = drill_on_page(visit, "first_evicted", {"index": 1, "solved": [0, 3], "typed": "pod A"})
    expect_problem(form, "first_evicted", 1)
    expect(form.get_by_role("button", pressed=True)).to_have_text("Pod A")
    expect(form).to_contain_text("2 solved")
    press(form, "Another problem")
    expect_problem(form, "first_evicted", 4)  # 2 is in the opening, and 3 is solved


def test_a_problem_that_was_saved_whole_in_format_1_is_still_marked(visit):
    question = "A job requests 2000m. How long does it take?"
    problem = {
        "replies": [[180, "Correct."], [45, "Not quite. In the test it borrowed CPU."]],
        "factors": {"": 1, "s": 1, "min": 60},
        "tolerance": 0.1,
        "wrong": "Not quite. Try the hint, or show the working.",
        "unreadable": "That could not be read. Answer in seconds.",
        "question": f"{question} Answer in seconds.",
        "hint": "Find the job's CPU time.",
        "working": "The answer is 180 s.",
    }
    saved = {"index": 7, "solved": [0], "typed": "3m", "problem": problem}
    form = drill_on_page(visit, "the_bad_night", saved)
    expect(form.locator(".drill-question")).to_have_text(question)
    press(form, "Check")
    expect(form).to_contain_text("Problem 8 ✓, 2 solved")


def test_without_javascript_a_drill_has_its_working_and_no_dead_controls(visit):
    form = drill_on_page(visit, "pod_request", java_script_enabled=False)
    expect(form.get_by_text("Solution", exact=True)).to_be_visible()
    expect(form.locator("input, button")).to_have_count(0)


def test_no_chapter_sends_the_reader_to_paper_for_its_drills():
    pages = sorted(SITE.glob("notebooks/*.html"))
    assert pages
    assert [p.name for p in pages if "these on paper" in p.read_text("utf-8")] == []


def printed_pages(page, paper="A4"):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_cheat_sheet_and_a_worksheet_take_one_page_each(visit, tmp_path, paper):
    assert printed_pages(visit(SITE / "book" / "cheat_sheet.html"), paper) == 1
    options = ["--chapters", "4,5,12", "--copies", "30", "--short-key"]
    main(["worksheet", *options, "--out", str(tmp_path)])
    assert printed_pages(visit(tmp_path / "key.html"), paper) == 1
    assert printed_pages(visit(tmp_path / "print-all.html"), paper) == 30


def test_a_launch_button_needs_an_address_and_a_chapter(visit):
    chapter = visit(SITE / "notebooks" / "05_limits.html")
    has_address = chapter.locator("footer a", has_text="Source").count() > 0
    links = chapter.locator("a[href*='mybinder.org']")
    assert links.count() == has_address
    assert all("notebooks/05_limits.ipynb" in link.get_attribute("href") for link in links.all())
    assert "mybinder.org" not in visit(SITE / "book" / "intro.html").content()


def test_a_problem_counts_only_without_its_solution_or_a_wrong_choice(visit):
    page = visit(SITE / "notebooks" / "01_requests_and_limits.html")
    typed, chosen = (page.locator(f".drill[data-name={n}]") for n in ("pod_request", "qos_class"))
    typed.get_by_role("button", name="Show solution").click()
    typed.get_by_label("Your answer").fill(typed.locator(".drill-aid").inner_text().split()[-1])
    typed.get_by_role("button", name="Check").click()
    expect(typed.locator(".drill-reply")).to_contain_text("Correct. To count as solved")
    chosen.get_by_role("button", name="Another problem").click()
    for choice in [
        *chosen.locator(".drill-choices button").all()[::-1],
        chosen.locator("[value]").first,
    ]:
        choice.click()
    saved = [
        json.loads(page.evaluate(f"localStorage['cfs-course/2/drill/{n}/0']"))
        for n in ("pod_request", "qos_class")
    ]
    assert (saved[0]["solved"], len(saved[1]["solved"])) == ([], len(saved[1]["answers"]))
    assert len(saved[1]["solved"]) + len(saved[1]["spoiled"]) == 1
