"""A setting, to take away: as a manifest's lines, and as a program."""

from cfs_model.client.loads import RUNTIME_FIELDS
from cfs_model.course.figures.playground import runs
from cfs_model.course.figures.playground.setting import Setting
from cfs_model.tools.size.latency_trials import SEEDS

PROGRAM = """\
from cfs_model import {imports}, simulate
from cfs_model.course import make

cluster = make.cluster(
    make.node("node", cpu={s.cpus}),
    make.pod("web", request={request}, limit={limit}),{neighbours}
)
for seed in range({seeds}):
    load = {load}
    cgroups = cluster.cgroups("node", {{"web": load{their_load}}})
    run = simulate(
        cgroups, cpus={s.cpus}, seconds={seconds}, phase=seed / {SEEDS}, linux="{s.linux}"
    )
    web = run.find("web/app")
    use = web.usage_usec / 1000 / {seconds_of_work}
    print(f"use {{use:.0f}}m, throttled in {{web.throttled_percent:.0f}}% of periods")
"""
LOADS = {
    "busy": "Busy(threads={s.threads})",
    "periodic": "Periodic(threads={s.threads}, work_ms={s.work}, every_ms={s.every})",
    "traffic": """Traffic.random(
        threads={s.threads}, seconds={seconds}, per_second={s.rate}, work_ms={s.work},
        clump={s.clump}, seed=seed,{runtime}
    )""",
}
LATENCY = '    print(f"p50 {web.latency_ms(50):.1f} ms, p99 {web.latency_ms(99):.1f} ms")\n'
BACKLOG = '    print(f"{web.jobs_unfinished} are still in the queue")\n'


def as_yaml(s: Setting) -> str:
    given = {"requests": runs.cpu(s.request), "limits": runs.cpu(s.limit)}
    lines = [f"\n  {name}:\n    cpu: {cpu}" for name, cpu in given.items() if cpu]
    return f"resources:{''.join(lines) or ' {}'}\n"


def as_python(s: Setting) -> str:
    """It prints the figures of each run that the playground made."""
    is_busy, is_overloaded = s.load == "busy", runs.is_overloaded(s)
    seconds = runs.BUSY_SECONDS if is_busy else runs.seconds_of_work(s)
    theirs = quoted(runs.their_request(s)) if s.neighbours else ""
    others = f'make.deployment("other", {s.neighbours}, request={theirs})'
    program = PROGRAM.format(
        s=s,
        SEEDS=SEEDS,
        imports=", ".join(
            sorted({s.load.title(), *["Busy"] * bool(s.neighbours), *["Periodic"] * bool(s.gc)})
        ),
        request=quoted(s.request),
        limit=quoted(s.limit),
        neighbours=f"\n    {others}," if s.neighbours else "",
        seeds=1 if is_busy else SEEDS,
        load=LOADS[s.load].format(s=s, seconds=seconds, runtime=runtime_arguments(s)),
        their_load=f', "other": Busy(threads={s.their_threads})' if s.neighbours else "",
        seconds=seconds if is_busy or is_overloaded else runs.seconds_to_run(s),
        seconds_of_work=seconds,
    )
    return program + ("" if is_busy else BACKLOG if is_overloaded else LATENCY)


def runtime_arguments(s: Setting) -> str:
    values = {name: getattr(runs.service(s), name) for name in RUNTIME_FIELDS}
    return "".join(f"\n        {name}={value!r}," for name, value in values.items() if value)


def quoted(millicores: int | None) -> str:
    return "None" if millicores is None else f'"{millicores}m"'
