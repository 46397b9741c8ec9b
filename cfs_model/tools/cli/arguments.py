"""From a command line to an exit status."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias, TypeVar

from cfs_model.client.arguments import ArgumentError
from cfs_model.client.text import one_line
from cfs_model.tools.cli.amounts import Unit

T = TypeVar("T")
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def amount_in(unit: Unit) -> Callable[[str], float]:
    """The `type` of an option such as --p99 100ms."""
    return read_with(unit.read)


def read_with(reader: Callable[[str], T]) -> Callable[[str], T]:
    """The `type` of an option, from a function whose ValueError says what to write."""

    def read(text: str) -> T:
        try:
            return reader(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{text!r} cannot be read. {error}") from None

    return read


def run(parser: argparse.ArgumentParser, argv: Sequence[str]) -> int:
    """Call the `run` function that the subcommand has set. An error ends as one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = run_subcommand(parser.parse_args(argv))
        print(end="", flush=True)  # so that a failure to write is seen here
        return status
    except BrokenPipeError:  # as in `cfs-model explain ... | head`
        return 141
    except (ValueError, OSError, MemoryError) as error:
        with suppress(OSError):
            print(one_line(f"cfs-model: {str(error) or 'out of memory'}"), file=sys.stderr)
        return 2
    finally:
        drop_broken_streams()


def run_subcommand(args: argparse.Namespace) -> int:
    """If a function rejects its argument `p99_ms`, the message names the option --p99."""
    try:
        return int(args.run(args))
    except ArgumentError as error:
        if (option := error.argument.removesuffix("_ms").removesuffix("_limits")) in args:
            raise ArgumentError(f"--{option.replace('_', '-')}", error.problem) from None
        raise


def drop_broken_streams() -> None:
    """Python flushes both streams as it exits, and complains if it cannot."""
    for name in "stdout", "stderr":
        try:
            if stream := getattr(sys, name):
                stream.flush()
        except OSError:
            setattr(sys, name, None)
