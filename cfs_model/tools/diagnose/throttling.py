"""What a `cpu.stat` does and does not show, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cfs_model.tools.cli.text import paragraph
from cfs_model.tools.diagnose.causes import (
    HIGH_PRESSURE,
    Evidence,
    Sign,
    describe,
    judge,
    percent_words,
    rounded,
)
from cfs_model.tools.diagnose.cpu_stat import CpuMax

PERIOD_US = 100_000  # Kubernetes' default, for when cpu.max is not given
LOCAL_MARGIN = 0.05  # the two files' counts drift apart a little, even with no limit on the pod
LOCAL_SINCE = (6, 6)  # the version of Linux


@dataclass(frozen=True)
class CpuStat:
    """The counters of one reading, or the increase between two. It prints as an explanation.

    It has `usage_usec`, `nr_periods`, `nr_throttled` and `throttled_usec`.
    """

    span: str  # the stretch of time that the counters cover, as a sentence
    usage_usec: int | None = None
    nr_periods: int | None = None
    nr_throttled: int = 0
    throttled_usec: int | None = None
    local_throttled_usec: int | None = None  # from cpu.stat.local
    pressure: float | None = None  # from cpu.pressure: the last minute's percentage
    waited_usec: int | None = None  # from cpu.pressure: its total, over the same span
    is_growth: bool = False
    limit: CpuMax | None = None  # from cpu.max
    kernel: tuple[int, int] | None = None
    absent: frozenset[str] = frozenset()  # files that the node does not have
    remarks: tuple[str, ...] = ()
    seconds: float | None = None  # between the readings
    threads: int | None = None

    @property
    def causes(self) -> dict[str, str]:
        """For "container", "pod", "node" and "threads": likely, possible, unlikely or unknown."""
        return {layer: sign.state for layer, sign in self.signs.items()}

    @property
    def data(self) -> dict[str, Any]:
        """What the option `--json` prints."""
        names = "usage_usec", "nr_periods", "nr_throttled", "throttled_usec", "seconds"
        counters = {name: getattr(self, name) for name in names}
        return {"format": 1, "causes": self.causes, "predictions": [], "counters": counters}

    def __str__(self) -> str:
        parts = [self.span, *self._limit(), *self._shown(), *self._local(), *self.remarks]
        parts.append("Chapter 12 explains how to fix each cause.")
        return "\n\n".join([describe(self.signs), *map(paragraph, parts)])

    @cached_property
    def signs(self) -> dict[str, Sign]:
        seconds = self.seconds and max(self.seconds, self.active_seconds)
        pause_ms = self.nr_throttled and (self.throttled_usec or 0) / 1000 / self.nr_throttled
        stopped = max(self.throttled_usec or 0, self.local_throttled_usec or 0)
        waited = self.waited_usec or (self.pressure or 0) / 100 * 60e6
        evidence = Evidence(
            is_current=self.is_growth,
            throttled_percent=self._throttled_percent(),
            pause_ms=None if self.throttled_usec is None else (pause_ms, pause_ms),
            pod_throttled_ms=self._pod_throttled_ms(),
            pressure=self._pressure(),
            stopped_per_wait=stopped / waited if waited and stopped else None,
            usage=self.usage_usec / 1000 / seconds
            if self.usage_usec is not None and seconds
            else None,
            threads=self.threads,
            kernel=self.kernel,
        )
        return judge(evidence, self._missing())

    def _throttled_percent(self) -> float | None:
        if self.nr_periods:
            is_valid = self.nr_throttled <= self.nr_periods
            return 100 * self.nr_throttled / self.nr_periods if is_valid else None
        return 0 if self.limit and not self.limit.quota_us else None

    def _pod_throttled_ms(self) -> float | None:
        """If nothing says how far apart the readings were, take a minute, as the book advises."""
        if self.local_throttled_usec is None or (self.throttled_usec is None and self.nr_throttled):
            return None
        extra = extra_stops(self.local_throttled_usec, self.throttled_usec or 0)
        seconds = self.seconds or max(self.active_seconds, 60)
        return extra / 10_000 / seconds if extra >= 0 else None

    def _pressure(self) -> float | None:
        """The average `avg60` lags, so the increase of the total decides where it can."""
        if not self.is_growth or self.waited_usec is None:
            return self.pressure
        seconds = max(self.seconds or 0, self.active_seconds)
        at_most = min(self.waited_usec / 10_000 / max(seconds, 1e-9), 100)
        if self.seconds or at_most < HIGH_PRESSURE:
            return at_most
        in_a_minute = self.waited_usec / 10_000 / 60
        agree = ((self.pressure or 0) >= HIGH_PRESSURE) == (in_a_minute >= HIGH_PRESSURE)
        return self.pressure if agree else None

    def _missing(self) -> dict[str, str]:
        def not_read(file: str, is_absent: bool = False) -> str:
            if is_absent or file in self.absent:
                return f"This node has no {file}."
            return f"cpu.stat does not show this. Include {file} in every reading."

        no_time = "This needs two readings, and their timestamps or the seconds between them."
        is_old = bool(self.kernel and self.kernel < LOCAL_SINCE)
        return {
            "container": "These counters give no share of throttled periods.",
            "pod": not_read("cpu.stat.local", is_old),
            "node": not_read("cpu.pressure") if self.waited_usec is None else no_time,
            "threads": "These counters do not include the CPU usage."
            if self.usage_usec is None
            else "Give the number of threads that can run at once."
            if self.seconds
            else f"{no_time} It also needs the number of threads.",
        }

    @property
    def _period(self) -> float:
        return (self.limit.period_us if self.limit else PERIOD_US) / 1e6

    @property
    def active_seconds(self) -> float:
        return (self.nr_periods or 0) * self._period

    def _limit(self) -> Iterator[str]:
        if self.limit and self.limit.quota_us:
            yield (
                f"The CPU limit is {limit_words(self.limit)}: {self.limit.quota_us / 1000:g} "
                f"ms of CPU time in each {1000 * self._period:g} ms. If the manifest gives this "
                "container no limit, this limit comes from its pod."
            )
        elif self.limit:
            yield "This cgroup has no limit of its own: its quota is max."

    def _shown(self) -> Iterator[str]:
        periods, throttled = self.nr_periods, self.nr_throttled
        if periods is None and self.limit:
            yield "Only the usage lines were given, so throttling was not checked."
        elif periods is None:
            yield (
                "There are only usage lines. If that is the whole file, this cgroup has no CPU "
                "controller, and so no limit of its own."
            )
        elif throttled > periods:
            yield (
                f"The counters are inconsistent: {throttled:,} throttled periods out of "
                f"{periods:,}. Read the file again, and do not draw conclusions from these."
            )
        elif not periods:
            yield self._no_periods()
        else:
            if self.limit and not self.limit.quota_us:
                yield "Yet periods were counted, so it had a limit for some of this time."
            yield self._share(periods)
            if throttled and self.throttled_usec is not None:
                yield self._stalls(periods, self.throttled_usec / 1e6)
            if self.usage_usec is not None:
                cpus = self.usage_usec / 1e6 / (periods * self._period)
                yield f"In the periods in which it was active, it used {cpus:.3g} CPUs on average."

    def _no_periods(self) -> str:
        seconds = (self.usage_usec or 0) / 1e6
        used = "" if self.usage_usec is None else f" It used {rounded(seconds)} s of CPU time."
        if self.limit and not self.limit.quota_us:
            return (
                f"So no period was counted, and it was not throttled by a limit of its own.{used}"
            )
        if self.limit and seconds > self._period:
            return f"No period was counted, so that limit was not yet in force.{used}"
        if self.limit:
            return f"It was idle: no period was counted.{used}"
        if seconds > self._period:
            return f"It ran, and no period was counted, so it has no limit of its own.{used}"
        return "No limit, or idle: no period was counted. Read cpu.max to see which."

    def _share(self, periods: int) -> str:
        if not self.nr_throttled:
            return f"Not throttled by its own limit in any of {periods:,} active periods."
        return (
            f"Throttled in {self.nr_throttled:,} of {periods:,} active periods. Periods in which "
            "the container was idle are not counted."
        )

    def _stalls(self, periods: int, seconds: float) -> str:
        covered = periods * self._period
        words = (
            f"The throttled time is {rounded(seconds)} s, summed over CPUs. At "
            f"{1000 * self._period:g} ms each, the periods cover {rounded(covered)} s."
        )
        if seconds > covered:
            return f"{words} Throttled time can be longer, because each throttled CPU adds to it."
        return words

    def _local(self) -> Iterator[str]:
        if self.local_throttled_usec is None:
            return
        if self.throttled_usec is None and self.nr_throttled:
            yield "cpu.stat.local was not compared, because cpu.stat's throttled_usec is missing."
        else:
            yield compare_stops(self.local_throttled_usec, self.throttled_usec or 0)


def extra_stops(local_usec: int, own_usec: int) -> int:
    """The time for which something above this cgroup stopped it. A small gap counts as none."""
    extra = local_usec - own_usec
    return extra if abs(extra) > max(PERIOD_US, LOCAL_MARGIN * own_usec) else 0


def compare_stops(local_usec: int, own_usec: int) -> str:
    """A pod's cgroup has a quota even if only its containers have limits, and either can stop."""
    extra = extra_stops(local_usec, own_usec)
    if extra < 0:
        return (
            "cpu.stat.local shows less throttled time than cpu.stat, which it should include. "
            "Read both files again, and do not draw conclusions from this."
        )
    if not extra:
        same = "about the same time as cpu.stat" if own_usec else "almost no throttling"
        return f"cpu.stat.local shows {same}, so no limit above this cgroup throttled it."
    return (
        f"cpu.stat.local shows {rounded(extra / 1e6)} s more throttled time than cpu.stat, so the "
        f"pod's limit throttled it{' too' if own_usec else ''}. The counters cannot say where that "
        "limit is written: a pod whose containers all have limits gets their sum, unless it sets "
        "its own. Read the manifest to see which."
    )


def limit_words(limit: CpuMax) -> str:
    return f"{1000 * limit.quota_us / limit.period_us:.0f}m" if limit.quota_us else "none"


def share(throttled: int, periods: int) -> str:
    words = f"{throttled:,} of {periods:,} active periods"
    if not 0 < throttled <= periods:
        return words
    return f"{words} ({percent_words(100 * throttled / periods)})"
