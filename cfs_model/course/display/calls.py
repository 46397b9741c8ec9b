"""The one door from a page's script into Python: under Pyodide, and under a notebook's kernel."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from cfs_model.client.text import one_line
from cfs_model.course.classroom.marking.code_tests import run_cases, tests_for
from cfs_model.course.classroom.marking.results import gradebook, mark_work
from cfs_model.course.exercises.attempts import Printed, attempt, run_cell
from cfs_model.course.exercises.boxes import answers
from cfs_model.course.exercises.boxes.tools import TOOLS, Tool
from cfs_model.course.exercises.drills.for_script import problem_of
from cfs_model.course.exercises.incidents.sets import review_of
from cfs_model.course.exercises.project.checking import names_from, try_code
from cfs_model.course.exercises.project.comparison import compare
from cfs_model.course.figures.playground.answers import play, size
from cfs_model.tools.cli.progress import Progress, silent

Functions = Mapping[str, Callable[..., Any]]


def box_functions(tools: Mapping[str, Tool]) -> Functions:
    return {
        "open": lambda box, options: answers.opening(tools[box], options),
        "source": lambda box: answers.from_source(tools[box]),
        "read": lambda box, **given: answers.answer(tools[box], **given),
    }


FUNCTIONS: Functions = {
    "play": play,
    "size": size,
    "attempt": attempt,
    "cell": run_cell,
    "problem": problem_of,
    "step": try_code,
    "compare": lambda earlier, **given: compare(names_from([*earlier, ""], Printed()), **given),
    "review": review_of,
    "tests": tests_for,
    "cases": run_cases,
    "mark": mark_work,
    "gradebook": gradebook,
    **box_functions(TOOLS),
}


def call(
    request: str, data: bytes = b"", own: Functions | None = None, progress: Progress = silent
) -> str:
    """`request` is {"name": ..., "args": {...}}, and `data` is a box's text or file.

    The reply is {"value": ...}, or {"error": ..., "key": ...} with the field that is at fault.
    """
    asked = json.loads(request)
    more = {"data": data, "progress": progress} if asked["name"] == "read" else {}
    try:
        function = {**FUNCTIONS, **(own or {})}[asked["name"]]
        return json.dumps({"value": function(**asked["args"], **more)}, allow_nan=False)
    except ValueError as error:
        return json.dumps({"error": one_line(error), "key": getattr(error, "key", "")})
    except Exception as error:  # as when a large file fills the memory
        return json.dumps({"error": one_line(f"That failed. {type(error).__name__}: {error}")})
