"""A usage history, from a file's bytes to each pod's millicores and an account of the reading."""

import json
import math
import os
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from cfs_model.tools.cli.text import listed
from cfs_model.tools.size.reader.csv_files import parse_csv
from cfs_model.tools.size.reader.json_files import START, parse_json
from cfs_model.tools.size.reader.series import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_TIMES,
    ExportError,
    Series,
    UsageTable,
    check_size,
)
from cfs_model.tools.size.reader.units import (
    NAME_THEM,
    check_cells,
    check_plain_cores,
    in_millicores,
    scale_of,
    shows_cores,
    units_in,
)
from cfs_model.tools.size.workloads import without_suffix, workloads_of

NOT_TEXT = "it is binary, or not UTF-8 text; save it as CSV in UTF-8"
EMPTY, UNWANTED = "it is empty", "not asked for"
IDENTITY = ("cluster", "namespace", "pod", "container")
KINDS = ("__name__", "metric", "series", "heading")  # say what was measured
# These differ between two series of one container, after a restart or if it is scraped twice.
INCIDENTAL = {"id", "uid", "image", "instance", "job", "service", "endpoint", "node", "unit"}


@dataclass(frozen=True)
class Reading:
    """How a file was understood."""

    units: tuple[str, ...]  #: Each unit that was used, and why.
    left_out: dict[str, str]  #: The columns and series that were not read, each with the reason.
    doubts: tuple[str, ...]  #: What may have been misunderstood.


class Parsed(NamedTuple):
    """Each series holds millicores for the times from its start. A gap is NaN."""

    seconds: list[float]
    usage: dict[str, "array[float]"]
    starts: dict[str, int]
    labels: dict[str, dict[str, str]]
    reading: Reading


def read_file(path: str | os.PathLike[str]) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise ValueError(f"path must be the path of a file, not {type(path).__name__}")
    try:
        with open(path, "rb") as file:
            check_bytes(os.fstat(file.fileno()).st_size)
            return read_stream(file)
    except OSError as error:
        raise ValueError(f"{error.strerror}; give the path of a file") from None


def read_stream(file: BinaryIO) -> bytes:
    """No more bytes than it takes to see that there are too many."""
    return file.read(MAX_BYTES + 1)


def check_bytes(count: int) -> None:
    check_size(math.ceil(count / 2**20), MAX_BYTES // 2**20, "MB")


def parse_usage(text: str | bytes, unit: str | None, pods: str | Iterable[str] | None) -> Parsed:
    if not isinstance(unit, str | None):
        raise ValueError(f"unit must be text, like 'cores', not {type(unit).__name__}")
    scale_of(unit or "cores")
    patterns, table = as_patterns(pods), parse(text)
    name_all(table.series)
    if len({series.heading for series in table.series if "(series 2)" in series.name}) > 1:
        table.cautions.append(
            "Several series have the same name. If they are different containers of one pod, "
            "export them with the label container, so that each gets its own request."
        )
    if not (chosen := choose(table, patterns)):
        raise ExportError(why_nothing(table))
    units = convert(chosen, table, unit)
    samples = align(chosen, table.cautions)
    reading = Reading(units, table.left_out, tuple(dict.fromkeys(table.cautions)))
    return Parsed(*samples, {series.name: series.labels for series in chosen}, reading)


def as_patterns(pods: object) -> list[str] | None:
    if pods is None:
        return None
    patterns = list(pods) if isinstance(pods, Iterable) and not isinstance(pods, str) else [pods]
    if not patterns or not all(isinstance(pattern, str) for pattern in patterns):
        raise ValueError("pods must be a name, a pattern like 'web-*', or a list of those")
    return list(map(str, patterns))


def parse(text: str | bytes) -> UsageTable:
    if not isinstance(text, str | bytes | bytearray):
        raise ValueError(f"text must be a file's text or bytes, not {type(text).__name__}")
    check_bytes(len(text))
    data = text.encode(errors="replace") if isinstance(text, str) else bytes(text)
    encoding = json.detect_encoding(data)  # by its byte-order mark, or else UTF-8
    head = data[:100_000].decode(encoding, errors="replace")
    if "\0" in head.strip("\0"):
        raise ValueError(NOT_TEXT)
    if len(data) < 100_000 and not head.strip():
        raise ExportError("it is empty; did the query fail?")
    if "\x1b[" in head:
        raise ValueError("it holds a terminal's colour codes; save it without colour")
    try:
        if start := START.search(head[:4000]):
            return parse_json(data.decode(encoding), start.start())
        return parse_csv(data, encoding)
    except UnicodeError:
        raise ValueError(NOT_TEXT) from None


def name_all(everything: list[Series]) -> None:
    """Name each series by its pod, and by as little else as tells it from the others.

    What is left of that name, besides the labels of `IDENTITY`, becomes the label `series`.
    """
    by_container, taken = defaultdict(list), Counter[str]()
    for series in everything:
        by_container[tuple(map(series.labels.get, IDENTITY))].append(series)
    kinds, places = differing(everything, KINDS), differing(everything, IDENTITY)
    for (_, _, pod, _), twins in by_container.items():
        keys = {key for series in twins for key in series.labels} - {*IDENTITY, *INCIDENTAL}
        keys = {*kinds, *differing(twins, keys - {"name"})} if pod else keys
        for series in twins:
            series.labels["series"] = " ".join(filter(None, map(series.labels.get, sorted(keys))))
            shown = [key for key in IDENTITY if key in places or key == "pod"] + ["series"]
            name = "/".join(filter(None, map(series.labels.get, shown))) or "usage"
            taken[name] += 1
            series.name = name if taken[name] == 1 else f"{name} (series {taken[name]})"


def differing(among: list[Series], keys: Iterable[str]) -> list[str]:
    return [key for key in keys if len({series.labels.get(key) for series in among}) > 1]


def choose(table: UsageTable, patterns: list[str] | None) -> list[Series]:
    """No series is left out for its name. One that `patterns` names in full is always read."""

    rows = workloads_of({series.name: series.labels for series in table.series})
    row_of = {name: row for row, names in rows.items() for name in names}

    def matches(series: Series, pattern: str) -> bool:
        pod, row = series.labels.get("pod", ""), row_of[series.name]
        names = series.name, series.heading, pod, row, without_suffix(pod)
        return any(name == pattern or fnmatchcase(name, pattern) for name in filter(None, names))

    for pattern in patterns or ():
        if not any(matches(series, pattern) for series in table.series):
            names = listed([repr(row[:80]) for row in rows], 10)
            raise ValueError(f"no series matches {pattern!r}; there are {names}")
    chosen = []
    for series in table.series:
        if not any(series.marks) and all(map(math.isnan, series.numbers)):
            if series.heading or "heading" not in series.labels:  # a trailing comma is no series
                table.left_out[series.name] = EMPTY
        elif patterns and not any(matches(series, pattern) for pattern in patterns):
            table.left_out[series.name] = UNWANTED
        elif series.has("bytes") or series.unit == "bytes":
            table.left_out[series.name] = "its unit is bytes"
        else:
            chosen.append(series)
            if series.name not in (patterns or ()):
                check_not_counter(series)
    return chosen


def check_not_counter(series: Series) -> None:
    """A counter falls only when its container restarts."""
    in_order = sorted(zip(series.times, series.numbers, strict=True), key=itemgetter(0))
    steps = Counter((b > a) - (b < a) for (_, a), (_, b) in pairwise(in_order))
    if steps[1] >= max(20, 30 * steps[-1]) and not any(series.marks):
        raise ExportError(
            f"{series.name[:80]!r} only grows, like a counter of CPU seconds or a column of row "
            f"numbers; export the counter's rate(), or {NAME_THEM}"
        )


def why_nothing(table: UsageTable) -> str:
    if not table.left_out:
        return "it holds no usage; check that the query matches some pods, and gives their cores"
    reasons = "; ".join(f"{name[:80]!r}: {why}" for name, why in list(table.left_out.items())[:5])
    return f"no series is a pod's CPU usage ({reasons})"


def convert(pods: list[Series], table: UsageTable, given: str | None) -> tuple[str, ...]:
    """Turn the numbers into millicores. Returns the units that they had."""
    titled = (
        table.title_unit if table.title_unit not in ("cores", "bytes") else None
    )  # as in "a node of 8 cores"
    stated, units = {series: series.unit or titled for series in pods}, set()
    some_show_cores = any(shows_cores(series) for series in pods if not stated[series])
    for series in pods:
        unit, found = given or stated[series], units_in(series)
        check_cells(series, unit if "" in found else None)
        if not unit:
            check_plain_cores(series, some_show_cores)
        if "" in found:
            why = "as you said" if given else "as the file says"
            units.add(f"{unit}, {why}" if unit else "cores, assumed since the file names no unit")
            if given and not given.startswith(stated[series] or ""):
                table.cautions.append(f"The file says {stated[series]}, but was read as {given}.")
        units |= {f"{each}, as the file says" for each in found if each}
        series.numbers = in_millicores(series, unit if unit and "" in found else "cores")
    return tuple(sorted(units))


def align(
    pods: list[Series], cautions: list[str]
) -> tuple[list[float], dict[str, "array[float]"], dict[str, int]]:
    """Put all series on one axis of time. Each takes up only its own lifetime."""
    distinct = set[float]()
    for series in pods:
        distinct.update(series.times)
        check_size(len(distinct), MAX_TIMES, "times")
    seconds, usage, starts, cells = sorted(distinct), {}, {}, 0
    for series in pods:
        at = by_time(series, cautions)
        first, last = bisect_left(seconds, min(at)), bisect_left(seconds, max(at))
        check_size(cells := cells + last - first, MAX_CELLS, "values and gaps")
        usage[series.name] = array("d", [at.get(t, math.nan) for t in seconds[first : last + 1]])
        starts[series.name] = first
    return seconds, usage, starts


def by_time(series: Series, cautions: list[str]) -> dict[float, float]:
    """A time comes twice where exports overlap, and in the hour after the clocks go back."""
    at, clashes = dict[float, float](), 0
    for time, number in zip(series.times, series.numbers, strict=True):
        if number >= 0 and at.setdefault(time, number) != number:
            at[time], clashes = max(at[time], number), clashes + 1
    if clashes > max(0.1 * len(at), 1):
        raise ValueError(
            f"{series.name[:80]!r} has several values at one time; put the date and the time "
            "of day into one column, and give the column that names the pods the heading pod"
        )
    if clashes:
        cautions.append("Some times come twice. The larger value was used.")
    return at
