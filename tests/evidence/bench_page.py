"""How fast Python in the page is, in Chromium over HTTP. Measures are as in bench_model.py."""

import csv
import gzip
import json
import re
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml

from cfs_model.course import Platform
from cfs_model.course.exercises.project.steps import steps
from tests.course.exercises import solver
from tests.support import (
    CHAPTERS,
    QUIET_BROWSER,
    REPAIRED,
    SITE,
    coding_exercise,
    find_browser,
    serving,
)

# The times until the new picture is painted, and until the figures and the sentence are final.
CHANGE = """async ([key, text]) => {
  const root = document.querySelector("[data-playground]"), start = performance.now();
  const until = async (done) => {
    while (!done()) await new Promise((later) => setTimeout(later));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  };
  const input = root.querySelector(`[name=${key}]`);
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  const picture = await until(() => !root.classList.contains("is-stale"));
  return [picture, root.hasAttribute("aria-busy") ? await until(() => !root.ariaBusy) : picture];
}"""
LOADS = {
    "periodic": "load=periodic",
    "busy": "load=busy&neighbours=1",
    "traffic": "load=traffic&rate=40&work=8ms",
    "traffic beside a neighbour": "load=traffic&rate=40&work=8ms&neighbours=1",
}


def download():
    size = sum(len(gzip.compress(f.read_bytes(), 6)) for f in SITE.glob("_python/*.js")) / 1e6
    yield "Python and the editor, gzipped", f"{size:.2f} MB", size <= 7


def playground():
    from playwright.sync_api import sync_playwright

    with serving() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET_BROWSER)
        firsts = []
        for _ in range(5):
            for context in browser.contexts:
                context.close()
            page = browser.new_page()
            page.goto(f"{site}book/playground.html")
            firsts.append(page.evaluate(CHANGE, ["limit", "730m"])[1] / 1000)
        figure = f"median {median(firsts):.1f} s, worst {max(firsts):.1f} s"
        yield "The first answer", figure, max(firsts) <= 4
        for name, link in LOADS.items():
            page.evaluate("link => { location.hash = link }", link)
            page.wait_for_selector(f"[data-link*='{link.split('&')[0]}']:not([aria-busy])")
            times = [page.evaluate(CHANGE, ["limit", f"{m}m"]) for m in range(410, 1000, 50)]
            pictures, wholes = zip(*times, strict=True)
            figure = f"median {median(pictures):.0f} ms, worst {max(pictures):.0f} ms"
            yield f"A change, {name}: the picture", figure, max(pictures) <= 150
            if wholes != pictures:
                figure = f"median {median(wholes):.0f} ms, worst {max(wholes):.0f} ms"
                yield f"A change, {name}: all five seeds", figure, max(wholes) <= 150


PLAY = """async (figure) => {
  const play = figure.querySelector(".cfs-play"), times = [];
  play.click();
  while (play.textContent === "Pause") times.push(await new Promise(requestAnimationFrame));
  return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
}"""


def frame_rate():
    """Every scene is played from start to end, while the page's frames are timed."""
    from playwright.sync_api import sync_playwright

    rates = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET_BROWSER)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        for chapter in CHAPTERS:
            page.goto(f"{(SITE / 'notebooks' / chapter.stem).as_uri()}.html?reveal")
            for figure in page.locator(".cfs-figure:has(.cfs-play:visible)").all():
                figure.scroll_into_view_if_needed()
                page.wait_for_timeout(300)
                rates[figure.get_attribute("id")] = figure.evaluate(PLAY)
    slowest = min(rates, key=rates.get)
    figure = f"median {median(rates.values()):.1f} a second, and {rates[slowest]:.1f} in {slowest}"
    yield f"Frames, in {len(rates)} scenes", figure, round(rates[slowest]) >= 60


def marking():
    """120 hand-ins, each with every coding exercise, project step, shop and platform solved."""
    from playwright.sync_api import sync_playwright

    exercises = [coding_exercise(chapter)[1] for chapter in CHAPTERS]
    work = {f"code/{re.search(r'def ([a-z_0-9]+)', code)[1]}": code for code in exercises}
    work |= {f"code/project/{name}": steps()[name].solution for name in "12345"}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        for seed in range(1, 121):
            design = yaml.safe_dump_all(solver.solution(Platform(seed)))
            own = {"name": f"Learner {seed}", f"shop/{seed}": REPAIRED, f"platform/{seed}": design}
            export = {"course": "cfs-model", "format": 2, "work": work | own}
            Path(folder, f"{seed}.json").write_text(json.dumps(export))
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET_BROWSER)
        page = browser.new_page()
        page.goto((SITE / "book" / "marking.html").as_uri())
        start = time.monotonic()
        page.locator("[webkitdirectory]").set_input_files(folder)
        with page.expect_download(timeout=0) as download:
            page.get_by_role("button", name="Download the CSV").click(timeout=0)
        minutes = (time.monotonic() - start) / 60
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    columns = "platform goals", "coding exercises", "chapter 20 steps"
    full = sum([row[each] for each in columns] == ["6", "19", "5"] for row in rows)
    figure = f"{minutes:.1f} minutes, and {full} have full marks"
    yield "Marking 120 complete hand-ins", figure, minutes < 10 and full == 120


MEASURES = (marking, download, playground, frame_rate)
