"""The options and the output of `cfs-model worksheet` and `cfs-model lab`."""

import argparse
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from cfs_model.client.text import one_line
from cfs_model.course.classroom.chapters import copy_chapters, destination
from cfs_model.course.classroom.exams import exam_files
from cfs_model.course.classroom.sheets import write_all
from cfs_model.course.classroom.worksheets import worksheet_files
from cfs_model.tools.cli.arguments import Commands
from cfs_model.tools.cli.text import listed

WITHOUT_DRILLS, MAX_COPIES = (15, 20, 21), 500


def add_command(commands: Commands) -> None:
    sheets = commands.add_parser("worksheet", help="write printable drills or an exam, with a key")
    sheets.add_argument("--chapters", type=chapter_list, help="like 4,5,9 or 1-19")
    sheets.add_argument("--exam", action="store_true", help="incidents to diagnose, with points")
    sheets.add_argument("--copies", type=int, default=1, help="how many different sheets (1)")
    sheets.add_argument("--seed", type=int, default=0, help="the same seed, the same sheets (0)")
    sheets.add_argument("--out", type=Path, required=True, metavar="DIR", help="never overwritten")
    sheets.add_argument("--short-key", action="store_true", help="a key with only the answers")
    sheets.set_defaults(run=run_worksheet)

    lab = commands.add_parser("lab", help="copy the chapters to a folder, and open JupyterLab")
    lab.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="(cfs-course)")
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.add_argument("--without-solutions", action="store_true", help="strip the folded solutions")
    lab.add_argument("--jupyter", default="", metavar="OPTIONS", help="like --jupyter=--port=9000")
    lab.set_defaults(run=run_lab)


def run_worksheet(args: argparse.Namespace) -> int:
    if not 1 <= args.copies <= MAX_COPIES:
        raise ValueError(f"copies must be from 1 to {MAX_COPIES}, not {args.copies}")
    if not (args.chapters or args.exam):
        raise ValueError("give --chapters, like 4,5,9, or --exam")
    draw = exam_files if args.exam else worksheet_files
    files = draw(args.chapters or range(100), args.copies, args.seed, args.short_key)
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that it can clean up
    try:
        write_all(args.out, files)
    finally:
        signal.signal(signal.SIGTERM, before)
    secret = listed([name for name in files if name.startswith(("key", "questions"))])
    print(
        f"Wrote {args.copies} numbered sheets to {one_line(args.out)}; print-all.html holds them "
        "all."
    )
    print(f"Keep {secret} to yourself: they hold the answers.")
    return 0


def run_lab(args: argparse.Namespace) -> int:
    args.folder = destination(args.folder)
    copies = copy_chapters(args.folder, solutions=not args.without_solutions)
    results = {
        path: written
        for path, written in copies
        if path.parent == args.folder and path.name[0].isdigit()
    }
    for path in [path for path, written in results.items() if not written]:
        print(f"Kept your {one_line(path)}, as it was.")
    print(f"Copied {sum(results.values())} notebooks to {one_line(args.folder)}.", flush=True)
    if not args.no_launch:
        os.chdir(args.folder)
        os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *shlex.split(args.jupyter)])
    return 0


def chapter_list(text: str) -> list[int]:
    """Chapters as people type them. A range skips the chapters that have no drills.

    >>> chapter_list("4, 5,9-11"), chapter_list("14-17")
    ([4, 5, 9, 10, 11], [14, 16, 17])
    """
    parts = [re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", part) for part in text.replace(",", " ").split()]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else [] for part in parts]
    if not spans or not all(spans):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list like 4,5,9 or 1-6")
    return [n for span in spans for n in span if n not in WITHOUT_DRILLS or len(span) == 1]
