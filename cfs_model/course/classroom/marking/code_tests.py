"""Testing a learner's code. Only `run_cases` runs that code, and it never sees an answer.

The page runs `run_cases` in a sandbox. The rest runs in another Python, outside the sandbox.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from cfs_model.course.classroom.marking.fresh_cases import ARGUMENTS, PROJECT_CODE
from cfs_model.course.exercises.attempts import FILE, Printed, describe, last_value
from cfs_model.course.exercises.checks import same
from cfs_model.course.exercises.drills.problem import Dice
from cfs_model.course.exercises.project.checking import no_endless_loop
from cfs_model.course.exercises.project.steps import steps

Data = dict[str, Any]
FRESH_CASES = 20
PROJECT_IMPORTS = "import math\nfrom cfs_model.course import SimpleCgroup"


def run_cases(
    imports: str, code: str, cases: Sequence[str], earlier: Sequence[str] = ()
) -> list[Data]:
    """Each case's value, up to the first error. `earlier` is code that may fail, and runs first."""
    names: Data = {"__name__": "__main__"}
    found: list[Data] = []
    with redirect_stdout(Printed()), redirect_stderr(Printed()):
        exec(imports, names)
        for each in earlier:
            with suppress(BaseException), no_endless_loop():
                exec(each, names)
        try:
            with no_endless_loop():
                exec(compile(code, FILE, "exec"), names)
            for case in cases:
                with no_endless_loop():
                    value = last_value(case, dict(names))
                found.append(
                    {"value": json.loads(json.dumps(value, default=repr, allow_nan=False))}
                )
        except BaseException as error:  # even exit()
            found.append({"error": describe(error)[:300]})
    return found


def chapter_test(exercise: Mapping[str, str], seed: str) -> Data:
    """The chapter's own cases, and then fresh ones. The book's build supplies the `exercise`."""
    name, own = exercise["name"], list[Any]()
    exec(exercise["checking"], {"check": lambda _, cases: own.extend(cases), name: None})
    dice = Dice(f"{seed}/{name}")
    arguments = [given for given, _ in own] + [ARGUMENTS[name](dice) for _ in range(FRESH_CASES)]
    cases = [f"{name}({', '.join(map(repr, each))})" for each in arguments]
    about = {"key": f"code/{name}", "title": exercise["title"], "needs": [], "solutions": []}
    return with_answers(about, exercise["imports"], exercise["solution"], cases)


def project_test(name: str, seed: str) -> Data:
    """A step is marked on its own: it calls the solutions of the earlier steps."""
    step, dice = steps()[name], Dice(f"{seed}/project/{name}")
    cases = [f"{case.code}\n{case.ask}".strip() for case in step.cases]
    cases += [PROJECT_CODE[name](dice) for _ in range(FRESH_CASES)]
    about = {
        "key": f"code/project/{name}",
        "title": f"Chapter 20 step {name}",
        "needs": [f"code/project/{each}" for each in step.needs],
        "solutions": [steps()[each].solution for each in step.needs],
    }
    return with_answers(about, PROJECT_IMPORTS, step.solution, cases)


def with_answers(about: Data, imports: str, solution: str, cases: list[str]) -> Data:
    answers = [each["value"] for each in run_cases(imports, solution, cases, about["solutions"])]
    return about | {"imports": imports, "cases": cases, "answers": answers}


def tests_for(exercises: Sequence[Mapping[str, str]], seed: str) -> list[Data]:
    chapters = [chapter_test(exercise, seed) for exercise in exercises]
    return chapters + [project_test(name, seed) for name in PROJECT_CODE]


def fault_in(test: Data, reply: str) -> str:
    """Why the code fails, if it does. The `reply` comes from the sandbox, and may be anything."""
    try:
        results = json.loads(reply)["value"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return "It gave no result."
    for place, (case, answer) in enumerate(zip(test["cases"], test["answers"], strict=True)):
        match results[place] if isinstance(results, list) and results[place:] else None:
            case {"value": value} if same(value, answer):
                continue
            case {"value": value}:
                return f"{case}\nshould give {answer!r}, but gives {repr(value)[:300]}."
            case {"error": error}:
                return f"{case}\nfails with {str(error)[:300]}"
        return "It gave no result."
    return ""
