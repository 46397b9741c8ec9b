"""What `size` offers for a setting's target, worked out one run at a time."""

from functools import cached_property, lru_cache
from typing import Any

from cfs_model.client.loads import Load, Periodic
from cfs_model.course.figures.playground.runs import seconds_of_work, service
from cfs_model.course.figures.playground.setting import Setting
from cfs_model.course.figures.playground.words import duration
from cfs_model.tools.size.for_latency import advise
from cfs_model.tools.size.latency_report import LatencyAdvice, why_not
from cfs_model.tools.size.latency_trials import CHECKING_SEEDS, LatencyTrial, Service


class Unfinished(Exception):
    """The search has made one more run. Begun again, it gets further."""


class PacedTrial(LatencyTrial):
    """A whole search takes seconds, and a reader may change the question meanwhile."""

    def p99_ms(self, request: int | None = None, limit: int | None = None) -> float:
        if (request, limit) not in self.results:
            super().p99_ms(request, limit)
            raise Unfinished
        return self.results[request, limit]


class PeriodicTrial(PacedTrial):
    margin = 0  # nothing is random

    @cached_property
    def load(self) -> Load:
        s = self.service
        return Periodic(s.threads, s.work_ms / s.threads, 1000 / s.rate)

    def late(self, unfinished: int) -> int:
        """Jobs come until the run ends, so those of its last moments cannot be done."""
        return max(unfinished - 1 - int(self.service.rate * self.service.p99_ms / 1000), 0)


@lru_cache(maxsize=4)
def trials_of(question: Service, load: str, seconds: float) -> list[LatencyTrial]:
    kind = PacedTrial if load == "traffic" else PeriodicTrial
    return [kind(question, seed, seconds) for seed in range(CHECKING_SEEDS)]


def offer(s: Setting) -> dict[str, Any]:
    """Ask again while `more` is true."""
    trials = trials_of(service(s), s.load, seconds_of_work(s))
    try:
        advice = advise(service(s), trials)
    except Unfinished:
        runs = sum(len(trial.results) for trial in trials)
        return {"more": True, "text": f"Searching for values that meet the target: run {runs}."}
    return {
        "more": False,
        "text": in_words(s, advice),
        "fields": smallest(s, advice),
        "report": f"$ {command(s)}\n\n{advice}" if s.load == "traffic" else "",
    }


def in_words(s: Setting, advice: LatencyAdvice) -> str:
    if not advice.quiet_limit:
        too_slow = "No request or limit can be trusted to meet the target, even on a quiet node."
        return why_not(advice) if s.load == "traffic" else too_slow
    crowded = "no CPU request is enough"
    if advice.crowded_request:
        limit = advice.crowded_limit
        crowded = f"a CPU request of {advice.crowded_request[1]}m is enough, with no limit"
        crowded += f" or a limit of {limit[1]}m" if limit else ""
    return (
        f"For a p99 of {duration(advice.service.p99_ms)} on a quiet node, a limit of "
        f"{advice.quiet_limit[1]}m is enough, with any CPU request. On a crowded node, {crowded}. "
        "These values include a margin for chance, so smaller ones may also meet the target."
    )


def smallest(s: Setting, advice: LatencyAdvice) -> dict[str, str] | None:
    """What is safe on both nodes. The neighbours give up the room that the request needs."""
    if not (advice.crowded_request and advice.quiet_limit):
        return None
    request = advice.crowded_request[1]
    limit = advice.crowded_limit and max(advice.crowded_limit[1], advice.quiet_limit[1])
    fits = request + s.neighbours * (s.their_request or 0) <= 1000 * s.cpus
    fields = {"request": f"{request}m", "limit": f"{limit}m" if limit else "none"}
    return fields if fits else fields | {"their-request": "rest"}


def command(s: Setting) -> str:
    keys = ["rate", "work", "threads", "target", "cpus", "clump", "linux"]
    keys += [key for key in ("wait", "parallelism") if getattr(s, key)]
    keys += ["gc", "gc-every", "gc-threads"] if s.gc else []
    options = " ".join(f"--{key.replace('target', 'p99')} {s.texts[key]}" for key in keys)
    return f"cfs-model size {options}" + " --stop-the-world" * (s.gc_kind == "stop")
