"""The CPU use of pods over days."""

import math
import os
import random
import warnings
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, pairwise
from numbers import Real
from statistics import fmean
from typing import TYPE_CHECKING, Any

from cfs_model.client.arguments import check_count, check_number
from cfs_model.tools.size.reader.usage import EMPTY, UNWANTED, Reading, parse_usage, read_file

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DAY = 86_400
SHAPES = ("steady", "daily", "spiky", "growing")


class History:
    """`seconds` holds the times in order, and `pods` each pod's millicores. A gap is NaN.

    A pod in `starts` needs values only for its lifetime, from that position in `seconds`.
    """

    def __init__(
        self,
        seconds: Sequence[float],
        pods: Mapping[str, Sequence[float]],
        starts: Mapping[str, int] | None = None,
    ) -> None:
        if not hasattr(pods, "items"):
            raise ValueError("pods must be a dict, from each pod's name to its millicores")
        self.times = floats("seconds", seconds)
        self.usage: dict[str, Any] = {name: floats("pods", use) for name, use in pods.items()}
        if not self.times or not all(b - a >= 0 for a, b in pairwise(self.times)):
            raise ValueError("seconds must hold at least one time, in order")
        self.starts = dict(starts or {})
        for name, use in self.usage.items():
            unfilled = len(self.times) - self.starts.get(name, 0) - len(use)
            if (
                unfilled < 0
                or (unfilled and name not in self.starts)
                or any(m < 0 or m == math.inf for m in use)
            ):
                raise ValueError(
                    "pods must hold a finite CPU usage of 0 or more, or NaN, for each time"
                )
        if all(math.isnan(m) for use in self.usage.values() for m in use):
            raise ValueError("pods holds no samples in this time range")

    @property
    def seconds(self) -> "NDArray[np.float64]":
        """The times, as a numpy array. Only this and `pods` need numpy."""
        import numpy as np

        return np.asarray(self.times)  # a view of the same memory, and no copy

    @property
    def pods(self) -> "dict[str, NDArray[np.float64]]":
        """Each pod's millicores, as a numpy array."""
        import numpy as np

        self.usage.update({name: np.asarray(self.with_gaps(name)) for name in self.usage})
        self.starts.clear()
        return self.usage

    def with_gaps(self, name: str) -> Sequence[float]:
        """A pod's millicores at every time, even before it started."""
        if name not in self.starts:
            return self.usage[name]  # type: ignore[no-any-return]
        use, start = array("d", [math.nan]) * len(self.times), self.starts[name]
        use[start : start + len(self.usage[name])] = self.usage[name]
        return use

    def timed(self, name: str) -> Iterator[tuple[float, float]]:
        """A pod's samples, each after its time."""
        start, use = self.starts.get(name, 0), self.usage[name]
        pairs = zip(self.times[start : start + len(use)], use, strict=True)
        return (pair for pair in pairs if pair[1] >= 0)

    def part(self, names: Iterable[str], first: int, end: int) -> "History":
        """Some of the pods, between two positions in time."""
        begins = {name: self.starts.get(name, 0) - first for name in names}
        usage = {
            n: self.usage[n][max(-at, 0) : max(end - first - at, 0)] for n, at in begins.items()
        }
        starts = {name: min(max(at, 0), end - first) for name, at in begins.items()}
        return History(self.times[first:end], usage, starts)

    @classmethod
    def loads(
        cls, text: str | bytes, unit: str | None = None, *, pods: str | Iterable[str] | None = None
    ) -> "History":
        """Read CSV, or the JSON from Prometheus's query_range, as `cfs-model size` does.

        `unit` is for numbers without one: "cores", "millicores" or, say, "percent of 4". `pods`
        picks series by name, or by a pattern like `"web-*"`. It warns of any that it leaves out.
        """
        found = parse_usage(text, unit, pods)
        warn_about(found.reading)
        return cls(found.seconds, found.usage, found.starts)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        unit: str | None = None,
        *,
        pods: str | Iterable[str] | None = None,
    ) -> "History":
        """Like `loads`, from a file."""
        try:
            return cls.loads(read_file(path), unit, pods=pods)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def generate(cls, shape: str, days: int = 14, seed: int = 0) -> "History":
        """A generated history, in five-minute steps: "steady", "daily", "spiky" or "growing"."""
        if shape not in SHAPES:
            raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}")
        check_count("days", days)
        draw, seconds, use = random.Random(seed).random, range(0, days * DAY, 300), []
        for second in seconds:
            daylight = math.sin(math.pi * second / DAY) ** 4
            level = {
                "steady": 400,
                "daily": 150 + 650 * daylight,
                "spiky": 900 if draw() < 0.03 else 100,
                "growing": (150 + 250 * daylight) * (1 + 0.1 * second / DAY),
            }[shape]
            use.append(level * (0.8 + 0.2 * (draw() + draw())))
        return cls(seconds, {shape: use})

    def samples(self) -> list[float]:
        """All pods' samples together, without the gaps."""
        return [m for use in self.usage.values() for m in without_gaps(use)]

    def percentile(self, percent: float) -> float:
        """The millicores that this percentage of all samples stayed within."""
        return percentile(self.samples(), percent)

    def split(self) -> tuple["History", "History"]:
        """The earlier half, to choose a request from, and the later half, to test it on."""
        middle = len(self.times) // 2
        return self.part(self.usage, 0, middle), self.part(self.usage, middle, len(self.times))

    def shortfall(self, request: float) -> float:
        """The percentage of samples above a request, in millicores."""
        check_number("request", request, least=-math.inf)
        return 100 * fmean(m > request for m in self.samples())

    def waste(self, request: float) -> float:
        """The percentage of a request that goes unused, on average."""
        check_number("request", request, least=-math.inf)
        unused = fmean(max(request - m, 0) for m in self.samples())
        return float(100 * unused / request) if request else 0.0


def warn_about(reading: Reading) -> None:
    for name, why in reading.left_out.items():
        if why not in (EMPTY, UNWANTED):
            warnings.warn(f"{name[:80]!r} was left out: {why}", stacklevel=3)
    for caution in reading.doubts:
        warnings.warn(caution, stacklevel=3)


def floats(name: str, values: Any) -> Sequence[float]:
    """A copy that takes eight bytes for each number. None is a gap."""
    try:
        if hasattr(values, "astype"):  # from numpy or pandas
            values = values.astype(float).tolist()
        if isinstance(values, array):
            return array("d", values)
        return array("d", (math.nan if value is None else float(value) for value in values))
    except TypeError:
        raise ValueError(f"{name} must hold one number for each time") from None


def without_gaps(use: Iterable[float]) -> list[float]:
    return list(filterfalse(math.isnan, map(float, use)))


def percentile(samples: Iterable[float], percent: float) -> float:
    """Sort the samples, go this far along them, and interpolate between the two nearest.

    >>> percentile([40, 10, 20], 75)
    30.0
    """
    if not isinstance(percent, Real) or not 0 <= float(percent) <= 100:
        raise ValueError(f"percent must be from 0 to 100, not {percent!r}")
    ordered = sorted(samples)
    position = (len(ordered) - 1) * (float(percent) / 100)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    fraction = position % 1
    if fraction < 0.5:  # start from the nearer one, so as to round as numpy does
        return below + (above - below) * fraction
    return above - (above - below) * (1 - fraction)
