"""What the text around each command leads a reader to expect.

A command that is not named here must succeed, and print something. To ask for more, add a `Shows`
under the number of its chapter.
"""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from tests.evidence.kubelet.scenes import number

NO_METRICS = "needs metrics-server, which neither Debian nor conda-forge has"
NOT_RUN = {
    "kubectl apply -f https://github.com/kubernetes-sigs/metrics-server/releases/latest/download/"
    "components.yaml": "the node has no way to the internet",
    "sleep 120; kubectl top pods": NO_METRICS,
    "kubectl top pod web --containers": NO_METRICS,
    "kubectl top nodes": NO_METRICS,
    "kubectl top node my-node": NO_METRICS,
    "kubectl top pods --all-namespaces --sort-by=cpu": NO_METRICS,
    "kubectl exec web -- python3 /tmp/cfs-model.pyz measure": "the node's one image has no Python",
    "kubectl get --raw /api/v1/nodes/my-node/proxy/metrics/cadvisor \\\n"
    """  | grep -E '^container_(cpu|spec_cpu|pressure_cpu).*pod="my-pod"'""": (
        "the API server does not proxy to a node on a loopback address"
    ),
}


class Shows(NamedTuple):
    command: str  # or any part of it
    pattern: str = r"\S"
    status: int = 0
    after: str = ""  # a command to run first, for something that happens meanwhile
    figures: Callable[..., bool] | None = None  # a test of the numbers in the pattern's groups

    def holds(self, status: int, output: str) -> bool:
        found = re.search(self.pattern, output, re.DOTALL)
        if status != self.status or not found:
            return False
        return not self.figures or self.figures(*map(float, found.groups()))


NOTHING = r"\A\Z"
ABOUT_200M = r" 0\.(1[7-9]|2[0-2])\d\n"
TWO_READINGS = Shows(
    "sleep 60",
    r"\Amy-pod \d+\.\d+[^\n]*\n20000 100000\n"
    + 2 * r".*?time=(\d+).*?usage_usec (\d+).*?nr_throttled (\d+).*?local:throttled.*?some avg10",
    figures=lambda s, u, t, s2, u2, t2: 170 < (u2 - u) / 1000 / (s2 - s) < 230 and t2 - t > 450,
)
ONE_NUMBER = r"\A{} ([\d.]+)\n\Z"
IN_THE_BOOK = {
    "01": [
        Shows("containers[*].resources", r'{"limits":{"cpu":"500m"},"requests":{"cpu":"500m"}}'),
        Shows("QOS:", r"batch +BestEffort\ndb +Guaranteed\n.*shop +Burstable"),
    ],
    "02": [
        Shows("cpu.weight", r"\A50000 100000\n59\n\Z"),
        Shows("cfs_quota_us", r"cpu\.cfs_quota_us.*No such.*cpu\.shares", status=1),  # v1 only
        Shows(".metadata.uid", r"\Alocalhost Burstable [-0-9a-f]{36}\Z"),
    ],
    "03": [Shows("KERNEL:", r"localhost +\d+\.\d+"), Shows("/proc/1/sched", r"se\.vruntime")],
    "04": [
        Shows("get nodes -o wide", r"KERNEL-VERSION.*localhost .* \d+\.\d+\.\d+\S* +containerd"),
        Shows("for n in", r"pod1 created.*pod2 created.*pod3 created"),
    ],
    "05": [
        Shows(
            "cpu.stat",
            r"\A50000 100000\n.*nr_periods (\d+)\nnr_throttled (\d+)\n",
            figures=lambda periods, throttled: periods > 150 and throttled > 0.8 * periods,
            after="sleep 15",
        )
    ],
    "06": [
        Shows("nr_periods", r"\Anr_periods \d+\nnr_throttled \d+\n\Z"),
        Shows("^processor", r"\A3\n"),
    ],
    "07": [
        Shows("describe pod", r"Events:.*Insufficient cpu"),
        Shows("describe node", r"whole +0 \(0%\).*Allocated resources"),  # not its pod-level 500m
        Shows("-o wide", r"(?=.*web-\w+-\w+ +1/1 +Running)(.*?web-\w+-\w+ +0/1 +Pending){11}"),
    ],
    "08": [
        Shows("describe limitrange", r"Container +cpu +- +1 +1 +1 "),
        Shows("limit-ranger", "LimitRanger plugin set: cpu request.*cpu limit"),
        Shows("--dry-run=server", r'{"limits":{"cpu":"1"},"requests":{"cpu":"1"}}'),
    ],
    "09": [
        Shows("describe quota", r"limits\.cpu +\w+ +4\npods +\d +10\nrequests\.cpu +\w+ +2\n"),
        Shows("FailedCreate", "exceeded quota: team", after="kubectl set env deployment web V=2"),
        Shows("rollout status", "0 out of 2 new replicas.*timed out", status=1),
    ],
    "10": [
        Shows("get priorityclasses", r"critical +1000 .*system-node-critical"),
        Shows("PRIORITY:", r"web +1000 +Burstable"),
        Shows("describe quota", r"cpu +\w+ +10"),
        Shows("reason=Preempted", r"Preempted +pod/batch"),
    ],
    "11": [
        Shows("lastState", r"\AOOMKilled\Z"),
        Shows("status.phase=Failed", r"batch +Evicted"),
        Shows("reason=Evicted", r"pod/batch +The node was low on resource: memory"),
        Shows("oom_score_adj", r"\A979\n"),
    ],
    "12": [
        Shows("{.spec.resources}", r'\A\n{"limits":{"cpu":"200m"}'),
        TWO_READINGS,
        Shows("PodResizePending", NOTHING),
        Shows("cat /sys/fs/cgroup/cpu.max", r"\A200000 100000\n"),
        Shows("--subresource resize", "patched\n"),
    ],
    "13": [Shows("REQUEST:", r"web-\w+-\w+ +500m +1\n"), Shows("--type=json", "patched\n")],
    "14": [
        Shows("max by", r'pod="web-1", container="web"}' + ABOUT_200M),
        Shows("get hpa", r"cpu: <unknown>/80% +2 +20 "),  # there is no metrics-server
    ],
    "15": [Shows("> rules.yaml", NOTHING)],
    "16": [Shows("/proc/self/cgroup", r"\A0::/\n50000 100000\n\Z"), Shows("kubectl cp", NOTHING)],
    "17": [
        Shows("nproc", r"\A3\n50000 100000\n\Z"),
        Shows("get pod slow", r"slow +\d/1 +\w+ +[1-9]"),
        Shows("events --for", "Liveness probe.*failed liveness probe, will be restarted"),
        Shows("--subresource resize", "patched\n"),
        Shows("logs slow", "started\n"),
    ],
    "18": [
        Shows(
            "describe hpa",
            "Min replicas: +3",
            after="kubectl autoscale deployment web --cpu=80% --min=3 --max=20",
        ),
        Shows("get deployment", r"web +\d/3 ", after="kubectl scale deployment web --replicas=3"),
        Shows("FailedCreate", "exceeded quota: team"),
        Shows("phase=Pending", "No resources found"),
    ],
    "commands": [  # 1000m runs, and the new pod's 1200m would pass the quota of 2
        Shows("> live.json", NOTHING),
        Shows("live.json new.yaml", r"stuck.*Deployment (shop/)?api.*quota", status=1),
    ],
    "slow": [  # one thread is always busy under a limit of 200m, so a pause is at most 80 ms
        TWO_READINGS,
        Shows("# CPU usage", r"\A{}" + ABOUT_200M),
        Shows("# Throttled periods", ONE_NUMBER, figures=lambda percent: 50 < percent <= 101),
        Shows("# Throttled seconds", ONE_NUMBER, figures=lambda seconds: 0.3 < seconds < 0.9),
        Shows("# CPU pressure", ONE_NUMBER, figures=lambda percent: 30 < percent < 95),
        Shows(
            "1000 * rate", r'"orders-1", container="app"} ([\d.]+)', figures=lambda ms: 40 < ms < 90
        ),
        Shows(
            "100 * rate", r'"orders-1", container="app"} ([\d.]+)', figures=lambda p: 50 < p <= 101
        ),
        Shows("get deploy", r"\Aapp 200m\n\Z"),
    ],
}


def resize(pod: str, container: str, request: str, limit: str) -> str:
    resources = {"requests": {"cpu": request}, "limits": {"cpu": limit}}
    patch = json.dumps({"spec": {"containers": [{"name": container, "resources": resources}]}})
    return f"kubectl patch pod {pod} --subresource resize --patch '{patch}'"


PENDING = (
    """kubectl get pod web -o jsonpath='{.status.conditions[?(@.type=="PodResizePending")]}'"""
)
CPU_MAX = "kubectl exec web -- cat /sys/fs/cgroup/cpu.max"
# Run after a chapter's own commands, to check what it says of their effects and of other outcomes.
FOLLOW_UPS = {
    "11": [Shows("kubectl get pods", r"batch +0/1 ")],  # its status there depends on a race
    "12": [
        Shows("kubectl get pod my-pod", r"Running +0 "),
        Shows(
            'container_cpu_usage_seconds_total{pod="my-pod", container=""}', r"\A([^\n]+\n){2}\Z"
        ),
        Shows(resize("web", "web", "200m", "1"), "patched\n"),
        Shows(PENDING, NOTHING),
        Shows(CPU_MAX, r"\A100000 100000\n"),
        Shows(resize("web", "web", "2500m", "3"), "patched\n"),
        Shows(PENDING, '"reason":"Deferred"'),
        Shows(CPU_MAX, r"\A100000 100000\n"),
        Shows(resize("web", "web", "8", "8"), "patched\n"),
        Shows(PENDING, '"reason":"Infeasible"'),
        Shows(CPU_MAX, r"\A100000 100000\n"),
        Shows("kubectl get pod whole -o jsonpath='{.spec.resources}'", '"limits":{"cpu":"1"}'),
        Shows(resize("whole", "app", "500m", "1"), "pod-level resources", status=1),
    ],
    "slow": [  # a privileged container sees the whole node's cgroup, unless it looks for its own
        Shows("kubectl exec agent -- cat /sys/fs/cgroup/cpu.max", "No such file", status=1),
        Shows(
            "kubectl exec agent -- sh -c '"
            """cd /sys/fs/cgroup$(grep ^0:: /proc/self/cgroup | cut -c4-); cat cpu.max'""",
            r"\A30000 100000\n\Z",
        ),
    ],
    "13": [
        Shows(
            "kubectl get deploy web -o jsonpath='{.spec.template.spec.containers[0].resources}'",
            r'\A{"requests":{"cpu":"500m"}}\Z',
        )
    ],
}


def expected(chapter: str, command: str) -> Shows:
    """The first entry that is a part of the command."""
    entries = IN_THE_BOOK.get(number(chapter), [])
    return next((shows for shows in entries if shows.command in command), Shows(command))
