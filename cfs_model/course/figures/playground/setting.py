"""A setting of the playground, and the link that holds it.

Links are a stored format. A key, its default and its spellings never change, and its limits
never narrow. A key with the prefix "vs." says where the pinned setting differs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from cfs_model.tools.cli.amounts import COUNT, CPU, CPUS, RATE, TIME, Unit, without_commas
from cfs_model.tools.size.latency_report import recorded_kernel

LONGEST_LINK = 2000
PINNED = "vs."
LOADS = {"busy": "Always busy", "periodic": "A periodic task", "traffic": "HTTP requests"}
COLLECTORS = {"concurrent": "Concurrent", "stop": "Stops the world"}
KERNELS = {"6.12": "Before 7.3", "7.3": "7.3"}
NOTHING = ("", "none", "no", "no limit", "unlimited", "max", "unset", "-")


class SettingError(ValueError):
    """`key` is the field to fix, if there is one."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Field:
    key: str
    group: str
    label: str
    default: str
    kind: Unit | None = None  # without one, it is among the `choices`
    least: float = 1
    most: float = 0
    empty: str = ""  # the word for no value, if that is allowed
    loads: tuple[str, ...] = tuple(LOADS)  # those to which it applies
    needs: str = ""  # it applies only if this other field is above 0
    choices: Mapping[str, str] = field(default_factory=dict)
    periodic_label: str = ""  # if the field means something else for a periodic task

    def read(self, typed: str) -> Any:
        text = typed.strip().strip("\"'")
        if self.key == "linux":
            return recorded_kernel(text)
        if not self.kind:
            if text.lower() not in self.choices:
                raise ValueError(f"Choose from {', '.join(self.choices)}.")
            return text.lower()
        if self.empty and text.lower() in (NOTHING if self.empty == "none" else ("", self.empty)):
            return None
        text = without_commas(text or "0" * (self.least == 0))  # a link's 1,500 is always 1500
        value = self.kind.read(text, self.least, self.most)
        return int(value) if self.kind.whole else value

    def write(self, value: Any) -> str:
        return self.empty if value is None else self.kind.write(value) if self.kind else value


JOBS, PERIODIC, TRAFFIC = ("periodic", "traffic"), ("periodic",), ("traffic",)
RUNTIME = "Its runtime"
MOST_CPUS = 256
MOST = 1000 * MOST_CPUS
FIELDS = (
    Field("request", "Your pod", "CPU request", "none", CPU, 0, MOST, "none"),
    Field("limit", "Your pod", "CPU limit", "500m", CPU, 0, MOST, "none"),
    Field("threads", "Your pod", "Threads", "4", COUNT, 1, 1000),
    Field("load", "Its work", "Load", "periodic", choices=LOADS),
    Field(
        "work",
        "Its work",
        "CPU time per request",
        "20ms",
        TIME,
        0.01,
        10_000,
        loads=JOBS,
        periodic_label="CPU time per thread",
    ),
    Field("every", "Its work", "One task every", "400ms", TIME, 1, 600_000, loads=PERIODIC),
    Field("rate", "Its work", "Requests per second", "10", RATE, 0.1, 10_000, loads=TRAFFIC),
    Field("clump", "Its work", "Requests per burst", "1", COUNT, 1, 200, loads=TRAFFIC),
    Field("wait", "Its work", "Wait per request", "0ms", TIME, 0, 600_000, loads=TRAFFIC),
    Field("target", "Its work", "Target for p99", "none", TIME, 0.01, 600_000, "none", JOBS),
    Field("parallelism", RUNTIME, "CPUs used at once", "all", CPUS, 1, MOST_CPUS, "all", TRAFFIC),
    Field("gc", RUNTIME, "CPU time per GC burst", "none", TIME, 0, 600_000, "none", TRAFFIC),
    Field("gc-every", RUNTIME, "One GC burst every", "10s", TIME, 100, 600_000, "", TRAFFIC, "gc"),
    Field("gc-threads", RUNTIME, "GC threads", "2", COUNT, 1, 1000, "", TRAFFIC, "gc"),
    Field(
        "gc-kind",
        RUNTIME,
        "The collector",
        "concurrent",
        loads=TRAFFIC,
        needs="gc",
        choices=COLLECTORS,
    ),
    Field("cpus", "Its node", "CPUs", "8", CPUS, 1, MOST_CPUS),
    Field("neighbours", "Its node", "Busy neighbours", "0", COUNT, 0, 20),
    Field(
        "their-request",
        "Its node",
        "Each requests",
        "rest",
        CPU,
        0,
        MOST,
        "rest",
        needs="neighbours",
    ),
    Field("their-threads", "Its node", "Threads in each", "16", COUNT, 1, 1000, needs="neighbours"),
    Field("linux", "Its node", "Linux", "6.12", choices=KERNELS),
)
DEFAULTS = {each.key: each.default for each in FIELDS}


@dataclass(frozen=True)
class Setting:
    """CPU is in millicores, and time in ms. A field that does not apply has its default."""

    request: int | None
    limit: int | None
    threads: int
    load: str
    work: float  # of a periodic task, each thread has this much
    every: float
    rate: float
    clump: int
    wait: float
    target: float | None
    parallelism: int | None
    gc: float | None  # on all its threads together
    gc_every: float
    gc_threads: int
    gc_kind: str
    cpus: int
    neighbours: int
    their_request: int | None  # None: they share the rest of the node
    their_threads: int
    linux: str

    @classmethod
    def read(cls, typed: Mapping[str, str]) -> "Setting":
        if typed.keys() - DEFAULTS.keys():
            raise SettingError(f"There is no such setting. They are {', '.join(DEFAULTS)}.")
        values: dict[str, Any] = {}
        for each in FIELDS:
            used = applies(each, values)
            text = typed.get(each.key, each.default) if used else each.default
            try:
                values[each.key.replace("-", "_")] = each.read(text)
            except ValueError as error:
                raise SettingError(f"{each.label}: {error}", each.key) from None
        values["limit"] = values["limit"] or None  # to Kubernetes, 0 means no limit
        if (limit := values["limit"]) and limit >= max(50_000, 2000 * values["cpus"]):
            raise SettingError(
                f"CPU limit: that is {limit / 1000:g} whole CPUs, on a node of {values['cpus']}. "
                "For thousandths of a CPU, add m.",
                "limit",
            )
        return cls(**values)

    @property
    def texts(self) -> dict[str, str]:
        """Each field that applies, as a link spells it."""
        return {
            each.key: each.write(getattr(self, each.key.replace("-", "_")))
            for each in FIELDS
            if applies(each, vars(self))
        }


def applies(each: Field, values: Mapping[str, Any]) -> bool:
    return values.get("load", "busy") in each.loads and bool(not each.needs or values[each.needs])


def read_link(link: str) -> list[Setting]:
    """The setting in what follows the "#" of an address, and then the pinned one, if any."""
    if len(link) > LONGEST_LINK:
        raise SettingError(f"The setting is over the limit of {LONGEST_LINK:,} characters.")
    pairs = parse_qsl(link.rstrip(".,;)"), keep_blank_values=True)
    if len(dict(pairs)) < len(pairs):
        raise SettingError("The link gives one setting twice.")
    own = {key: text for key, text in pairs if not key.startswith(PINNED)}
    differing = {key.removeprefix(PINNED): text for key, text in pairs if key.startswith(PINNED)}
    settings = [Setting.read(own)]
    if differing:
        try:
            settings.append(Setting.read(own | differing))
        except SettingError as error:
            raise SettingError(f"In the pinned setting. {error}") from None
    return settings


def write_link(setting: Setting, pinned: Setting | None = None) -> str:
    """The load comes first, since it decides what the rest means.

    >>> write_link(*read_link("load=busy&limit=0.73&threads=6&vs.limit="))[:42]
    'load=busy&request=none&limit=730m&threads='
    """
    texts = {"load": setting.load} | setting.texts
    if pinned:
        implied = DEFAULTS | texts
        differing = {key: text for key, text in pinned.texts.items() if text != implied[key]}
        texts |= {PINNED + k: text for k, text in (differing or {"load": pinned.load}).items()}
    return "&".join(f"{key}={text}" for key, text in texts.items())
