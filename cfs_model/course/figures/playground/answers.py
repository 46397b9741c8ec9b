"""What the playground's script asks for, as plain data."""

import re
from dataclasses import asdict
from typing import Any

from cfs_model.course.figures.playground import words
from cfs_model.course.figures.playground.cause import SECTIONS, cause_of
from cfs_model.course.figures.playground.copies import as_python, as_yaml
from cfs_model.course.figures.playground.offer import offer
from cfs_model.course.figures.playground.picture import scene_of, windows_of
from cfs_model.course.figures.playground.runs import figures
from cfs_model.course.figures.playground.setting import FIELDS, Setting, read_link, write_link
from cfs_model.tools.size.latency_trials import SEEDS

Data = dict[str, Any]
LAST_STEP = SEEDS + 1
PRESETS = {
    "A typical Java service": (
        "load=traffic&request=500m&limit=1&threads=200&work=4ms&wait=40ms&rate=50&parallelism=8"
        "&gc=300ms&gc-every=5s&gc-threads=4&gc-kind=stop&vs.limit=none"
    ),
    "A typical Go service": (
        "load=traffic&request=250m&limit=700m&threads=1000&work=4ms&wait=20ms&rate=50"
        "&parallelism=2&gc=250ms&gc-every=8s&vs.limit=none"
    ),
    "A typical Node.js service": (
        "load=traffic&request=200m&limit=350m&threads=1000&work=5ms&wait=10ms&rate=25&clump=4"
        "&parallelism=1&gc=30ms&gc-every=5s&gc-threads=1&gc-kind=stop&vs.limit=none"
    ),
    "A typical Python service": (
        "load=traffic&request=200m&limit=300m&threads=8&work=9ms&wait=50ms&rate=20&parallelism=1"
        "&vs.limit=none"
    ),
    "A task of 20 ms takes 108 ms (chapter 5)": "load=periodic",
    "Throttled at 20% of its limit (chapter 6)": (
        "load=traffic&request=50m&limit=500m&work=10ms&rate=10&clump=12&cpus=4"
    ),
    "An agent that uses 4m, and is throttled (chapter 6)": (
        "load=periodic&request=50m&limit=80m&threads=1&work=40ms&every=10s&cpus=4"
    ),
    "32 threads under a limit of 4 (chapter 6)": (
        "load=periodic&limit=4&threads=32&work=20ms&every=1s&cpus=32&vs.threads=4&vs.work=160ms"
    ),
    "Slow, and never throttled (chapter 12)": (
        "load=traffic&request=50m&limit=2&work=10ms&rate=95&cpus=4&neighbours=1"
        "&their-request=2&their-threads=8"
    ),
    "Too few threads (chapter 12)": (
        "load=traffic&request=1&limit=2&threads=1&work=10ms&rate=85&cpus=4"
    ),
    "One thread beside many, on Linux 7.3 (chapter 4)": (
        "load=busy&request=1&limit=none&threads=1&cpus=6&neighbours=1&linux=7.3&vs.linux=6.12"
    ),
}


def play(link: str, step: int | None = None) -> Data:
    """Ask for step 1, 2 and so on while `more` is true. Without a step, all comes at once.

    Traffic takes a while, so each step adds a seed, and the last one finds the cause.
    """
    settings = read_link(link)
    slow = any(s.load == "traffic" for s in settings)
    reached = step if step and slow else LAST_STEP
    views = [view(s, reached, s.target or settings[0].target) for s in settings]
    if step in (None, 1):
        for each, s, window in zip(views, settings, windows_of(settings), strict=True):
            each["scene"] = scene_of(s, window)
    return {"link": write_link(*settings), "views": views, "more": reached < LAST_STEP}


def view(s: Setting, step: int, target: float | None) -> Data:
    runs = [figures(s, seed) for seed in range(min(step, SEEDS))]
    found: Data = {
        "fields": s.texts,
        "description": words.description(s),
        "figures": words.summary(runs),
        "method": words.method(s),
        "copies": {"YAML": as_yaml(s), "Python": as_python(s)},
        "sentence": f"Still working: these figures are from {len(runs)} of {SEEDS} runs.",
    }
    if step < LAST_STEP:
        return found
    cause = cause_of(s)
    page, heading = SECTIONS[cause.section]
    anchor = re.sub(r"\W+", "-", heading.lower())
    return found | {
        "cause": cause.name,
        "sentence": cause.sentence,
        "cautions": list(words.cautions(s, runs, target)),
        "section": {
            "title": f"Chapter {int(page[:2])}: {heading}",
            "address": f"notebooks/{page}.html#{anchor}",
        },
    }


def size(link: str) -> Data:
    return offer(read_link(link)[0])


def opening(link: str, with_presets: bool) -> Data:
    """All that the playground needs before it can ask. `ready` holds answers to show at once."""
    presets = {title: write_link(*read_link(preset)) for title, preset in PRESETS.items()}
    links = [link, *presets.values()] if with_presets else [link]
    return {
        "fields": [{k: v for k, v in asdict(each).items() if k != "kind"} for each in FIELDS],
        "presets": presets,
        "ready": list({answer["link"]: answer for answer in map(play, links)}.values()),
    }
