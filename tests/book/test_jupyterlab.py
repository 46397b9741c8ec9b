"""A chapter under a real kernel, in JupyterLab on the loopback address."""

import platform
import re

import pytest
from playwright.sync_api import expect

from cfs_model.course import recorded_run
from cfs_model.course.exercises.drills import drills_of
from tests.support import REPAIRED


def test_a_live_slider_changes_the_picture(run_chapter):
    page = run_chapter("05_limits")
    page.get_by_alt_text("run for 12.5 ms").wait_for()
    page.locator(".noUi-handle").first.press("ArrowRight")  # from 500m to 1000m, on four threads
    expect(page.get_by_alt_text("run for 25.0 ms")).to_be_visible(timeout=60_000)


def test_the_capstone_is_solved_in_its_box_and_outlives_the_kernel(run_chapter):
    page = run_chapter("15_your_cluster")
    text = page.get_by_label("Your shop's manifest")
    text.fill(REPAIRED.rstrip())
    text.press("Enter")  # JupyterLab must not take it for a shortcut
    page.get_by_role("button", name="Score it").click()
    page.get_by_text("6 of 6 goals met").first.wait_for()
    page = run_chapter("98_again", 'from cfs_model.course import box\nbox("shop", seed=1)')
    expect(page.get_by_label("Your shop's manifest")).to_have_value(REPAIRED)


def test_a_file_fills_a_released_notebooks_box_and_a_large_one_is_read(run_chapter):
    source = "from cfs_model.course import paste_box\npaste_box(len, 'abc', label='Mine')"
    page = run_chapter("97_files", source)

    def upload(content):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Read a file").click()
        chooser.value.set_files({"name": "<b>a.txt", "mimeType": "text/plain", "buffer": content})

    upload(b"x" * 12_000_000)
    expect(page.locator(".cfs-report")).to_have_text("12000000")
    upload("héllo".encode("utf-16"))
    expect(page.locator(".cfs-report")).to_have_text("5")
    expect(page.get_by_label("Mine")).to_have_value("héllo")
    expect(page.get_by_text("The result for <b>a.txt")).to_be_visible()


def test_the_playground_is_a_widget(run_chapter):
    page = run_chapter(
        "96_play", "from cfs_model.course import playground\nplayground(load='busy')"
    )
    expect(page.get_by_role("img", name="empty at 12.5 ms")).to_be_visible()
    page.get_by_label("Slide the limit").press("ArrowRight")
    expect(page.get_by_role("img", name="empty at 15 ms")).to_be_visible()  # 60 ms / 4


def test_a_scene_is_a_widget_that_takes_a_guess(run_chapter):
    page = run_chapter("95_scene", "from cfs_model.course import scene\nscene('node')")
    page.get_by_role("button", name="1000m", exact=True).click()
    expect(page.get_by_text("The answer: 2000m.")).to_be_visible()
    page.get_by_role("switch", name="batch is awake").check()
    page.get_by_role("slider", name="Request of web").press("End")
    expect(page.locator("figcaption")).to_contain_text("web gets 1000m and batch gets 1000m")


def test_a_notebook_measures_its_machine_when_asked(run_chapter):
    page = run_chapter("94_measure", "from cfs_model.course import box\nbox('measurement')")
    page.get_by_role("button", name="Measure this machine").click()
    expect(page.locator(".cfs-report")).to_contain_text(platform.system())
    expect(page.locator(".cfs-box textarea")).to_have_value(re.compile(platform.release()[:4]))
    expect(page.locator(".cfs-box textarea")).not_to_have_value(recorded_run().as_json())


def test_a_live_drill_marks_an_answer(run_chapter):
    page = run_chapter("03_taking_turns")
    page.get_by_label("Your answer").first.fill("40 ms")  # 512 of 5120, for 400 ms
    page.get_by_role("button", name="Check", exact=True).first.click()
    expect(page.get_by_text("Correct.", exact=True)).to_be_visible(timeout=60_000)


SLOW_VIEW = """
import pathlib, time
from cfs_model.course import explore
from cfs_model.course import plot
drawn = []
def view(n):
    drawn.append(n)
    while n and not pathlib.Path({gate!r}).exists():  # the kernel is busy for the whole drag
        time.sleep(0.05)
    return plot.bars(dict(n=n), "n", 40), f"at {{n}}, after {{len(drawn)}} frames"
explore(view, n=range(41))
"""


def test_a_fast_drag_queues_no_stale_frames(run_chapter, tmp_path):
    page = run_chapter("99_drag", SLOW_VIEW.format(gate=str(tmp_path / "gate")))
    handle = page.locator(".noUi-handle")
    handle.hover()
    start = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(start["x"] + 600, start["y"], steps=80)
    page.mouse.up()
    (tmp_path / "gate").touch()
    # The first frame, the one that was being drawn, and the last.
    expect(page.get_by_alt_text("at 40, after 3 frames")).to_be_visible(timeout=60_000)


def test_a_drill_outlives_the_kernel_and_keeps_seeds_apart(run_chapter):
    source = "from cfs_model.course import practice\npractice(9, seed={})"
    page = run_chapter("93_drill", source.format(7))
    page.get_by_label("Your answer").first.fill("12345")
    page.get_by_label("Your answer").first.press("Enter")
    expect(page.get_by_text("Not quite.").first).to_be_visible()
    page = run_chapter("92_other", source.format(8))
    expect(page.get_by_label("Your answer").first).to_have_value("")
    page = run_chapter("91_again", source.format(7))
    expect(page.get_by_label("Your answer").first).to_have_value("12345")


@pytest.mark.parametrize(
    ("arguments", "seeds"),
    [
        ("", [0, 1, 2, 3, 4, 5, 6, 7]),
        ("seed=3, chosen=True", [0, 12, 2, 3, 15, 16, 5, 4, 6, 7]),
    ],
)
def test_a_drill_keeps_a_seeds_order_unless_asked_for_the_books(run_chapter, arguments, seeds):
    (drill,) = [each for each in drills_of(9) if each.name == "rollout_room"]
    source = f"from cfs_model.course import practice\npractice(9, {arguments})"
    form = run_chapter(f"{80 + len(seeds)}_order", source).locator(".drill", has_text=drill.title)
    for place, seed in enumerate(seeds, 1):
        expect(form.locator(".drill-question")).to_have_text(drill.problem(seed).question)
        expect(form.locator(".drill-tally")).to_have_text(f"Problem {place}")
        form.get_by_role("button", name="Another problem").click()
