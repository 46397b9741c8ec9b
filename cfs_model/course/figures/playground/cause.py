"""What limits a service. The model finds out by taking each suspect away."""

import math
from dataclasses import replace
from typing import NamedTuple

from cfs_model.course.figures.playground.runs import (
    alone,
    figures,
    flat_out,
    pool_is_full,
    requested,
    service,
    without_limit,
)
from cfs_model.course.figures.playground.setting import Setting
from cfs_model.course.figures.playground.words import duration, millicores
from cfs_model.tools.size.latency_trials import SEEDS

NOTICEABLE, NEAR, SERIOUS = 1.02, 1.1, 1.5  # times as slow
SECTIONS = {
    "busy": ("05_limits", "All threads spend from one budget"),
    "periodic": ("05_limits", "What a limit does to the latency of one task"),
    "traffic": ("06_latency", "Bursty traffic and tail latency"),
    "request": ("04_weights", "Three pods on ten CPUs"),
    "linux": ("04_weights", "On Linux 7.3, the number of threads matters too"),
    "causes": ("12_diagnosis", "Four causes"),
}


class Cause(NamedTuple):
    name: str
    sentence: str
    section: str  # one of SECTIONS


def slowness(s: Setting, seed: int) -> float:
    return 1 / max(flat_out(s).millicores, 1e-9) if s.load == "busy" else figures(s, seed).p99


def cause_of(s: Setting) -> Cause:
    """It is judged on the seed that fared worst."""
    seed = max(range(SEEDS), key=lambda seed: slowness(s, seed))
    unlimited, older, ideal = without_limit(s), replace(s, linux="6.12"), alone(without_limit(s))
    now, best = slowness(s, seed), slowness(ideal, seed)
    if now <= NOTICEABLE * best:
        return own_cause(s, seed)

    def fixes(other: Setting) -> bool:
        return slowness(other, seed) <= min(NEAR * best, (best + now) / 2)

    def result(of: Setting) -> str:
        if s.load == "busy":
            return millicores(flat_out(of).millicores)
        p99 = figures(of, seed).p99
        return "still growing" if p99 == math.inf else duration(p99)

    how = " a little" if now < SERIOUS * best else ""
    # Without its limit, a pod no longer gets a copy of that limit as its request.
    kept = f" and an explicit request of {requested(s)}m" * (s.request is None and s.neighbours > 0)
    if fixes(unlimited):
        name, section, what = "limit", s.load, f"The limit slows the pod{how}"
        fix = f"{result(unlimited)} with no limit{kept}"
    elif now > NEAR * slowness(older, seed):
        name, section, what = "linux", "linux", "Neighbours with many threads take the pod's share"
        fix = f"{result(older)} before Linux 7.3"
    elif fixes(alone(s)) or not figures(s, seed).throttled_percent:
        name, section, what = "request", "request", f"Too small a request slows the pod{how}"
        fix = f"{result(alone(s))} if its neighbours were idle"
        fix += "" if fixes(alone(s)) else ", and then its limit would slow it"
    else:
        name, section, what = "both", "causes", f"Its limit and its request both slow the pod{how}"
        fix = (
            f"{result(unlimited)} with no limit{kept}, or {result(ideal)} with idle neighbours too"
        )
    if s.load == "busy":
        return Cause(name, f"{what}: it gets {result(s)}, and would get {fix}.", section)
    fares = (
        "the queue keeps growing, and p99" if now == math.inf else f"p99 reaches {result(s)}, and"
    )
    return Cause(
        name,
        f"{what}: {'in the worst run, ' * (s.load == 'traffic')}{fares} would be {fix}.",
        section,
    )


def own_cause(s: Setting, seed: int) -> Cause:
    """Without its limit and its neighbours, it would be no better off."""
    if pool_is_full(s):
        occupied = (
            f"with their waits, the HTTP requests need {service(s).threads_needed:.1f} of them"
        )
        return Cause("threads", f"The pod has too few threads: {occupied}.", "causes")
    running = service(s).most_running
    name, lack = (
        ("threads", "threads" + " that run at once" * (running < s.threads))
        if running <= s.cpus
        else ("cpus", "CPUs on its node")
    )
    most = millicores(service(s).capacity)
    if s.load == "busy":
        sentence = f"The pod cannot use more than {most}, because it has no more {lack}."
        return Cause(name, sentence, "causes")
    p99, needs = figures(s, seed).p99, f"its work needs {millicores(service(s).use)}"
    if p99 == math.inf and NOTICEABLE * flat_out(s).millicores < service(s).capacity:
        first = "limit" if flat_out(s).nr_throttled else "request"
        sentence = (
            f"Its {first} holds it to {millicores(flat_out(s).millicores)}, and it also has too "
            f"few {lack}: {needs}, and it could never use over {most}."
        )
        return Cause("both", sentence, "causes")
    if p99 == math.inf:
        sentence = f"The pod has too few {lack}: {needs}, and it could never use over {most}."
        return Cause(name, sentence, "causes")
    longest = s.work * (1.5 if s.load == "traffic" else 1)
    own = f"the largest {'HTTP request' if s.load == 'traffic' else 'task'} needs "
    own += f"{duration(longest)} of CPU time" + f" and waits {duration(s.wait)}" * (s.wait > 0)
    if p99 <= NEAR * (longest + s.wait):
        return Cause("none", f"Nothing slows the pod: {own}.", "causes")
    if s.gc and figures(replace(s, gc=None), seed).p99 * NEAR < p99:
        return Cause(
            "gc",
            f"The GC bursts slow the pod, even with no limit: p99 reaches {duration(p99)}.",
            "causes",
        )
    sentence = (
        f"The pod has too few {lack} for its busiest moments: {own}, and the rest is queueing."
    )
    return Cause(name, sentence, "causes")
