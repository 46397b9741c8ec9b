"""How long `diagnose` and `size` take, as commands."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.evidence.bench_model import seconds

DASHBOARDS = [  # limit, usage, throttled periods, rate, p50, p99 and parallelism
    "700m 250m 2.4% 20 33ms 108ms 2",
    "100m 10m 30% 0.2 80ms 900ms 1",
    "16 6 12% 20000 3ms 60ms 64",
    "2 1900m 85% 400 90ms 2s 8",
    "500m 200m 40% 0.1 5s 20s 4",
]


def timed(arguments):
    command = [sys.executable, "-m", "cfs_model", *arguments.split()]
    return seconds(lambda: subprocess.run(command, capture_output=True), repeat=1)


def diagnoses():
    names = "limit", "usage", "throttled", "rate", "p50", "p99", "parallelism"
    for numbers in DASHBOARDS:
        pairs = zip(names, numbers.split(), strict=True)
        took = timed("diagnose " + " ".join(f"--{name} {value}" for name, value in pairs))
        yield f"diagnose {numbers}", f"{took:.1f} s", took <= 2


def sizes():
    took = timed("size --rate 0.1 --work 5s --threads 4 --p99 60s")
    yield "size, for rare and long HTTP requests (no target)", f"{took:.1f} s", True
    histories = {
        "990 short-lived pods": [(20 * p + i, p) for p in range(990) for i in range(20)],
        "1,000,001 samples, which it refuses": [(i, 0) for i in range(1_000_001)],
    }
    for what, samples in histories.items():
        rows = "".join(f"{1_700_000_000 + 60 * i},web-{pod},0.25\n" for i, pod in samples)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "usage.csv")).write_text(f"time,pod,cores\n{rows}")
            yield f"size, for {what} (no target)", f"{timed(f'size {path}'):.1f} s", True


MEASURES = (diagnoses, sizes)
