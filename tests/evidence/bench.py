"""`make bench`: every target, side by side in one run. book/evidence.md has the figures."""

import platform
import sys

from tests.evidence import bench_book, bench_cluster, bench_model, bench_page, bench_tools


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    missed = 0
    modules = bench_cluster, bench_model, bench_tools, bench_book, bench_page
    for measure in (measure for module in modules for measure in module.MEASURES):
        if sys.argv[1:] in ([], [measure.__name__]):
            for what, figure, met in measure():
                print(f"{'met   ' if met else 'MISSED'} {what}: {figure}", flush=True)
                missed += not met
    print(f"\nTargets missed: {missed}.")


if __name__ == "__main__":
    main()
