"""Exercises, boxes, the capstone and drills in Chromium, compared with native Python."""

import pytest
from playwright.sync_api import expect

from cfs_model.course import Shop, recorded_run
from cfs_model.course.exercises.boxes.answers import answer
from cfs_model.course.exercises.boxes.tools import TOOLS
from cfs_model.course.exercises.drills import drills_of
from tests.support import (
    CHAPTERS,
    REPAIRED,
    SITE,
    box_cases,
    coding_exercise,
    needs_book,
    parsed,
)

pytestmark = needs_book


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def run_code(page, code, place=0):
    exercise = page.locator(".cfs-exercise").nth(place)
    exercise.scroll_into_view_if_needed()
    exercise.locator(".cm-content").fill(code)
    press(exercise, "Run")
    return exercise.locator(".cfs-reply")


def solve(page, chapter, capsys, place=0):
    _, solution, _ = parts = coding_exercise(chapter)
    exec("\n".join(parts), {})
    assert (native := capsys.readouterr().out).startswith("Correct")
    expect(run_code(page, solution, place)).to_have_text(native)


def test_each_solution_passes_as_it_does_natively(visit, capsys):
    """Every chapter's editor is moved into one page, so that Python starts only once."""
    built = [parsed(SITE / "notebooks" / f"{chapter.stem}.html") for chapter in CHAPTERS]
    editors = [str(page.select_one(".cfs-exercise")) for page in built]
    together = str(built[0]).replace(editors[0], "".join(editors))
    page = visit(f"notebooks/{CHAPTERS[0].stem}.html")
    page.route(page.url, lambda route: route.fulfill(body=together, content_type="text/html"))
    page.reload()
    for place, chapter in enumerate(CHAPTERS):
        solve(page, chapter, capsys, place)


@pytest.mark.full
@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_solution_passes_in_its_own_page(visit, path, capsys):
    solve(visit(f"notebooks/{path.stem}.html"), path, capsys)


def test_a_mistake_an_endless_loop_and_a_reset(visit):
    page = visit("notebooks/05_limits.html")
    code = "def frozen_ms(limit, threads, cpus):\n    print('<b>')\n    return limit / 0"
    expect(run_code(page, code)).to_contain_text(
        "Line 3. Not yet: frozen_ms(500, 4, 4) raised Zero"
    )
    expect(page.locator(".cfs-exercise pre")).to_have_text("<b>")
    reply = run_code(page, "while True: print('again')")
    press(page, "Stop")
    expect(reply).to_have_text("Stopped.")
    expect(run_code(page, "import numpy")).to_contain_text("Line 1. ModuleNotFoundError")
    press(exercise := page.locator(".cfs-exercise"), "Reset")
    expect(exercise.locator(".cm-content")).to_contain_text("# your code here")
    press(exercise, "Undo")
    expect(exercise.locator(".cm-content")).to_have_text("import numpy")
    run_code(page, "while True: pass")
    expect(stop := exercise.get_by_role("button", name="Stop")).to_be_visible()
    press(exercise, "Reset")
    expect(stop).to_be_hidden()


def test_a_reply_to_other_code_is_dropped(visit):
    page, held = visit("notebooks/13_limits_debate.html"), []
    page.route("**/_python/part-*", lambda route: held.append(route))
    right = "def surprise(r, l, c): return min(l or c, c) / r"
    reply = run_code(page, right)
    page.locator(".cfs-exercise .cm-content").fill("other = 1")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.unroute("**/_python/part-*")  # which lets the held requests through
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()
    expect(reply).to_be_empty()
    expect(page.get_by_text("You have solved this exercise")).to_be_hidden()
    expect(run_code(page, right)).to_contain_text("Correct")
    page.reload()
    expect(page.get_by_text("You have solved this exercise")).to_be_visible()


def test_each_box_answers_every_case_as_native_python_does(visit):
    page = visit("book/tools.html")
    for case in box_cases():
        name, _, path, options = case.values
        box = page.locator(".cfs-box").filter(has=page.get_by_text(TOOLS[name].label, exact=True))
        for key, text in options.items():
            box.locator(f"[name={key}]").fill(text)
        box.locator("[type=file]").set_input_files(path)
        native = answer(TOOLS[name], path.read_bytes(), options, is_file=True)
        expect(box.locator(".cfs-heading[role=status]")).to_have_text(
            native.get("refusal", f"The result for {path.name}: {native.get('verdict')}")
        )
        shown = "".join(box.locator(".cfs-report").all_text_contents())
        assert shown.strip() == native.get("report", ""), case.id
        if "map" in native:
            expect(box.locator(".cfs-result")).to_contain_text(native["map"]["sentence"])
        assert box.locator("textarea").input_value() == native["text"].replace("\r\n", "\n")
    assert "#" not in page.url


def test_a_pasted_measurement_is_drawn_as_the_readers_own(visit):
    box = visit("notebooks/16_real_kernel.html?reveal").locator(".cfs-box")
    expect(box).to_contain_text("recorded: ")
    expect(box.get_by_role("button", name="Measure this machine")).to_have_count(0)
    box.locator("textarea").fill(recorded_run("ancestor").as_json().replace("/pod", "/<b>"))
    box.get_by_role("button", name=TOOLS["measurement"].action).click()
    expect(box.locator(".cfs-report")).to_contain_text("/<b>: 400m")
    expect(box).not_to_contain_text("recorded: ")
    box.locator("textarea").fill(recorded_run("no-limit").as_json())
    box.get_by_role("button", name=TOOLS["measurement"].action).click()
    expect(box.locator(".cfs-heading[role=status]")).to_have_text("The result:")
    expect(box.locator(".cfs-result svg")).to_have_count(0)  # it has no limit, and so no pauses


def test_the_bill_takes_the_readers_price_and_keeps_it(visit):
    page = visit("notebooks/18_autoscalers.html?reveal")
    page.get_by_label("CPUs in use at the peak").fill("0.1")
    page.get_by_label("Price of a CPU").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".cfs-report").first).to_contain_text(
        f"{4 * 730:,}"
    )  # one node, for a month
    page.reload()
    expect(page.get_by_label("Price of a CPU")).to_have_value("1")


def test_a_paste_is_read_and_too_much_is_refused_without_python(visit):
    page = visit("notebooks/12_diagnosis.html", permissions=["clipboard-read", "clipboard-write"])
    box = page.locator(".cfs-box")
    big = {"name": "big", "mimeType": "text/plain", "buffer": b"x" * 500_000}
    box.locator("[type=file]").set_input_files(big)
    expect(box).to_contain_text("That is 500 kB, over the limit of 400 kB.")
    assert not page.evaluate("performance.getEntries().some(e => e.name.includes('_python/part'))")
    page.evaluate("text => navigator.clipboard.writeText(text)", "nr_periods 8\nnr_throttled 2")
    box.locator("textarea").press("ControlOrMeta+v")  # it takes the example's place
    expect(box.locator("textarea")).to_have_value("nr_periods 8\nnr_throttled 2")
    expect(box).to_contain_text("Changed. Press")
    press(box, "Read the text")
    expect(box.locator(".cfs-report")).to_contain_text("Throttled in 2 of 8 active periods")


def test_the_capstone_for_two_seeds(visit):
    page = visit("notebooks/15_your_cluster.html")
    box = page.locator(".cfs-box").first
    for seed in 4711, 1:
        box.get_by_label("Seed").fill(str(seed))
        press(box, "Score it")
        expect(box).to_contain_text("Press “Open this shop”, or set the field back to")
        press(box, "Open this shop")
        expect(box.locator(".cfs-brief")).to_have_text(str(Shop(seed)))
        expect(box.locator("textarea")).to_have_value(Shop(seed).manifest)
        box.locator("textarea").fill(REPAIRED)
        press(box, "Score it")
        expect(box.locator(".cfs-report")).to_have_text(str(Shop(seed).score(REPAIRED)))
    expect(box).to_contain_text("6 of 6 goals met")


def test_a_drill_never_runs_out(visit):
    page, drill = visit("notebooks/05_limits.html"), drills_of(5)[0]
    form = page.locator(".drill").first
    for seed in range(1, 9):
        press(form, "Another problem")
        expect(form).to_contain_text(drill.problem(seed).question)
    page.reload()
    problem = drill.problem(8)
    form.get_by_label("Your answer").fill(problem.written(problem.answer))
    press(form, "Check")
    expect(form).to_contain_text("Problem 9 ✓, 1 solved")
