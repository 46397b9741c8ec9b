"""The box for a dashboard's numbers: `cfs-model diagnose`, and the way on to the playground."""

import math
import re
from typing import Any

from cfs_model.client.arguments import ArgumentError
from cfs_model.course.figures.playground.setting import FIELDS
from cfs_model.course.figures.scenes.diagnosis_map import lit
from cfs_model.tools.cli.progress import Progress, silent
from cfs_model.tools.diagnose.command import NUMBERS
from cfs_model.tools.diagnose.diagnosis import diagnose
from cfs_model.tools.diagnose.report import Diagnosis, details

# The example of the command's manual: one recorded run of a service in Go.
EXAMPLE = {each.option: each.example for each in NUMBERS} | {"pressure": "", "pod-throttled": ""}


def read_fields(progress: Progress = silent, **fields: str) -> Diagnosis:
    given: dict[str, Any] = {}
    for each in NUMBERS:
        try:
            given[each.argument] = each.read(text) if (text := fields[each.option]) else None
        except ValueError as error:
            raise ValueError(f"{each.label}: {error}") from None
    try:
        return diagnose(**given, progress=progress)
    except ArgumentError as error:
        label = next(each.label for each in NUMBERS if each.argument == error.argument)
        raise ValueError(f"“{label}” {error.problem}.") from None


def picture(found: Diagnosis) -> dict[str, Any]:
    signs = {key: s._replace(reading=with_labels(s.reading)) for key, s in found.signs.items()}
    advice = with_labels("\n\n".join(details(found)))
    return lit(signs) | {"advice": advice, "playground": link_to(found)}


def with_labels(text: str) -> str:
    """The page has fields where the command has options."""
    labels = {f"--{each.option}": f"“{each.label}”" for each in NUMBERS}
    return re.sub(r"--[\w-]+", lambda option: labels[option[0]], re.sub(r" \(--.*?\)", "", text))


def link_to(found: Diagnosis) -> str | None:
    """The closest service, beside itself with no limit, as nearly as the playground allows."""
    if not (found.matches and found.observed):
        return None
    service, limit = found.matches[0].service, found.observed.limit
    numbers = {
        "request": min(math.ceil(service.usage), limit),
        "limit": limit,
        "threads": 1000,
        "parallelism": service.parallelism,
        "work": service.work_ms,
        "wait": service.wait_ms + found.matches[0].extra_wait_ms,
        "rate": service.rate,
        "clump": service.clump,
        "cpus": max(8, service.parallelism, math.ceil(limit / 1000)),
    }
    if service.gc_ms:
        numbers |= {
            "gc": service.gc_ms,
            "gc-every": service.gc_every_ms,
            "gc-threads": service.gc_threads,
        }
    texts = {"load": "traffic", "gc-kind": "stop" if service.stop_the_world else "concurrent"}
    for field in (field for field in FIELDS if field.key in numbers and field.kind):
        value = numbers[field.key]
        value = round(value) if field.kind and field.kind.whole else float(f"{value:.3g}")
        texts[field.key] = field.write(min(max(value, field.least), field.most))
    return "&".join(f"{key}={text}" for key, text in texts.items()) + "&vs.limit=none"
