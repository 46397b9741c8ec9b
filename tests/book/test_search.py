"""Search, as a reader on call uses it. The right answers follow from each chapter's subject."""

import re
from urllib.parse import quote, urlparse

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.support import NODE_MODULES, SITE, built_pages, needs_book

pytestmark = needs_book
PHONE = {"viewport": {"width": 360, "height": 700}}
FIRST = {  # a query, and the pages that may come first
    "exceeded quota": "09 errors",
    "FailedGetResourceMetric": "errors",
    "ProgressDeadlineExceeded": "errors",
    "OutOfcpu": "07 errors",
    "FailedScheduling": "07 errors",
    "missing request for cpu": "14 18 errors",
    "maximum cpu usage per Container is 2, but limit is 4": "08 errors",
    "throttled": "05 06",
    "cpu.max": "02 05",
    "cpu.weight": "02",
    "throttling": "05 06",
    "nr_throttled": "05 06 12",
    "OOMKilled": "11",
    "oom killed": "11",
    "evicted": "11",
    "pod pending": "07",
    "Insufficient cpu": "07",
    "preempted": "10",
    "limit range": "08",
    "rollout stuck": "09",
    "GOMAXPROCS": "17",
    "slow startup": "05 17",
    "hpa": "18",
    "karpenter": "18",
    "startupProbe": "17",
    "gunicorn workers": "17",
    "CrashLoopBackOff": "17",
    "qos class": "01",
    "why is my pod throttled?": "05 06 12 intro",
    "should I set cpu limits": "13 limits",
    "container_cpu_cfs_throttled_periods_total": "12 slow",
    "cfs_throttled_periods": "12 slow",
    "evictoin": "11",
    "thrott": "05 06",
    "throtled": "05 06",
    "remove cpu limits": "08 13 limits",
    "high latency": "06 12",
    "cpu.stat no such file": "12 slow",
    "cheat sheet": "cheat_sheet",
    'Error from server (Forbidden): error when creating "pod.yaml": pods "api-7d9f" is forbidden: '
    "exceeded quota: compute, requested: limits.cpu=2, used: limits.cpu=7, limited: limits.cpu=8": (
        "09"
    ),
    'pods "api" is forbidden: failed quota: compute: must specify limits.cpu for: app': "09",
    "Warning FailedScheduling 12s default-scheduler 0/5 nodes are available: "
    "5 Insufficient cpu.": "07",
    "The node was low on resource: memory. Container app was using 2104Mi.": "11 errors",
    'Invalid value: "2": must be less than or equal to cpu limit of 1': "08",
}
IN_VIEW = """mark => {
  const { left, top, width, height } = mark.getBoundingClientRect();
  return document.elementFromPoint(left + width / 2, top + height / 2) === mark;
}"""


def search(page, query):
    """The addresses of the results, best first."""
    page.get_by_role("searchbox").fill(query)
    return page.locator(".search-results a").evaluate_all("links => links.map((a) => a.href)")


def page_of(address):
    name = urlparse(address).path.rpartition("/")[2].removesuffix(".html")
    return name[:2] if name[0].isdigit() else name


def expect_match_in_view(page, words):
    mark = page.locator("mark.found:focus")
    expect(mark).to_have_text(re.compile(words, re.IGNORECASE))
    page.wait_for_load_state()
    page.wait_for_function(IN_VIEW, arg=mark.element_handle())


def test_the_teaching_section_comes_first(visit):
    page = visit(SITE / "search.html")
    first = {query: page_of(search(page, query)[0]) for query in FIRST}
    assert {q: found for q, found in first.items() if found not in FIRST[q].split()} == {}


def test_a_python_name_finds_its_entry(visit):
    page = visit(SITE / "search.html")
    for name in "size_for_latency", "Cluster.apply":
        assert search(page, name)[0].endswith(f"#cfs_model.{name}")
    assert any(found.endswith("#cfs_model.simulate") for found in search(page, "simulate")[:2])


def test_a_name_with_a_dot_is_one_word(visit):
    page = visit(SITE / "search.html")
    for name in "cpu.weight", "cpu.max", "nr_throttled":
        assert len(search(page, name)) > 1
        assert set(page.locator(".search-results mark").all_inner_texts()) == {name}
        assert page.locator(".search-results li:not(:has(mark))").count() == 0


def test_snippets_hold_no_furniture_or_plumbing(visit):
    pages = visit(SITE / "search.html").evaluate("cfsPages")
    # The first notebook teaches its code, so that code is part of its text.
    chapters = [page for page in pages if re.match(r"notebooks/(?!00)", page["address"])]
    texts = [text for p in chapters for s in p["sections"] for text, _ in s["passages"]]
    unwanted = re.compile(r"from cfs_model.* import|explore\(\w+,|Download the notebook|\w{200}")
    assert len(texts) > 500
    assert [text for text in texts if unwanted.search(text)] == []


def test_any_text_is_only_a_query(visit):
    markup = "<img src=x onerror=alert(1)> & quota"
    page = visit(f"search.html?q={quote(markup)}", **PHONE)
    expect(page.get_by_role("searchbox")).to_have_value(markup)
    for query in markup, "constructor", "(((", "quota " + "x" * 999, "限制":
        search(page, query)
        expect(page.get_by_role("status")).to_contain_text(re.compile("section|Nothing found"))
        assert page.locator("article img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("where", [SITE / "search.html", "search.html"], ids=["file", "http"])
def test_a_result_lands_on_its_match_and_back_returns(visit, where):
    page = visit(where, **PHONE)
    search(page, "GOMAXPROC")
    page.keyboard.press("S")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect_match_in_view(page, "GOMAXPROCS")
    assert "?" not in page.url
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("GOMAXPROCS")
    expect(page.locator(".search-results li").first).to_contain_text("Chapter 17")


def test_landing_opens_what_hides_the_match(visit):
    hide = """addEventListener("DOMContentLoaded", () => {
      document.querySelector("#glossary").insertAdjacentHTML("beforeend", `<p>A wombat.</p>
        <div hidden="until-found"><details><summary>Why</summary>
        <p style="margin-top: 200vh">Yet another <i>wom</i>bat</p><p>digs.</p></details></div>`);
      const hidden = document.querySelector("#glossary > [hidden]");
      hidden.addEventListener("beforematch", () => (hidden.id = "told"));
    });"""
    page = visit("book/glossary.html?mark=wombat&from=Yet+another+wombat#glossary", before=hide)
    expect_match_in_view(page, "^wom$")
    assert page.locator("#told mark.found").all_inner_texts() == ["wom", "bat"]


def test_landing_leaves_the_playground_its_fragment(visit):
    page = visit("search.html?q=playground link")
    page.locator(".search-results a[href*='playground.html']").first.click()
    expect_match_in_view(page, "playground|link")
    assert page.locator(f"section#{urlparse(page.url).fragment}").count() == 1
    assert visit("book/playground.html?mark=cpu#limit=250m").url.endswith("#limit=250m")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_fault_in_the_results(visit, theme):
    page = visit("search.html?q=exceeded quota", color_scheme=theme)
    page.add_script_tag(path=NODE_MODULES / "axe-core" / "axe.min.js")
    assert page.evaluate("axe.run().then((found) => found.violations.map((v) => v.id))") == []


def test_only_the_search_page_pays_for_search():
    page = BeautifulSoup((SITE / "search.html").read_text("utf-8"), "html.parser")
    files = [tag.get("src") or tag["href"] for tag in page.select("[src], link[href]")]
    assert "_static/search.js" in files
    assert sum((SITE / urlparse(f).path).stat().st_size for f in [*files, "search.html"]) <= 1.3e6
    assert not any("_static/search.js" in p.values[0].read_text("utf-8") for p in built_pages())
    assert not (SITE / "searchindex.js").exists()
