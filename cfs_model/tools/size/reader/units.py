"""From a series' numbers to millicores. Where the unit is in doubt, ask for it."""

import math
import re
from array import array

from cfs_model.tools.size.reader.series import MARKS, Series

MILLICORES = {"cores": 1000, "millicores": 1, "microcores": 1e-3, "nanocores": 1e-6}
MOST_PLAIN_CORES = 20  # above this, bare numbers could as well be millicores or percentages
MOST_CORES = 10_000
NAME_THEM = "choose the series to read with --pods (in Python, pods=)"
GIVE_UNIT = 'give --unit (in Python, unit=): "cores", "millicores", or like "percent of 4"'


def scale_of(unit: str) -> float:
    if match := re.fullmatch(r"percent of ([0-9]{1,4}(\.[0-9]*)?)", unit):
        if float(match[1]):
            return float(match[1]) * 10
    elif unit in MILLICORES:
        return MILLICORES[unit]
    raise ValueError(f"unit {unit[:40]!r} is not known; {GIVE_UNIT}")


def bare_numbers(series: Series) -> list[float]:
    """Those that have no unit of their own, without zeros and gaps."""
    if not series.marks.strip(b"\0"):  # quicker
        return [number for number in series.numbers if number > 0]
    plain = (0, MARKS.index("comma"))
    return [
        n for n, mark in zip(series.numbers, series.marks, strict=True) if n > 0 and mark in plain
    ]


def shows_cores(series: Series) -> bool:
    """Prometheus gives cores with fractions, and Kubernetes writes 1 beside 950m."""
    bare = bare_numbers(series)
    if not all(map(float.is_integer, bare)):
        return True
    pairs = zip(series.numbers, series.marks, strict=True)
    largest = max((n * MILLICORES.get(MARKS[mark], 0) for n, mark in pairs if mark), default=0)
    return bool(bare) and 1000 * max(bare) <= 10 * largest


def check_cells(series: Series, unit: str | None) -> None:
    if series.has("unreadable"):
        where = series.where("unreadable")
        raise ValueError(f"{where}: the value is not like 0.25 or 250m; fix it, or {NAME_THEM}")
    if unit == "percent":
        raise ValueError(f"{series.name[:80]!r} is a percentage, but of what? Please {GIVE_UNIT}")
    if series.has("percent") and "percent" not in (unit or ""):
        raise ValueError(
            f"{series.where('percent')} is a percentage, but of what? Please {GIVE_UNIT}"
        )
    for mark in ["unclear", "comma"] if unit == "millicores" else ["unclear"]:
        if series.has(mark):
            why = "that comma could mark thousands or decimals; remove it"
            raise ValueError(f"{series.where(mark)}: {why}")
    if unit == "millicores":  # 950 beside 1.050
        bare = bare_numbers(series)
        broken = [n for n in bare if not n.is_integer()]
        least_whole = min(filter(float.is_integer, bare), default=0)
        if broken and 1 <= min(broken) <= max(broken) < least_whole / 20:
            where = series.place(series.numbers.index(broken[0]))
            raise ValueError(f"{where}: that point could mark thousands or decimals; remove it")


def check_plain_cores(series: Series, others_show_cores: bool) -> None:
    """Refuse numbers without a unit, unless they can hardly be anything but cores."""
    if not (bare := bare_numbers(series)):
        return
    where = series.place(series.numbers.index(most := max(bare)))
    if most > MOST_PLAIN_CORES:
        raise ValueError(
            f"{where}: {most:g} could be cores, millicores or a percentage; {GIVE_UNIT}. "
            f"If that series is not CPU usage, {NAME_THEM}"
        )
    is_nearly_constant = len(set(bare)) <= 3  # like a request or a limit, in whole cores
    if not shows_cores(series) and not (is_nearly_constant and others_show_cores):
        raise ValueError(
            f"{where}: whole numbers like {most:g} could be cores or millicores; {GIVE_UNIT}. "
            f"If that series is not CPU usage, {NAME_THEM}"
        )


def in_millicores(series: Series, unit: str) -> "array[float]":
    """A cell's own unit comes first, and `unit` is for the others."""
    scale = scale_of(unit)
    scales = [MILLICORES.get(mark, scale) for mark in MARKS]
    pairs = zip(series.numbers, series.marks, strict=True)
    use = array("d", [round(number * scales[mark], 6) for number, mark in pairs])
    for row in (row for row, millicores in enumerate(use) if millicores > 1000 * MOST_CORES):
        raise ValueError(f"{series.place(row)}: no pod uses {MOST_CORES:,} cores; check the unit")
    return use


def units_in(series: Series) -> set[str]:
    """Those that cells name themselves, and "" if some have none."""
    named = {unit for unit in MILLICORES if series.has(unit)}
    pairs = zip(series.numbers, series.marks, strict=True)
    bare = any(MARKS[mark] not in MILLICORES and not math.isnan(n) for n, mark in pairs)
    return named | ({""} if bare else set())
