"""Recordings of real HTTP servers under real CPU limits."""

import json
import math
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple

NAMES = ("go", "java", "node", "python", "java-cold")
PARALLELISM = {"go": 2, "java": 2, "node": 1, "python": 1}
WINDOW_SECONDS = 5


class ServiceWindow(NamedTuple):
    """Five seconds of a run: when they end, the CPU usage, and what the limit did."""

    second: int
    millicores: float
    throttled_periods: int
    slowest_ms: float


@dataclass(frozen=True)
class ServiceRun:
    """One run of a real server, under one limit."""

    limit: int | None  #: In millicores.
    millicores: float  #: The average CPU usage.
    throttled_percent: float  #: Of the active periods.
    pause_ms: float  #: The throttled time of the average throttled period, summed over CPUs.
    p50_ms: float
    p99_ms: float  #: It is infinite if over 1% of the HTTP requests got no answer.
    dashboard: dict[str, Any] = field(repr=False)  #: The run's numbers, as arguments of `diagnose`.
    #: For each five seconds: `second`, `millicores`, `throttled_periods` and `slowest_ms`.
    windows: tuple[ServiceWindow, ...] = field(repr=False)


def read_run(line: dict[str, Any]) -> ServiceRun:
    stat, seconds = line["cpu_stat"], line["seconds"]
    latencies = [ms if ms >= 0 else math.inf for ms in line["latencies_ms"]]
    p50, p99 = (sorted(latencies)[math.ceil(part * len(latencies)) - 1] for part in (0.5, 0.99))
    usage, percent = (
        stat["usage_usec"] / 1000 / seconds,
        100 * stat["nr_throttled"] / max(stat["nr_periods"], 1),
    )
    dashboard = {
        "limit": line["limit"] or math.inf,
        "usage": round(usage),
        "throttled": round(percent, 2),
        "throttled_seconds": round(stat["throttled_usec"] / 1e6 / seconds, 5),
        "rate": line["rate"],
        "p50_ms": p50,
        "p99_ms": p99,
        "parallelism": PARALLELISM[line["runtime"]],
    }
    in_order = iter(latencies)
    windows = tuple(
        ServiceWindow(
            WINDOW_SECONDS * number,
            each["usage_usec"] / 1000 / WINDOW_SECONDS,
            each["nr_throttled"],
            max(islice(in_order, each["requests"]), default=0),
        )
        for number, each in enumerate(line.get("windows", []), 1)
    )
    pause_ms = stat["throttled_usec"] / 1000 / max(stat["nr_throttled"], 1)
    return ServiceRun(line["limit"], usage, percent, pause_ms, p50, p99, dashboard, windows)


@cache
def recorded_service(name: str) -> dict[int | None, list[ServiceRun]]:
    """Three runs of a real server under each of its limits, by the limit in millicores or None.

    The services are "go", "java", "node" and "python", and "java-cold" just after its start.
    """
    if name not in NAMES:
        raise ValueError(f"there is no recorded service {name!r}; choose from {', '.join(NAMES)}")
    lines = (files("cfs_model.course.data") / "services" / f"{name}.jsonl").read_text("utf-8")
    runs = [read_run(json.loads(line)) for line in lines.splitlines()]
    return {run.limit: [each for each in runs if each.limit == run.limit] for run in runs}
