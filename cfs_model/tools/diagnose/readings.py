"""From the readings in a text to the increase of each counter."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cfs_model.client.arguments import check_count, check_number, check_type
from cfs_model.client.manifests.syntax import decode
from cfs_model.tools.diagnose.cadvisor import SAMPLE, parse_metrics
from cfs_model.tools.diagnose.cpu_stat import COUNTER, Counters, Paste, parse_paste
from cfs_model.tools.diagnose.throttling import CpuStat, compare_stops, limit_words, share

MAX_CHARACTERS = 100_000
LOCAL = "local_throttled_usec"
ALERT = re.compile(r"([0-9.]{1,9}) ?% throttling of CPU|CPUThrottling")


def read_cpu_stat(
    text: str | bytes, *, threads: int | None = None, seconds: float | None = None
) -> CpuStat:
    """Read one `cpu.stat` of cgroup v1 or v2, or several in order of time. Raises ValueError.

    The text may also hold `cpu.max`, `cpu.stat.local`, `cpu.pressure`, `uname -nr` and
    timestamps. Or it may hold cAdvisor's metric lines for one container. `threads` is the number of
    threads that can run at once. `seconds` is the time from the first reading to the last, if they
    have no timestamps.

    >>> read_cpu_stat("nr_periods 10 nr_throttled 1 nr_periods 50 nr_throttled 9").nr_throttled
    8
    """
    check_type("text", text, (str, bytes), "the content of cpu.stat, in a str or bytes")
    if threads is not None:
        check_count("threads", threads)
    if seconds is not None:
        check_number("seconds", seconds, least=0.1)
    paste = parse(decode(text, "give two readings only"))
    readings = paste.readings[-1:] if may_be_two(paste) else since_restart(paste.readings)
    counters = growth(readings[0], readings[-1]) if readings[1:] else readings[0]
    return CpuStat(
        describe_span(paste, len(readings)),
        counters.get("usage_usec"),
        counters.get("nr_periods"),
        counters.get("nr_throttled", 0),
        counters.get("throttled_usec"),
        counters.get(LOCAL),
        pressure=paste.pressures[-1].avg60 if paste.pressures else None,
        waited_usec=waited(paste, len(readings)),
        is_growth=len(readings) > 1,
        limit=paste.limits[-1] if paste.limits else None,
        kernel=paste.kernel,
        absent=frozenset(paste.absent),
        remarks=(*other_readings(paste, len(readings), counters), *paste.remarks),
        seconds=time_between(paste, len(readings), seconds),
        threads=threads and int(threads),
    )


def parse(text: str) -> Paste:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"this is over the limit of {MAX_CHARACTERS:,} characters for a cpu.stat")
    if SAMPLE.search(text):
        return parse_metrics(text)
    if ALERT.search(text) and not COUNTER.search(text):
        example = f" --throttled {percent}%" if (percent := max(ALERT.findall(text))) else ""
        raise ValueError(
            "this is an alert, and has no counters. It counts throttled periods, and does not show "
            "how much they hurt. To find out, give your "
            f"dashboard's numbers to: cfs-model diagnose{example}"
        )
    return parse_paste(text)


def time_between(paste: Paste, used: int, given: float | None) -> float | None:
    """From the first of the last `used` readings to the last. Timestamps come before `given`."""
    if used < 2:
        return None
    if len(paste.times) == len(paste.readings) and paste.times[-1] > paste.times[-used]:
        return paste.times[-1] - paste.times[-used]
    return given if used == len(paste.readings) else None


def growth(earlier: Counters, later: Counters) -> Counters:
    return {name: later[name] - earlier[name] for name in later if name in earlier}


def went_down(earlier: Counters, later: Counters) -> bool:
    """Counters only ever grow, unless the cgroup was made anew."""
    return any(value < 0 for value in growth(earlier, later).values())


def may_be_two(paste: Paste) -> bool:
    return len(set(paste.limits)) > 1 and not paste.is_named


def since_restart(readings: list[Counters]) -> list[Counters]:
    restarts = [i for i, pair in enumerate(pairwise(readings), 1) if went_down(*pair)]
    return readings[max(restarts, default=0) :]


def waited(paste: Paste, used: int) -> int | None:
    """The pressure's total over the last `used` readings, if each reading has one."""
    totals = [each.total_usec for each in paste.pressures if each.total_usec is not None]
    if len(totals) != len(paste.readings):
        return None
    total = totals[-1] - (totals[-used] if used > 1 else 0)
    return total if total >= 0 else None


def describe_span(paste: Paste, used: int) -> str:
    given = len(paste.readings)
    if given > 1 and may_be_two(paste):
        return (
            "The readings have different limits, and may be of different containers, so they were "
            "not subtracted. What follows is the last reading alone."
        )
    if used < given:
        return (
            "A counter went down, which means a restart between the readings (or that they are "
            "in the wrong order, or of different containers). What follows is "
            f"{'the last reading alone' if used == 1 else 'the increase since then'}."
        )
    if given == 1:
        return (
            "This is one reading: totals since the container started, start-up included. To see "
            "what is happening now, add a second reading, taken a minute later."
        )
    return (
        "This is the difference between the first reading and the last, which must be of the same "
        "container."
    )


def other_readings(paste: Paste, used: int, counters: Counters) -> Iterator[str]:
    """What the first and the last reading do not tell."""
    readings = paste.readings
    is_one_stretch = len(readings) <= 2 and used == len(readings)
    if "nr_periods" in counters and not is_one_stretch:
        yield f"Reading by reading, it was throttled in: {'; '.join(stretches(paste))}."
    with_local = [reading for reading in readings if LOCAL in reading]
    if with_local and LOCAL not in counters:
        last = with_local[-1]
        yield (
            "cpu.stat.local does not cover the same time, so this is since the container started: "
            + compare_stops(last[LOCAL], last.get("throttled_usec", 0))
        )
    if len(set(paste.limits)) > 1:
        limits = " to ".join(limit_words(limit) for limit in dict.fromkeys(paste.limits))
        yield f"The limit went from {limits}. After a resize, take two new readings."


def stretches(paste: Paste) -> Iterator[str]:
    apart = may_be_two(paste)
    for number, (earlier, later) in enumerate(pairwise([{}, *paste.readings]), 1):
        is_first = apart or not earlier or went_down(earlier, later)
        part = later if is_first else growth(earlier, later)
        since = "its start" if is_first else f"reading {number - 1}"
        yield f"{share(part['nr_throttled'], part['nr_periods'])} from {since} to reading {number}"
