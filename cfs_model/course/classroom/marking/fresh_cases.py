"""New test cases for each coding exercise, drawn from the instructor's seed.

Each function gives the arguments of one call, or for the project a piece of code. No case has a
tie or a rounding that the exercise's text leaves open.
"""

from collections.abc import Callable
from typing import Any

from cfs_model.course.exercises.drills.problem import Dice

Arguments = tuple[Any, ...]


def several(d: Dice, draw: Callable[[], Any], least: int = 1, most: int = 4) -> list[Any]:
    return [draw() for _ in range(d.step(least, most))]


def cpu(d: Dice) -> int:
    return d.step(50, 2000, 50)


def container(d: Dice) -> Arguments:
    request = cpu(d)
    return d.pick(request, request, 0, None), d.pick(request + cpu(d), None)


def cpu_max(d: Dice) -> Arguments:
    period = d.pick(10_000, 50_000, 100_000)
    return (f"{d.pick('max', *range(period // 10, 4 * period, period // 10)[::7])} {period}",)


def full_node(d: Dice) -> Arguments:
    priorities = sorted(d.shuffled([10, 50, 100, 500, 900])[:4], reverse=True)
    pods = [(f"pod-{priority}", priority, d.step(250, 1500, 250)) for priority in priorities]
    size = sum(request for _, _, request in pods) + d.pick(0, 0, 250)
    return pods, size, d.pick(100, 500, 1000), d.step(250, 2500, 250)


def hungry_pods(d: Dice) -> Arguments:
    excesses = d.shuffled([-400, -100, 0, 50, 300, 900])[:3]
    requests = [d.step(500, 3000, 100) for _ in excesses]
    return (
        [
            (f"pod-{n}", d.pick(0, 0, 9), r, r + e)
            for n, (r, e) in enumerate(zip(requests, excesses, strict=True))
        ],
    )


def counters(d: Dice) -> Arguments:
    threads = d.step(1, 4)
    use = threads * d.pick(300, 800, 970)
    return (
        d.pick(0, 0, 0.4, 2, 12),
        d.pick(0, 0, 10, 40),
        d.pick(2, 9, 35),
        use,
        threads,
        d.pick(5, 30, 80),
    )


def clock_readings(d: Dice) -> Arguments:
    jumps = several(d, lambda: d.pick(1, 2, 3, d.step(4, 90)), 4, 8)
    return ([sum(jumps[:count]) for count in range(len(jumps) + 1)],)


def autoscaled(d: Dice) -> Arguments:
    request, highest = d.pick(100, 200, 500), d.pick(100, 120, 150, 200, 400)
    return request, request * highest // 100, round(highest * d.pick(0.5, 0.85, 0.95, 1.2))


ARGUMENTS: dict[str, Callable[[Dice], Arguments]] = {
    "pod_request": lambda d: (several(d, lambda: container(d)),),
    "limit_from": cpu_max,
    "cfs_order": lambda d: (several(d, lambda: d.pick(256, 512, 1024, 2048), 2), d.step(4, 9)),
    "share_of": lambda d: (
        d.pick(0.5, 1),
        d.pick(None, 1, 3),
        several(d, lambda: d.step(1, 2), 0, 3),
        d.step(8, 16),
    ),
    "frozen_ms": lambda d: (d.step(100, 4000, 100), d.step(1, 8), d.pick(2, 4, 8)),
    "needed_limit": lambda d: (
        sorted(several(d, lambda: (d.step(0, 390, 10), d.step(5, 40)), 3, 7)),
    ),
    "effective": lambda d: (
        several(d, lambda: cpu(d), 1, 2),
        several(d, lambda: (cpu(d), d.pick(True, False)), 0),
    ),
    "admit": lambda d: (d.pick(None, 50, 100, d.step(150, 900, 50)), d.pick(None, 1000, cpu(d))),
    "can_roll": lambda d: (d.step(1, 6), (request := cpu(d)), request + d.pick(-50, -50, 0, 200)),
    "victims": full_node,
    "first_evicted": hungry_pods,
    "cause": counters,
    "surprise": lambda d: (d.pick(0.5, 1, 2), d.pick(None, 2, 3, 12), d.pick(4, 8, 16)),
    "judge": lambda d: (d.step(100, 400, 100), several(d, lambda: d.step(50, 500, 50), 3, 8)),
    "smallest_quota": lambda d: (d.step(1, 6), d.step(100, 900, 50)),
    "gaps": clock_readings,
    "failure_threshold": lambda d: (d.step(3, 40), d.pick(100, 250, 500, 1000, 2000)),
    "is_blind": autoscaled,
    "throttled_periods": lambda d: (d.step(0, 600, 10) + 3, d.step(200, 2000, 100)),
}


def one_thread(d: Dice) -> str:
    return (
        f"group = SimpleCgroup(quota_ms={d.step(5, 120)})\n"
        f"history = run_one_thread(group, {d.step(120, 350)})\n"
        "sum(history), group.nr_periods, group.nr_throttled, group.usage_usec, group.throttled_usec"
    )


def one_tick(d: Dice) -> str:
    work = several(d, lambda: d.pick(0, 0.25, 3, 8), 1, 5)
    return (
        f"group = SimpleCgroup(left_ms={d.pick(0, 0.5, 1, 40)}, work={work})\n"
        f"run_threads(group, {d.pick(0.5, 1, 2, 4)}), group.work, group.throttled_usec"
    )


def shared_node(d: Dice) -> str:
    def group() -> str:
        work = [9] * d.step(0, 4)
        return f"SimpleCgroup(left_ms={d.pick(0, 50, 50)}, weight={d.step(1, 9)}, work={work})"

    return (
        f"groups = [{', '.join(several(d, group, 2))}]\n"
        f"run_node(groups, {d.step(2, 6)}, now=1), [group.nr_throttled for group in groups]"
    )


def queue(d: Dice) -> str:
    requests = sorted(several(d, lambda: (d.step(0, 150), d.step(2, 20)), 3, 7), key=lambda r: r[0])
    return (
        f"web = SimpleCgroup(quota_ms={d.step(20, 60)}, work={[0] * d.step(1, 2)})\n"
        f"latencies = serve(web, [], 2, {requests}, 900)\n"
        "sorted(latencies), p99(latencies)"
    )


def new_pods(d: Dice) -> str:
    pods = [(f"pod-{n}", d.pick("high", "low"), d.step(250, 1500, 250)) for n in range(7)]
    quotas = [(["high"], d.step(1000, 3000, 250)), (["high", "low"], d.step(3000, 5000, 250))]
    return f"create_pods({pods}, {quotas}, { {'a': d.pick(1500, 2000), 'b': 2000} })"


PROJECT_CODE = {"1": one_thread, "2": one_tick, "3": shared_node, "4": queue, "5": new_pods}
