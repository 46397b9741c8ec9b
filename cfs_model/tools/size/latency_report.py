"""The answer of `size_for_latency`, and the report that it prints as."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from cfs_model.client.simulation import read_version
from cfs_model.rules.kernel.sharing import THREADS_COUNT_FROM
from cfs_model.tools.cli.text import aligned, paragraph, shortened
from cfs_model.tools.size.latency_trials import CHECKING_SEEDS, HEADROOM, Service

Range = tuple[int, int]


@dataclass(frozen=True)
class LatencyAdvice:
    """The result of `size_for_latency`. Print it for the report.

    Each range is in millicores. Its low end was enough in one simulation, and its high end in all
    of them, with a margin for other traffic. It is None if nothing meets the target.
    On a quiet node the CPU request has no effect.
    """

    service: Service  #: The arguments that were given.
    best_p99_ms: tuple[float, float] | None = None  #: Alone, with no limit. None if overloaded.
    quiet_limit: Range | None = None  #: The smallest limit on a quiet node.
    crowded_request: Range | None = None  #: The smallest request on a crowded node, with no limit.
    crowded_limit: Range | None = None  #: The smallest limit there, with that range's top request.

    @property
    def ok(self) -> bool:
        """Whether some request meets the target, even on the crowded node."""
        return self.crowded_request is not None

    @property
    def safe_limit(self) -> int | None:
        """The smallest limit that is safe on both nodes, if there is one."""
        both = self.quiet_limit, self.crowded_limit
        return max(each[1] for each in both if each) if all(both) else None

    @property
    def data(self) -> dict[str, Any]:
        """What the option `--json` prints."""
        ranges = "quiet_limit", "crowded_request", "crowded_limit", "safe_limit"
        return {"format": 1, "ok": self.ok} | {name: getattr(self, name) for name in ranges}

    def __str__(self) -> str:
        return "\n\n".join(report(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Error(NamedTuple):
    """The model's p99 against a real kernel's."""

    cgroups: int
    median_percent: int
    worst_ratio: float  # of the real p99 to the model's


KNOWN_ERROR = {"6.12": Error(38, 9, 2.0), "7.3": Error(38, 3, 2.2)}  # a test recomputes these


def report(advice: LatencyAdvice) -> Iterator[str]:
    s = advice.service
    arrivals = "one at a time" if s.clump == 1 else f"in bursts of {s.clump}"
    yield "\n".join(
        [
            paragraph(
                f"{s.rate:g} HTTP requests per second, at random times, {arrivals}. Each needs "
                f"{s.work_ms / 2:g} to {s.work_ms * 1.5:g} ms of CPU time on one of {s.threads} "
                f"threads. {runtime_words(s)}The average CPU usage is {s.use:.0f}m.",
                "Pod:     ",
            ),
            paragraph(
                f"{s.cpus} CPUs, Linux {shortened(s.linux)}, cgroup v2. On the crowded node, "
                "neighbours with many busy threads request all the other CPU.",
                "Node:    ",
            ),
            f"Target:  a p99 latency of {s.p99_ms:g} ms.",
        ]
    )
    if advice.quiet_limit is None:
        yield paragraph(why_not(advice))
        if advice.best_p99_ms:
            yield paragraph(known_error_of(s.linux), "Error:   ")
        return
    yield "A range begins at what was enough in one run, and ends at what is safe:\n" + aligned(
        [
            ("node", "CPU request", "CPU limit, if you set one"),
            ("quiet", "any", span(advice.quiet_limit)),
            ("crowded", span(advice.crowded_request), span(advice.crowded_limit)),
        ]
    )
    notes = [paragraph(caution, "Caution: ") for caution in cautions(advice)]
    yield "\n".join([paragraph(known_error(s), "Error:   "), *notes])
    if advice.crowded_request is None:
        yield paragraph(
            "No CPU request meets the target on the crowded node, not even one for all its CPUs. "
            "Try a larger node, or spread the traffic over more pods."
        )
        return
    limit = advice.safe_limit
    yield (
        f"# On the crowded node, this met the target in all {CHECKING_SEEDS} runs, with a\n"
        "# margin for chance. It has no headroom for more traffic.\n"
        f"resources:\n  requests:\n    cpu: {advice.crowded_request[1]}m\n"
        + (
            f"  # If you must set a limit, at least {limit}m, which suits both nodes."
            if limit
            else "  # Set no limit."
        )
    )


def runtime_words(s: Service) -> str:
    words = f"It also waits {s.wait_ms:g} ms without a CPU. " if s.wait_ms else ""
    if gc := s.background:
        words += (
            f"Every {gc.every_ms / 1000:g} s, a GC burst needs {gc.threads * gc.work_ms:g} ms of "
            f"CPU time{', and stops the world' * s.stop_the_world}. "
        )
    return words + (
        f"It can use {s.parallelism} CPU{'s' * (s.parallelism > 1)} at once. "
        if s.parallelism
        else ""
    )


def span(millicores: tuple[int, int] | None) -> str:
    if millicores is None:
        return "none is enough"
    return " to ".join(f"{m}m" for m in dict.fromkeys(millicores))


def recorded_kernel(linux: str) -> str:
    return "7.3" if read_version(linux) >= THREADS_COUNT_FROM else "6.12"


def known_error_of(linux: str) -> str:
    kernel = recorded_kernel(linux)
    error = KNOWN_ERROR[kernel]
    return (
        f"Over {error.cgroups} cgroups recorded on Linux {kernel}, the median error of the model's "
        f"p99 was {error.median_percent}%. At worst the real p99 was {error.worst_ratio:.1f} times "
        "the model's."
    )


def known_error(service: Service) -> str:
    safer_ms = service.p99_ms / KNOWN_ERROR[recorded_kernel(service.linux)].worst_ratio
    return f"{known_error_of(service.linux)} To allow for that, set a target of {safer_ms:.3g} ms."


def cautions(advice: LatencyAdvice) -> Iterator[str]:
    s = advice.service
    if s.clump == 1:
        yield "Real traffic is often bursty, and needs far more CPU. Try bursts, and a load test."
    if advice.best_p99_ms and s.p99_ms - advice.best_p99_ms[1] < 10:
        yield (
            "The target is within 10 ms of the best possible latency. On a real crowded node, a "
            "thread also waits some milliseconds for its turn on a CPU, which the model leaves "
            "out."
        )
    if s.jobs < s.jobs_needed:
        yield "The runs were short for this load and target, so the answer may be too low."
    ranges = [found for found in (advice.quiet_limit, advice.crowded_request) if found]
    if any(low < HEADROOM * s.use + 10 for low, _ in ranges):
        yield f"Nothing below the average CPU usage plus {HEADROOM - 1:.0%} was tried."
    if advice.crowded_request and advice.crowded_request[1] > 900 * s.cpus:
        yield "The CPU request is nearly the whole node, and a real node reserves some CPU."


def why_not(advice: LatencyAdvice) -> str:
    s = advice.service
    more = "more threads" if s.threads < s.cpus else "more threads and CPUs"
    fix = f"Use more pods, or {'more CPUs' if s.threads > s.cpus else more}."
    if s.wait_ms and HEADROOM * s.threads_needed > s.threads:
        return (
            "No request or limit meets the target: with its waits, the traffic keeps "
            f"{s.threads_needed:.1f} threads occupied, and the pool has {s.threads}. Add threads."
        )
    if advice.best_p99_ms is None:
        means = f"{s.most_running} running threads on {s.cpus} CPUs can use at most {s.capacity}m"
        if s.use >= s.capacity:
            return (
                f"No request or limit meets the target: {means}, so the queue keeps growing. {fix}"
            )
        return (
            f"No request or limit can be trusted to meet the target: {means}, which is too near "
            f"to overload for a short simulation to judge. {fix}"
        )
    low, high = advice.best_p99_ms
    times = dict.fromkeys(f"{ms:.1f} ms" if ms < math.inf else "far more" for ms in (low, high))
    always = " reliably" if low <= s.p99_ms else ""
    found = (
        f"No request or limit meets the target{always}. With no limit and the node to itself, "
        f"the pod's p99 is {' to '.join(times)}."
    )
    if 1.49 * s.work_ms + s.wait_ms > s.p99_ms:
        return f"{found} The largest HTTP requests take longer than the target, with no queue."
    if (gc := s.background) and s.stop_the_world and gc.work_ms > s.p99_ms / 2:
        return (
            f"{found} Each GC burst stops the world for at least {gc.work_ms:.0f} ms. Use a "
            "concurrent collector, or give the collector more threads or less work."
        )
    if s.background:
        return f"{found} HTTP requests wait for each other, or for the GC bursts. {fix}"
    return f"{found} HTTP requests wait for each other. {fix}"
