"""Showing the playground: a widget under a kernel, and a page of its own in the book."""

from html import escape
from urllib.parse import urlencode

from cfs_model.course.display.present import present
from cfs_model.course.figures.experiments import static
from cfs_model.course.figures.playground.answers import opening


def playground(link: str = "", **fields: object) -> None:
    """Show the playground. `link` is one of its addresses, or the part after the "#".

    Or name the fields as a link does, like `playground(load="busy", limit="730m", threads=6)`.
    An underscore stands for a hyphen.
    """
    named = urlencode({key.replace("_", "-"): value for key, value in fields.items()})
    start = opening(f"{link.rpartition('#')[2]}&{named}", with_presets=False)
    answer = start["ready"][0]
    address = escape(f"../book/playground.html#{answer['link']}")
    link = f'<a class="cfs cfs-door" href="{address}"><b>Open it in the playground →</b></a>'
    key = f"playground/{static.digest(answer['link'].encode())}"
    present(
        "playground", start | {"key": key}, answer["views"][0]["sentence"], lambda _: link, [key]
    )


def markup() -> str:
    """The book's page. playground.js replaces what is inside."""
    start = opening("", with_presets=True)
    view = start["ready"][0]["views"][0]
    return (
        f'<div class="cfs" data-playground="{static.as_attribute(start)}">'
        "<p>The playground needs JavaScript. This is its first setting.</p>"
        f"<p>{escape(view['description'])} {escape(view['sentence'])}</p></div>"
    )
