"""How fast the book and its experiments respond. Measures are as in bench_model.py."""

import gc
import io
import os
import subprocess
import time
from contextlib import chdir, redirect_stdout
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import unquote, urlparse

import nbformat

from tests.support import CHAPTERS, QUIET_BROWSER, ROOT, SITE, find_browser

STEP = """async (slider) => {
  const root = slider.closest(".explore"), start = performance.now();
  slider.value = (Number(slider.value) + 1) % (Number(slider.max) + 1);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  while (root.hasAttribute("aria-busy")) await new Promise((done) => setTimeout(done));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def experiments(chapter):
    from cfs_model.course.figures.experiments.frames import Experiment

    found, namespace = [], {}

    def explore(view, after_guess="", **controls):
        found.append(Experiment(view, controls))

    with patch("cfs_model.course.explore", explore):
        for cell in nbformat.read(chapter, as_version=4).cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
    return found


def step_seconds(inputs, settings):
    """The mean time of moving one control, on the way through the settings."""
    times = []
    gc.collect()  # so that neither way pays for the other's garbage
    for setting in settings:
        for control, index in zip(inputs, setting, strict=True):
            if control.index != index:
                start, control.index = time.perf_counter(), index
                times.append(time.perf_counter() - start)
    return sum(times) / len(times)


def time_three_ways(experiment):
    """The same view through the same moves: by `explore`, then again, then by `interact`."""
    import ipywidgets
    import matplotlib.pyplot as plt

    from cfs_model.course.figures.experiments import live

    settings = list(product(*(range(len(c.values)) for c in experiment.controls.values())))[:12]
    with patch.object(live, "display_widget") as shown, patch.object(live, "kept", lambda _: {}):
        live.display_experiment(experiment, None)
    box = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{shown.call_args[0][0]}", None)
    *inputs, _ = box.children
    seen = []
    for control in inputs:  # a return to a known setting must not count as a first visit
        control.observe(lambda _: seen.append(tuple(c.index for c in inputs)), "index")
    settings = [setting for setting in settings if setting != experiment.start]
    first = step_seconds(inputs, settings)
    moves, again = list(seen), step_seconds(inputs, [*seen[::-1], experiment.start])
    first *= len(moves) / len(set(moves) - {experiment.start})
    controls = experiment.controls
    sliders = {
        name: ipywidgets.SelectionSlider(options=range(len(control.values)), index=control.start)
        for name, control in controls.items()
    }

    def with_pyplot(**indices):
        print(experiment.view(**{name: controls[name].values[i] for name, i in indices.items()})[1])

    with patch("cfs_model.course.figures.plots.canvas.Picture", plt.figure):
        ipywidgets.interact(with_pyplot, **sliders)
        theirs = step_seconds(list(sliders.values()), moves)
    return first, again, theirs


def compare_with_interact(experiment):
    """A shared machine's speed drifts, so only times from the same round are divided."""
    rounds = [time_three_ways(experiment) for _ in range(5)]
    figures = [(first, first / theirs, again / theirs) for first, again, theirs in rounds]
    return experiment.view.__name__, *map(median, zip(*figures, strict=True))


def live_steps():
    import matplotlib
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.core.pylabtools import select_figure_formats

    matplotlib.use("module://matplotlib_inline.backend_inline")  # as under a kernel
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui: None
    shell.display_formatter.active_types = shell.display_formatter.format_types
    select_figure_formats(shell, {"png"}, bbox_inches="tight")
    with redirect_stdout(io.StringIO()), TemporaryDirectory() as folder, chdir(folder):
        rows = [compare_with_interact(e) for chapter in CHAPTERS for e in experiments(chapter)]
    _, steps, ratios, repeats = zip(*rows, strict=True)
    slow = ", ".join(f"{name} {ratio:.2f}" for name, _, ratio, _ in rows if ratio > 0.7)
    yield (
        f"A live step, in {len(rows)} experiments",
        f"median {1000 * median(steps):.0f} ms; against interact, median {median(ratios):.2f} and "
        f"worst {max(ratios):.2f}. Above 0.7: {slow or 'none'}",
        not slow,
    )
    yield "A live step seen before", f"at worst {max(repeats):.3f} of interact", max(repeats) <= 0.1


def build():
    start = time.perf_counter()
    subprocess.run(["make", "book"], cwd=ROOT, check=True, capture_output=True)
    took, size = time.perf_counter() - start, sum(f.stat().st_size for f in SITE.rglob("*")) / 1e6
    frames = len(list(SITE.glob("_frames/*"))) // 2
    yield f"make book, on {os.cpu_count()} cores", f"{took:.0f} s, for {frames} frames", took <= 300
    yield "The site", f"{size:.0f} MB", size < 60


def static_book():
    from playwright.sync_api import sync_playwright

    loads, steps = {}, []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET_BROWSER)
        for path in [*SITE.glob("notebooks/*.html"), *SITE.glob("book/*.html")]:
            page, files = browser.new_page(), set()
            page.on("request", lambda request, files=files: files.add(request.url))
            page.goto(f"{path.as_uri()}?reveal", wait_until="networkidle")
            local = [unquote(urlparse(url).path) for url in files if url.startswith("file:")]
            loads[path.stem] = sum(Path(name).stat().st_size for name in local) / 1e6
            for slider in page.locator(".explore [type=range]").all():
                slider.hover()  # as a reader does, a moment before the first move
                page.wait_for_timeout(300)
                steps += [slider.evaluate(STEP) for _ in range(3)]
            page.close()
    slow = f"{sum(ms >= 50 for ms in steps)} of {len(steps)} took 50 ms or more"
    figure = f"median {median(steps):.0f} ms, worst {max(steps):.0f} ms; {slow}"
    yield "A step in the book", figure, max(steps) < 50
    front, most = loads.pop("intro"), max(loads.values())
    yield "The front page's first load", f"{front:.2f} MB, uncompressed", front <= 0.7
    yield "Another page's", f"at most {most:.2f} MB", most <= 1.3


MEASURES = (live_steps, build, static_book)
