"""Drills for chapters 12 to 14: what you should set."""

import math

from cfs_model.client.autoscaling import hpa_replicas
from cfs_model.client.loads import Busy, Load, Periodic
from cfs_model.client.results import Run
from cfs_model.course import make
from cfs_model.course.exercises.drills.part2_kernel import APP, POD, run_on
from cfs_model.course.exercises.drills.problem import Dice, Drill, Problem
from cfs_model.course.exercises.drills.units import CPU, PERCENT, PODS, SECONDS
from cfs_model.tools.diagnose.readings import read_cpu_stat
from cfs_model.tools.size.history import History
from cfs_model.tools.size.recommenders import krr_request


def throttled_share(dice: Dice) -> Problem:
    periods, throttled = dice.step(2000, 9000, 500), dice.step(100, 900, 100)
    active, percent = dice.pick(200, 300, 400, 500), dice.step(10, 90, 5)
    more = active * percent // 100
    first = f"nr_periods {periods} and nr_throttled {throttled}"
    second = f"nr_periods {periods + active} and nr_throttled {throttled + more}"
    stat = read_cpu_stat(f"{first}\n{second}")
    return Problem(
        f"A container's cpu.stat file shows {first}. One minute later, it shows {second}. "
        "During that minute, in what percentage of its active periods was the container "
        "throttled?",
        100 * stat.nr_throttled / (stat.nr_periods or 1),
        [
            f"nr_throttled grew by {more}, and nr_periods grew by {active}. So the fraction "
            f"of periods with throttling is {more} ÷ {active}."
        ],
        percent,
        [
            (
                100 * (throttled + more) / (periods + active),
                "That is the percentage since the container started. Subtract the first reading "
                "from the second.",
            ),
            (
                more / 6,
                "A minute has 600 periods, but nr_periods counts only those in which the "
                "container was active. Divide by the increase in nr_periods.",
            ),
        ],
        PERCENT,
        [
            (
                100 - percent,
                "That is the percentage of periods in which the container was not throttled.",
            )
        ],
    )


def name_the_cause(dice: Dice) -> Problem:
    """The readings are simulated, and the answer is the change that the model finds to help."""
    threads, cause = dice.step(2, 4), dice.pick("limit", "pod", "request", "threads")
    healthy = {"limit": 8000, "pod": 8000, "request": 6000, "threads": 6}
    fault = {"limit": dice.step(500, 1500, 100), "pod": dice.step(500, 1500, 100)}
    fault |= {"request": dice.step(100, 400, 20), "threads": threads}
    sick = healthy | {"threads": threads, cause: fault[cause]}

    def run(settings: dict[str, int]) -> Run:
        whole, own = settings["pod"], min(settings["limit"], settings["pod"])
        app = make.container("app", f"{min(settings['request'], own)}m", f"{own}m")
        if cause == "pod":  # two containers share the pod's limit, and neither reaches it alone
            app = make.container("app", "100m")
        boxes = [app, make.container("logs", "1m")]
        pod = make.pod("a", containers=boxes, resources={"limits": {"cpu": f"{whole}m"}})
        loads: dict[str, Load] = {"a": Busy(settings["threads"]), "a/logs": Periodic(1, 0.1, 100)}
        loads |= {"b": Busy(8)} if cause == "request" else {}
        return run_on(8, [pod, make.pod("b", "1900m")], loads)

    before = run(sick)
    own, pod = (int(before[p].throttled_percent) for p in (APP, POD))
    gains = {name: run(sick | {name: value})[APP].millicores for name, value in healthy.items()}
    pressure, use = round(before.timeline.pressure(APP)), round(before[APP].millicores)
    worked = "limit" if own else "pod" if pod else "request" if pressure > 20 else "threads"
    deciding = {
        "limit": f"The container's own limit throttles it in {own}% of periods.",
        "pod": "The container's own limit never throttles it, but the pod-level limit does, in "
        f"{pod}% of periods.",
        "request": f"There is no throttling, but a CPU pressure of {pressure}% shows that the "
        "threads wait for a CPU. A larger request gives them a larger share of the node.",
        "threads": f"The threads never wait for a CPU, and {threads} threads cannot use more than "
        f"{use}m.",
    }
    return Problem(
        f"A slow container has {threads} worker threads and a CPU usage of {use}m. Its "
        f"own cpu.stat shows throttling in {own}% of periods, and its pod's cpu.stat "
        f"shows throttling in {pod}%. The container's CPU pressure (PSI) is {pressure}%. "
        "What should you increase: the container's limit, the pod-level limit, the CPU "
        "request, or the number of threads?",
        max(gains, key=lambda name: round(gains[name])),
        [deciding[worked]],
        worked,
        [
            (
                "limit",
                "If the container's own limit were the cause, its own cpu.stat would show "
                "throttling.",
            ),
            (
                "pod",
                "The pod-level limit is the cause only if the pod's cpu.stat shows throttling.",
            ),
            (
                "request",
                "The request is the cause only if CPU pressure is high and there is no throttling.",
            ),
            (
                "threads",
                "More threads help only if the existing threads are not throttled and do not "
                "wait for a CPU.",
            ),
        ],
    )


def idle_beside_limits(dice: Dice) -> Problem:
    cpus, a, b = dice.pick(6, 8, 12), dice.step(500, 1500, 500), dice.step(500, 1500, 500)
    a_limit, b_limit = a + dice.step(250, 1250, 250), b + dice.step(250, 1250, 250)
    pods = [make.pod("a", f"{a}m", f"{a_limit}m"), make.pod("b", f"{b}m", f"{b_limit}m")]
    return Problem(
        f"A node with {cpus} CPUs runs only two pods. Each pod has enough work to keep "
        f"all the CPUs busy. The pods request {a}m and {b}m, and have CPU limits of "
        f"{a_limit}m and {b_limit}m. On average, how much of the node's CPU is idle?",
        1000 * cpus - run_on(cpus, pods, dict.fromkeys("ab", Busy(cpus)))["kubepods"].millicores,
        [
            "Each pod uses as much CPU as its limit allows. The rest of the node is idle: "
            f"{1000 * cpus}m − {a_limit}m − {b_limit}m."
        ],
        1000 * cpus - a_limit - b_limit,
        [
            (0, "A limit applies even when CPUs are idle."),
            (
                1000 * cpus - a - b,
                "You subtracted the requests. A pod can use more than its request, up to its "
                "limit.",
            ),
        ],
        CPU,
        [
            (
                a_limit + b_limit,
                "That is the CPU usage of the two pods. How much of the node's CPU is left?",
            )
        ],
    )


def the_bad_night(dice: Dice) -> Problem:
    cpus, request, test_s = dice.pick(8, 12, 16), dice.pick(1, 2, 4), dice.step(10, 90, 5)
    pods = [make.pod("a", request), make.pod("b", cpus - request)]
    loads: dict[str, Load] = {"a": Periodic(cpus, 1000 * test_s, 10**7), "b": Busy(cpus)}
    return Problem(
        f"A batch job requests {1000 * request}m and has no CPU limit. In a test, it runs "
        f"alone on a node with {cpus} CPUs, keeps all the CPUs busy, and takes {test_s} "
        "s. Later, it shares the same node with another pod, which requests all the "
        "remaining CPU and is always busy. How long does the batch job take then?",
        run_on(cpus, pods, loads, seconds=2000)[APP].latencies_ms[0] / 1000,
        [
            f"The batch job needs {cpus} × {test_s} = {cpus * test_s} s of CPU time.",
            f"On the busy node, it gets only the {1000 * request}m that it requests, so it "
            f"takes {cpus * test_s} ÷ {request} seconds.",
        ],
        cpus * test_s / request,
        [
            (
                test_s,
                "That is the time in the test, when the batch job could use idle CPUs. Now the "
                "other pod uses those CPUs.",
            ),
            (
                2 * test_s,
                "The two pods do not share the node equally. They get CPU in proportion to their "
                "requests.",
            ),
        ],
        SECONDS,
        [
            (
                cpus * test_s,
                "That is the CPU time that the batch job needs. How many CPUs does it get on the "
                "busy node?",
            )
        ],
    )


def hpa_wants(dice: Dice) -> Problem | None:
    replicas, request, target = dice.step(3, 9), dice.pick(200, 400, 500), dice.pick(50, 60, 80)
    percent, limit = dice.step(70, 180, 10), request * dice.pick(2, 4)
    use, exact = request * percent // 100, replicas * percent / target
    if percent / target < 1.2:
        return None
    return Problem(
        f"A HorizontalPodAutoscaler (HPA) has a target CPU utilization of {target}%. It "
        f"manages {replicas} pods. Each pod has a CPU request of {request}m, a limit of "
        f"{limit}m and a CPU usage of {use}m. What number of desired replicas does the "
        "HPA calculate?",
        hpa_replicas(replicas, use, request, target),
        [
            f"CPU utilization is CPU usage divided by the request: {use} ÷ {request} = {percent}%.",
            f"The HPA calculates replicas × utilization ÷ target = {replicas} × {percent} ÷ "
            f"{target} = {round(exact, 2):g}, and rounds up to a whole number.",
        ],
        math.ceil(exact),
        [
            (
                math.ceil(replicas * (100 * use // limit) / target),
                "You divided the CPU usage by the limit. The HPA divides it by the request.",
            ),
            (
                math.floor(exact),
                "You rounded down. The HPA rounds up, so that the utilization will be at or "
                "below the target.",
            ),
        ],
        PODS,
        [
            (
                math.ceil(exact) - replicas,
                "That is the number of replicas that the HPA adds. Give the new total.",
            )
        ],
    )


def krr_recommends(dice: Dice) -> Problem:
    p95s, mean = [dice.step(300, 900, 20) for _ in range(3)], dice.step(100, 250, 10)
    peak = max(p95s) + dice.step(200, 800, 100)
    pods = {str(p95): [mean / 2] * 90 + [p95] * 9 + [peak] * 2 for p95 in p95s}
    return Problem(
        f"A workload has three pods. Over two weeks, their p95 CPU usage was {p95s[0]}m, "
        f"{p95s[1]}m and {p95s[2]}m. The highest single sample was {peak}m. What CPU "
        "request does KRR (Kubernetes Resource Recommender) recommend for the workload?",
        krr_request(History(range(101), pods)),
        [
            "KRR calculates the p95 of each pod, and recommends the highest of them. Here, "
            f"that is the highest of {p95s[0]}m, {p95s[1]}m and {p95s[2]}m."
        ],
        max(p95s),
        [
            (
                sum(p95s) / 3,
                "KRR does not average the pods. It recommends a request that is enough for the "
                "busiest pod.",
            ),
            (peak, "That is the highest sample. KRR uses the p95, which ignores rare spikes."),
            (
                1.15 * max(p95s),
                "KRR adds nothing to the p95. It is VPA that adds 15%, and VPA starts from the "
                "p90.",
            ),
        ],
        CPU,
    )


DRILLS = (
    Drill(
        12,
        "Two readings of cpu.stat",
        "The counters are totals since the container started. Calculate how much each "
        "counter grew during the minute.",
        throttled_share,
    ),
    Drill(
        12,
        "Why is the container slow?",
        "Check for throttling first, in the container and then in the pod. If there is "
        "no throttling, check the CPU pressure.",
        name_the_cause,
    ),
    Drill(
        13,
        "Idle CPU under limits",
        "What is the most CPU that each pod can use?",
        idle_beside_limits,
    ),
    Drill(
        13,
        "A batch job on a busy node",
        "First find how much CPU time the batch job needs. Then find how many CPUs it "
        "gets on the busy node.",
        the_bad_night,
    ),
    Drill(
        14,
        "The HPA's desired replicas",
        "First calculate the CPU utilization. Is that a percentage of the request, or of "
        "the limit?",
        hpa_wants,
    ),
    Drill(
        14,
        "KRR's recommendation",
        "All the pods get the same request, and it must be enough for the busiest pod.",
        krr_recommends,
    ),
)
