"""Checking a reader's code, and showing the model's."""

import inspect
import math
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from numbers import Real
from typing import Any, NamedTuple

Cases = Iterable[tuple[tuple[Any, ...], Any]]


class CheckResult(NamedTuple):
    passed: bool
    reply: str
    error: BaseException | None = None


def check(function: Callable[..., Any], cases: Cases) -> None:
    """Try a function on (arguments, expected result) pairs, and say how it did.

    >>> check(abs, [((-2,), 2), ((3,), 3)])
    Correct: abs passes all 2 test cases.
    """
    print(judge(function, cases).reply)


def judge(function: Callable[..., Any], cases: Cases) -> CheckResult:
    listed = list(cases)
    for arguments, expected in listed:
        call = f"{function.__name__}({', '.join(map(repr, arguments))})"
        try:
            result = function(*arguments)
        except Exception as error:
            return CheckResult(
                False, f"Not yet: {call} raised {type(error).__name__}: {error}", error
            )
        if not same(result, expected):
            reply = f"Not yet: {call} should give {expected!r}, but gives {result!r}."
            return CheckResult(False, reply)
    passed = "the test case" if len(listed) == 1 else f"all {len(listed)} test cases"
    return CheckResult(True, f"Correct: {function.__name__} passes {passed}.")


def same(result: Any, expected: Any) -> bool:
    if isinstance(result, list | tuple) and isinstance(expected, list | tuple):
        return len(result) == len(expected) and all(map(same, result, expected))
    if isinstance(result, Real) and isinstance(expected, float | int):
        return math.isclose(result, expected, abs_tol=1e-6)
    return bool(result == expected)


def show_source(name: str) -> None:
    """Show the real source of one of the model's functions, such as "cpu_shares"."""
    from IPython.display import display

    import_module("cfs_model.interface")
    for module_name, module in sorted(sys.modules.items()):
        found = vars(module).get(name) if module_name.startswith("cfs_model.") else None
        if inspect.isfunction(found) and not found.__module__.startswith("cfs_model.course"):
            source = f"# {found.__module__.replace('.', '/')}.py\n{inspect.getsource(found)}"
            display({"text/markdown": f"```python\n{source}```", "text/plain": name}, raw=True)
            return
    raise ValueError(f"the model has no function named {name!r}")
