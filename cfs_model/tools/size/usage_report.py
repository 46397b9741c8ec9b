"""The answer of `size_from_usage`, and the report that it prints as."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import Any

from cfs_model.tools.cli.text import aligned, listed, paragraph, shortened
from cfs_model.tools.size.history import DAY, History, without_gaps
from cfs_model.tools.size.reader.usage import Reading
from cfs_model.tools.size.recommenders import KRR_SAMPLES, Sizing

MOST_CAUTIONS = 20


@dataclass(frozen=True)
class WorkloadAdvice:
    """The CPU request for one container of one workload."""

    name: str  #: With its namespace and container, if the file has several of those.
    request: int  #: In millicores: the largest of its pods' 95th percentiles, and at least 10.
    busiest: str  #: The pod with the largest 95th percentile.
    evidence: tuple[Sizing, ...]  #: From `right_size`, if the history is long enough for that.
    cautions: tuple[str, ...]  #: Warnings about this recommendation.
    history: History = field(repr=False)  #: Its pods.


@dataclass(frozen=True)
class UsageAdvice:
    """The result of `size_from_usage`. Print it for the report."""

    request: int  #: In millicores: the largest of the workloads' requests.
    busiest: str  #: The pod with the largest 95th percentile.
    evidence: tuple[Sizing, ...]  #: For that pod's workload.
    cautions: tuple[str, ...]  #: All warnings about the recommendations.
    reading: Reading  #: The units, and what was left out.
    history: History = field(repr=False)  #: The pods that were used.
    workloads: tuple[WorkloadAdvice, ...] = field(repr=False)  #: With the largest request first.

    @property
    def data(self) -> dict[str, Any]:
        """What the option `--json` prints."""
        workloads = [
            {
                "name": each.name,
                "request": each.request,
                "busiest": each.busiest,
                "pods": list(each.history.usage),
                "cautions": list(each.cautions),
            }
            for each in self.workloads
        ]
        return {
            "format": 1,
            "request": self.request,
            "workloads": workloads,
            "units": list(self.reading.units),
            "left_out": self.reading.left_out,
            "cautions": list(self.cautions),
        }

    def __str__(self) -> str:
        return "\n\n".join(report(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def duration(seconds: float) -> str:
    """A time in the unit that suits it.

    >>> duration(300), duration(14 * DAY - 300)
    ('5 min', '14 days')
    """
    for unit, length in ("days", DAY), ("hours", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{round(seconds / length, 1):g} {unit}"
    return f"{seconds:g} s"


def moment(second: float) -> str:
    try:
        return f"{datetime(1970, 1, 1) + timedelta(seconds=second):%Y-%m-%d %H:%M}"
    except OverflowError:
        return f"second {second:g}"


def what_was_read(advice: UsageAdvice) -> Iterator[str]:
    seconds, use = advice.history.times, advice.history.usage
    count = sum(len(without_gaps(each)) for each in use.values())
    step = median(b - a for a, b in pairwise(seconds))
    yield paragraph(f"{len(use):,} series: {listed(list(map(shortened, use)), 12)}", "Read:     ")
    by_reason: dict[str, list[str]] = {}
    for name, why in advice.reading.left_out.items():
        by_reason.setdefault(why, []).append(shortened(name))
    reasons = [f"{listed(names, 12)} ({why})" for why, names in by_reason.items()]
    yield paragraph("; ".join(reasons) or "nothing", "Left out: ")
    yield paragraph("; ".join(advice.reading.units), "Unit:     ")
    span = duration(seconds[-1] - seconds[0])
    yield paragraph(f"{span}, from {moment(seconds[0])} to {moment(seconds[-1])}", "Span:     ")
    gaps = sum(map(len, use.values())) - count
    yield paragraph(f"{count:,}, in steps of {duration(step)}, with {gaps:,} gaps", "Samples:  ")


def report(advice: UsageAdvice) -> Iterator[str]:
    count = len(advice.workloads)
    if count == 1:
        yield f"Recommended CPU request: {advice.request}m."
    else:
        yield paragraph(
            f"There are {count:,} workloads or containers, and each needs its own request."
        )
        rows = [
            (shortened(w.name), str(len(w.history.usage)), f"{w.request}m")
            for w in advice.workloads
        ]
        yield aligned([("workload", "pods", "request"), *rows])
    yield "\n".join(what_was_read(advice))
    if count == 1:
        yield comparison(advice.evidence)
    cautions = [paragraph(caution, "Caution:  ") for caution in advice.cautions[:MOST_CAUTIONS]]
    if (more := len(advice.cautions) - MOST_CAUTIONS) > 0:
        cautions.append(f"Caution:  and {more:,} more, which --json lists.")
    if cautions:
        yield "\n".join(cautions)
    yield paragraph(
        "Not checked: whether a limit or a crowded node kept the CPU usage low, which limit is "
        "safe, and how a new request affects an HPA (chapter 14)."
    )
    if count == 1:
        yield (
            "# KRR's rule on the whole history: the busiest pod's p95, and at least 10m.\n"
            f"# The busiest pod is {shortened(advice.busiest)}.\n"
            f"resources:\n  requests:\n    cpu: {advice.request}m"
        )
    else:
        yield paragraph(
            "Each request is the p95 of the workload's busiest pod. Every series was "
            "read as CPU usage, so ignore the rows for totals, limits or other figures. To get "
            "YAML and a test of the rule for one workload, give its name to --pods."
        )


def comparison(evidence: tuple[Sizing, ...]) -> str:
    if not evidence:
        return paragraph(
            f"The rule was not tested on unseen data. That needs {2 * KRR_SAMPLES} timestamps, "
            "with samples in both halves of the history."
        )
    rows = [(s.rule, f"{s.request}m", f"{s.waste:.0f}%", f"{s.shortfall:.0f}%") for s in evidence]
    table = aligned([("rule", "request", "waste", "shortfall"), *rows])
    key = paragraph(
        "Waste is the part of the request that is not used. Shortfall is the share of the time "
        "in which the usage is above the request. KRR and VPA are tools that recommend requests."
    )
    title = "As a test, each rule got only the earlier half, and was tried on the later half:"
    return f"{title}\n{table}\n\n{key}"
