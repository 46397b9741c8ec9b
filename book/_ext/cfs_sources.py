"""Changes to a chapter's or a page's source, before Sphinx parses it.

A chapter is written for JupyterLab. The book hides an explanation in its own way, folds the
remarks about the code, and has other addresses for sections.
"""

import json
import re
from typing import Any

from sphinx.application import Sphinx

from cfs_model.course.classroom.links import slug
from cfs_model.tools.explain.message_list import with_messages

EXPLANATION = re.compile(r"\A<details>\n<summary>Explanation.*?</summary>(.*)</details>\Z", re.S)
SECTION = re.compile(r"(\]\((?:\w+\.ipynb)?#)([^)]+)")


def for_the_book(cell: dict[str, Any]) -> str:
    text = EXPLANATION.sub(r"\1", "".join(cell["source"]))
    text = SECTION.sub(lambda link: link[1] + slug(link[2]), text)
    is_remark = "about-code" in cell["metadata"].get("tags", [])
    return f":::{{container}} about-code\n{text}\n:::" if is_remark else text


def prepare(app: Sphinx, page: str, source: list[str]) -> None:
    if not page.startswith("notebooks/"):
        source[0] = with_messages(source[0])
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = for_the_book(cell)
    source[0] = json.dumps(notebook)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", prepare)
    return {"parallel_read_safe": True}
