"""The course's boxes. Each is a function from text to a report, as the command prints it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from cfs_model.client.manifests import syntax
from cfs_model.client.manifests.loading import read
from cfs_model.course.exercises.boxes import dashboard, examples
from cfs_model.course.exercises.boxes.bill import bill
from cfs_model.course.exercises.capstone import Shop
from cfs_model.course.exercises.platform.task import Platform
from cfs_model.course.exercises.yaml_exercises import EXERCISES, YamlExercise
from cfs_model.course.figures.scenes.diagnosis_map import lit
from cfs_model.course.figures.scenes.measured import beside_the_model
from cfs_model.rules.api.versions import DEFAULT_VERSION
from cfs_model.tools.cli.amounts import COUNT, SECONDS
from cfs_model.tools.diagnose.command import NUMBERS
from cfs_model.tools.diagnose.readings import MAX_CHARACTERS, read_cpu_stat
from cfs_model.tools.diagnose.throttling import CpuStat
from cfs_model.tools.explain.causes import SECTIONS
from cfs_model.tools.explain.command import options_in
from cfs_model.tools.explain.reading import read_objects
from cfs_model.tools.explain.report import report_on
from cfs_model.tools.measure.measurement import (
    MAX_BYTES,
    RECORDED_ON,
    read_measurement,
    recorded_run,
)
from cfs_model.tools.measure.report import report, why_not
from cfs_model.tools.measure.run import measure
from cfs_model.tools.size.from_usage import size_from_usage
from cfs_model.tools.size.reader import series as usage_series

SOURCE = "your text"  # in place of a file's name


class BoxOption(NamedTuple):
    key: str
    label: str
    hint: str  # what an empty field means
    default: str = ""


class Start(NamedTuple):
    """What a box opens with. Work is kept under the `key`, which therefore never changes."""

    key: str
    example: str
    brief: str = ""


@dataclass(frozen=True)
class Tool:
    """`read` gets the text or bytes, and the options by name. `start` gets the options."""

    label: str  # of the text. Without one, the box has only its fields
    read: Callable[..., object]
    start: Callable[..., Start]
    most_bytes: int = syntax.MAX_BYTES
    action: str = "Read the text"
    options: tuple[BoxOption, ...] = ()
    renews: str = ""  # the button that starts afresh, if the options decide the example
    verdict_line: int | None = None  # the line of a report that the box also shows as its heading
    links: Sequence[tuple[str, str]] = ()  # words in a report, and their addresses in the book
    private: bool = False  # may the text hold Secrets?
    is_blank: bool = False  # is the example only a beginning, which has no result?
    is_slow: bool = False  # if so, `read` also takes `progress`
    map: Callable[[Any], dict[str, Any]] | None = None  # from what `read` gave, a diagnosis map
    budget: Callable[..., dict[str, Any] | None] | None = None  # like `read`, for a budget
    source: tuple[str, Callable[[], str]] | None = None  # in a notebook, a button that gives a text


def read_manifests(data: str | bytes, namespace: str, kubernetes: str, more: str = "") -> object:
    chosen = ["-n", namespace] * bool(namespace) + ["--kubernetes", kubernetes] * bool(kubernetes)
    return report_on(*read_objects(data, SOURCE), options_in(chosen + more.split()))


def read_counters(data: str | bytes, threads: str = "", seconds: str = "") -> CpuStat:
    workers = int(COUNT.read_field("Worker threads", threads, 1, 999_999)) if threads else None
    apart = SECONDS.read_field("Seconds between readings", seconds, 1, 999_999) if seconds else None
    return read_cpu_stat(data, threads=workers, seconds=apart)


def read_usage(data: str | bytes, unit: str, pods: str) -> object:
    return size_from_usage(data, unit or None, pods=pods.replace(",", " ").split() or None)


def seeded(name: str, task: Callable[[int], Shop | Platform], label: str) -> Tool:
    """A box for a task that a seed gives."""

    @lru_cache(maxsize=4)
    def task_of(seed: str) -> Shop | Platform:
        if not re.fullmatch(r"-?[0-9]{1,30}", seed):
            raise ValueError("the seed must be a whole number, like 7")
        return task(int(seed))

    def start(seed: str) -> Start:
        found = task_of(seed)
        return Start(f"{name}/{found.seed}", found.manifest, str(found))

    return Tool(
        label,
        lambda data, seed: task_of(seed).score(read(data, SOURCE)),
        start,
        most_bytes=100_000,
        action="Score it",
        options=(BoxOption("seed", "Seed", "a whole number", "1"),),
        renews=f"Open this {name}",
        verdict_line=-1,
    )


def for_yaml(name: str, exercise: YamlExercise) -> Tool:
    return Tool(
        "Your YAML",
        lambda data: exercise.score(read(data, SOURCE)),
        lambda: Start(name, exercise.start),
        most_bytes=100_000,
        action="Check my YAML",
        verdict_line=-1,
        is_blank=True,
    )


def describe_measurement(data: str | bytes) -> str:
    found = read_measurement(data)
    return report(found) if found.limit else why_not(found, "measure --json")


def draw_measurement(data: str | bytes) -> dict[str, Any] | None:
    """Without a limit there is no budget to draw."""
    found = read_measurement(data)
    if found == recorded_run():
        return beside_the_model(found, "recorded")
    return beside_the_model(found) if found.limit else None


def open_measurement() -> Start:
    brief = f"The example below was {RECORDED_ON}. Replace it with your own result."
    return Start("measurement", recorded_run().as_json(), brief)


TOOLS = {
    "manifests": Tool(
        "Manifests, or an error message",
        read_manifests,
        lambda **_: Start("manifests", examples.MANIFESTS),
        options=(
            BoxOption("namespace", "Namespace (-n)", "default"),
            BoxOption("kubernetes", "Version (--kubernetes)", f"from Nodes, or {DEFAULT_VERSION}"),
            BoxOption("more", "Other options", "like --verbose --at-peak"),
        ),
        verdict_line=0,
        links=[(each.reference, each.address) for each in SECTIONS.values()],
        private=True,
    ),
    "cpu.stat": Tool(
        "Readings of cpu.stat, or cAdvisor's metrics",
        read_counters,
        lambda **_: Start("cpu.stat", examples.CPU_STAT),
        most_bytes=4 * MAX_CHARACTERS,
        options=(
            BoxOption("threads", "Worker threads", "not known"),
            BoxOption("seconds", "Seconds between readings", "from timestamps"),
        ),
        map=lambda stat: lit(stat.signs),
    ),
    "dashboard": Tool(
        "",
        lambda _, **fields: dashboard.read_fields(**fields),
        lambda **_: Start("dashboard", ""),
        action="Diagnose",
        options=tuple(
            BoxOption(
                n.option,
                n.label,
                "automatic" if n.option == "try" else "not known",
                dashboard.EXAMPLE[n.option],
            )
            for n in NUMBERS
        ),
        is_slow=True,
        map=dashboard.picture,
    ),
    "usage": Tool(
        "A usage history, as CSV or Prometheus's JSON",
        read_usage,
        lambda **_: Start("usage", examples.usage()),
        most_bytes=usage_series.MAX_BYTES,
        verdict_line=0,
        links=[("chapter 14", "notebooks/14_right_sizing.html")],
        options=(
            BoxOption("unit", "Unit (--unit)", "as the file says"),
            BoxOption("pods", "Pods (--pods)", "all, or like web-*"),
        ),
    ),
    "shop": seeded("shop", Shop, "Your shop's manifest"),
    "platform": seeded("platform", Platform, "Your design"),
    **{name: for_yaml(name, exercise) for name, exercise in EXERCISES.items()},
    "measurement": Tool(
        "What cfs-model measure --json printed",
        describe_measurement,
        open_measurement,
        most_bytes=MAX_BYTES,
        budget=draw_measurement,
        source=("Measure this machine", lambda: measure().as_json()),
    ),
    "bill": Tool(
        "",
        lambda _, **fields: bill(**fields),
        lambda **_: Start("bill", "", "The price here is invented. Put in your own."),
        action="Work out the bill",
        options=(
            BoxOption("price", "Price of a CPU for an hour", "like 0.04", "0.04"),
            BoxOption("requests", "Requests to compare", "up to three", "250m 1000m 2000m"),
            BoxOption("target", "The HPA's target (%)", "like 70", "70"),
            BoxOption("peak", "CPUs in use at the peak", "like 16", "16"),
            BoxOption("node", "CPUs of a node", "like 4", "4"),
        ),
    ),
}
