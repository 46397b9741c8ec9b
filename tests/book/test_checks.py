"""A coding exercise's cases turn down the mistakes that a learner is likely to make."""

import pytest

from cfs_model.course.exercises.attempts import attempt
from tests.support import CHAPTERS, coding_exercise

SLIPS = {  # by chapter: a piece of the solution, and what a learner might write in its place
    1: [("request is not None", "request"), ("total +=", "total =")],
    2: [
        ("int(period)", "100_000"),
        ("1000 * int(quota) / int(period)", "int(quota) // int(period) * 1000"),
    ],
    3: [("1024 / weights[task]", "weights[task] / 1024"), ("(min(", "(max(")],
    4: [("min(fair, limit)", "limit"), ("request + sum(other_requests)", "sum(other_requests, 1)")],
    5: [("min(threads, cpus)", "threads"), ("min(threads, cpus)", "cpus"), (", 0)", ", -100)")],
    6: [
        ("arrival // 100", "round(arrival / 100)"),
        ("arrival // 100", "max(arrival - 1, 0) // 100"),
    ],
    7: [
        ("max(peak, sidecars + request)", "peak + request * (not is_sidecar)"),
        ("max(peak, sidecars + request)", "sidecars + request"),
        ("sidecars += request", "sidecars = request"),
    ],
    8: [
        ("request < 100", "request <= 100"),
        ("limit > 1000", "limit >= 1000"),
        ("= limit ", "= None "),
    ],
    9: [
        ("replicas // 4", "replicas % 4 == 0"),
        ("replicas // 4", "round(replicas / 4)"),
        (">= request", "> 0"),
    ],
    10: [("names = []", "names, room = [], cpus - request"), ("p >= priority", "p > priority")],
    11: [
        ("request - use", "-use"),
        ("request - use", "request / use"),
        ("use <= request", "use < request"),
    ],
    12: [
        ("(own >= 1 and pause_ms >= 50) or own / 100 * pause_ms >= 3", "own > 5"),
        ("own >= 1 and ", ""),
        (" or own / 100 * pause_ms >= 3", ""),
        ("pod >= 25", "pod > 0"),
        (">= 20", "> 50"),
        ("900 * threads", "900"),
    ],
    13: [("min(limit, cpus)", "limit"), ("min(limit, cpus)", "cpus")],
    14: [("use > request", "max(use / request - 1, 0)"), ("use > request", "use >= request")],
    15: [("hard = request", "return 1000"), ("hard = request", "return (replicas + 1) * request")],
    16: [("jump > 2", "jump >= 2"), ("jump > 2", "jump > 10")],
    17: [("min(millicores, 1000)", "millicores"), ("ceil(seconds / 10) + 1", "seconds // 10 + 2")],
    18: [
        ("<= 1.1", "<= 1"),
        ("highest / target <= 1.1", "highest <= target + 10"),
        ("highest / target <= 1.1", "target in (95, 200)"),
        ("highest / target <= 1.1", "0.9 <= highest / target <= 1.1"),
    ],
    19: [("gc_ms - budget", "gc_ms"), ("max(", "min("), ("limit / 10", "limit / 100")],
}


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_likely_mistake_is_not_called_correct(path):
    imports, solution, checking = coding_exercise(path)
    for right, wrong in SLIPS[int(path.stem[:2])]:
        assert solution.count(right) == 1
        found = attempt(imports, solution.replace(right, wrong), checking)
        assert "should give" in found["reply"], wrong
