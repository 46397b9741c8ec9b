"""`cfs-model diagnose` against the recorded services. It prints the table of book/accuracy.md.

    python -m tests.evidence.services.accuracy

A pair is one run whose numbers are given, and one run of the same service under another limit.
"""

import json
import math
from collections import defaultdict
from functools import cache
from itertools import permutations
from statistics import mean, median

from cfs_model import diagnose
from cfs_model.course.data.service_runs import read_run, recorded_service
from tests.support import RECORDINGS


@cache
def services():
    """The runs of each service, by their limit."""
    single = defaultdict(dict)
    for text in (RECORDINGS / "services" / "single_runs.jsonl").read_text().splitlines():
        line = json.loads(text)
        single[f"single {line['name']}"][line["limit"]] = [read_run(line)]
    return {name: recorded_service(name) for name in ("go", "java", "node", "python")} | single


def pairs(runs, given, with_seconds):
    """Whether the other limit is higher, the predicted range or None, and the real p99."""
    numbers = given.dashboard | ({} if with_seconds else {"throttled_seconds": None})
    others = [limit for limit in runs if limit != given.limit]
    predicted = dict(diagnose(**numbers, try_limits=others).predictions)
    return [
        ((limit or math.inf) > given.limit, predicted.get(limit), real.p99_ms)
        for limit in others
        for real in runs[limit]
    ]


def row(title, found):
    """A pair without a prediction counts as a miss."""
    ranges = [(span, real) for _, span, real in found if span]
    inside = sum(low <= real <= high for (low, high), real in ranges) / len(found)
    error = median(abs(mean(span) / real - 1) for span, real in ranges)
    narrow = mean(high < 2 * low for (low, high), _ in ranges)
    return f"| {title} | {len(found)} | {inside:.0%} | {error:.0%} | {narrow:.0%} |"


def rows():
    for with_seconds, words in (True, "with"), (False, "without"):
        found = [
            pair
            for runs in services().values()
            for limit in runs
            for given in runs[limit] * bool(limit)
            for pair in pairs(runs, given, with_seconds)
        ]
        for is_higher, title in (True, "A higher limit or none"), (False, "A lower limit"):
            chosen = [pair for pair in found if pair[0] == is_higher]
            yield row(f"{title}, {words} throttled seconds", chosen)
    repeats = [
        abs(one.p99_ms / other.p99_ms - 1)
        for runs in services().values()
        for same in runs.values()
        for one, other in permutations(same, 2)
    ]
    title = "One real run, as a prediction of another with the same limit"
    yield f"| {title} | {len(repeats)} | | {median(repeats):.0%} | |"


if __name__ == "__main__":
    print(*rows(), sep="\n")
