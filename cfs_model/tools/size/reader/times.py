"""The ways in which a CSV file may write its times."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

Reader = Callable[[str], float]  # to seconds since 1970. It raises ValueError


def seconds_of(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def iso(text: str) -> float:
    if not re.match(r"\d{4}-\d\d-\d\d", text):
        raise ValueError(text)
    return seconds_of(datetime.fromisoformat(re.sub(r" UTC$| (?=[+-])", "", text)))


def unix(text: str) -> float:
    """In seconds, or in milliseconds."""
    if not re.fullmatch(r"([0-9]{10}|[0-9]{13})([.,][0-9]+)?", text):
        raise ValueError(text)
    number = float(text.replace(",", "."))
    return number / 1000 if number > 1e11 else number


def browser(text: str) -> float:
    """Tue Mar 03 2026 09:00:00 GMT+0100 (Central European Standard Time)"""
    return seconds_of(datetime.strptime(text.partition(" (")[0], "%a %b %d %Y %H:%M:%S GMT%z"))


def spreadsheet(date: str, text: str) -> float:
    """The seconds may be left out, and the clock may have 12 hours."""
    day, *clock = text.replace(",", " ").split() or [""]
    colons, is_12_hours = "".join(clock).count(":"), len(clock) == 2
    parts = ["%I" if is_12_hours else "%H", "%M", "%S"][: colons + 1] if clock else []
    pattern = f"{date} {':'.join(parts)}{' %p' * is_12_hours}".strip()
    return seconds_of(datetime.strptime(" ".join([day, *clock]), pattern))


DATES = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
]
READERS: tuple[Reader, ...] = iso, unix, browser, *(partial(spreadsheet, date) for date in DATES)


def readings_of(text: str) -> list[float]:
    """Every time that the text could mean: two, if the day or the month could be first."""
    found = []
    for read in (
        READERS if len(text) < 120 and re.search(r"\d[-/.]\d+[-/.]\d|\d:\d|^\d{10}", text) else ()
    ):
        with suppress(ValueError, OverflowError):
            found.append(read(text))
            if read in (iso, unix):
                break
    return found


def read_times(texts: Sequence[str], lines: Sequence[int]) -> list[float]:
    """A file writes its dates in one order. The wrong order would turn each day into a month."""
    readings = list(map(readings_of, texts))
    for text, line in (
        (t, n) for t, n, found in zip(texts, lines, readings, strict=True) if not found
    ):
        raise ValueError(not_a_time(line, text))
    choices = [[found[side] for found in readings] for side in (0, -1)]
    spans = [max(times) - min(times) for times in choices]
    if choices[0] != choices[1] and spans[0] == spans[1]:
        raise ValueError(
            f"line {lines[0]}: {texts[0]!r} is ambiguous, because the day or the month could be "
            "first; write the times like 2026-01-31 14:05:00"
        )
    return choices[spans.index(min(spans))]


def not_a_time(line: int, text: str) -> str:
    fix = "write it like 2026-01-31 14:05:00, or remove the row"
    return f"line {line}: {text.strip()[:40]!r} is not a time; {fix}"
