"""Each page that can be presented gets its section of teaching_notes.md, for the presenter."""

import json
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

MARKUP = re.compile(r"</?a\b[^>]*>|\]\([^)]*\)|[*`\[]")


def notes_for(page: str, notes: str) -> list[str]:
    chapter = re.fullmatch(r"notebooks/0?(\d+)_\w+", page)
    heading = rf"{chapter[1]}\. " if chapter else {"book/lab": "The lab"}.get(page)
    found = heading and re.search(rf"^## {heading}.*?\n(.*?)(?=^## |\Z)", notes, re.S | re.M)
    return MARKUP.sub("", found[1]).strip().split("\n\n") if found else []


def add_notes(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if notes := notes_for(page, Path(app.srcdir, "book", "teaching_notes.md").read_text("utf-8")):
        data = json.dumps(notes).replace("<", "\\u003c")
        context["body"] += f'<script type="application/json" id="teaching-notes">{data}</script>'


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", add_notes)
    return {"parallel_read_safe": True}
