"""Amounts as people type them: in an option, a box, the playground, or the answer to a drill."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

# These patterns must mean the same to JavaScript: the drills' marking.js uses them.
TERM = r"(^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)|[0-9]+\.?[0-9]*)([^0-9]*)"
GROUPED = r"^[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9])"


def without_commas(text: str) -> str:
    """A comma marks thousands where it can, as in 1,500, and decimals elsewhere."""
    return text.replace(",", "" if re.match(GROUPED, text) else ".")


def terms_of(text: str) -> list[tuple[float, str]]:
    """Each number, and the unit after it. There are none if the text does not start with one.

    >>> terms_of("4 min 40.5s")
    [(4.0, 'min'), (40.5, 's')]
    """
    terms = re.findall(TERM, text)
    is_whole = "".join(map("".join, terms)) == text
    return [(float(number), "".join(unit.split())) for number, unit in terms if is_whole]


@dataclass(frozen=True)
class Unit:
    """`factors` turns each spelling, in lower case and without spaces, into the unit `suffix`."""

    factors: Mapping[str, float]
    suffix: str
    example: str
    whole: bool = False

    def read(self, text: str, least: float = 0, most: float = math.inf) -> float:
        """Raises ValueError. A capital M is never milli.

        >>> CPU.read("0,5 cores"), CPU.read("1,500m"), TIME.read("0.2 s")
        (500.0, 1500.0, 200.0)
        """
        match terms_of(without_commas(text := text.strip())):
            case [(number, unit)] if unit != "M" and unit.lower() in self.factors:
                factor = self.factors[unit.lower()]
            case [(_, "")]:
                raise ValueError(f"It needs a unit. Write it like {self.example}.")
            case _:
                raise ValueError(f"Write it like {self.example}.")
        if re.match(r"[1-9][0-9]{0,2},[0-9]{3}(?![0-9,.])", text) and (
            factor > 1 or not self.whole
        ):
            raise ValueError("That comma could mean two things. Use a point, or leave it out.")
        value = round(number * factor, 6)
        if not least <= value <= most:
            is_bare = self.suffix == "m" and factor > 1 and value > most
            hint = " For thousandths of a CPU, add m." * is_bare
            raise ValueError(f"It must be from {self.write(least)} to {self.write(most)}.{hint}")
        if self.whole and value % 1 > 0:
            raise ValueError(f"It must be a whole number{' of millicores' * (self.suffix == 'm')}.")
        return value

    def read_field(self, label: str, text: str, least: float, most: float) -> float:
        """The same, with a message that names the field."""
        try:
            return self.read(text, least, most)
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None

    def write(self, value: float) -> str:
        if self.suffix == "m" and value % 1000 == 0:
            return f"{value / 1000:.0f}"
        return f"{value:f}".rstrip("0").rstrip(".") + self.suffix


def spelt(factor: float, words: str) -> dict[str, float]:
    """Each of these words, with and without a plural s."""
    return {word + plural: factor for word in words.split() for plural in ("", "s")}


CPU = Unit(
    {"": 1000, "m": 1}
    | spelt(1, "milli mili millicore milicore millicpu mc mcpu mcore")
    | spelt(1000, "core cpu vcpu cpucore"),
    "m",
    "500m or 0.5",
    whole=True,
)
CPUS = Unit({word: factor / 1000 for word, factor in CPU.factors.items()}, "", "8", whole=True)
COUNT = Unit({"": 1} | spelt(1, "thread job"), "", "4", whole=True)
PERCENT = Unit({"": 1, "%": 1, "percent": 1, "pct": 1}, "%", "70%")
TIME_WITH_UNIT = Unit(
    {"us": 0.001, "µs": 0.001, "μs": 0.001, "ms": 1, "s": 1000}
    | spelt(0.001, "usec μsec microsecond")
    | spelt(1, "msec millisec millisecond milli")
    | spelt(1000, "sec second")
    | spelt(60_000, "min minute"),
    "ms",
    "8ms or 0.5s",
)
TIME = replace(TIME_WITH_UNIT, factors={"": 1, **TIME_WITH_UNIT.factors})
SECONDS = Unit({word: ms / 1000 for word, ms in TIME.factors.items()} | {"": 1}, "s", "60")
RATE = Unit(
    dict.fromkeys(["", "/s", "/sec", "rps", "qps", "req/s", "jobs/s", "persecond", "asecond"], 1.0)
    | dict.fromkeys(["k", "k/s"], 1000)
    | dict.fromkeys(["/min", "rpm", "perminute", "aminute"], 1 / 60),
    "",
    "40 or 2400/min",
)
