"""The smallest request and the smallest limit that meet a target for latency."""

from collections.abc import Callable, Sequence

from cfs_model.client.arguments import check_count, check_number
from cfs_model.client.loads import Periodic
from cfs_model.client.simulation import read_version
from cfs_model.tools.size.latency_report import LatencyAdvice
from cfs_model.tools.size.latency_trials import (
    CHECKING_SEEDS,
    HEADROOM,
    SEEDS,
    LatencyTrial,
    Service,
    is_safe,
    ladder,
    search,
)


def size_for_latency(
    rate: float,
    work_ms: float,
    threads: int,
    p99_ms: float,
    *,
    cpus: int = 8,
    clump: int = 1,
    linux: str = "6.12",
    wait_ms: float = 0,
    parallelism: int | None = None,
    background: Periodic | None = None,
    stop_the_world: bool = False,
) -> LatencyAdvice:
    """Find the smallest CPU request and limit for a p99 latency, like `cfs-model size --rate`.

    One pod gets `rate` HTTP requests per second, at random times, in bursts of `clump`. Each needs
    50% to 150% of `work_ms` of CPU time, on one of the pod's `threads`. 99% must finish within
    `p99_ms`. The node has `cpus` CPUs. It is simulated as quiet, and as crowded: busy neighbours
    request all the other CPU. `linux` is as in `simulate`, and the arguments after it are as in
    `Traffic`.
    """
    check_number("rate", rate, 0.1, 100_000)
    check_number("work_ms", work_ms, 0.001, 600_000)
    check_number("p99_ms", p99_ms, 0.001, 600_000)
    for name, count, most in ("threads", threads, 1000), ("cpus", cpus, 256), ("clump", clump, 200):
        check_count(name, count, most=most)
    read_version(linux)
    service = Service(
        float(rate),
        float(work_ms),
        int(threads),
        float(p99_ms),
        int(cpus),
        int(clump),
        linux.strip(),
        wait_ms,
        parallelism,
        background,
        stop_the_world,
    )
    service.traffic(0, seed=0)  # which checks the other arguments
    return advise(service, [LatencyTrial(service, seed) for seed in range(CHECKING_SEEDS)])


def advise(service: Service, trials: Sequence[LatencyTrial]) -> LatencyAdvice:
    least = HEADROOM * service.use
    if least > service.capacity or HEADROOM * service.threads_needed > service.threads:
        return LatencyAdvice(service)
    best = min(t.p99_ms() for t in trials), max(t.p99_ms() for t in trials)
    if not is_safe(trials, None, None):
        return LatencyAdvice(service, best)

    def smallest(
        steps: list[int], setting: Callable[[int], tuple[int | None, int | None]]
    ) -> tuple[int, int] | None:
        """From what served the luckiest run, to what is safe."""
        if not (found := search(trials[:SEEDS], steps, lambda t, m: t.meets(*setting(m)))):
            return None
        safe = (m for m in steps if m >= found[1] and is_safe(trials, *setting(m)))
        return next(((found[0], m) for m in safe), None)

    quiet_limit = smallest(ladder(least, service.capacity), lambda m: (None, m))
    request = smallest(ladder(least, 1000 * service.cpus), lambda m: (m, None))
    if request is None:
        return LatencyAdvice(service, best, quiet_limit)
    enough = request[1]
    limits = ladder(enough, max(enough, service.capacity))  # a limit may not be below the request
    return LatencyAdvice(
        service, best, quiet_limit, request, smallest(limits, lambda m: (enough, m))
    )
