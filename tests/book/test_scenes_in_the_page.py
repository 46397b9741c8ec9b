"""The scenes in Chromium, from files and with no Python: by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support import CHAPTERS, REVEALED, SITE, needs_book

pytestmark = needs_book
FRONT = SITE / "book" / "intro.html"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Steps through every scene, and reports small, cut off or overlapping labels.
FAULTS = """async () => {
  const faults = new Set();
  const drawn = () => new Promise(requestAnimationFrame);
  function inspect(figure) {
    const walker = document.createTreeWalker(figure, NodeFilter.SHOW_TEXT);
    const labels = [];
    while (walker.nextNode()) {
      const { parentElement: parent, data } = walker.currentNode;
      const shows = parent.checkVisibility({ visibilityProperty: true });
      if (!data.trim() || !shows || parent.closest(".cfs-unseen")) continue;
      const range = new Range();
      range.selectNode(walker.currentNode);
      const box = range.getBoundingClientRect(), where = `${figure.id}: ${data}`;
      if (parseFloat(getComputedStyle(parent).fontSize) < 13) faults.add(`small, ${where}`);
      if (box.left < 0 || box.right > innerWidth) faults.add(`cut off, ${where}`);
      if (parent.matches("text")) labels.push([box, where]);
    }
    labels.forEach(([a, where], i) => labels.slice(0, i).forEach(([b, other]) => {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 4) faults.add(`${where} lies on ${other}`);
    }));
    const [top, caption] = [figure, figure.querySelector("figcaption")];
    const height = caption.getBoundingClientRect().bottom - top.getBoundingClientRect().top;
    if (height > innerHeight) faults.add(`${figure.id} is taller than the screen`);
  }
  for (const figure of document.querySelectorAll(".cfs-figure")) {
    await drawn();
    inspect(figure);
    for (const slider of figure.querySelectorAll(".cfs-deck [type=range]")) {
      const stride = Math.ceil(slider.max / 16) || 1;
      for (let value = 0; value <= slider.max; value += stride) {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        inspect(figure);
      }
    }
  }
  return [...faults];
}"""


def chapter(number):
    return SITE / "notebooks" / f"{CHAPTERS[number - 1].stem}.html"


def drag(page, handle, across):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y, steps=4)
    page.mouse.up()


def swipe(page, target, across, down):
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(9):
        point = {"x": x + across * step / 8, "y": y + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    "path", [FRONT, *map(chapter, [1, 2, 4, 5, 6, 7, 8, 9, 10, 12, 13, 16, 17])]
)
def test_every_step_is_legible_on_a_phone(visit, path):
    assert visit(path, REVEALED, **PHONE, reduced_motion="reduce").evaluate(FAULTS) == []


def test_the_flag_stays_beside_the_truth_and_outlives_the_page(visit):
    page = visit(FRONT)
    figure, moral = page.locator("#scene-budget"), page.get_by_text("does not make the CPU slower")
    expect(figure.get_by_text("done at 107.5")).to_be_hidden()
    expect(moral).to_be_hidden()
    flag = figure.get_by_role("slider", name="Your guess")
    for key in "Home", "PageUp", "PageUp":
        flag.press(key)
    figure.get_by_role("button", name="Play it").press("Enter")
    expect(figure.get_by_text("You said: 20 ms.")).to_be_visible()
    page.reload()
    expect(figure.get_by_text("you said 20 ms")).to_be_visible()
    expect(figure.get_by_text("done at 107.5")).to_be_visible()
    expect(moral).to_be_visible()
    figure.get_by_role("button", name="Guess again").click()
    expect(moral).to_be_hidden()


def test_the_flags_closest_step_is_right(visit):
    figure = visit(chapter(5)).locator("#scene-budget-cliff")
    for key in "End", "PageDown", "PageDown", "PageDown":  # 130 ms, less three times 10
        figure.get_by_role("slider", name="Your guess").press(key)
    figure.get_by_role("button", name="Play it").click()
    expect(figure.locator(".cfs-guess")).to_contain_text(
        "You said: 100 ms. That is right. The exact answer: 101.2 ms."
    )


def test_the_keyboard_keeps_its_place_after_a_guess(visit):
    figure = visit(FRONT).locator("#scene-budget")
    figure.page.evaluate("performance.now = () => 0")  # so that it never reaches its end
    figure.get_by_role("button", name="Play it").press("Enter")
    expect(figure.locator(".cfs-guess")).to_be_focused()
    expect(figure.get_by_role("button", name="Guess again")).to_be_hidden()


def test_the_slider_stays_in_place_when_the_limit_is_removed(visit):
    figure = visit(chapter(17), REVEALED, **PHONE).locator("#scene-runtimes")
    slider = figure.get_by_role("slider", name="CPU limit")
    expect(figure.get_by_text("refill")).to_be_visible()
    top = slider.bounding_box()["y"] - figure.bounding_box()["y"]
    slider.press("End")
    expect(figure.get_by_text("there is no budget")).to_be_visible()
    assert slider.bounding_box()["y"] - figure.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_finger_drags_the_flag_and_scrolls_past_the_picture(visit):
    page = visit(FRONT, **PHONE)
    flag = page.get_by_role("slider", name="Your guess", exact=True)
    swipe(page, page.locator("#scene-budget .cfs-scene"), 2, -120)
    expect(flag).to_contain_text("drag to guess")
    page.reload()
    page.evaluate("scrollTo(0, 0)")
    swipe(page, flag, 300, 0)
    expect(flag).to_contain_text("130 ms")


def test_a_goal_ticks_where_the_slider_is_let_go(visit):
    page = visit(FRONT, REVEALED)
    slider, goal = page.get_by_role("slider", name="CPU limit"), page.locator(".cfs-goals li")
    drag(page, slider, 400)  # past 800m, to the end
    expect(slider).to_have_attribute("aria-valuetext", "1000m")
    expect(goal).not_to_have_attribute("data-met", "")
    for _ in range(4):
        slider.press("ArrowLeft")
    expect(goal).to_have_attribute("data-met", "")


def test_nothing_plays_unasked_or_off_the_screen(visit):
    page = visit(FRONT, REVEALED)
    play = page.locator("#scene-budget .cfs-play")
    expect(page.get_by_role("button", name="Pause")).to_have_count(0)
    page.evaluate("performance.now = () => 0")  # so that it never reaches its end
    play.click()
    expect(play).to_have_text("Pause")
    page.evaluate("scrollTo(0, 2000)")
    expect(play).to_have_text("Play")


def test_reduced_motion_shows_only_stills_and_says_each(visit):
    watch = """(pill) => {
      window.seen = new Set();
      const note = () => seen.add(parseFloat(pill.textContent));
      new MutationObserver(note).observe(pill, { childList: true });
    }"""
    page = visit(FRONT, REVEALED, reduced_motion="reduce")
    figure = page.locator("#scene-budget")
    figure.locator(".cfs-pill").evaluate(watch)
    figure.get_by_role("button", name="Play", exact=True).click()
    expect(figure.locator(".cfs-player [role=status]")).to_contain_text("130 ms: the task is done")
    assert set(page.evaluate("[...seen]")) <= {0, 12.5, 100, 107.5, 130}


def test_a_sketch_is_kept_and_a_spike_opens(visit):
    page = visit(FRONT)
    figure = page.locator("#scene-dashboard")
    drag(page, figure.get_by_role("slider"), 200)
    figure.get_by_role("button", name="Play it").click()
    figure.get_by_role("button", name="Pause").click()
    expect(figure.get_by_text("You said: a peak of")).to_be_visible()
    expect(figure.locator(".sketch")).to_have_count(1)
    figure.get_by_role("button", name="Open a spike").click()
    expect(figure.get_by_role("img", name="throttled for")).to_be_visible()


def test_a_bracket_is_dragged_and_a_wall_stops_at_it(visit):
    page = visit(chapter(1), REVEALED, reduced_motion="reduce")
    first, second = page.locator("#scene-node"), page.locator("#scene-node-limit")
    first.get_by_role("switch", name="batch is awake").check()
    drag(page, first.get_by_role("slider", name="Request of web"), 400)
    expect(first.locator("figcaption")).to_contain_text("web gets 1000m and batch gets 1000m")
    second.get_by_role("slider", name="Request of web").press("ArrowRight")
    wall = second.get_by_role("slider", name="Limit of web")
    wall.press("Home")
    expect(wall).to_contain_text("limit 750m")


def test_the_square_fills_one_cell_at_a_time(visit):
    figure = visit(chapter(13)).locator("#scene-whose-limit")
    figure.get_by_role("button", name="Just show me").click()
    expect(figure.locator(".cfs-unknown")).to_have_count(2)
    figure.get_by_role("switch", name="Your limit").check()
    expect(figure.locator(".cfs-unknown")).to_have_count(1)


def test_the_reader_places_all_five_pods(visit):
    figure = visit(chapter(7), REVEALED, **PHONE).locator("#scene-full-and-idle")
    figure.get_by_role("button", name="Place them yourself").tap()
    for node in 1, 2, 2, 1, 3:  # 1500 + 2500, 1500 + 2000, and 3000
        figure.get_by_role("button", name=f"node-{node}: put it here").tap()
    expect(figure.locator("[data-met]")).to_have_count(1)


def test_stepping_back_undoes_the_readers_own_placement(visit):
    figure = visit(chapter(7), REVEALED).locator("#scene-full-and-idle")
    figure.get_by_role("button", name="Place them yourself").click()
    for node in 3, 3:
        figure.get_by_role("button", name=f"node-{node}: put it here").click()
    for step, words in ("back", "web is on node-3"), ("forward", "api is on node-3"):
        figure.get_by_role("button", name=f"Step {step}").click()
        expect(figure.locator("figcaption")).to_contain_text(words)
    figure.get_by_role("button", name="Place them yourself").click()
    figure.get_by_role("button", name="Step forward").click()
    expect(figure.locator("figcaption")).to_contain_text("web is on node-1")  # the scheduler's


def test_the_reader_picks_victims(visit):
    figure = visit(chapter(10)).locator("#scene-preemption")
    for name in "batch", "cron":
        figure.get_by_role("button", name=name).press("Space")
    figure.get_by_role("button", name="Play it").click()
    figure.get_by_role("button", name="Step forward").click()
    expect(figure.locator(".cfs-guess")).to_contain_text("cron and batch. The answer: db.")


def test_a_mystery_is_judged(visit):
    figure = visit(chapter(12)).locator("#scene-diagnosis-mysteries")
    figure.get_by_role("button", name="The container's limit").click()
    expect(figure.locator("figcaption")).to_contain_text(
        "Not that one. Likely: too small a CPU request"
    )


def test_without_javascript_a_scene_is_its_sentence(visit):
    page = visit(FRONT, java_script_enabled=False)
    expect(page.get_by_text("the task takes 107.5 ms")).to_be_visible()
    expect(page.get_by_text("does not make the CPU slower")).to_be_visible()


def test_the_head_and_the_label_round_a_time_alike(visit):
    """Under 750m, four threads have 5 ms of work left at the refill, and end at 101.25 ms."""
    page = visit(SITE / "notebooks" / "05_limits.html", REVEALED)
    figure = page.locator(".cfs-figure", has_text="done at 101.2 ms")
    expect(figure.locator(".cfs-pill")).to_contain_text("101.2 ms")
