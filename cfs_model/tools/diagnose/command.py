"""The options and the output of `cfs-model diagnose` and `cfs-model cpu-stat`."""

import argparse
import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cfs_model.tools.cli import amounts
from cfs_model.tools.cli.amounts import COUNT, CPUS, RATE, SECONDS, TIME_WITH_UNIT, Unit
from cfs_model.tools.cli.arguments import Commands, amount_in, read_with
from cfs_model.tools.cli.files import read_input
from cfs_model.tools.cli.progress import ProgressLine
from cfs_model.tools.diagnose.dashboard import BOUNDS
from cfs_model.tools.diagnose.diagnosis import diagnose
from cfs_model.tools.diagnose.readings import read_cpu_stat

CPU = replace(amounts.CPU, whole=False)  # Prometheus gives many decimals
PER_SECOND = Unit({"": 1, "s": 1, "s/s": 1, "/s": 1, "ms": 0.001, "ms/s": 0.001}, "", "0.021")


def read_limit(text: str) -> float:
    return math.inf if text.strip().lower() in ("none", "max") else CPU.read(text, *BOUNDS["limit"])


def read_limits(text: str) -> list[float]:
    return [read_limit(word) for word in text.replace(",", " ").split()]


def read_percent(text: str) -> float:
    """A dashboard may show 0.5 for a half, or for half a percent."""
    percent = amounts.PERCENT.read(text, 0, 100)
    if 0 < percent <= 1 and text.strip()[-1] in "0123456789.":
        raise ValueError(
            f"Add a percent sign. Write {percent:g}% if your dashboard shows percentages, or "
            f"{100 * percent:g}% if it shows ratios from 0 to 1."
        )
    return percent


class Number(NamedTuple):
    """An option of the command, which is also a field in the page."""

    option: str
    argument: str  # of `diagnose`
    read: Callable[[str], object]
    example: str
    label: str


NUMBERS = (
    Number("limit", "limit", read_limit, "700m", "CPU limit"),
    Number("usage", "usage", lambda text: CPU.read(text, *BOUNDS["usage"]), "250m", "CPU usage"),
    Number("throttled", "throttled", read_percent, "2.4%", "Throttled periods"),
    Number(
        "throttled-seconds",
        "throttled_seconds",
        PER_SECOND.read,
        "0.021",
        "Throttled seconds per second",
    ),
    Number("rate", "rate", RATE.read, "20", "HTTP requests per second"),
    Number("p50", "p50_ms", TIME_WITH_UNIT.read, "33ms", "p50 latency"),
    Number("p99", "p99_ms", TIME_WITH_UNIT.read, "108ms", "p99 latency"),
    Number(
        "parallelism",
        "parallelism",
        lambda text: int(CPUS.read(text)),
        "2",
        "CPUs that the runtime can use at once",
    ),
    Number("pressure", "pressure", read_percent, "3%", "CPU pressure"),
    Number(
        "pod-throttled", "pod_throttled", read_percent, "0%", "Throttled periods of the whole pod"
    ),
    Number("try", "try_limits", read_limits, "1000m,none", "Limits to try"),
)


def add_command(commands: Commands) -> None:
    numbers = commands.add_parser(
        "diagnose",
        help="from a dashboard: does the CPU limit hurt p99, and what would another limit give?",
        description="Give the numbers that you have. Each is for one pod.",
    )
    for each in NUMBERS:
        words = f"{each.label}, like {each.example}".replace("%", "%%")
        numbers.add_argument(f"--{each.option}", type=read_with(each.read), help=words)
    numbers.set_defaults(run=run_diagnose)
    cpu_stat = commands.add_parser("cpu-stat", help="explain the counters in a cgroup's cpu.stat")
    cpu_stat.add_argument("file", metavar="FILE", help="one reading or more; - is standard input")
    cpu_stat.add_argument("--threads", type=amount_in(COUNT), help="threads that can run at once")
    cpu_stat.add_argument(
        "--seconds",
        type=amount_in(SECONDS),
        help="between the readings, if they have no timestamps",
    )
    cpu_stat.set_defaults(run=run_cpu_stat)
    for parser in numbers, cpu_stat:
        parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run_diagnose(args: argparse.Namespace) -> int:
    given = {each.argument: getattr(args, each.option.replace("-", "_")) for each in NUMBERS}
    if all(value is None for value in given.values()):
        raise ValueError("give some of your dashboard's numbers; see cfs-model diagnose --help")
    with ProgressLine() as progress:
        found = diagnose(**given, progress=progress)
    print(json.dumps(found.data, indent=2) if args.json else found)
    return 0


def run_cpu_stat(args: argparse.Namespace) -> int:
    data = read_input(args.file)
    try:
        stat = read_cpu_stat(data, threads=args.threads, seconds=args.seconds)
    except ValueError as error:
        raise ValueError(
            f"{'standard input' if args.file == '-' else args.file}: {error}"
        ) from None
    print(json.dumps(stat.data, indent=2) if args.json else stat)
    return 0
