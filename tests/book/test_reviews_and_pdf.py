"""The review pages, and the book as a PDF."""

import io
import re
import runpy

from playwright.sync_api import expect
from pypdf import PdfReader

from cfs_model.course.exercises.incidents.sets import review_of
from tests.support import ROOT, needs_book

pytestmark = needs_book


def test_a_review_marks_the_first_answer_and_offers_another_set(visit):
    page, (first, second, *_) = visit("book/review_1.html"), review_of(11, 0)["incidents"]
    cards = page.locator(".cfs-incident")
    for place, (cause, fix) in enumerate(
        [(first["cause"], first["fix"]), (first["cause"], second["fix"])]
    ):
        cards.nth(place).get_by_label("What is the cause?").select_option(cause)
        cards.nth(place).get_by_role("radio").nth(fix).check()
        cards.nth(place).get_by_role("button", name="Check").click()
    for _ in "now", "after reloading":
        expect(cards.nth(0)).to_contain_text("✓ The cause is right.")
        expect(cards.nth(1)).to_contain_text("✗ The cause:")
        expect(
            page.get_by_text("of 10 incidents, and found both the cause and the fix in 1.")
        ).to_be_visible()
        page.reload()
    page.get_by_role("button", name="Another set").click()
    expect(page.get_by_text("Set 2: you have not answered any incident yet.")).to_be_visible()
    expect(cards.first).to_contain_text(review_of(11, 1)["incidents"][0]["story"])


def test_the_pdf_has_tags_true_page_numbers_and_no_link_to_this_machine(browser, monkeypatch):
    monkeypatch.setenv("BOOK_URL", "https://example.com/course/")
    pdf = runpy.run_path(ROOT / "book" / "pdf.py")
    listed = [each for each in pdf["entries"]() if each.page[-9:] in ("05_limits", "6_latency")]
    tab = browser.new_page(viewport={"width": 703, "height": 1000})
    reader = PdfReader(io.BytesIO(pdf["printed"](tab, listed)))
    tab.close()
    title, number = re.search(
        r"^6\.\s*(.+?)[\s.]*(\d+)$", reader.pages[0].extract_text(), re.M
    ).groups()
    assert title in " ".join(reader.pages[int(number) - 1].extract_text().split())[:80]
    assert "/StructTreeRoot" in reader.root_object and reader.outline
    links = [each.get_object() for page in reader.pages for each in page.get("/Annots", [])]
    addresses = [link["/A"]["/URI"] for link in links if "/A" in link]
    assert all(address.startswith("https://") for address in addresses)
    assert any("example.com/course/notebooks/02_cgroups.html" in each for each in addresses)
    assert {link["/Dest"] for link in links if "/Dest" in link} <= set(reader.named_destinations)
    assert "107.5" in reader.pages[2].extract_text() + reader.pages[3].extract_text()
