"""`make replay-services`: real HTTP servers under real CPU limits, in an emulated guest.

Each handler does some CPU work that makes garbage, sleeps as if it waited for a database, and does
some more. Each service keeps a cache, so that its garbage collector has work. The limits take
turns, so that a drift in the host's speed affects them all alike. A whole recording takes about
80 minutes, and needs two idle cores.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tests.evidence.limits.guest import run_in
from tests.evidence.limits.runtimes import JAVA
from tests.evidence.servers import Json

PROGRAMS = Path(__file__).with_name("programs")
CPUS, REPEATS = 2, 3
JVM = f"{JAVA} -XX:ActiveProcessorCount=2 -Xmx256m -cp /svc"
VERSIONS = {
    "go": "cat /svc/go-version",
    "java": f"{JAVA} --version | head -1",
    "node": "node --version",
    "python": "python3 --version",
}


class Service(NamedTuple):
    runtime: str
    command: str
    cached: int  # rows that it keeps in memory
    rows: int  # rows that each HTTP request makes
    wait_ms: int
    rate: int
    limits: tuple[int | None, ...]
    warm_up_s: int | None  # None starts the server anew for each run, under that run's limit
    clump: int = 1
    seconds: int = 90


G1 = f"{JVM} -XX:+UseG1GC Server"
GO = "env GOMAXPROCS=2 /svc/server"
SERVICES = {
    "go": Service("go", GO, 270_000, 110, 20, 20, (None, 1000, 700, 450), 5),
    "java": Service("java", G1, 50_000, 170, 40, 25, (None, 1000, 600, 450), 240),
    "node": Service("node", "node /svc/server.js", 90_000, 350, 10, 20, (None, 600, 350), 30, 4),
    "python": Service("python", "python3 /svc/server.py", 60_000, 160, 50, 20, (None, 500, 300), 5),
    "java-cold": Service("java", G1, 50_000, 170, 40, 25, (None, 600), None, seconds=60),
}


def build_programs(folder: Path) -> None:
    shutil.copytree(PROGRAMS, folder)
    for name in "server", "traffic":
        command = ["go", "build", "-o", name, f"{name}.go"]
        subprocess.run(command, cwd=folder, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    subprocess.run(["javac", "Server.java"], cwd=folder, check=True)
    (folder / "go-version").write_bytes(subprocess.check_output(["go", "env", "GOVERSION"]))


def start(service: Service) -> str:
    """Start the server in its cgroup, and wait until it answers."""
    return f"""
    sh -c 'echo $$ > $0/web/cgroup.procs; renice 0 -p $$; exec "$@"' $TOP \\
      {service.command} {service.cached} {service.rows} {service.wait_ms} > /dev/console 2>&1 &
    for i in $(seq 200); do wget -q -O - 127.0.0.1:8080 > /dev/null 2>&1 && break; sleep 1; done
    """


def traffic(service: Service, seconds: int, seed: int) -> str:
    return f"/svc/traffic {service.rate} {service.clump} {seconds} {seed}"


def run(service: Service, limit: int | None, seed: int) -> str:
    set_limit = f"group web {limit * 100 if limit else 'max'}\n"
    measure = traffic(service, service.seconds, seed)
    if service.warm_up_s is None:
        return f"{set_limit}{start(service)}{measure}; echo 1 > $TOP/web/cgroup.kill; sleep 2"
    return set_limit + measure


def record(guest: Path, name: str) -> Iterator[Json]:
    service = SERVICES[name]
    # The traffic comes first on the guest's CPUs, so that it is sent on time.
    prepare = "ifconfig lo 127.0.0.1 up; renice -n -10 -p $$; group web max"
    warm_up = "true"
    if service.warm_up_s is not None:
        warm_up = start(service) + traffic(service, service.warm_up_s, 0)
    runs = list(enumerate(service.limits * REPEATS, 1))
    commands = [prepare, "uname -r", VERSIONS[service.runtime], warm_up]
    commands += [run(service, limit, seed) for seed, limit in runs]
    _, kernel, version, _, *results = run_in(guest, CPUS, 2, commands)
    about = {"name": name, **service._asdict(), "version": version, "kernel": kernel, "cpus": CPUS}
    del about["command"], about["limits"]
    for (seed, limit), result in zip(runs, results, strict=True):
        yield about | {"limit": limit, "seed": seed} | json.loads(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=SERVICES, help=f"of {', '.join(SERVICES)}")
    parser.add_argument("--guest", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the recordings")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        guest = Path(shutil.copytree(args.guest, Path(folder, "guest"), symlinks=True))
        build_programs(guest / "userland/svc")
        for name in args.names:
            lines = [json.dumps(run, separators=(",", ":")) + "\n" for run in record(guest, name)]
            (args.out / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
