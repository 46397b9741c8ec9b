"""From a dashboard's numbers to the causes, the predictions and the advice."""

import math
from collections.abc import Iterable
from dataclasses import fields

from cfs_model.client.arguments import ArgumentError, check_number
from cfs_model.tools.cli.progress import Progress, silent
from cfs_model.tools.diagnose.causes import Evidence, judge
from cfs_model.tools.diagnose.dashboard import BOUNDS, Dashboard
from cfs_model.tools.diagnose.fit import Observed, best_matches, fit, predict
from cfs_model.tools.diagnose.report import Diagnosis, Prediction

MOST_TRIES = 6
MISSING = {
    "container": "The share of throttled periods was not given (--throttled).",
    "pod": "The pod's own throttling was not given (--pod-throttled).",
    "node": "The CPU pressure was not given (--pressure).",
    "threads": "This needs both --usage and --parallelism.",
}


def diagnose(
    *,
    limit: float | None = None,
    usage: float | None = None,
    throttled: float | None = None,
    throttled_seconds: float | None = None,
    rate: float | None = None,
    p50_ms: float | None = None,
    p99_ms: float | None = None,
    parallelism: int | None = None,
    pressure: float | None = None,
    pod_throttled: float | None = None,
    try_limits: Iterable[float | None] | None = None,
    progress: Progress = silent,
) -> Diagnosis:
    """Say whether a CPU limit hurts the p99 latency, like `cfs-model diagnose`.

    Give the numbers that you have, for one pod. `limit` and `usage` are in millicores, and a
    `limit` of `math.inf` means no limit. `throttled`, `pod_throttled` and `pressure` are
    percentages. `throttled_seconds` and `rate` are per second. `parallelism` is the number of CPUs
    that the runtime can use at once.

    `try_limits` are the limits for which to predict the p99, in millicores, with None for no limit.
    `progress` is called with what is being done, how many steps are done, and how many there are.

    >>> diagnose(throttled=2.4, throttled_seconds=0.021).causes["container"]
    'likely'
    """
    numbers = limit, usage, throttled, throttled_seconds, rate, p50_ms, p99_ms
    board = Dashboard(*numbers, parallelism, pressure, pod_throttled)
    limits = limits_to_try(board, try_limits)
    seen = observed(board)
    # No HTTP request finishes sooner than its own CPU time, and GC is never most of the usage.
    closest = fit(seen, progress) if seen and seen.usage / seen.rate < 3 * seen.p99_ms else []
    matches, predictions, gain = best_matches(closest), [], None
    if seen and matches:
        for done, each in enumerate(limits):
            progress("Predicting", done, len(limits))
            predictions.append(Prediction(each, predict(matches, seen, each)))
        if unlimited := predict(matches, seen, None):
            gain = unlimited[0] / seen.p99_ms, unlimited[1] / seen.p99_ms
    signs = judge(evidence(board, gain), MISSING)
    if signs["node"].state == "likely":  # the simulated services had a node to themselves
        signs = judge(evidence(board, None), MISSING)
    return Diagnosis(
        tuple(predictions), signs, board, seen, tuple(matches), closest[0] if closest else None
    )


def limits_to_try(board: Dashboard, given: Iterable[float | None] | None) -> list[int | None]:
    if given is None:
        now = board.limit if board.limit and board.limit < math.inf else 0
        larger = [50 * math.ceil(now * factor / 50) for factor in (1.5, 2, 4) if now]
        return [*dict.fromkeys(m for m in larger if m <= BOUNDS["limit"][1]), None]
    limits = list(dict.fromkeys(None if each == math.inf else each for each in given))
    if len(limits) > MOST_TRIES:
        raise ArgumentError("try_limits", f"can have at most {MOST_TRIES} limits")
    for each in limits:
        if each is not None:
            check_number("try_limits", each, *BOUNDS["limit"])
    return [None if each is None else round(each) for each in limits]


def observed(board: Dashboard) -> Observed | None:
    """All that the search needs, if the dashboard has it."""
    if board.needed_to_predict or board.limit == math.inf or not board.usage:
        return None
    given = {each.name: getattr(board, each.name) for each in fields(Observed)}
    return Observed(**given | {"parallelism": board.parallelism or board.assumed_parallelism})


def evidence(board: Dashboard, p99_without_limit: tuple[float, float] | None) -> Evidence:
    stopped, pressure = board.throttled_seconds, board.pressure
    is_comparable = pressure and stopped is not None and not board.pod_throttled
    return Evidence(
        throttled_percent=0 if board.limit == math.inf else board.throttled,
        pause_ms=board.pause_ms,
        p99_without_limit=p99_without_limit,
        pod_throttled_percent=board.pod_throttled,
        pressure=pressure,
        stopped_per_wait=100 * (stopped or 0) / (pressure or 1) if is_comparable else None,
        usage=board.usage,
        threads=board.parallelism,
    )
