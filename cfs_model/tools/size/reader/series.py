"""One line of a graph, as a file holds it: numbers whose meaning is not yet known."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

MAX_BYTES = 300 * 2**20
MAX_VALUES = 6_000_000  # two weeks of 50 pods at 15 s are 4 million
MAX_TIMES = 1_000_000
MAX_SERIES = 10_000
MAX_CELLS = 20_000_000  # with the gaps

MISSING = {"", "-", "n/a", "#n/a", "na", "nan", "null", "none", "undefined"}
SUFFIXES = {
    "": "",
    "%": "percent",
    "n": "nanocores",
    **dict.fromkeys(["u", "µ"], "microcores"),
    **dict.fromkeys(["m", "mCPU", "mcores", "millicores"], "millicores"),
    **dict.fromkeys(["core", "cores", "CPU", "CPUs", "vCPU"], "cores"),
    **dict.fromkeys([f"{k}{b}" for k in "KMGT" for b in ("i", "iB", "B")] + ["B", "kB"], "bytes"),
}
AMOUNT = re.compile(
    rf"\+?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{{1,3}})?)\s*({'|'.join(SUFFIXES)})"
)
UNITS = {  # as the last word of a heading or a title. A pod's name has no such word
    "millicores": r"milli-?(cores?|cpus?)|m(cores?|cpus?)?",
    "microcores": r"micro-?cores?",
    "nanocores": r"nano-?cores?",
    "percent": r"%|percent(age)?",
    "cores": r"cores?|v?cpus|vcpu",
    "bytes": r"bytes|[kmgt]ib?",
}
# What a cell says beside its number. "comma" is a bare number like 1,250.
MARKS = (*dict.fromkeys(SUFFIXES.values()), "comma", "unclear", "unreadable")


class ExportError(ValueError):
    """The file holds no usage history, so its owner needs to see how to export one."""


@dataclass(eq=False)
class Series:
    """A column's heading, the labels of its rows, and a time, a number and a mark for each."""

    heading: str
    labels: dict[str, str]
    unit: str | None = None  # of its bare numbers, if the file says
    times: "array[float]" = field(default_factory=lambda: array("d"))
    numbers: "array[float]" = field(default_factory=lambda: array("d"))  # a gap is NaN
    marks: bytearray = field(default_factory=bytearray)  # places in MARKS
    lines: "array[int]" = field(default_factory=lambda: array("i"))  # none, for JSON
    name: str = ""

    def add(self, times: "array[float]", cells: Sequence[str], lines: Sequence[int] = ()) -> None:
        self.times.extend(times)
        self.lines.extend(lines)
        if not re.search(r"[^0-9.]", "".join(cells)):  # nearly all are so, and this is far quicker
            try:
                self.numbers.extend([float(cell or "nan") for cell in cells])
                self.marks.extend(bytes(len(cells)))
                return
            except ValueError:
                pass
        numbers, marks = zip(*map(read_cell, cells), strict=True)
        self.numbers.extend(numbers)
        self.marks.extend(marks)

    def has(self, mark: str) -> bool:
        return MARKS.index(mark) in self.marks

    def where(self, mark: str) -> str:
        """The place of the first cell with this mark, for a message."""
        return self.place(self.marks.index(MARKS.index(mark)))

    def place(self, row: int) -> str:
        if self.lines:
            return f"line {self.lines[row]}, column {self.name[:80]!r}"
        return f"value {row + 1} of {self.name[:80]!r}"


@dataclass
class UsageTable:
    """The series of a file, and what else there is to say about it."""

    series: list[Series]
    title_unit: str | None = None  # from the lines above the header
    left_out: dict[str, str] = field(default_factory=dict)  # why, by name
    cautions: list[str] = field(default_factory=list)


def is_amount(cell: str) -> bool:
    return len(cell) <= 60 and bool(AMOUNT.fullmatch(cell))


def unit_in(heading: str) -> str | None:
    """
    >>> [unit_in(text) for text in ("web-0 [m]", "cpu_millicores", "usageNanoCores", "web-cores")]
    ['millicores', 'millicores', 'nanocores', None]
    """
    words = re.sub(r"(?<=[a-z])(?=(Milli|Micro|Nano)[Cc])", " ", heading[-200:]).lower()
    for unit, pattern in UNITS.items():
        if re.search(rf"([ _(\[]|^(?=\S{{8}})|(?=%))({pattern})[)\]]?$", words):
            return unit
    return None


def label_name(key: str) -> str:
    """One spelling for the labels that tools write differently.

    >>> [label_name(key) for key in ("Pod", "resource.labels.pod_name", "k8s.pod.name", "job")]
    ['pod', 'pod', 'pod', 'job']
    """
    pattern = r"(?:.*\.|k8s_|kube_)?(pod|container|namespace|cluster|workload)([ ._]?name)?"
    return match[1] if (match := re.fullmatch(pattern, key[:80].lower())) else key.lower()


@lru_cache(maxsize=20_000)
def read_cell(text: str) -> tuple[float, int]:
    if (text := text.strip()).lower() in MISSING:
        return math.nan, 0
    if len(text) > 60 or not (match := AMOUNT.fullmatch(text)):
        return math.nan, MARKS.index("unreadable")
    mark = SUFFIXES[match[2]]
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", match[1]):
        mark = {"": "comma", "millicores": "unclear"}.get(mark, mark)
    return float(match[1].replace(",", ".")), MARKS.index(mark)


def check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise ValueError(
            f"it is over the limit of {most:,} {what}; export fewer pods, or longer steps"
        )
