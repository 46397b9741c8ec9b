"""Each step's experiment. It calls the learner's functions, and gives rows of bars for step.js."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cfs_model.course.exercises.project.cgroup import SimpleCgroup
from cfs_model.course.exercises.project.steps import Names
from cfs_model.course.figures.controls import Choice, Control, Slider

Data = dict[str, Any]
Tick = tuple[str, float]  # what a thread or a cgroup did, and the height of its bar, from 0 to 1
TICKS = 300
THROTTLED: Tick = ("throttled", 1)


@dataclass(frozen=True)
class StepExperiment:
    view: Callable[..., Data]
    controls: dict[str, Control]

    def picture(self, names: Names, places: Sequence[int] | None = None) -> Data:
        chosen = zip(self.controls.items(), places or self.start, strict=True)
        found = self.view(names, **{name: control.values[i] for (name, control), i in chosen})
        json.dumps(found, allow_nan=False)  # a faulty function may have given anything
        return found

    @property
    def start(self) -> list[int]:
        return [control.start for control in self.controls.values()]


def bar(start: float, end: float, kind: str, height: float = 1, label: str = "") -> Data:
    return {"start": start, "end": end, "kind": kind, "height": height, "label": label}


def bars_of(ticks: Iterable[Tick]) -> list[Data]:
    """One bar for each stretch of equal ticks."""
    bars: list[Data] = []
    for (kind, height), stretch in groupby(ticks):
        start = bars[-1]["end"] if bars else 0
        bars.append(bar(start, start + len(list(stretch)), kind, height))
    return [each for each in bars if each["height"] > 0]


def over_time(rows: dict[str, list[Data]], sentence: str) -> Data:
    kinds = {each["kind"] for bars in rows.values() for each in bars}
    return {
        "rows": [*rows.items()],
        "most": TICKS,
        "step": 100,
        "unit": " ms",
        "key": sorted(kinds - {"waits"}),
        "sentence": sentence,
    }


def quota_of(limit: int | None) -> float:
    return limit / 10 if limit else math.inf


def counters(group: SimpleCgroup) -> str:
    names = "usage_usec", "nr_periods", "nr_throttled", "throttled_usec"
    return ", ".join(f"{name} is {getattr(group, name):.0f}" for name in names)


def one_thread(names: Names, limit: int | None) -> Data:
    group = SimpleCgroup(quota_of(limit))
    ticks = [
        ("runs", used) if used else THROTTLED for used in names["run_one_thread"](group, TICKS)
    ]
    return over_time({"thread": bars_of(ticks)}, f"After {TICKS} ms, {counters(group)}.")


def one_task(names: Names, limit: int | None, threads: int) -> Data:
    group = SimpleCgroup(quota_of(limit), work=[80 / threads] * threads)
    lanes, end = [list[Tick]() for _ in group.work], 0
    for now in range(TICKS):
        if now % 100 == 0:
            names["refill"](group)
        before = list(group.work)
        float(names["run_threads"](group, 4))  # fails for an empty function, which has no picture
        for lane, was, left in zip(lanes, before, group.work, strict=True):
            lane.append(THROTTLED if left == was > 0 else ("runs", round(was - left, 6)))
        end = now + 1 if any(was > 0 for was in before) else end
    finish = "does not finish" if any(left > 0 for left in group.work) else f"finishes at {end} ms"
    return over_time(
        {f"thread {number}": bars_of(lane) for number, lane in enumerate(lanes, 1)},
        f"The task {finish}. Its throttled_usec is {group.throttled_usec:.0f}.",
    )


def two_pods(names: Names, request: int, limit: int | None) -> Data:
    web = SimpleCgroup(weight=request, work=[1e6] * 4)
    batch = SimpleCgroup(quota_of(limit), weight=1000, work=[1e6] * 4)
    lanes: dict[str, list[Tick]] = {"web": [], "batch": []}
    for now in range(TICKS):
        for lane, used in zip(lanes.values(), names["run_node"]([web, batch], 4, now), strict=True):
            lane.append(("runs", round(used / 4, 6)) if used > 1e-9 else THROTTLED)
    return over_time(
        {name: bars_of(lane) for name, lane in lanes.items()},
        f"On average, web gets {web.usage_usec / TICKS:.0f}m, and batch gets "
        f"{batch.usage_usec / TICKS:.0f}m.",
    )


def one_burst(names: Names, limit: int | None, neighbour: str) -> Data:
    web = SimpleCgroup(quota_of(limit), work=[0, 0])
    neighbours = [SimpleCgroup(work=[1e6, 1e6])] * (neighbour == "busy")
    latencies = sorted(names["serve"](web, neighbours, 2, [(0, 10)] * 8, TICKS))
    rows = {
        f"request {n}": [bar(0, ms, "waits", 1, f"{ms:g} ms")] for n, ms in enumerate(latencies, 1)
    }
    return over_time(
        rows,
        f"The p99 latency is {names['p99'](latencies):g} ms, "
        f"and nr_throttled is {web.nr_throttled}.",
    )


def six_pods(names: Names, high: int, low: int) -> Data:
    sizes = [
        ("low", 1000),
        ("low", 1000),
        ("high", 1000),
        ("high", 500),
        ("low", 500),
        ("high", 1000),
    ]
    pods = [(f"{kind}-{number}", kind, size) for number, (kind, size) in enumerate(sizes, 1)]
    quotas, nodes = [(["high"], high), (["low"], low)], {"node-1": 2000, "node-2": 2000}
    results = names["create_pods"](list(pods), quotas, dict(nodes))
    rows: dict[str, list[Data]] = {name: [] for name in [*nodes, "Pending", "rejected"]}
    for name, _, request in pods:
        row = rows[results[name]]
        start = row[-1]["end"] if row else 0
        kind = {"Pending": "waits", "rejected": "idle"}.get(results[name], "runs")
        row.append(bar(start, start + request, kind, 1, name))
    pending, rejected = (
        ", ".join(each["label"] for each in rows[row]) or "none" for row in ("Pending", "rejected")
    )
    most = max(2000, *(row[-1]["end"] for row in rows.values() if row))
    sentence = f"Pending pods: {pending}. Rejected pods: {rejected}."
    return {"rows": [*rows.items()], "most": most, "step": 1000, "unit": "m", "sentence": sentence}


def limits(label: str, *values: int, default: int) -> Slider:
    return Slider(label, [*values, None], "m", default)


EXPERIMENTS = {
    "1": StepExperiment(
        one_thread, {"limit": limits("CPU limit", 100, 250, 500, 750, 1000, default=500)}
    ),
    "2": StepExperiment(
        one_task,
        {
            "limit": limits("CPU limit", 300, 500, 750, 800, default=500),
            "threads": Slider("Threads", [1, 2, 4, 8], default=4),
        },
    ),
    "3": StepExperiment(
        two_pods,
        {
            "request": Slider("CPU request of web", [250, 1000, 3000], "m", default=1000),
            "limit": limits("CPU limit of batch", 1000, 1500, 2000, default=1000),
        },
    ),
    "4": StepExperiment(
        one_burst,
        {
            "limit": limits("CPU limit", 300, 400, 600, 800, default=400),
            "neighbour": Choice("Neighbour", ["idle", "busy"]),
        },
    ),
    "5": StepExperiment(
        six_pods,
        {
            "high": Slider("Quota for the class high", [1000, 1500, 2500], "m", default=2500),
            "low": Slider("Quota for the class low", [1000, 1500, 2000, 2500], "m", default=2000),
        },
    ),
}
