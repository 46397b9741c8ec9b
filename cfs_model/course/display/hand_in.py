"""Written answers, and the export of a learner's work from their notebooks."""

import re

from cfs_model.course.classroom.notebook_work import work_in_notebooks
from cfs_model.course.display.present import present
from cfs_model.course.figures.experiments.static import as_attribute


def your_answer(name: str, rows: int = 2) -> None:
    """Show a field for the written answer to an exercise. "5.2" is the second in chapter 5."""
    if not re.fullmatch(r"\d+\.\d+", name):
        raise ValueError(f'name must be like "5.2", not {name!r}')
    start = {"key": f"answer/{name}", "rows": rows}
    markup = f'<div data-answer="{as_attribute(start)}"></div>'
    present("answer", start, "Your written answer", lambda _: markup, [f"answer/{name}"])


def hand_in() -> None:
    """Show a button that exports your work in this folder's notebooks, as one file to hand in."""
    present("handIn", {}, "Export", lambda _: "", ["name"], {"work": work_in_notebooks})
