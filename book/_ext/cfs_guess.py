"""Guess, then see: what follows a prediction waits for the reader's guess.

A prediction is a paragraph that starts "**Predict:**". The next cell takes the guess, with a scene
or with `predict`. What is hidden runs to the next heading or rule. book/scripts/guesses.js is the
other end.
"""

from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError


def is_prediction(tag: Tag) -> bool:
    return tag.name == "p" and tag.get_text().startswith("Predict:")


def hide_what_follows(page: BeautifulSoup, question: Tag) -> None:
    """The question may be deep in a cell. Its section's later blocks are what is hidden."""
    block = question
    while block.parent and block.parent.name != "section" and not block.parent.get("data-after"):
        block = block.parent
    after = page.new_tag("div", attrs={"class": "after-guess", "data-after": str(question["id"])})
    for sibling in list(block.next_siblings):
        if sibling.name in ("section", "hr"):  # type: ignore[attr-defined]
            break
        after.append(sibling)
    block.insert_after(after)


def add_guesses(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if "Predict:" not in context.get("body", "") and "data-asks" not in context.get("body", ""):
        return
    page = BeautifulSoup(context["body"], "html.parser")
    for paragraph in page.find_all(is_prediction):
        following = paragraph.find_next_sibling()
        if following and (question := following.select_one("[data-question]")):
            following.replace_with(question)
            question.insert(0, paragraph)
        elif following and (following.has_attr("data-asks") or following.select("[data-asks]")):
            paragraph["class"] = "prediction"
        else:
            raise ExtensionError(f"in {name}, nothing takes this guess: {paragraph.get_text()}")
    for question in page.select("[data-question], [data-asks]"):
        hide_what_follows(page, question)
    context["body"] = str(page)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", add_guesses, priority=800)
    return {"parallel_read_safe": True}
