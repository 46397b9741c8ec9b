"""The command `cfs-model`. Each subcommand imports what it needs, when it needs it."""

import argparse
import io
import json
import os
import re
import shlex
import sys
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cfs_model import __version__
from cfs_model.cli_size import add_size
from cfs_model.inputs.errors import one_line
from cfs_model.inputs.manifests import read, read_bytes
from cfs_model.inputs.syntax import MAX_BYTES

CAPSTONE = 15


def read_input(name: str) -> bytes:
    if name != "-":
        return read_bytes(name)
    if sys.stdin is None:
        raise ValueError("standard input is closed; pipe something in, or name a file")
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def printable(text: object) -> str:
    """A name from a manifest must not be able to steer the terminal."""
    return "\n".join(map(one_line, str(text).split("\n")))


def run_explain(args: argparse.Namespace) -> int:
    from cfs_model.explain.report import report_on
    from cfs_model.progress import ProgressLine

    objects = []
    for name in args.files:
        with warnings.catch_warnings(record=True, action="always") as doubts:
            objects += read(read_input(name), "standard input" if name == "-" else name)
        for doubt in doubts or []:
            print(printable(f"warning: {doubt.message}"), file=sys.stderr)
    with ProgressLine() as progress:
        report = report_on(objects, args.namespace, args.kubernetes, progress)
    print(json.dumps(report.data, indent=2) if args.json else printable(report))
    return {"fine": 0, "wrong": 1, "not checked": 3 if args.strict else 0}[report.verdict]


def run_cpu_stat(args: argparse.Namespace) -> int:
    from cfs_model.advice.throttling import read_cpu_stat

    data = read_input(args.file)
    try:
        paragraphs = str(read_cpu_stat(data)).split("\n\n")
    except ValueError as error:
        raise ValueError(
            f"{'standard input' if args.file == '-' else args.file}: {error}"
        ) from None
    print("\n\n".join(textwrap.fill(text, 78, break_on_hyphens=False) for text in paragraphs))
    return 0


def run_measure(args: argparse.Namespace) -> int:
    from cfs_model.advice.measuring.report import why_not
    from cfs_model.advice.measuring.run import measure

    found = measure(args.workers, args.seconds)
    print(found.as_json() if args.json else printable(found))
    if args.json and not found.limit:
        print(printable(why_not(found, "measure --json")), file=sys.stderr)
    return 0 if found.limit else 3


def run_worksheet(args: argparse.Namespace) -> int:
    from cfs_model.course.drills.worksheets import write_worksheets

    write_worksheets(args.chapters, args.copies, args.seed, args.out, args.short_key)
    folder = one_line(args.out)
    print(f"Wrote {args.copies} numbered sheets to {folder}; print-all.html holds them all.")
    print("Keep key.html, key.csv and questions.gift to yourself: they hold the answers.")
    return 0


def run_lab(args: argparse.Namespace) -> int:
    from cfs_model.lab import copy_chapters, destination

    args.folder = destination(args.folder)
    results = dict(copy_chapters(args.folder, solutions=not args.without_solutions))
    for path in [path for path, written in results.items() if not written]:
        print(f"Kept your {one_line(path)}, as it was.")
    print(f"Copied {sum(results.values())} chapters to {one_line(args.folder)}.", flush=True)
    if not args.no_launch:
        os.chdir(args.folder)
        os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *shlex.split(args.jupyter)])
    return 0


def chapter_list(text: str) -> list[int]:
    """Chapters as people type them. A range skips the capstone, which has no drills.

    >>> chapter_list("4, 5,9-11"), chapter_list("14-17")
    ([4, 5, 9, 10, 11], [14, 16, 17])
    """
    parts = [re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", part) for part in text.replace(",", " ").split()]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else [] for part in parts]
    if not spans or not all(spans):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list like 4,5,9 or 1-6")
    return [n for span in spans for n in span if n != CAPSTONE or len(span) == 1]


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="cfs-model", description="Tools from a course on Kubernetes CPU."
    )
    top.add_argument("--version", action="version", version=f"cfs-model {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    explain = commands.add_parser(
        "explain",
        help="report what Kubernetes would make of some manifests",
        epilog="Exit status: 0 if all is fine; 1 if anything is refused, Pending or stuck; 2 if "
        "input is unreadable. If nothing is wrong but something was not checked, it is 3 with "
        "--strict, and 0 without.",
    )
    explain.add_argument(
        "files", nargs="+", metavar="FILE", help="YAML or JSON; - is standard input"
    )
    explain.add_argument("-n", "--namespace", help="for objects that name none (default)")
    explain.add_argument(
        "--kubernetes", metavar="VERSION", help="like 1.36 (that of the Nodes given, or else 1.34)"
    )
    explain.add_argument("--strict", action="store_true", help="exit with 3 if not all was checked")
    explain.add_argument("--json", action="store_true", help="print the report as JSON")
    explain.set_defaults(run=run_explain)

    cpu_stat = commands.add_parser("cpu-stat", help="say what a cgroup's cpu.stat shows")
    cpu_stat.add_argument("file", metavar="FILE", help="one reading or more; - is standard input")
    cpu_stat.set_defaults(run=run_cpu_stat)

    add_size(commands)

    measure = commands.add_parser(
        "measure",
        help="spin under this process's own CPU limit, and compare the pauses with the model",
        epilog="With no limit in sight, nothing is run, and the exit status is 3.",
    )
    measure.add_argument("--workers", type=int, help="busy processes (enough to pass the limit)")
    measure.add_argument("--seconds", type=float, default=2, help="from 0.5 to 5 (2)")
    measure.add_argument("--json", action="store_true", help="print the result for chapter 16")
    measure.set_defaults(run=run_measure)

    sheets = commands.add_parser(
        "worksheet", help="write printable drills, their key, and a GIFT file"
    )
    sheets.add_argument("--chapters", type=chapter_list, required=True, help="like 4,5,9 or 1-18")
    sheets.add_argument("--copies", type=int, default=1, help="how many different sheets (1)")
    sheets.add_argument("--seed", type=int, default=0, help="the same seed, the same sheets (0)")
    sheets.add_argument("--out", type=Path, required=True, metavar="DIR", help="never overwritten")
    sheets.add_argument("--short-key", action="store_true", help="a key without the working")
    sheets.set_defaults(run=run_worksheet)

    lab = commands.add_parser("lab", help="copy the chapters to a folder, and open JupyterLab")
    lab.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="(cfs-course)")
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.add_argument("--without-solutions", action="store_true", help="strip the folded solutions")
    lab.add_argument("--jupyter", default="", metavar="OPTIONS", help="like --jupyter=--port=9000")
    lab.set_defaults(run=run_lab)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = parser().parse_args(argv)
        status = int(args.run(args))
        print(end="", flush=True)  # so that a failure to write is seen here
        return status
    except BrokenPipeError:  # as in `cfs-model explain ... | head`
        return 141
    except KeyboardInterrupt:
        return 130
    except (ValueError, OSError, MemoryError) as error:
        with suppress(OSError):
            print(one_line(f"cfs-model: {str(error) or 'out of memory'}"), file=sys.stderr)
        return 2
    finally:
        drop_broken_streams()


def drop_broken_streams() -> None:
    """Python flushes both streams as it exits, and complains if it cannot."""
    for name in "stdout", "stderr":
        try:
            if stream := getattr(sys, name):
                stream.flush()
        except OSError:
            setattr(sys, name, None)
