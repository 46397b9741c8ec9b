import json
import os
import re
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from cfs_model.__main__ import main
from tests.support import QUIET_BROWSER, ROOT, find_browser, serving

PATIENCE_MS = 180_000  # only a failing test ever waits this long


@pytest.fixture(scope="module")
def browser():
    if not (program := find_browser()):
        pytest.skip("no Chromium: install it, or name its program in the variable CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS / 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture(scope="module")
def site():
    """The built book's address, over HTTP and under a sub-path."""
    with serving() as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Open a path from file://, or a page's name from `site`.

    A script error or an outside request fails the test.
    """
    faults, contexts = [], []
    outside = re.compile(f"^(?!{re.escape(site)})https?:")

    def visit(where, before="", **settings):
        contexts.append(browser.new_context(**settings))
        contexts[-1].route(outside, lambda r: faults.append(r.request.url) or r.abort())
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        if before:
            page.add_init_script(before)
        page.goto(site + where if isinstance(where, str) else where.as_uri())
        return page

    yield visit
    found = list(faults)
    for context in contexts:
        context.close()
    assert not found


IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"


class Lab:
    """JupyterLab on the loopback address, in a learner's copy of the course."""

    def __init__(self, browser, home):
        self.browser, self.home, self.folder = browser, home, home / "work"
        main(["lab", str(self.folder), "--no-launch"])
        folders = (
            "JUPYTER_RUNTIME_DIR JUPYTER_CONFIG_DIR JUPYTER_DATA_DIR JUPYTERLAB_WORKSPACES_DIR"
        )
        options = """--no-browser --allow-root --ip=127.0.0.1 --port=0
            --LabApp.expose_app_in_browser=True
            --LabApp.news_url=None --LabApp.extension_manager=readonly
            --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
        self.server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options.split()],
            cwd=self.folder,
            env=os.environ | dict.fromkeys(folders.split(), str(home)),
        )

    def open(self, name, *sources, height=16000):
        if sources:
            notebook = nbformat.read(ROOT / "notebooks" / "05_limits.ipynb", as_version=4)
            notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
            nbformat.write(notebook, self.folder / f"{name}.ipynb")
        while not list(self.home.glob("jpserver-*.html")):
            assert self.server.poll() is None, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(self.home.glob("jpserver-*.json")).read_text())
        page = self.browser.new_page(viewport={"width": 1300, "height": height})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(
            f"{info['url']}lab/workspaces/w{name[:2]}/tree/{name}.ipynb?token={info['token']}"
        )
        page.wait_for_function(IDLE)
        return page

    def run_all(self, page):
        page.wait_for_function(IDLE)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        return page

    def restart(self, page):
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.wait_for_function(IDLE)

    def __call__(self, name, *sources, **size):
        return self.run_all(self.open(name, *sources, **size))


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    yield (lab := Lab(browser, tmp_path_factory.mktemp("lab")))
    lab.server.kill()  # A polite stop can wait for ever on a kernel. They end with their parent.
    lab.server.wait()


@pytest.fixture
def run_chapter(lab, browser):
    """An open tab of JupyterLab is never quite idle, so none outlives its test."""
    yield lab
    for context in browser.contexts:
        context.close()
