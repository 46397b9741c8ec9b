"""The picture that `cfs-model size --plot` writes."""

import warnings

from cfs_model.tools.size.history import DAY
from cfs_model.tools.size.usage_report import UsageAdvice


def usage_chart(advice: UsageAdvice, file_format: str) -> bytes:
    try:
        from cfs_model.course.figures.plots.canvas import export
        from cfs_model.course.figures.plots.charts import lines
    except ImportError:
        raise ValueError("--plot needs matplotlib; install it, or leave the option out") from None
    history = advice.workloads[0].history  # of the largest workload
    seconds, use = history.times, {name: history.with_gaps(name) for name in history.usage}
    days = [(second - seconds[0]) / DAY for second in seconds]
    highest = [
        max((m for m in row if m >= 0), default=float("nan"))
        for row in zip(*use.values(), strict=True)
    ]
    series = {"the highest of all pods": highest} if len(use) > 1 else {}
    series["the busiest pod"] = list(use[advice.busiest])
    top = 1.1 * max(advice.request, *(m for m in highest if m >= 0))
    with warnings.catch_warnings(action="ignore"):  # of a history with a single time
        levels = {f"request, {advice.request}m": advice.request}
        return export(lines(days, series, ("day", "millicores"), top, levels), file_format)
