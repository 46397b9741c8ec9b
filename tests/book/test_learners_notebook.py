"""What a learner meets in JupyterLab: guesses, saved work, links and the project."""

import json

from playwright.sync_api import expect

from cfs_model.course.exercises.project.steps import steps

SAVE = "jupyterapp.commands.execute('docmanager:save')"
WAITING = "The result appears here when you have made your guess"


def saved(lab):
    files = [json.loads(path.read_bytes()) for path in lab.folder.glob("saved-boxes/*.json")]
    return {each["key"]: each["value"] for each in files}


def test_a_result_waits_for_its_guess_and_all_work_outlives_a_restart(run_chapter):
    page = run_chapter("01_requests_and_limits")
    result, explanation = (
        page.locator(".widget-readout"),
        page.locator("p", has_text="is half a byte,"),
    )
    expect(page.get_by_text(WAITING)).to_have_count(2)
    expect(result).to_have_count(0)
    expect(explanation).to_be_hidden()
    page.get_by_role("button", name="1000m", exact=True).click()
    page.get_by_role("button", name="Neither").click()
    expect(page.get_by_text(WAITING)).to_have_count(1)
    page.locator(".noUi-handle").first.press("ArrowLeft")
    shown = page.locator(".widget-readout").first.inner_text()
    page.get_by_label("Your answer").first.fill("12345")
    while not any(key.startswith("drill/") for key in saved(run_chapter)):
        page.wait_for_timeout(100)
    work = saved(run_chapter)
    assert work["guess/01_requests_and_limits/guess-1"] == {"choice": 0}  # as the book keeps it
    assert work["guess/01_requests_and_limits/scene-node"] == {"choice": 1}
    assert "sliders/01_requests_and_limits/four_combinations" in work

    page.evaluate(SAVE)
    page.reload()
    expect(page.get_by_text("You said: Neither.")).to_be_visible()
    run_chapter.restart(page)
    page.reload()
    lost = page.locator(".jp-OutputArea-output", has_text="model not found").first
    expect(lost).to_have_css("font-size", "0px")
    assert "Run All Cells" in lost.evaluate("e => getComputedStyle(e, '::after').content")
    run_chapter.run_all(page)
    expect(page.get_by_text("You said: 1000m.")).to_be_visible()
    expect(page.get_by_text(WAITING)).to_have_count(1)
    expect(page.locator(".widget-readout").first).to_have_text(shown)
    expect(page.get_by_label("Your answer").first).to_have_value("12345")
    page.get_by_role("button", name="Guess again").last.click()
    expect(page.get_by_text(WAITING)).to_have_count(2)


def test_text_that_is_typed_after_a_restart_is_kept(run_chapter):
    page = run_chapter(
        "90_restart", "from cfs_model.course import box\nbox('cpu.stat')", height=500
    )
    text = page.locator(".cfs-box textarea")
    text.wait_for()
    run_chapter.restart(page)
    text.fill("nr_periods 77")
    expect(page.get_by_text("This browser keeps the change")).to_be_in_viewport()
    run_chapter.run_all(page)
    expect(page.get_by_text("This is as you left it")).to_be_visible()
    expect(text).to_have_value("nr_periods 77")
    page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('unsent'))")
    assert saved(run_chapter)["cpu.stat"] == "nr_periods 77"


def test_an_older_text_does_not_pose_as_a_file_that_was_too_large_to_keep(run_chapter):
    source = "from cfs_model.course import paste_box\npaste_box(len, 'abc', label='Large')"
    page = run_chapter("89_large", source)
    page.get_by_role("textbox", name="Large").fill("older")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Read a file").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"x" * 2_000_000})
    expect(page.locator(".cfs-report")).to_have_text("2000000")
    run_chapter.run_all(page)
    expect(page.get_by_text("(a.csv) was too large to save")).to_be_visible()
    expect(page.get_by_role("textbox", name="Large")).to_have_value("")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("textbox", name="Large")).to_have_value("older")


def test_links_lead_to_their_sections(run_chapter):
    page = run_chapter.open("17_runtimes")
    page.locator("a[href*='accuracy.ipynb']").wait_for()
    page.set_viewport_size({"width": 1300, "height": 700})
    page.locator("a[href*='accuracy.ipynb']").click()
    expect(page.get_by_role("heading", name="Against real runtimes")).to_be_in_viewport()
    page = run_chapter.open("13_limits_debate")
    link = page.locator("a[href*='04_weights.ipynb'][href*='On-Linux']").first
    link.wait_for()
    page.set_viewport_size({"width": 1300, "height": 700})
    link.click()
    expect(page.get_by_role("heading", name="the number of threads matters")).to_be_in_viewport()


def test_a_step_of_the_project_runs_the_learners_own_function(run_chapter):
    code = steps()["2"].solution.replace("part * wanted_ms", "wanted_ms")
    page = run_chapter(
        "88_step", code, "from cfs_model.course import project\nproject.check(2, globals())"
    )
    expect(page.get_by_text("Step 1 must pass first")).to_be_visible()
    page.get_by_label("Use the solutions of the earlier steps").check()
    expect(page.get_by_text("Likely mistake: If the budget allows only a fraction")).to_be_visible()
    expect(page.get_by_role("img", name="finishes at 20 ms")).to_be_visible()  # as that code does
    page.get_by_label("Threads").press("Home")
    expect(page.get_by_role("img", name="finishes at 80 ms")).to_be_visible()


def test_the_notebooks_export_the_file_that_the_book_does(run_chapter):
    page = run_chapter("87_answer", "from cfs_model.course import your_answer\nyour_answer('5.2')")
    page.get_by_label("Your written answer").fill("220 ms")
    while "answer/5.2" not in saved(run_chapter):
        page.wait_for_timeout(100)
    page = run_chapter("hand_in")
    page.get_by_label("Your name").fill("Ada Example")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export", exact=True).click()
    found = json.loads(download.value.path().read_bytes())
    assert download.value.suggested_filename == "cfs-course-Ada-Example.json"
    assert (found["format"], found["name"], found["work"]["answer/5.2"]) == (
        2,
        "Ada Example",
        "220 ms",
    )
