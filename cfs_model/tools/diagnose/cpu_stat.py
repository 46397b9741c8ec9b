"""A cgroup's `cpu.stat` and the files beside it, from text as people paste it."""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from cfs_model.tools.diagnose.cgroup_names import (
    Place,
    check_one_cgroup,
    folder_of,
    is_about_several,
    place_of_command,
    place_of_label,
)

Counters = dict[str, int]
LONGEST_COMMAND = 1000
NAMES = "usage_usec|nr_periods|nr_throttled|throttled_usec|throttled_time"
COUNTER = re.compile(rf"\b({NAMES})\b[\"']?[\s:=|]*+([^\s\"']*)")
NUMBER = re.compile(r"([0-9]{1,20})[,;.|}]*")
OTHER_COUNTER = re.compile(r"\b(\w+_(usec|time)|nr_\w+)\s+\d|\bfull avg10=")
PRESSURE = re.compile(
    r"\bsome avg10=\S{1,9} avg60=([0-9]{1,3}\.[0-9]{1,9})(?: avg300=\S{1,9} total=([0-9]{1,20}))?"
)
CPU_MAX = re.compile(
    r"(?:^|cpu\.max[:=\s]|[0-9a-z] (?=\S+ \d+ \S*usage_usec))\s*+"
    r"(max|[1-9][0-9]{3,14})[ \t]+([1-9][0-9]{3,6})(?:\s|$)"
)
V1_SETTING = re.compile(r"(?:cfs_(quota|period)_us[:=\s]+|^)(-1|[1-9][0-9]{3,14})$")
TIMESTAMP = re.compile(r"(?:time=)?([12][0-9]{9}(?:\.[0-9]{1,9})?)")
KERNEL = re.compile(r"(?:(?:Linux )?([a-z0-9.-]+) )?([2-9])\.([0-9]{1,2})(?:\.[0-9]{1,3}\b|-rc)")
FILE = re.compile(
    r"(?<![^\s\"':=])[^\s\"':=]*?(?:cpu\.[a-z_.*]*[a-z*]|\.pressure|pressure/\w+)(?![^\s:;'\"])"
)
COMMAND = re.compile(
    r"(?:^|[\s;'\"|>])(?:cat|[ez]?grep|awk|head|tail|kubectl|cd|sleep|for \w+ in)\s|^\S*[$#%>] *$"
)


class Pressure(NamedTuple):
    """The line `some` of `cpu.pressure`."""

    avg60: float | None
    total_usec: int | None


class CpuMax(NamedTuple):
    """`cpu.max`, or its two files in cgroup v1."""

    quota_us: int | None
    period_us: int


class Counter(NamedTuple):
    name: str
    value: int
    is_local: bool | None  # whether it is from cpu.stat.local, if the text says


@dataclass
class Paste:
    """All that a text holds about one cgroup, each list in order of time."""

    readings: list[Counters] = field(default_factory=list)  # in cgroup v2's names
    pressures: list[Pressure] = field(default_factory=list)
    limits: list[CpuMax] = field(default_factory=list)
    kernel: tuple[int, int] | None = None
    times: list[float] = field(default_factory=list)  # in seconds since 1970
    is_named: bool = False  # whether a command or a prompt says whose each line is
    absent: set[str] = field(default_factory=set)  # files that the node does not have
    remarks: dict[str, None] = field(default_factory=dict)  # what was assumed, or left out


def parse_paste(text: str) -> Paste:
    r"""A repeated counter starts the next reading.

    >>> parse_paste("$ cat cpu.stat\nnr_periods 9\nnr_throttled 2\nthrottled_time 7000").readings
    [{'nr_periods': 9, 'nr_throttled': 2, 'throttled_usec': 7}]
    """
    reader = LineReader()
    lines = re.sub(r"\\\r?\n", " \n\\\\", text.replace("\ufeff", " ")).splitlines()
    for number, line in enumerate(lines, 1):
        try:
            reader.read(" ".join(line.split()))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    check_one_cgroup(reader.places)
    paste = reader.paste
    paste.is_named = all(
        "pod" in place for place in reader.places if place.keys() - {"folder", "host"} or not place
    )
    group(reader.counters, paste)
    if not paste.readings and (reader.counters or paste.pressures or paste.limits):
        raise ValueError("the lines of cpu.stat itself are missing; give them together with these")
    if not paste.readings and "cpu.stat" in paste.absent:
        raise ValueError(
            "there is no cpu.stat in that folder, as on a node with cgroup v1; there, give two "
            "readings of /sys/fs/cgroup/cpu/cpu.stat"
        )
    check_complete(paste.readings)
    if "cpu.max" in paste.absent and "usage_usec" in paste.readings[0]:
        raise ValueError(
            "this folder has no cpu.max, so its counters are probably those of the whole node, "
            "as a privileged container sees them; go to the container's own folder with: "
            "cd /sys/fs/cgroup$(grep ^0:: /proc/self/cgroup | cut -c4-)"
        )
    if reader.several and len(paste.readings) > 1:
        raise ValueError("the command reads different cgroups; give one cgroup at a time")
    if "quota" in reader.v1:
        quota, period = reader.v1["quota"], reader.v1.get("period", 100_000)
        paste.limits.append(CpuMax(quota if quota > 0 else None, max(period, 1000)))
    return paste


class LineReader:
    """Goes down the lines, and keeps track of which files, and whose, they come from."""

    def __init__(self) -> None:
        self.paste, self.counters = Paste(), list[Counter]()
        self.v1: dict[str, int] = {}
        self.places: list[Place] = []  # of each line that was used
        self.place: Place = {}
        self.command = ""
        self.files: list[str] = []  # named by the latest command or heading
        self.several = False

    def read(self, line: str) -> None:
        counters = list(COUNTER.finditer(line))
        valid = [each for each in counters if NUMBER.fullmatch(each[2])]
        if not valid and re.search("No such file|can't open|not supported", line):
            self.paste.absent |= {posixpath.basename(path) for path in FILE.findall(line)}
            return
        opening = line[: valid[0].start()] if valid else line
        if COMMAND.search(opening) or line.startswith("\\"):
            self.read_command(opening[:LONGEST_COMMAND])
            counters = counters[counters.index(valid[0]) :] if valid else []
        else:
            self.command = ""
            if not self.read_other_files(line) and not counters:
                self.read_heading(line[:LONGEST_COMMAND])
        for counter in counters:
            self.read_counter(counter, prefix_of(counter))

    def read_command(self, line: str) -> None:
        """A command can go on over several lines, until one that has a prompt of its own."""
        is_new = re.search(r"[$#%] |\bkubectl ", line) and not line.startswith("\\")
        self.command = line if is_new else f"{self.command} {line.strip('> ')}".replace("\\", "")
        self.command = self.command[-LONGEST_COMMAND:]
        place = place_of_command(self.command)
        if place.keys() - {"directory"}:
            self.place = {key: self.place[key] for key in self.place.keys() & {"label"}}
        self.place = self.place | place
        self.files = FILE.findall(self.command)
        self.several |= is_about_several(self.command)

    def read_heading(self, line: str) -> None:
        if OTHER_COUNTER.search(line):
            return
        if files := FILE.findall(line):
            self.files = files
        self.place = self.place | place_of_label(FILE.sub("", line))

    def read_other_files(self, line: str) -> bool:
        """Whether the line holds a timestamp, a limit, a pressure or the kernel's version."""
        if timestamp := TIMESTAMP.fullmatch(line):
            self.paste.times.append(float(timestamp[1]))
            return True
        used = False
        if kernel := KERNEL.match(line):
            self.paste.kernel, used = (int(kernel[2]), int(kernel[3])), True
            self.places += [{"host": kernel[1]}] if kernel[1] else []
        for limit in CPU_MAX.finditer(line):
            self.locate(line[: limit.start(1)][-LONGEST_COMMAND:], "cpu.max")
            quota = None if limit[1] == "max" else int(limit[1])
            self.paste.limits.append(CpuMax(quota, int(limit[2])))
            used = True
        if setting := V1_SETTING.search(line):
            asked = re.findall(r"cfs_(quota|period)_us", " ".join(self.files))
            if name := setting[1] or next((n for n in asked if n not in self.v1), None):
                self.v1[name], used = int(setting[2]), True
        for pressure in PRESSURE.finditer(line):
            self.read_pressure(pressure)
            used = True
        return used

    def read_pressure(self, match: re.Match[str]) -> None:
        named = [f for f in FILE.findall(prefix_of(match)) or self.files if "pressure" in f]
        if any(not file.endswith("cpu.pressure") for file in named):
            remark = "A pressure that is not clearly from this cgroup's cpu.pressure was left out."
            self.paste.remarks[remark] = None
            return
        self.locate(prefix_of(match), "cpu.pressure")
        self.paste.pressures.append(Pressure(float(match[1]), int(match[2]) if match[2] else None))

    def read_counter(self, match: re.Match[str], prefix: str) -> None:
        name, digits = match[1], NUMBER.fullmatch(match[2])
        if not digits or re.match(r" [0-9]{3}\b", match.string[match.end() : match.end() + 5]):
            raise ValueError(f"{name} must be followed by plain digits")
        value = int(digits[1])
        if name == "throttled_time":  # cgroup v1, in nanoseconds
            name, value = "throttled_usec", value // 1000
            self.paste.absent |= {"cpu.pressure"}
        kinds = {
            file.endswith(".local") for file in self.locate(prefix, "cpu.stat") if "*" not in file
        }
        self.counters.append(Counter(name, value, kinds.pop() if len(kinds) == 1 else None))

    def locate(self, prefix: str, name: str) -> list[str]:
        """Note whose line this is, and give the files that it may be from."""
        own = [file for file in FILE.findall(prefix) if name in file][-1:]
        files = own or [file for file in self.files if name in file]
        label = place_of_label(FILE.sub("", prefix)) if not self.command else {}
        self.places.append(self.place | label)
        self.places += [{"folder": folder_of(file)} for file in files if "/" in file]
        return files


def prefix_of(match: re.Match[str]) -> str:
    """What grep or a log put before a value: the start of its line, or else the word before it."""
    before = match.string[max(match.start() - LONGEST_COMMAND, 0) : match.start()]
    return before.rpartition(" ")[2] if COUNTER.search(before) else before


def group(counters: list[Counter], paste: Paste) -> None:
    """Sort the counters into readings, each with the cpu.stat.local that was read beside it."""
    pairs = list(pairwise(["", *(counter.name for counter in counters), ""]))
    in_order = all(after == "throttled_usec" for name, after in pairs if name == "nr_throttled")
    readings, local = paste.readings, list[tuple[int, int]]()
    for (name, value, is_local), (before, _) in zip(counters, pairs, strict=False):
        is_lone = name == "throttled_usec" and in_order and before != "nr_throttled"
        if is_lone and is_local is None:
            paste.remarks["A throttled_usec on its own was taken to be cpu.stat.local."] = None
        if name == "throttled_usec" and (is_lone if is_local is None else is_local):
            local.append((max(len(readings) - 1, 0), value))
            continue
        if not readings or name in readings[-1]:
            readings.append({})
        readings[-1][name] = value
    if len(local) == len(readings):
        local = [(index, value) for index, (_, value) in enumerate(local)]
    for index, value in local if readings else []:
        if readings[index].setdefault("local_throttled_usec", value) != value:
            raise ValueError("one cpu.stat.local has no cpu.stat beside it; read both each time")


def check_complete(readings: list[Counters]) -> None:
    if not readings:
        raise ValueError(
            "there are no counters here; give the output of: cat /sys/fs/cgroup/cpu.stat"
        )
    throttling = {"nr_periods", "nr_throttled", "throttled_usec"}
    expected = set().union(*readings) - {"local_throttled_usec"}
    for reading in readings:
        if missing := expected - set(reading):
            raise ValueError(f"one reading lacks {min(missing)}; give each reading whole")
        if throttling & set(reading) and (missing := {"nr_periods", "nr_throttled"} - set(reading)):
            raise ValueError(f"{min(missing)} is missing; give the whole file")
