"""Displaying something that a script draws, in whichever way its surroundings need."""

from collections.abc import Callable, Sequence
from typing import Any

from cfs_model.course.display.calls import Functions
from cfs_model.course.figures.experiments import static
from cfs_model.course.figures.experiments.output import display_widget


def present(
    kind: str,
    start: dict[str, Any],
    text: str,
    markup: Callable[[dict[str, Any]], str],
    keys: Sequence[str],
    functions: Functions | None = None,
) -> None:
    """The book gets `markup(start)`, and a notebook gets a widget. nbval compares `text`.

    The widget gets the saved work whose keys begin with one of `keys`. Its script can call
    `functions`, as well as those in calls.py.
    """
    from IPython.display import display

    if static.folder():
        display({"text/html": markup(start), "text/plain": text}, raw=True)
    else:
        from cfs_model.course.display.widgets import PageWidget

        display_widget(PageWidget(kind, start, keys, functions or {}).model_id, text)
