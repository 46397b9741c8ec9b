"""A usage history in CSV. A wide file has a column for each pod, and a long one has a row for each
time and pod.
"""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from cfs_model.tools.size.reader.series import (
    MAX_CELLS,
    MAX_SERIES,
    MAX_TIMES,
    MAX_VALUES,
    MISSING,
    ExportError,
    Series,
    UsageTable,
    check_size,
    is_amount,
    label_name,
    unit_in,
)
from cfs_model.tools.size.reader.times import not_a_time, read_times, readings_of

Row = tuple[int, list[str]]  # a line's number, and its cells
CELLS_AT_ONCE, MOST_TITLE_ROWS = 100_000, 50
NUMBERED_LABELS = ("pod", "container", "namespace", "cluster")  # labels, even if they hold numbers
LABELS = (
    *NUMBERED_LABELS,
    "workload",
    "deployment",
    "series",
    "metric",
    "name",
    "__name__",
    "unit",
)
TIME_HEADING = re.compile("time|date", re.IGNORECASE)
GRAFANA_LABEL = re.compile(r'\b(\w+)="([^"]*)"')  # in a heading, between braces
GOOGLE_LABEL = re.compile(r"\.(pod|container|namespace|cluster)_name:(.*?)(?=\.\w+:|$)")


class CsvError(ValueError):
    """The text is not CSV with this delimiter."""


@dataclass
class CsvLayout:
    """What each column holds."""

    header: list[str]
    time: int
    labels: dict[str, int]
    values: dict[int, dict[str, str]]  # with the labels that the rows above the data give it


def parse_csv(data: bytes, encoding: str) -> UsageTable:
    delimiter, above, first, time = find_table(data, encoding)

    def rows() -> Iterator[Row]:
        """Without a header that comes again, as in files that were joined."""
        skipped = [cells for _, cells in above] + [["```"]]
        for line, cells in islice(split(data, encoding, delimiter), len(above), None):
            if line == first or not is_repeat(cells, skipped):
                yield line, cells

    if (lines := data.count(b"\n")) > MAX_TIMES:  # a quick look, before the slow reading
        check_size(lines, MAX_CELLS, "lines")
        times = {"".join(cells[time : time + 1]) for _, cells in rows()}
        check_size(len(times), MAX_TIMES, "times")
    table = UsageTable([])
    layout = find_layout(above, list(islice(rows(), 300)), time, table)
    table.series = read_rows(rows(), layout)
    return table


def is_repeat(cells: list[str], skipped: list[list[str]]) -> bool:
    return not cells[0][:1].isdigit() and any(
        len(cells) == len(each) and [cell.strip('\ufeff" ') for cell in cells] == each
        for each in skipped
    )


def split(data: bytes, encoding: str, delimiter: str) -> Iterator[Row]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as error:
        raise CsvError(f"line {reader.line_num}: not valid CSV ({error})") from None


def find_table(data: bytes, encoding: str) -> tuple[str, list[Row], int, int]:
    """The delimiter, the rows above the data, the data's first line, and the column of times."""
    for delimiter in "\t;,":
        above: list[Row] = []
        with suppress(CsvError):
            for line, raw in islice(split(data, encoding, delimiter), MOST_TITLE_ROWS):
                check_size(len(raw), MAX_SERIES, "columns")
                cells = [cell.strip() for cell in raw]
                times = [column for column, cell in enumerate(cells[:9]) if readings_of(cell)]
                if (
                    times
                    and len(cells) > 1
                    and (is_data(cells, times[0]) or is_below_header(above, times[0]))
                ):
                    return delimiter, above, line, min(times, key=lambda i: is_amount(cells[i]))
                above.append((line, cells))
    raise ExportError(
        "no row has a time and a usage; separate them by commas, semicolons or tabs, and write "
        "times like 2026-01-31 14:05:00, or as Unix time"
    )


def is_data(cells: list[str], time: int) -> bool:
    return any(is_amount(cell) for column, cell in enumerate(cells) if column != time)


def is_below_header(above: list[Row], time: int) -> bool:
    """The first row of data may have no amount in it."""
    return any(
        TIME_HEADING.search(cell)
        for _, cells in above[-1:]
        for cell in cells[time : time + 1]
        if cells[1:]
    )


def find_layout(above: list[Row], sample: list[Row], time: int, table: UsageTable) -> CsvLayout:
    """The header is the last row above the data, unless that holds units or Google's labels."""
    rows = [cells for _, cells in above if len(cells) > max(time, 1)]
    if rows and is_data(rows[-1], time) and not re.search(r"(?i)time|date|^$|_", rows[-1][time]):
        raise ValueError(not_a_time(above[-1][0], rows[-1][time]))
    units = rows.pop() if rows[1:] and is_second_header(rows[-2], rows[-1], time) else []
    starts = [i for i, cells in enumerate(rows) if cells[0] == "TimeSeries ID"] or [len(rows) - 1]
    header, *label_rows = rows[starts[0] :] or [[""] * len(sample[0][1])]
    titles = [cells for _, cells in above][: len(above) - len(label_rows) - 1 - bool(units)]
    table.title_unit = unit_in(" ".join(chain(*titles)).strip())
    layout = CsvLayout(header, time, {}, {})
    for column, heading in enumerate(header):
        cells = {row[column].strip() for _, row in sample if row[column:]}
        is_text = not any(map(is_amount, cells)) and bool(
            {cell.lower() for cell in cells} - MISSING
        )
        label = label_name(heading)
        if column == time:
            continue
        if label in (LABELS if is_text else NUMBERED_LABELS) and (
            is_text or all(map(str.isdigit, cells - {""}))
        ):
            layout.labels[label] = column
        elif is_text or (column < time and not heading):
            why = (
                "it holds no amounts"
                if is_text
                else "it has no heading, like a column of row numbers"
            )
            table.left_out[heading or f"(column {column + 1})"] = why
        else:
            given = {label_name(row[0]): row[column] for row in label_rows if row[column:]}
            given = {key: value for key, value in given.items() if key in LABELS}
            given |= {"heading": ""} if "pod" in given else {}
            below = "".join(units[column : column + 1])
            unit = (
                {"unit" if unit_in_cell(below) else "metric": below}
                if below.lower() not in MISSING
                else {}
            )
            layout.values[column] = (
                labels_in(heading[:2000] or f"(column {column + 1})") | given | unit
            )
    return layout


def labels_in(heading: str) -> dict[str, str]:
    """The labels that a heading spells out. The rest of it becomes the label `heading`."""
    if found := GOOGLE_LABEL.findall(heading):
        return dict(found) | {"heading": re.split(r"\.\w+:", heading)[0]}
    name, _, inside = heading.partition("{")
    labels = {label_name(key): value for key, value in GRAFANA_LABEL.findall(inside)}
    return labels | {"heading": name} if "pod" in labels else {"heading": heading}


def unit_in_cell(cell: str) -> str | None:
    return unit_in(f"({cell.strip('()[]')})")


def is_second_header(upper: list[str], lower: list[str], time: int) -> bool:
    """A row of units stands under a complete header, and does not name the column of times."""
    is_complete = sum(map(bool, upper)) >= sum(map(bool, lower))
    has_units = any(map(unit_in_cell, lower)) or bool(
        TIME_HEADING.search(upper[time]) and upper[0] != "TimeSeries ID"
    )
    return is_complete and has_units and not TIME_HEADING.search(lower[time])


def read_rows(rows: Iterator[Row], layout: CsvLayout) -> list[Series]:
    """Until the end, a series holds the number of each time's text, in place of the time."""
    found: dict[tuple[str, ...], list[Series]] = {}
    numbers: dict[str, int] = {}
    first_lines, width, cells_read, values = array("i"), len(layout.header), 0, 0
    while chunk := list(islice(rows, CELLS_AT_ONCE // width + 1)):
        groups = defaultdict(list)
        for line, raw in chunk:
            cells = raw if len(raw) == width else fit(line, raw, width)
            if (time := numbers.setdefault(cells[layout.time].strip(), len(numbers))) == len(
                first_lines
            ):
                first_lines.append(line)
            key = tuple([cells[column].strip() for column in layout.labels.values()])
            groups[key].append((line, time, cells))
        check_size(len(numbers), MAX_TIMES, "times")
        check_size(len(found.keys() | groups) * len(layout.values), MAX_SERIES, "series")
        check_size(cells_read := cells_read + len(chunk) * len(layout.values), MAX_CELLS, "cells")
        for key, group in groups.items():
            if key not in found:
                found[key] = new_series(layout, dict(zip(layout.labels, key, strict=True)))
            lines, times, table = zip(*group, strict=True)
            columns, at, where = (
                list(zip(*table, strict=True)),
                array("d", times),
                array("i", lines),
            )
            for series, column in zip(found[key], layout.values, strict=True):
                if any(columns[column]):
                    values += len(lines) - columns[column].count("")
                    series.add(at, columns[column], where)
        check_size(values, MAX_VALUES, "values")
    seconds = read_times(list(numbers), first_lines)
    for series in (everything := list(chain.from_iterable(found.values()))):
        series.times = array("d", [seconds[int(number)] for number in series.times])
    return everything


def new_series(layout: CsvLayout, labels: dict[str, str]) -> list[Series]:
    """In a long file, a heading tells series apart only if several columns hold values."""
    found = []
    for column, own in layout.values.items():
        heading, given = layout.header[column], own | labels
        if sum(bool(layout.header[each]) for each in layout.values) <= 1 and labels.keys() - {
            "unit"
        }:
            del given["heading"]
        unit = unit_in_cell(given["unit"]) if given.get("unit") else unit_in(heading)
        found.append(Series(heading, given, unit))
    return found


def fit(line: int, cells: list[str], width: int) -> list[str]:
    if any(map(str.strip, cells[width:])):
        why = "more cells than the header; with decimal commas, separate by semicolons"
        raise ValueError(f"line {line}: {why}")
    return (cells + [""] * width)[:width]
