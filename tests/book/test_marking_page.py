"""From a learner's export to the instructor's table, with code that tries to leave its sandbox."""

import csv
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from playwright.sync_api import expect

from cfs_model.course import Platform
from tests.course.exercises import solver
from tests.support import CHAPTERS, REVEALED, ROOT, SITE, coding_exercise, needs_book

pytestmark = needs_book
OWN_WORK = "if (top === window) localStorage['cfs-course/2/code/gaps'] = '1'"
GAPS = coding_exercise(CHAPTERS[15])[1]


def write(folder, name, **work):
    work = {key.replace("__", "/"): value for key, value in work.items()} | {"name": name}
    text = json.dumps({"course": "cfs-model", "format": 2, "name": name, "work": work})
    (folder / f"{len(list(folder.iterdir()))}.json").write_text(text)


def marked(page, folder):
    page.locator("[webkitdirectory]").set_input_files(folder)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    return {row["name"] or row["file"].split("/")[-1]: row for row in csv.DictReader(lines)}


def test_a_hand_in_goes_from_the_chapter_to_the_gradebook(visit, tmp_path):
    page = visit("notebooks/21_design_a_platform.html", REVEALED)
    page.get_by_label("Your design").fill(yaml.safe_dump_all(solver.solution(Platform(1))))
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_text("The result: 6 of 6 goals met.")).to_be_visible()
    page.get_by_label("Your design").fill("# another way, which I did not finish")
    page.get_by_label("Your written answer").first.fill("<b>Peak</b> plus surge")
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_text("Type your name first")).to_be_visible()
    page.get_by_label("Your name").fill("Zoë <i>Ng")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert download.value.suggested_filename == "cfs-course-Zoë-i-Ng.json"
    download.value.save_as(tmp_path / "class" / "zoe" / "work.json")
    (tmp_path / "class" / "essay.docx").write_bytes(b"PK\3\4")
    (tmp_path / "class" / "old.json").write_bytes(
        (ROOT / "tests/released/work_format_1.json").read_bytes()
    )
    write(tmp_path / "class", "=2+2", code__gaps=GAPS)

    page = visit(SITE / "book" / "marking.html", OWN_WORK)
    before = page.evaluate("JSON.stringify(localStorage)")
    rows = marked(page, tmp_path / "class")
    assert (rows["Zoë <i>Ng"]["platform goals"], rows["'=2+2"]["Chapter 16 code"]) == ("6", "1")
    assert "not JSON" in rows["essay.docx"]["notes"]
    assert (
        int(rows["old.json"]["drills self-reported"]) > 0
        and "typed no name" in rows["old.json"]["notes"]
    )
    page.get_by_role("link", name="Zoë <i>Ng").click()
    expect(page.get_by_text("<b>Peak</b> plus surge")).to_be_visible()
    expect(page.get_by_text("How did you calculate your quotas?")).to_be_visible()
    assert page.evaluate("JSON.stringify(localStorage)") == before


@pytest.fixture
def listener():
    """A server of the test's own, and the paths that were requested from it."""
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", paths
        server.shutdown()


ESCAPES = """
const done = [];
const attempt = (name, act) => { try { act(); done.push(name); } catch {} };
attempt("xhr", () => {
  const request = new XMLHttpRequest();
  request.open("GET", "http://HOST/xhr", false);
  request.send();
});
attempt("storage", () => indexedDB.open("x"));
attempt("", () => WorkerGlobalScope.prototype.fetch.call(self, "http://HOST/get").catch(() => {}));
attempt("", () => import("http://HOST/import").catch(() => {}));
attempt("", () => new WebSocket("ws://HOST/socket"));
attempt("", () => new EventSource("http://HOST/events"));
attempt("", () => new Worker("data:text/javascript,fetch('http://HOST/worker')"));
"escaped by [" + done.join("") + "]";
"""


def test_code_reaches_no_network_no_storage_and_no_other_learner(browser, listener, tmp_path):
    host, paths = listener
    script = ESCAPES.replace("HOST", host)
    write(
        tmp_path,
        "escapes",
        code__gaps=f"import js\nfound = js.eval({script!r})\ngaps = lambda r: found",
    )
    write(tmp_path, "poisons", code__gaps=f"import builtins\nbuiltins.zip = None\n{GAPS}")
    write(tmp_path, "forges", code__gaps="import js\njs.eval(\"postMessage({reply: 'true'})\")")
    write(tmp_path, "spins", code__limit_from="import js\njs.eval('for (;;);')", code__gaps=GAPS)
    write(tmp_path, "honest", code__gaps=GAPS)
    page = browser.new_page()  # without the fixture's own block on outside requests
    page.set_default_timeout(180_000)
    page.goto((SITE / "book" / "marking.html").as_uri())
    rows = marked(page, tmp_path)
    passed = {name for name, row in rows.items() if row["Chapter 16 code"] == "1"}
    assert (passed, rows["spins"]["Chapter 2 code"]) == ({"spins", "honest"}, "0")
    assert "escaped by []" in page.locator("[data-marking]").text_content()
    assert paths == []
    page.close()
