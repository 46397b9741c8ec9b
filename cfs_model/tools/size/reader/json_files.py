"""A usage history as Prometheus gives it, in answer to one query_range or to several."""

import json
import re
from array import array
from typing import Any

from cfs_model.tools.size.reader.series import (
    MAX_SERIES,
    MAX_TIMES,
    MAX_VALUES,
    ExportError,
    Series,
    UsageTable,
    check_size,
    label_name,
)

START = re.compile(r'^[ \t\ufeff]*(\[\s*)?\{\s*"\w+"\s*:', re.MULTILINE)
NEXT = re.compile(r'\[?\s{0,80}\{\s*"')
WANTED = "use the output of Prometheus's /api/v1/query_range, or a CSV file"


def parse_json(text: str, start: int) -> UsageTable:
    """Prometheus gives at most 11,000 times at once, so answers may follow one another."""
    check_size(text.count(",") // 2 + text.count("{"), MAX_VALUES, "values")
    check_size(text.count("["), MAX_VALUES, "values")
    check_size(text.count("[") // max(text.count('"values"'), 1), MAX_TIMES + 9, "times")
    decoder, table = json.JSONDecoder(object_hook=as_series, parse_int=float), UsageTable([])
    found: dict[frozenset[tuple[str, str]], Series] = {}
    while begins := NEXT.search(text, start):
        try:
            answer, start = decoder.raw_decode(text, begins.start() + begins[0].index("{"))
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            fix = "was it cut short, or edited?"
            raise ValueError(f"{where}: not valid JSON ({error.msg}); {fix}") from None
        except RecursionError:
            raise ExportError(f"the JSON is nested too deeply; {WANTED}") from None
        for series in series_in(answer, table.cautions):
            if (earlier := found.setdefault(frozenset(series.labels.items()), series)) != series:
                earlier.times += series.times
                earlier.numbers += series.numbers
                earlier.marks += series.marks
        check_size(len(found), MAX_SERIES, "series")
    table.series = list(found.values())
    return table


def as_series(obj: dict[str, Any]) -> Any:
    """Pack each series as soon as it is parsed: as lists, it takes ten times the memory."""
    labels, pairs = obj.get("metric"), obj.get("values")
    if not isinstance(labels, dict) or not isinstance(pairs, list):
        return obj
    series = Series("", {label_name(k): v for k, v in labels.items() if isinstance(v, str)})
    try:
        series.add(array("d", [time for time, _ in pairs]), [str(value) for _, value in pairs])
    except (TypeError, ValueError):
        raise ExportError(f"a series' values are not pairs of time and usage; {WANTED}") from None
    if series.times and not (min(series.times) >= 0 and sum(series.times) < 1e20):
        raise ExportError(f"a series' times are not epoch seconds; {WANTED}")
    if series.times and min(series.times) > 1e11:
        series.times = array("d", [time / 1000 for time in series.times])
    return series


def series_in(answer: Any, cautions: list[str]) -> list[Series]:
    """Of a whole answer, or of the part that jq or promtool leaves."""
    if isinstance(answer, Series):
        return [answer]
    if answer.get("status") == "error" and "errorType" in answer:
        raise ExportError(f"Prometheus rejected the query: {str(answer.get('error'))[:200]!r}")
    data = answer.get("data", answer)
    result = data.get("result") if isinstance(data, dict) else None
    if isinstance(data, dict) and data.get("resultType") in ("vector", "scalar"):
        raise ExportError(f"it holds one moment, from /api/v1/query; {WANTED}")
    if not isinstance(result, list) or not all(isinstance(each, Series) for each in result):
        raise ExportError(f"it is JSON, but not a list of series; {WANTED}")
    if answer.get("warnings") or answer.get("isPartial"):
        cautions.append("Prometheus sent warnings with this answer, so it may be incomplete.")
    return result
