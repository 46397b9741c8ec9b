"""The one judgement: which of the four CPU causes of slowness the evidence points to.

A cause is "unlikely" only if the evidence rules it out. What was not read is "unknown".
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cfs_model.tools.cli.text import paragraph

State = Literal["likely", "possible", "unlikely", "unknown"]
NAMES = {
    "container": "the container's limit",
    "pod": "the pod's limit",
    "node": "too small a CPU request",
    "threads": "too few threads",
}

# Rules of thumb. A "pause" is the throttled time of one throttled period, summed over CPUs.
SHORT_PAUSE_MS, SELDOM_PERCENT = 1, 10  # pauses that are both short and seldom are harmless
LONG_PAUSE_MS, P99_PERCENT = 50, 1  # long pauses hurt as soon as they are frequent enough for p99
HEAVY_MS = 3  # so does this much throttled time in the average period
OFTEN_PERCENT = 25  # or, if the throttled time is not known, this share of periods
REAL_GAIN = 0.8  # a p99 that falls to this part of itself has really improved
HIGH_PRESSURE = 20
STUCK = 0.9  # of what the threads could use
OFTEN_ALL_BUSY = 0.6  # of the time. New HTTP requests then queue for a thread
NEIGHBOURS_SINCE = (7, 3)  # the version of Linux
RARE = ", even if they are rare"
ONLY_TOTALS = "These are totals since the container last started. Add a later reading."


class Sign(NamedTuple):
    """What the evidence says about one cause."""

    state: State
    reading: str
    meaning: str = ""


@dataclass(frozen=True)
class Evidence:
    """What a dashboard or a cgroup's files show. None means that it was not read."""

    is_current: bool = True  # or are these totals since the container started?
    throttled_percent: float | None = None  # of active periods, by the container's own limit
    pause_ms: tuple[float, float] | None = None  # the least and the most that it can be
    p99_without_limit: tuple[float, float] | None = None  # predicted, as a part of today's p99
    pod_throttled_percent: float | None = None  # of periods, by the pod's limit
    pod_throttled_ms: float | None = None  # by the pod's limit, in the average 100 ms
    pressure: float | None = None  # the percentage of time in which threads waited for a CPU
    stopped_per_wait: float | None = None  # throttled time, divided by the time of that waiting
    usage: float | None = None  # in millicores
    threads: int | None = None  # that can run at once
    kernel: tuple[int, int] | None = None


def judge(evidence: Evidence, missing: Mapping[str, str]) -> dict[str, Sign]:
    """By the layer at fault. `missing` tells the reader what to add, if a cause is not known."""
    signs = {}
    for layer, rule in zip(NAMES, (own_limit, pods_limit, small_request, few_threads), strict=True):
        sign = rule(evidence) or Sign("unknown", missing[layer])
        if not evidence.is_current and sign.state != "unknown":
            state = "unknown" if sign.state == "unlikely" else sign.state
            sign = Sign(
                state, sign.reading, f"{sign.meaning * (state == sign.state)} {ONLY_TOTALS}"
            )
        signs[layer] = sign._replace(meaning=sign.meaning.strip())
    return signs


def weigh_throttling(percent: float, pause_ms: tuple[float, float] | None) -> tuple[State, str]:
    """How long the pauses are matters as much as how often they come."""
    if not percent:
        return "unlikely", ""
    if pause_ms is None and percent >= OFTEN_PERCENT:
        return "likely", "That is often enough to hurt, unless the pauses are very short."
    if pause_ms is None:
        return "possible", "That is harmless if the pauses are short, and not if they are long."
    least, most = pause_ms
    if least >= LONG_PAUSE_MS and percent >= P99_PERCENT:
        return (
            "likely",
            f"Pauses this long raise the p99 latency{RARE * (percent < SELDOM_PERCENT)}.",
        )
    if least * percent / 100 >= HEAVY_MS:
        return "likely", "That is enough throttled time to delay many HTTP requests."
    if most < SHORT_PAUSE_MS and percent < SELDOM_PERCENT:
        return "unlikely", "Pauses this short rarely matter."
    return "possible", "Such pauses matter if your p99 is not much longer than they are."


def own_limit(e: Evidence) -> Sign | None:
    if e.throttled_percent is None:
        return None
    if not e.throttled_percent:
        return Sign("unlikely", "The container's own limit did not throttle it.")
    reading = f"It was throttled in {percent_words(e.throttled_percent)} of its active periods"
    if e.pause_ms:
        reading += f", for about {rounded(e.pause_ms[0])} ms each time, summed over CPUs"
        reading += " (so the sum can be longer than a period)" * (e.pause_ms[0] > 100)
    state, meaning = weigh_throttling(e.throttled_percent, e.pause_ms)
    if e.p99_without_limit and state != "unlikely":
        low, high = e.p99_without_limit
        if high <= REAL_GAIN:
            state, meaning = "likely", "In the model, the p99 latency is much lower with no limit."
        elif (low + high) / 2 > REAL_GAIN:
            state, meaning = "possible", "In the model, the limit explains little of the p99."
    return Sign(state, f"{reading}.", meaning)


def pods_limit(e: Evidence) -> Sign | None:
    """If every container has a limit, the pod gets their sum, and both limits run out together."""
    note = "A pod's limit is the sum of its containers' limits, unless the pod sets its own."
    if e.pod_throttled_ms:
        reading = (
            f"The pod's limit added {rounded(e.pod_throttled_ms / 100)} s of throttled time in "
            "each second, summed over CPUs."
        )
        return Sign("likely" if e.pod_throttled_ms >= HEAVY_MS else "possible", reading, note)
    if percent := e.pod_throttled_percent:
        reading = f"The pod was throttled in {percent_words(percent)} of its active periods."
        if percent <= (e.throttled_percent or 0):
            return Sign("possible", reading, f"That may be the same throttling. {note}")
        return Sign(weigh_throttling(percent, None)[0], reading, note)
    if e.pod_throttled_ms is None and e.pod_throttled_percent is None:
        return None
    return Sign("unlikely", "The pod's limit added no throttling.")


def small_request(e: Evidence) -> Sign | None:
    if e.pressure is None:
        return None
    reading = f"Its threads waited for a CPU {e.pressure:.3g}% of the time (CPU pressure)."
    throttled = max(e.throttled_percent or 0, e.pod_throttled_percent or 0)
    stopped = throttled / (e.pressure or 1) if e.stopped_per_wait is None else e.stopped_per_wait
    if e.pressure < HIGH_PRESSURE:
        low = f"That is under {HIGH_PRESSURE}%, which as a rule of thumb is low."
        if e.usage is not None and 10 * e.pressure * (1 - stopped) > max(e.usage, 20):
            small = "But it waited for longer than it ran. Compare with a healthy replica."
            return Sign("possible", reading, f"{low} {small}")
        return Sign("unlikely", reading, low)
    if stopped >= 0.5:
        meaning = (
            "Time spent throttled counts as waiting, so throttling can explain this. "
            "Fix the throttling first, and then read the pressure again."
        )
        return Sign("unknown", reading, meaning)
    unseen = e.pod_throttled_ms is None and e.pod_throttled_percent is None
    meaning = (
        f"That is high. {'Unless its pod was throttled, the' if unseen else 'The'} request is too "
        "small for a busy node, or the container has more busy threads than the node has CPUs."
    )
    if (e.kernel or NEIGHBOURS_SINCE) >= NEIGHBOURS_SINCE:
        meaning += " From Linux 7.3, a neighbour's many threads can do the same (chapter 13)."
    return Sign("likely" if e.is_current else "possible", reading, meaning)


def few_threads(e: Evidence) -> Sign | None:
    if e.usage is None or not e.threads:
        return None
    reading = f"Its CPU usage is {e.usage:.0f}m, and its threads could use {e.threads}000m."
    if e.usage > STUCK * 1000 * e.threads:
        return Sign("likely", reading)
    if (e.usage / 1000 / e.threads) ** e.threads > OFTEN_ALL_BUSY:
        note = "They are often all busy, and new HTTP requests then wait in a queue."
        return Sign("possible", reading, note)
    if abs(e.usage - 1000) < 1000 * (1 - STUCK) and (e.pressure or 0) < HIGH_PRESSURE:
        note = "That is just one CPU. Python and Node.js keep only one CPU busy in each process."
        return Sign("possible", reading, note)
    return Sign("unlikely", reading, "A pool can still be too small if its threads mostly wait.")


def verdict(signs: Mapping[str, Sign]) -> str:
    sentences = [
        f"{title}: {'; '.join(names)}."
        for title, state in [
            ("Likely", "likely"),
            ("Possible", "possible"),
            ("Not known", "unknown"),
        ]
        if (names := [NAMES[layer] for layer, sign in signs.items() if sign.state == state])
    ]
    return " ".join(sentences) or "No CPU cause is likely. Look at locks, disks and other services."


def describe(signs: Mapping[str, Sign]) -> str:
    """The verdict, and then the reason for each cause."""
    reasons = [
        paragraph(f"{titled(layer)}: {state}. {reading} {meaning}".strip(), "- ")
        for layer, (state, reading, meaning) in signs.items()
    ]
    return "\n".join([paragraph(verdict(signs)), "", *reasons])


def titled(layer: str) -> str:
    return NAMES[layer][0].upper() + NAMES[layer][1:]


def percent_words(percent: float) -> str:
    return "under 0.1%" if percent < 0.1 else f"{percent:.1f}%"


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"
