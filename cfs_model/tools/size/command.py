"""The options and the output of `cfs-model size`."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from cfs_model.client.arguments import ArgumentError, check_count, check_number
from cfs_model.client.loads import Periodic
from cfs_model.tools.cli.amounts import TIME_WITH_UNIT
from cfs_model.tools.cli.arguments import Commands, amount_in
from cfs_model.tools.cli.files import write_whole
from cfs_model.tools.cli.text import shortened
from cfs_model.tools.size.for_latency import size_for_latency
from cfs_model.tools.size.from_usage import QUERY, size_from_usage
from cfs_model.tools.size.reader.series import ExportError
from cfs_model.tools.size.reader.usage import read_stream
from cfs_model.tools.size.usage_report import UsageAdvice

NEEDED, OPTIONAL = ("rate", "work", "threads", "p99"), ("cpus", "clump", "linux", "parallelism")
RUNTIME = "wait", "gc", "gc_every", "gc_threads", "stop_the_world"
HOW_TO_EXPORT = f"""\
This query gives a history of CPU usage. Put in your namespace. Export the
result from Grafana as CSV, or save the JSON from Prometheus's query_range,
with step=5m. Prometheus rejects a step below 110s for two weeks.

{QUERY}"""


def add_command(commands: Commands, draw: Callable[[UsageAdvice, str], bytes]) -> None:
    """`draw` makes the file for --plot. It comes from the course, which has the plots."""
    size = commands.add_parser(
        "size",
        help="recommend a CPU request, from a history of CPU usage or for a target latency",
        epilog=f"{HOW_TO_EXPORT}\n\n"
        "Exit status: 1 if nothing meets the target; 2 if input is unreadable or ambiguous.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    usage = size.add_argument_group("from a history")
    usage.add_argument("file", nargs="?", metavar="FILE", help="CSV or JSON; - is standard input")
    usage.add_argument(
        "--unit",
        help="for numbers with no unit: cores, millicores, microcores, nanocores, 'percent of 4'",
    )
    usage.add_argument(
        "--pods",
        action="append",
        metavar="NAME",
        help="use only the series that match, like 'web-*'",
    )
    usage.add_argument(
        "--plot", type=picture_path, metavar="FILE", help="a chart: .png, .svg or .pdf"
    )
    latency = size.add_argument_group("for a target latency")
    latency.add_argument("--rate", type=float, help="HTTP requests per second, for one pod")
    latency.add_argument(
        "--work", type=amount_in(TIME_WITH_UNIT), help="average CPU time per HTTP request, like 8ms"
    )
    latency.add_argument(
        "--threads", type=int, help="HTTP requests that the pod can handle at once"
    )
    latency.add_argument(
        "--p99", type=amount_in(TIME_WITH_UNIT), help="the target latency, like 100ms"
    )
    latency.add_argument("--cpus", type=int, help="the node's CPUs (default: 8)")
    latency.add_argument("--clump", type=int, help="HTTP requests in each burst (default: 1)")
    latency.add_argument("--linux", metavar="VERSION", help="the node's kernel (default: 6.12)")
    for option, words in {
        "--wait": "time that each HTTP request waits without a CPU, like 20ms",
        "--gc": "CPU time of one GC burst, on all its threads together, like 150ms",
        "--gc-every": "time between GC bursts, like 10s",
    }.items():
        latency.add_argument(option, type=amount_in(TIME_WITH_UNIT), help=words)
    latency.add_argument("--gc-threads", type=int, help="threads that share a burst (default: 2)")
    latency.add_argument(
        "--stop-the-world", action="store_const", const=True, help="GC pauses the HTTP requests"
    )
    latency.add_argument("--parallelism", type=int, help="CPUs that the runtime can use at once")
    size.add_argument("--json", action="store_true", help="print the result as JSON")
    size.set_defaults(run=run_size, draw=draw)


def picture_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError(f"{text!r} must end in .png, .svg or .pdf")
    return Path(text)


def run_size(args: argparse.Namespace) -> int:
    def given(*names: str) -> list[str]:
        return [name for name in names if getattr(args, name) is not None]

    if args.file is not None:
        if extra := given(*NEEDED, *OPTIONAL, *RUNTIME):
            option = extra[0].replace("_", "-")
            raise ValueError(f"--{option} is for a target latency; give that or a FILE, not both")
        return run_usage(args)
    if not given(*NEEDED):
        print(HOW_TO_EXPORT, end="\n\n", file=sys.stderr)
        raise ValueError("give a FILE of usage, or --rate, --work, --threads and --p99")
    if extra := given("unit", "pods", "plot"):
        raise ValueError(f"--{extra[0]} is for a FILE of usage, and not for a target latency")
    if missing := [f"--{name}" for name in NEEDED if not given(name)]:
        raise ValueError(f"a target latency also needs {' and '.join(missing)}")
    options = {name: getattr(args, name) for name in given(*OPTIONAL)}
    if given(*RUNTIME[1:]):
        options |= {"background": collector(args), "stop_the_world": bool(args.stop_the_world)}
    advice = size_for_latency(
        args.rate, args.work, args.threads, args.p99, wait_ms=args.wait or 0, **options
    )
    print(json.dumps(advice.data, indent=2) if args.json else advice, flush=True)
    return 0 if advice.ok else 1


def collector(args: argparse.Namespace) -> Periodic:
    if args.gc is None or args.gc_every is None:
        raise ValueError("GC bursts need both --gc and --gc-every")
    threads = 2 if args.gc_threads is None else args.gc_threads
    check_count("gc_threads", threads, most=1000)
    check_number("gc_every", args.gc_every, least=10)
    return Periodic(threads, args.gc / threads, args.gc_every)


def run_usage(args: argparse.Namespace) -> int:
    is_piped = args.file == "-"
    if is_piped and sys.stdin is None:
        raise ValueError("standard input is closed")
    try:
        advice = size_from_usage(
            read_stream(sys.stdin.buffer) if is_piped else Path(args.file),
            args.unit,
            pods=args.pods,
        )
    except ArgumentError:
        raise  # it is about an option, and not about the file
    except ValueError as error:
        if isinstance(error, ExportError):
            print(HOW_TO_EXPORT, end="\n\n", file=sys.stderr)
        raise ValueError(
            f"{'standard input' if is_piped else shortened(args.file)}: {error}"
        ) from None
    if args.plot:
        write_whole(args.plot, args.draw(advice, args.plot.suffix[1:].lower()))
    print(json.dumps(advice.data, indent=2) if args.json else advice, flush=True)
    return 0
