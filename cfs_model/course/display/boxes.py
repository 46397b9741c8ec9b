"""Showing a box: a widget under a kernel, and markup in the book."""

from collections.abc import Callable
from hashlib import sha256
from html import escape
from typing import Any

from cfs_model.client.manifests.syntax import decode
from cfs_model.course.display.calls import box_functions
from cfs_model.course.display.present import present
from cfs_model.course.exercises.boxes.answers import opening
from cfs_model.course.exercises.boxes.tools import TOOLS, Start, Tool
from cfs_model.course.figures.experiments import static


def box(name: str, **options: object) -> None:
    """Show a box: "manifests", "dashboard", "cpu.stat", "usage", "shop", "platform" or "bill".

    There are also "measurement", and the exercises "yaml-8", "yaml-9", "yaml-10" and "yaml-18".
    `options` fill in its fields, like `seed=7`. An underscore stands for a hyphen. In a
    notebook, what you enter is kept in the folder `saved-boxes`.
    """
    if name not in TOOLS:
        raise ValueError(f"name must be one of {', '.join(TOOLS)}, not {name!r}")
    options = {key.replace("_", "-"): value for key, value in options.items()}
    if unknown := options.keys() - {option.key for option in TOOLS[name].options}:
        raise ValueError(f"the box {name!r} has no option {min(unknown)!r}")
    show(name, TOOLS[name], {key: str(value) for key, value in options.items()})


def paste_box(reader: Callable[[str], object], example: str, label: str) -> None:
    """A box for a function of your own. `reader` gets the text; what it returns or raises is shown.

    In a built book it only shows the example, since the page does not have your function.
    """
    key = "box/" + sha256(f"{label}\n{example}".encode()).hexdigest()[:12]
    show("", Tool(label, lambda data: reader(decode(data)), lambda: Start(key, example)), {})


def show(name: str, tool: Tool, options: dict[str, str]) -> None:
    start = {"name": name} | opening(tool, options)
    text = "\n\n".join(filter(None, [start["brief"], start["report"]]))
    present("box", start, text, markup, [name or start["key"]], box_functions({name: tool}))


def markup(start: dict[str, Any]) -> str:
    """What shows without JavaScript. boxes/box.js replaces it."""
    parts = {start["label"]: start["example"], "Result": start["report"]}
    body = "".join(
        f'<p><b>{escape(title)}</b></p><pre tabindex="0">{escape(text)}</pre>'
        for title, text in parts.items()
        if title
    )
    data = f' data-box="{static.as_attribute(start)}"' if start["name"] else ""
    return f'<div class="cfs cfs-card"{data}><p>{escape(start["brief"])}</p>{body}</div>'
