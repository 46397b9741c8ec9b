"""Chapter 20's project: each step's goal and check, and the comparison with a real kernel."""

from functools import partial
from html import escape
from typing import Any

from cfs_model.course.display.present import present
from cfs_model.course.exercises.project import comparison
from cfs_model.course.exercises.project.checking import BORROW, try_step
from cfs_model.course.exercises.project.experiments import EXPERIMENTS
from cfs_model.course.exercises.project.steps import Names, step_named, with_solutions
from cfs_model.course.figures.experiments.static import as_attribute
from cfs_model.course.saved import kept

__all__ = ["check", "compare", "goal"]


def goal(step: int) -> None:
    """Show the picture that a step's experiment gives, when the step's functions are right."""
    found = step_named(step)
    picture = EXPERIMENTS[found.name].picture(with_solutions({}, [*found.needs, found.name]))
    words = picture["sentence"]
    present("bars", picture, words, lambda _: markup("bars", picture, words), keys=[])


def check(step: int | str, names: Names) -> None:
    """Check a step's functions, and run its experiment with them. For `names`, give `globals()`."""
    found = step_named(step)
    key = f"project/{found.name}"
    controls = EXPERIMENTS[found.name].controls if found.name in EXPERIMENTS else {}
    start = {
        "call": "step",
        "args": {"step": found.name},
        "needs": found.needs,
        "stub": found.stub,
        "controls": [control.describe(f"{key}/{name}") for name, control in controls.items()],
        "found": try_step(names, found.name, **kept(key).get(key, {})),
    }
    show_step(key, start, partial(try_step, names))


def compare(names: Names) -> None:
    """Offer to run your simulator on the recordings of a real kernel. Give `globals()`."""
    start = {
        "call": "compare",
        "args": {"scenarios": comparison.scenarios()},
        "needs": comparison.NEEDS,
        "stub": "",
        "controls": [],
        "found": {"reply": f"There are {len(comparison.COMPARED)} measurements to compare with."},
    }
    show_step("project/compare", start, partial(comparison.compare, names))


def show_step(key: str, start: dict[str, Any], function: Any) -> None:
    start, reply = start | {"key": key, "borrow": BORROW}, start["found"]["reply"]
    plain = start["stub"] or reply
    present(
        "step",
        start,
        reply,
        lambda _: markup("step", start, plain),
        [key],
        {start["call"]: function},
    )


def markup(kind: str, start: dict[str, Any], text: str) -> str:
    """The text is all that shows without JavaScript."""
    data = f'data-{kind}="{as_attribute(start)}"'
    return f'<div class="cfs cfs-card cfs-exercise" {data}><pre>{escape(text)}</pre></div>'
