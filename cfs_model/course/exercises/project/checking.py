"""Checking a step, and running its experiment with the learner's own functions."""

import ast
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from textwrap import indent
from typing import Any

from cfs_model.course.exercises.attempts import FILE, Printed, describe, located
from cfs_model.course.exercises.checks import same
from cfs_model.course.exercises.project.experiments import EXPERIMENTS
from cfs_model.course.exercises.project.steps import (
    Names,
    ProjectCase,
    ProjectStep,
    given,
    step_named,
    with_solutions,
)

MOST_LINES = 1_000_000  # that one case or picture may run. The solutions need under a tenth of that
BORROW = "Use the solutions of the earlier steps"


class EndlessLoop(BaseException):
    """It is no Exception, so that a learner's own `except` does not catch it."""


@contextmanager
def no_endless_loop() -> Iterator[None]:
    lines_left, before = MOST_LINES, sys.gettrace()

    def count(*_: object) -> Any:
        nonlocal lines_left
        if (lines_left := lines_left - 1) < 0:
            raise EndlessLoop("a loop in your code seems never to end")
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


def trouble(error: BaseException, names: Names) -> str:
    """The error, and the last of the learner's functions on the way to it."""
    frames = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [name for name in frames if name in names]
    return located(describe(error) + (f" (in the function {own[-1]})" if own else ""), error)


def outcome(case: ProjectCase, names: Names) -> str:
    """What went wrong, if anything did."""
    scope = dict(names)
    try:
        with no_endless_loop():
            exec(case.code, scope)
            found = eval(case.ask, scope)
    except (Exception, EndlessLoop) as error:
        return f"but your code stopped. {trouble(error, names)}"
    return "" if same(found, case.answer) else f"but your code gives {repr(found)[:300]}"


def body_of(function: object) -> object:
    code = getattr(function, "__code__", None)
    return code and (code.co_code, code.co_consts)


def first_fault(step: ProjectStep, names: Names) -> str:
    for each in step.functions:
        if not callable(names.get(each.name)):
            return f"Not yet: your code must define a function named {each.name}."
    exec(step.stub, empty := Names())
    if all(body_of(names[each.name]) == body_of(empty[each.name]) for each in step.functions):
        return "Not yet: your functions for this step are still empty."
    for passed, case in enumerate(step.cases):
        if fault := outcome(case, names):
            code = indent(f"{case.code}\nprint({case.ask})".strip(), "    ")
            is_several = isinstance(ast.parse(case.ask, mode="eval").body, ast.Tuple)
            answer = tuple(case.answer) if is_several else case.answer
            return (
                f"Not yet. Your code passes {passed} of {len(step.cases)} cases, and then fails "
                f"this one:\n\n{code}\n\nThe result should be {answer!r}, {fault}.\n\n"
                f"Likely mistake: {case.mistake}"
            )
    return ""


def earlier_fault(needs: Sequence[str], names: Names) -> str:
    for name in needs:
        if first_fault(step_named(name), names):
            return f"Step {name} must pass first. Finish it, or tick “{BORROW}”."
    return ""


def try_step(
    learners: Names, step: str, borrow: bool = False, places: Sequence[int] | None = None
) -> dict[str, Any]:
    """The check's reply, and the experiment's picture, which a faulty function may still draw."""
    found, picture = step_named(step), None
    names = with_solutions(learners, found.needs * borrow)
    with redirect_stdout(printed := Printed()):
        fault = earlier_fault(found.needs, names) or first_fault(found, names)
    if step in EXPERIMENTS:
        try:
            with no_endless_loop(), redirect_stdout(Printed()):
                picture = EXPERIMENTS[step].picture(names, places)
        except (Exception, EndlessLoop) as error:
            if not fault:
                fault = (
                    f"Not yet. The cases pass, but the experiment stopped. {trouble(error, names)}"
                )
    reply = fault or f"Correct: your code passes all {len(found.cases)} cases."
    return {"passed": not fault, "reply": reply, "printed": printed.shown(), "picture": picture}


def names_from(codes: Sequence[str], printed: Printed) -> Names:
    """In the page, each step has its own editor. Raises ValueError for code that cannot be run."""
    names = given()
    for place, code in enumerate(codes, 1):
        try:
            with redirect_stdout(printed if place == len(codes) else Printed()):
                exec(compile(code, FILE if place == len(codes) else "<earlier>", "exec"), names)
        except BaseException as error:  # even exit()
            where = "" if place == len(codes) else f"In step {place}: "
            raise ValueError(where + located(describe(error), error)) from None
    return names


def try_code(earlier: Sequence[str], code: str, step: str, **setting: Any) -> dict[str, Any]:
    """`try_step` for the page. Without `earlier`, the learner's code follows the solutions."""
    codes = earlier or [step_named(name).solution for name in step_named(step).needs]
    found = try_step(names_from([*codes, code], printed := Printed()), step, **setting)
    return found | {"printed": printed.shown() + found["printed"]}
