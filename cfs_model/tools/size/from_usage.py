"""A CPU request for each workload in a history of usage, with the evidence for it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from cfs_model.tools.cli.text import listed, shortened
from cfs_model.tools.size.history import DAY, History, percentile, without_gaps
from cfs_model.tools.size.reader.usage import Reading, parse_usage, read_file
from cfs_model.tools.size.recommenders import (
    KRR_SAMPLES,
    Sizing,
    busiest_pod,
    krr_request,
    right_size,
)
from cfs_model.tools.size.usage_report import UsageAdvice, WorkloadAdvice, duration
from cfs_model.tools.size.workloads import Labels, workloads_of

QUERY = """\
max by (namespace, pod, container) (rate(container_cpu_usage_seconds_total{
  namespace="shop", container!="", container!="POD"}[5m]))"""


def size_from_usage(
    usage: History | str | bytes | os.PathLike[str],
    unit: str | None = None,
    *,
    pods: str | Iterable[str] | None = None,
) -> UsageAdvice:
    """Recommend a CPU request for each workload, by KRR's rule, like `cfs-model size FILE`.

    `usage` is a History, the text of a CSV or JSON file, or a `pathlib.Path`. `unit` and `pods` are
    as in `History.loads`. Raises ValueError if the file is unreadable or ambiguous, or has samples
    at fewer than 100 timestamps.

    >>> size_from_usage(History.generate("daily")).request
    810
    """
    history, labels, reading = read(usage, unit, pods)
    if (
        rows := len({time for name in history.usage for time, _ in history.timed(name)})
    ) < KRR_SAMPLES:
        raise ValueError(
            f"the history has samples at {rows} timestamps, and KRR needs {KRR_SAMPLES}; export a "
            "longer time range, or use a shorter step"
        )
    workloads = [advise(name, history, names) for name, names in workloads_of(labels).items()]
    workloads.sort(key=lambda workload: -workload.request)
    cautions = (*reading.doubts, *about_the_span(history), *gathered(workloads))
    top = workloads[0]
    return UsageAdvice(
        top.request, top.busiest, top.evidence, cautions, reading, history, tuple(workloads)
    )


def advise(name: str, everyone: History, pods: list[str]) -> WorkloadAdvice:
    first = min(everyone.starts.get(pod, 0) for pod in pods)
    end = max(everyone.starts.get(pod, 0) + len(everyone.usage[pod]) for pod in pods)
    history = everyone.part(pods, first, end)
    (busiest, _), request, evidence = busiest_pod(history), krr_request(history), hold_out(history)
    cautions = tuple(cautions_about(without_gaps(history.usage[busiest]), request, evidence))
    older = [pod for pod in pods if len(without_gaps(history.usage[pod])) >= KRR_SAMPLES]
    if older and busiest not in older:
        without = krr_request(everyone.part(older, first, end))
        cautions += (f"Without its short-lived pods, the request would be {without}m.",)
    return WorkloadAdvice(name, request, busiest, evidence, cautions, history)


def gathered(workloads: list[WorkloadAdvice]) -> Iterator[str]:
    """Each caution once, after the names of the workloads that it is about."""
    names = defaultdict(list)
    for workload in workloads:
        for caution in workload.cautions:
            names[caution].append(shortened(workload.name))
    for caution, about in names.items():
        yield f"{listed(about, 6)}: {caution}" if workloads[1:] else caution


def read(
    usage: object, unit: str | None, pods: str | Iterable[str] | None
) -> tuple[History, Mapping[str, Labels], Reading]:
    if isinstance(usage, History):
        if unit is not None or pods is not None:
            raise ValueError("unit and pods are for a file; a History has been read already")
        labels = {name: {"pod": str(name)} for name in usage.usage if any(usage.timed(name))}
        return usage, labels, Reading(("millicores",), {}, ())
    if isinstance(usage, os.PathLike):
        usage = read_file(usage)
    if not isinstance(usage, str | bytes):
        kind = type(usage).__name__
        raise ValueError(f"usage must be a History, a file's text or a Path, not {kind}")
    if isinstance(usage, str) and "\n" not in usage and usage.endswith((".csv", ".json")):
        raise ValueError("usage is taken as a file's text; for its name, give a pathlib.Path")
    found = parse_usage(usage, unit, pods)
    return History(found.seconds, found.usage, found.starts), found.labels, found.reading


def hold_out(history: History) -> tuple[Sizing, ...]:
    try:
        return tuple(right_size(history))
    except ValueError:  # too short, or one half is empty
        return ()


def about_the_span(history: History) -> Iterator[str]:
    span = history.times[-1] - history.times[0]
    if span < 6.9 * DAY:
        cycle = "daily" if span < 0.99 * DAY else "weekly"
        yield f"The history covers only {duration(span)}, so it may miss a {cycle} peak."
    if span > 14.5 * DAY:
        yield (
            f"All {duration(span)} were used. By default, KRR itself fetches only the last 14 days."
        )


def cautions_about(
    samples: list[float], request: int, evidence: tuple[Sizing, ...]
) -> Iterator[str]:
    if len(samples) < KRR_SAMPLES:
        yield f"The busiest pod has fewer than {KRR_SAMPLES} samples, perhaps from its start-up."
    top = max(samples)
    if 0 < top == min(samples) and samples[1:]:
        yield "The value never changes, so it may be a request or a limit, and not CPU usage."
    if samples[20:] and 0 < min(samples) < 0.9 * top and percentile(samples, 90) >= 0.99 * top:
        yield "The busiest pod's CPU usage has a flat top. If that is its limit, it needed more."
    if top > 2 * request:
        yield "Rare spikes reach more than twice the request, and need spare CPU."
    if any(sizing.rule == "KRR" and sizing.shortfall > 10 for sizing in evidence):
        yield (
            "CPU usage was higher in the later half of the history. If it is growing, leave "
            "headroom."
        )
