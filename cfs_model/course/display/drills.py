"""Showing drills: a widget under a kernel, and a form in the book. drill.js runs both."""

from html import escape
from typing import Any

from cfs_model.course.display.present import present
from cfs_model.course.exercises.drills import drills_of
from cfs_model.course.exercises.drills.for_script import problem_of
from cfs_model.course.exercises.drills.marking import reading
from cfs_model.course.exercises.drills.openings import FIRST_SIX, opening
from cfs_model.course.exercises.drills.problem import Drill
from cfs_model.course.figures.experiments import static


def practice(chapter: int, seed: int = 0, chosen: bool = False) -> None:
    """Show a chapter's drills. The same seed gives the same problems, in the same order.

    With `chosen`, each opens with the book's problems, chosen to catch likely wrong rules.
    """
    for drill in drills_of(chapter):
        start = start_of(drill, seed, chosen)
        first = start["problems"][start["opening"][0]]
        present("drill", start, first["question"], markup, [start["key"]])


def start_of(drill: Drill, seed: int, chosen: bool) -> dict[str, Any]:
    """What the script needs to begin. A problem's seed is `seed` plus its index."""
    indexes = [each - seed for each in opening(drill)] if chosen else FIRST_SIX
    first = drill.problem(seed + indexes[0])
    return {
        "drill": drill.name,
        "title": drill.title,
        "seed": seed,
        "key": f"drill/{drill.name}/{seed}",
        "rules": reading(first) | {"hint": drill.hint, "prompt": first.prompt},
        "opening": indexes,
        # Saved work names any of the first six by its index alone, so the page always has them.
        "problems": {i: problem_of(drill.name, seed + i) for i in sorted({*indexes, *FIRST_SIX})},
    }


def markup(start: dict[str, Any]) -> str:
    """The first problem, which is all that shows without JavaScript."""
    first = start["problems"][start["opening"][0]]
    return (
        f'<form class="cfs cfs-card drill" autocomplete="off" data-name="{start["drill"]}" '
        f'data-problems="{static.as_attribute(start)}">'
        f'<div class="drill-head"><b>{escape(start["title"])}</b></div>'
        f'<p class="drill-question">{escape(first["question"])}</p>'
        f"<noscript><p>{escape(start['rules']['prompt'])}</p>"
        f"<details><summary>Solution</summary>{escape(first['working'])}</details></noscript></form>"
    )
