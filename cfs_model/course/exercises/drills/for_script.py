"""A problem as plain data, for drill.js."""

from collections.abc import Sequence
from typing import Any

from cfs_model.course.exercises.drills import DRILLS
from cfs_model.course.exercises.drills.marking import replies


def problem_of(name: str, seed: int, earlier: Sequence[int] = ()) -> dict[str, Any]:
    """It is a repeat if one of the `earlier` seeds gives the same question."""
    drill = next(drill for drill in DRILLS if drill.name == name)
    problem = drill.problem(seed)
    found = {"question": problem.question, "replies": replies(problem), "working": problem.solution}
    is_repeat = any(drill.problem(each).question == problem.question for each in earlier)
    return found | ({"isRepeat": True} if is_repeat else {})
