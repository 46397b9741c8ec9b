"""The command `cfs-model`."""

import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:  # the imports take long enough for a Ctrl-C to arrive
        from cfs_model.subcommands import parser
        from cfs_model.tools.cli.arguments import run

        return run(parser(*words[:1]), words)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
