"""The playground's figures, in words."""

import math
from collections.abc import Callable, Iterator, Sequence

from cfs_model.course.figures.playground.runs import (
    Figures,
    flat_out,
    is_overloaded,
    limit_in_force,
    pool_is_full,
    requested,
    service,
    their_request,
)
from cfs_model.course.figures.playground.setting import Setting
from cfs_model.course.figures.scenes.budget import count, in_ms
from cfs_model.tools.size.latency_report import known_error_of, runtime_words
from cfs_model.tools.size.latency_trials import HEADROOM, SEEDS


def millicores(amount: float) -> str:
    return f"{amount:.0f}m" if amount >= 0.95 else f"{amount:.1g}m"


def duration(ms: float) -> str:
    """As many digits as the model deserves, or one more.

    >>> [duration(ms) for ms in (0.123, 20, 107.5, 2345)]
    ['0.12 ms', '20 ms', '108 ms', '2.3 s']
    """
    value, unit = (ms / 1000, "s") if ms >= 999.5 else (ms, "ms")
    return f"{value:.0f} {unit}" if value >= 9.95 else f"{value:.2g} {unit}"


def spread(values: Sequence[float], write: Callable[[float], str]) -> str:
    """From the least to the most, with a unit that they share written once.

    >>> spread([27.5, 107.5], duration), spread([20, 20.1], duration)
    ('28 to 108 ms', '20 ms')
    """
    low, high = write(min(values)), write(max(values))
    if low == high:
        return high
    return f"{low.removesuffix(' ' + high.split()[-1])} to {high}"


def latency(values: Sequence[float]) -> str:
    if math.isnan(values[0]):
        return "not measured"
    return "keeps growing" if max(values) == math.inf else spread(values, duration)


def summary(runs: Sequence[Figures]) -> dict[str, str]:
    return {
        "CPU usage": millicores(sum(run.millicores for run in runs) / len(runs)),
        "Throttled periods": spread([run.throttled_percent for run in runs], percent),
        "p50": latency([run.p50 for run in runs]),
        "p99": latency([run.p99 for run in runs]),
    }


def percent(value: float) -> str:
    return f"{value:.1g}%" if 0 < value < 0.95 else f"{value:.0f}%"


def description(s: Setting) -> str:
    """The setting as it was understood."""
    threads, work = count(s.threads, "thread"), in_ms(s.work)
    together = "separately" if s.clump == 1 else f"in bursts of {s.clump}"
    load = {
        "busy": f"{threads}, always busy.",
        "periodic": f"Every {in_ms(s.every)}, a task gives {'each of ' * (s.threads > 1)}{threads} "
        f"{work} of work.",
        "traffic": f"{threads} for {count(s.rate, 'HTTP request')} per second, which arrive "
        f"{together}. Each needs about {work} of CPU time. {runtime_words(service(s))}".strip(),
    }[s.load]
    request = millicores(requested(s)) if requested(s) else "none"
    copied = ", copied from the limit" * (s.request is None and bool(s.limit))
    others = "otherwise idle"
    if s.neighbours:
        others = f"{count(s.neighbours, 'busy neighbour')} requesting {their_request(s)}m"
        others += " each" * (s.neighbours > 1)
    return (
        f"Limit {millicores(s.limit) if s.limit else 'none'}; request {request}{copied}. {load} "
        f"{count(s.cpus, 'CPU')}, {others}"
        f"{', on Linux 7.3' * (s.linux == '7.3')}."
    )


def cautions(s: Setting, runs: Sequence[Figures], target: float | None) -> Iterator[str]:
    """What the figures could be taken to promise, and do not."""
    needs, gets = service(s).use, flat_out(s).millicores
    if is_overloaded(s) and not pool_is_full(s):
        yield f"The work needs {millicores(needs)} and gets {millicores(gets)}, so the queue grows."
    elif s.load != "busy" and HEADROOM * needs > gets:
        longer = ", and a longer run would show longer waits" * (s.load == "traffic")
        yield f"It is near overload: it needs {millicores(needs)} of {millicores(gets)}{longer}."
    elif s.load == "traffic" and service(s).jobs < service(s).jobs_needed:
        yield "The runs were short for this load, so the real tail latency may differ."
    if limit_in_force(s) != s.limit:
        yield f"The node rounds this limit up to {limit_in_force(s)}m."
    if target and s.load != "busy":
        missed = sum(run.p99 > target for run in runs)
        how = "misses" if missed else "meets"
        yield f"It {how} the target of {target:g} ms in {missed or SEEDS} of {SEEDS} runs."
    if not s.neighbours and requested(s) < min(s.limit or math.inf, service(s).capacity):
        yield "The pod can use more CPU than it requests. Add a busy neighbour to test a full node."
    if s.neighbours and s.load != "busy":
        yield "Beside busy neighbours, a real thread also waits a few milliseconds for its turn."
    if s.load == "traffic":
        yield "The label “latency” in the picture marks the end of one slow HTTP request."
    if any(" to " in text for text in summary(runs).values()):
        how = (
            "has other random traffic"
            if s.load == "traffic"
            else "starts at another point in the period"
        )
        yield f"A range goes from the best of {SEEDS} runs to the worst. Each run {how}."


def method(s: Setting) -> str:
    """Where the figures come from, and how far a real kernel has been from such figures."""
    runs = {
        "busy": "They come from one run, since nothing in this load is random.",
        "periodic": f"They come from {SEEDS} runs, in which the tasks start at different points in "
        "the period. The picture shows a task that starts with a period.",
        "traffic": f"They come from {SEEDS} runs of {service(s).jobs:,} HTTP requests. Each needs "
        "50% to 150% of the CPU time, on one thread. The picture shows the slowest of the first "
        "100 HTTP requests.",
    }[s.load]
    return (
        f"These figures are modelled, and not measured. {runs} {known_error_of(s.linux)} "
        "The model leaves out locks, caches, hyper-threading, and waits that vary."
    )
