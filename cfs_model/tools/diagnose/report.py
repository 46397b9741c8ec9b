"""The result of `diagnose`, and the report that it prints as."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cfs_model.tools.cli.text import aligned, paragraph
from cfs_model.tools.diagnose.causes import SELDOM_PERCENT, Sign, describe, rounded
from cfs_model.tools.diagnose.dashboard import Dashboard
from cfs_model.tools.diagnose.fit import Match, Observed
from cfs_model.tools.diagnose.services import PERIOD_MS

NEARLY_BEST = 1.1
FAR_LONGER = 20  # periods
OTHER_FIXES = {
    "pod": "Raise the limit in the pod's spec.resources, or its containers' limits if it has none. "
    "The pod's throttling and the p99 should both fall.",
    "node": "Double the CPU request. The CPU pressure and the p99 should both fall.",
    "threads": "Add threads, worker processes or replicas. The p99 should fall.",
}


class Prediction(NamedTuple):
    """The p99 latency that the model expects under a limit."""

    limit: int | None  #: In millicores. None means no limit.
    p99_ms: tuple[float, float] | None  #: From low to high. None if the CPU usage would not fit.


@dataclass(frozen=True)
class Diagnosis:
    """The result of `diagnose`. Print it for the report."""

    #: One for each limit that was tried. There are none if no simulated service matches.
    predictions: tuple[Prediction, ...]
    signs: dict[str, Sign] = field(repr=False)
    dashboard: Dashboard = field(repr=False)
    observed: Observed | None = field(repr=False)
    matches: tuple[Match, ...] = field(repr=False)
    closest: Match | None = field(repr=False)

    @property
    def causes(self) -> dict[str, str]:
        """For "container", "pod", "node" and "threads": likely, possible, unlikely or unknown."""
        return {layer: sign.state for layer, sign in self.signs.items()}

    @property
    def data(self) -> dict[str, Any]:
        """What the option `--json` prints."""
        predictions = [{"limit": m, "p99_ms": p99 and list(p99)} for m, p99 in self.predictions]
        return {"format": 1, "causes": self.causes, "predictions": predictions}

    def __str__(self) -> str:
        return "\n\n".join([describe(self.signs), *details(self)])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def details(found: Diagnosis) -> Iterator[str]:
    yield from predicted(found) if found.predictions else [paragraph(why_no_prediction(found))]
    if missing := found.dashboard.most_helpful:
        yield paragraph(f"The number that would help most is {missing}.")
    yield from advice(found)


def predicted(found: Diagnosis) -> Iterator[str]:
    seen = found.observed
    assert seen
    rows = [("CPU limit", "p99 latency"), (f"{seen.limit:.0f}m", f"{seen.p99_ms:g} ms (measured)")]
    for limit, p99 in found.predictions:
        words = f"{rounded(p99[0])} to {rounded(p99[1])} ms (predicted)" if p99 else ""
        rows.append((f"{limit}m" if limit else "none", words or "overloaded (predicted)"))
    yield aligned(rows)
    count, best = len(found.matches), found.matches[0].service
    if best.gc_ms:
        every = f"{rounded(best.gc_every_ms / 1000)} s"
        shape = f"a burst of {rounded(best.gc_ms)} ms of background work, such as GC, every {every}"
    else:
        shape = "no background work"
    traffic = f"in bursts of {best.clump:g}" if best.clump > 1 else "one at a time"
    notes = [
        f"The predictions come from {count} simulated service{'s' * (count > 1)} with numbers like "
        f"yours. {'The most similar one' if count > 1 else 'It'} gets its HTTP requests {traffic}, "
        f"and has {shape}. "
        "The model assumes that the node has free CPU, and that calls to a database always take "
        "the same time. If their time varies, your p99 will improve less. Each range includes a "
        "margin, because real measurements vary."
    ]
    if found.causes["node"] == "likely":
        notes.insert(0, "Your node is busy, so the real p99 may be higher than these predictions.")
    if not found.dashboard.parallelism:
        notes.insert(0, f"These assume that the runtime can use {seen.parallelism} CPUs at once.")
    if any(limit and limit < seen.limit for limit, _ in found.predictions):
        notes.append(
            "A prediction for a lower limit is rough, because a dashboard cannot show the bursts "
            "that fit under today's limit."
        )
    yield paragraph(" ".join(notes))


def why_no_prediction(found: Diagnosis) -> str:
    board, closest = found.dashboard, found.closest
    if board.limit == math.inf:
        return "There is no prediction, because the container has no limit to change."
    if board.needed_to_predict:
        return f"To get a prediction, also give {', '.join(board.needed_to_predict)}."
    if found.matches:
        return "There is no prediction, because no limit was tried."
    if board.throttled == 0:
        return "There is no prediction. The limit was never reached, so a higher one cannot help."
    opening = "No simulated service matches these numbers, so there is no prediction."
    if closest and board.p99_ms and closest.p99_ms < board.p99_ms / 2:
        return (
            f"{opening} The closest one has a p99 of only {rounded(closest.p99_ms)} ms. Something "
            "that the model leaves out may be slow, such as a database, a lock or a busy node."
        )
    return f"{opening} Check that they are all for one pod, and for the same few minutes."


def advised_limit(found: Diagnosis) -> Prediction | None:
    """The smallest limit that is predicted to help, and to be nearly as good as any other."""
    now = found.dashboard.p99_ms or 0
    tops = {each: each.p99_ms[1] for each in found.predictions if each.p99_ms}
    good = [each for each, top in tops.items() if top <= min(NEARLY_BEST * min(tops.values()), now)]
    return min(good, key=lambda each: each.limit or math.inf, default=None)


def is_far_slower_than_its_pauses(board: Dashboard) -> bool:
    """A pause ends with its period. But when pauses are frequent, a queue can build up."""
    if not (board.pause_ms and board.p99_ms and board.throttled):
        return False
    return board.throttled < SELDOM_PERCENT and board.p99_ms > FAR_LONGER * PERIOD_MS


def advice(found: Diagnosis) -> Iterator[str]:
    now, chosen = found.dashboard, advised_limit(found)
    causes = found.causes
    if others := [OTHER_FIXES[layer] for layer in OTHER_FIXES if causes[layer] == "likely"]:
        yield paragraph(f"{' '.join(others)} Then read the numbers again.", "Fix: ")
    is_far_slower = not chosen and is_far_slower_than_its_pauses(now)
    if is_far_slower:
        yield paragraph(
            "Your p99 is far longer than the pauses, so the limit can explain only a small part of "
            "it. Look at the database, locks and other services first."
        )
    is_second = causes["container"] == "possible" and (others or is_far_slower)
    if is_second or causes["container"] not in ("likely", "possible"):
        yield paragraph("Chapter 12 explains how to check and fix each cause.")
        return
    if chosen and chosen.p99_ms and not chosen.limit:
        yaml = (
            "# Remove the CPU limit, and write your CPU request explicitly: if the manifest\n"
            "# has none, Kubernetes has been using the limit as the request.\n"
            f"resources:\n  requests:\n    cpu: {now.limit:.0f}m  # or your current request"
        )
    elif chosen or now.limit:
        limit = chosen.limit if chosen else 2 * (now.limit or 0)
        why = (
            "Of the limits that were tried, no higher one gave a much better p99."
            if chosen
            else "To find out how much a higher limit helps, try twice the limit."
        )
        yaml = (
            f"# {why}\n"
            "# Keep your CPU request. If there is none, Kubernetes uses the limit as the request.\n"
            "resources:\n"
            + f"  requests:\n    cpu: {now.limit:.0f}m  # or your current request\n"
            + f"  limits:\n    cpu: {limit:.0f}m"
        )
    else:
        yaml = "A good experiment is to double the limit. Give --limit to get the YAML for that."
    yield yaml
    target = f"to {rounded(chosen.p99_ms[1])} ms or less" if chosen and chosen.p99_ms else "too"
    target = "too" if others else target
    yield paragraph(
        "To confirm the fix, roll it out and let the new pods warm up. Then read the same numbers "
        "several times, at a similar request rate. "
        f"The throttling should fall, and the p99 should fall {target}. "
        "If only the throttling falls, the limit was not the cause."
    )
