"""The budget: a tank above a lane for each thread, and the same work with no limit beneath.

All times count from the start of the window that is shown. budget.js draws it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cfs_model.client.detail import Detail, detail
from cfs_model.client.loads import most_running
from cfs_model.client.timeline import Span, Timeline
from cfs_model.rules.kernel.bandwidth import INSTANT

MOST_LANES = 16
Point = tuple[float, float]


class Window(NamedTuple):
    start_ms: float
    length_ms: float
    job: int | None  # the one whose end is marked, by its place among the arrivals

    def time(self, ms: float) -> float:
        return round(min(max(ms - self.start_ms, 0), self.length_ms), 3)

    def holds(self, ms: float) -> bool:
        return -INSTANT <= ms - self.start_ms <= self.length_ms


def budget_scene(
    limited: Timeline,
    unlimited: Timeline | None,
    name: str,
    window: Window,
    tank: str = "",
    most_lanes: int = MOST_LANES,
) -> dict[str, Any]:
    """Both timelines must end where the window does. Their periods start at time 0.

    `tank` names the group whose budget is shown, if that is not the threads' own.
    """
    group = limited.tree.groups[limited.tree.find(name)]
    assert group.load, "only a group with threads has lanes"
    load, found = group.load, detail(limited, name, tank)
    threads = most_running(load.threads, load.background, load.parallelism)
    group = limited.tree.groups[limited.tree.find(tank or name)]
    free = within(window, unlimited[name]) if unlimited else []
    spans, levels = within(window, limited[name]), levels_in(window, found.levels)
    states = [state(span, threads) for span in spans]
    phrases = {phrase: index for index, phrase in enumerate(dict.fromkeys(states))}
    per_lane = math.ceil(threads / most_lanes)
    stall = max(stretches([s for s in spans if s.throttled]), key=length, default=None)
    dry = [time for (_, before), (time, left) in pairwise(levels) if before and not left]
    period_ms = group.period_us // 1000
    return {
        "length": window.length_ms,
        "threads": threads,
        "threadsPerLane": per_lane,
        "lanesTitle": count(threads, "thread") + f", {per_lane} per lane" * (per_lane > 1),
        "spans": [[*span, phrases[words]] for span, words in zip(spans, states, strict=True)],
        "phrases": list(phrases),
        "quota": group.quota_us and group.quota_us / 1000,
        "levels": levels,
        "refills": list(range(period_ms, math.ceil(window.length_ms), period_ms)) if levels else [],
        "queue": queue_in(window, found),
        "unlimited": stretches([s for s in free if s.running]),
        "unlimitedWaits": [
            (s.start_ms, s.end_ms, round(s.waiting / (s.running + s.waiting), 2))
            for s in free
            if s.waiting
        ],
        "empty": {"at": dry[0], "text": f"empty at {in_ms(dry[0])}"} if dry else None,
        "stall": stall and stall_note(stall),
        "done": end_of_job(window, found),
        "doneUnlimited": unlimited and end_of_job(window, detail(unlimited, name)),
        "restAt": round(stall[0] + 0.75 * length(stall) if stall else busiest(spans)),
    }


def within(window: Window, spans: Sequence[Span]) -> list[Span]:
    shifted = [
        Span(window.time(start), window.time(end), round(running, 3), round(waiting, 3), throttled)
        for start, end, running, waiting, throttled in spans
    ]
    return [span for span in shifted if span.end_ms > span.start_ms]


def levels_in(window: Window, levels: Sequence[Point]) -> list[Point]:
    """A window starts with a period, so the last level up to then is that of a full budget.

    A refill at its very end belongs to the next period, and is left out.
    """
    before = [point for point in levels if point[0] <= window.start_ms + INSTANT]
    shown = [*before[-1:], *levels[len(before) :]]
    points = [(window.time(time), round(left, 3)) for time, left in shown]
    changes = [new for old, new in pairwise(points) if new != old and old[0] < window.length_ms]
    return points[:1] + changes


def queue_in(window: Window, found: Detail) -> list[Point]:
    """Each change in the number of jobs that wait for a thread. Empty, if no job ever does."""
    changes = Counter[float]({0: 0})
    for arrival, done in found.jobs:
        changes[window.time(arrival)] += 1
        changes[window.time(done)] -= 1
    present, steps = 0, list[Point]()
    for time in sorted(changes.keys() - {window.length_ms}):
        present += changes[time]
        queued = max(present - found.jobs_at_once, 0)
        if not steps or queued != steps[-1][1]:
            steps.append((time, queued))
    return steps if any(queued for _, queued in steps) else []


def stretches(spans: Sequence[Span]) -> list[Point]:
    """The starts and ends of these spans, joined where they touch."""
    joined: list[Point] = []
    for span in spans:
        touches = joined and joined[-1][1] == span.start_ms
        joined.append((joined.pop()[0] if touches else span.start_ms, span.end_ms))
    return joined


def length(stretch: Point) -> float:
    return round(stretch[1] - stretch[0], 2)


def busiest(spans: Sequence[Span]) -> float:
    span = max(spans, key=lambda span: span.running + span.waiting)
    return (span.start_ms + span.end_ms) / 2


def stall_note(stall: Point) -> dict[str, Any]:
    return {"from": stall[0], "to": stall[1], "text": f"throttled for {in_ms(length(stall))}"}


def end_of_job(window: Window, found: Detail) -> dict[str, Any] | None:
    if window.job is None:
        return None
    arrival, done = found.jobs[window.job]
    if not window.holds(done):
        return {"at": window.length_ms, "text": "not done yet ⇢", "offAxis": True}
    words = "done at" if arrival == window.start_ms else "latency:"
    return {"at": window.time(done), "text": f"{words} {in_ms(done - arrival)}", "offAxis": False}


def state(span: Span, threads: int) -> str:
    """What the threads are doing.

    >>> state(Span(0, 1, 0, 0, 4), threads=4), state(Span(0, 1, 0.5, 1.5, 0), threads=4)
    ('all 4 threads are throttled', '2 threads share 0.5 CPUs')
    """
    active = round(span.running + span.waiting + span.throttled)
    who = f"{'all ' * (active == threads > 2)}{count(active, 'thread')}"
    if span.throttled:
        return f"{who} {'is' if active == 1 else 'are'} throttled"
    if span.waiting:
        cpus = count(float(f"{span.running:.2g}"), "CPU")
        return f"{who} {'gets' if active == 1 else 'share'} {cpus}"
    return f"{who} {'runs' if active == 1 else 'run'}" if active else "no work to do"


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def in_ms(ms: float) -> str:
    return (
        f"{ms / 1000:.3g} s"
        if ms >= 2000
        else f"{round(ms, 1 if ms >= 10 else 2 if ms >= 1 else 3):.4g} ms"
    )
