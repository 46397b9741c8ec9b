"""The subcommands of `cfs-model`. Each brings its own options, from its own folder."""

import argparse

from cfs_model import __version__
from cfs_model.tools.diagnose import command as diagnose
from cfs_model.tools.explain import command as explain
from cfs_model.tools.measure import command as measure
from cfs_model.tools.size import command as size
from cfs_model.tools.size.usage_report import UsageAdvice


def draw_usage(advice: UsageAdvice, file_format: str) -> bytes:
    from cfs_model.course.figures.usage_chart import usage_chart

    return usage_chart(advice, file_format)


def parser(subcommand: str = "") -> argparse.ArgumentParser:
    """The course takes a while to import, so the four tools' own subcommands start without it."""
    top = argparse.ArgumentParser(
        prog="cfs-model", description="Tools from a course on Kubernetes CPU."
    )
    top.add_argument("--version", action="version", version=f"cfs-model {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    explain.add_command(commands)
    diagnose.add_command(commands)
    size.add_command(commands, draw_usage)
    measure.add_command(commands)
    if subcommand not in commands.choices:
        from cfs_model.course.classroom import command as classroom

        classroom.add_command(commands)
    return top
