"""Take the picture that stands for each page, from the built book. It needs Chromium."""

import io
import os
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
SITE, THUMBNAILS = ROOT / "_build" / "html", ROOT / "book" / "_static" / "thumbnails"
PICTURES = ".cfs-figure > :first-child, picture.in-light, .cfs-bars"
CHOSEN = {
    "01": 1,
    "02": 1,
    "05": 1,
    "09": 1,
    "10": 2,
    "13": 1,
    "20": 1,
    "limits": 1,
}  # if not the first


def photograph(page: Page, path: Path) -> Image.Image:
    page.goto(f"{path.as_uri()}?reveal")
    page.add_style_tag(content=".cfs-row, .cfs-pill, .head { display: none !important }")
    picture = page.locator(PICTURES).nth(CHOSEN.get(path.stem.partition("_")[0], 0))
    return Image.open(io.BytesIO(picture.screenshot(animations="disabled")))


if __name__ == "__main__":
    pages = [SITE / "book" / "intro.html", SITE / "book" / "limits.html"]
    THUMBNAILS.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 730, "height": 900}, device_scale_factor=1.5)
        for path in [*pages, *sorted(SITE.glob("notebooks/*.html"))]:
            photograph(page, path).save(THUMBNAILS / f"{path.stem}.webp", quality=70)
