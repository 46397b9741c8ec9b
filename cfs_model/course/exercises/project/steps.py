"""The steps in steps.toml, and the names with which a step's code runs."""

import ast
import math
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import FunctionType
from typing import Any

from cfs_model.course import make
from cfs_model.course.exercises.project.cgroup import SimpleCgroup
from cfs_model.rules.cluster.filters import FILTERS

Names = dict[str, Any]


@dataclass(frozen=True)
class ProjectCase:
    ask: str
    answer: Any
    mistake: str
    code: str = ""


@dataclass(frozen=True)
class ProjectStep:
    name: str
    needs: list[str]  # the earlier steps whose functions it calls
    solution: str
    cases: list[ProjectCase]

    @property
    def functions(self) -> list[ast.FunctionDef]:
        return [each for each in ast.parse(self.solution).body if isinstance(each, ast.FunctionDef)]

    @property
    def stub(self) -> str:
        """Each function's first line and its docstring."""
        lines = self.solution.splitlines()
        heads = ["\n".join(lines[each.lineno - 1 : each.lineno + 1]) for each in self.functions]
        return "\n\n\n".join(f"{head}\n    ...  # your code here" for head in heads)


@cache
def steps() -> dict[str, ProjectStep]:
    text = files(__package__).joinpath("steps.toml").read_text("utf-8")
    return {
        name: ProjectStep(name, s["needs"], s["solution"], [ProjectCase(**c) for c in s["cases"]])
        for name, s in tomllib.loads(text).items()
    }


def step_named(name: int | str) -> ProjectStep:
    if str(name) not in steps():
        raise ValueError(f"there is no step {name!r}; choose from {', '.join(steps())}")
    return steps()[str(name)]


def status_with(rejects: Any, request: str | None, labels: dict[str, str]) -> str:
    """What becomes of one pod on one node, with one more filter in the model's scheduler."""
    FILTERS[rejects] = "not selected"
    try:
        return (
            make.cluster(make.node("n", 4, labels=labels), make.pod("p", request)).pod("p").status
        )
    finally:
        del FILTERS[rejects]


def given() -> Names:
    """What the chapter's first cell imports."""
    return {"math": math, "SimpleCgroup": SimpleCgroup, "status_with": status_with}


def with_solutions(learners: Names, borrowed: list[str]) -> Names:
    """A copy of the learner's names, in which their functions call the solutions of these steps."""
    names = given() | learners
    for name, value in learners.items():
        if isinstance(value, FunctionType) and value.__globals__ is learners:
            names[name] = FunctionType(
                value.__code__, names, name, value.__defaults__, value.__closure__
            )
            names[name].__kwdefaults__ = value.__kwdefaults__
    for step in borrowed:
        exec(steps()[step].solution, names)
    return names
