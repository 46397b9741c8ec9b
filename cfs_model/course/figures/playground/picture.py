"""Which part of a run the playground shows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from cfs_model.client.loads import Traffic
from cfs_model.course.figures.playground.runs import APP, figures, load_of, run, without_limit
from cfs_model.course.figures.playground.setting import Setting
from cfs_model.course.figures.scenes.budget import Window, budget_scene
from cfs_model.rules.kubelet.translation import PERIOD_US

LENGTHS = (130, 250, 500, 1000, 2500, 5000, 10_000, 30_000)  # few, so that the axis seldom moves
PERIOD_MS = PERIOD_US / 1000
MOST_JOBS = 1500  # in one picture


def window_of(s: Setting) -> Window:
    """From the start of a period to the end of a slow job."""
    if s.load == "busy":
        return Window(0, 300, None)
    load, latencies = load_of(s, 0), figures(s, 0).first_latencies
    job = latencies.index(max(latencies)) if latencies and s.load == "traffic" else 0
    arrival = load.arrivals_ms[job] if isinstance(load, Traffic) else 0
    start = 0 if s.gc and arrival < 2000 else arrival // PERIOD_MS * PERIOD_MS  # GC starts at 0
    needed = arrival - start + 1.15 * latencies[job] if latencies else 500
    per_ms = s.rate / 1000 if s.load == "traffic" else 1 / s.every
    lengths = [LENGTHS[0], *(ms for ms in LENGTHS[1:] if ms * per_ms <= MOST_JOBS)]
    length = next((ms for ms in lengths if ms >= needed), lengths[-1])
    return Window(start, length, job if latencies else None)


def windows_of(settings: Sequence[Setting]) -> list[Window]:
    """Settings side by side share an axis. If their jobs are the same, they show the same one."""
    windows = [window_of(s) for s in settings]
    longest = max(windows, key=lambda window: window.length_ms)
    if len({(s.load, s.work, s.rate, s.clump, s.every) for s in settings}) == 1:
        return [longest] * len(settings)
    return [window._replace(length_ms=longest.length_ms) for window in windows]


@lru_cache(maxsize=4)
def scene_of(s: Setting, window: Window) -> dict[str, Any]:
    load, seconds = load_of(s, 0), (window.start_ms + window.length_ms) / 1000
    limited, unlimited = (run(each, load, seconds).timeline for each in (s, without_limit(s)))
    return budget_scene(limited, unlimited, APP, window)
