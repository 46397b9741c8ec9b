"""Try the input on a model cluster: first what runs now, and then the manifests."""

from dataclasses import replace

from cfs_model.client.connection import Connection
from cfs_model.client.manifests.dumps import maker_of
from cfs_model.rules.api.kinds import WORKLOADS
from cfs_model.rules.api.node import Node
from cfs_model.rules.api.pod import Pod
from cfs_model.tools.cli.progress import Progress, silent
from cfs_model.tools.explain.applying import POLICIES_AND_NODES, apply_manifests, raise_to_minimums
from cfs_model.tools.explain.autoscalers import read_autoscaler
from cfs_model.tools.explain.dump import class_of, implied_by_pods
from cfs_model.tools.explain.given import HPA, Given
from cfs_model.tools.explain.no_nodes import endless_nodes
from cfs_model.tools.explain.rolling import judge_rollout
from cfs_model.tools.explain.trial import Trial


def run_trial(given: Given, progress: Progress = silent) -> Trial:
    """It ends with an Outcome for each workload, and the cluster as the manifests leave it."""
    has_nodes = any(key.kind == "Node" for key in given.everything)
    trial = Trial(given, Connection(given.version), has_nodes, progress)
    read_autoscalers(trial)
    put_policies_and_nodes(trial)
    put_live_pods(trial)
    put_live_workloads(trial)
    charge_live_quotas(trial)
    apply_manifests(trial)
    raise_to_minimums(trial)
    collect(trial)
    try_rollouts(trial)
    return trial


def read_autoscalers(trial: Trial) -> None:
    given = trial.given
    for key in [key for key in given.everything if key.kind == HPA]:
        with given.rejections_noted(key):
            scaler = read_autoscaler(given.everything[key], key, given.version)
            if (other := trial.autoscalers.setdefault(scaler.target, scaler)) is not scaler:
                words = f"{given.title(other.key)} has the same target, so neither scales"
                given.note("hpa-selector-overlap", key, words)


def put_policies_and_nodes(trial: Trial) -> None:
    """Where a manifest changes a dumped policy, the manifest counts."""
    for kind in POLICIES_AND_NODES:
        for key, obj in trial.given.everything.items():
            if key.kind == kind:
                with trial.given.rejections_noted(key):
                    trial.cluster.put(trial.read(obj, key), obj)


def put_live_pods(trial: Trial) -> None:
    live, cluster, pods = trial.given.live, trial.cluster, list[Pod]()
    for key in trial.each("Reading pods", (key for key in live if key.kind == "Pod")):
        with trial.given.rejections_noted(key):
            read = trial.read(live[key], key, is_tried=False)
            pod = trial.dump.note(read, live[key]) if isinstance(read, Pod) else None
            pods += [pod] if pod else []
    trial.live_daemons = {p.workload for p in pods if p.workload and p.workload.kind == "DaemonSet"}
    cluster.restore([] if trial.has_nodes else endless_nodes(pods))
    cluster.restore(
        each for each in map(class_of, pods) if each and each.key not in cluster.objects
    )
    cluster.restore(pods)
    cluster.settle()


def put_live_workloads(trial: Trial) -> None:
    """Pods that were dumped without their workload get the one that they imply."""
    live, cluster = trial.given.live, trial.cluster
    for key in trial.each("Reading workloads", (key for key in live if key.kind in WORKLOADS)):
        with trial.given.rejections_noted(key):
            is_whole = not maker_of(live[key], key)
            is_tried = is_whole and key not in trial.given.manifests
            applied = cluster.put(trial.read(live[key], key, is_tried), live[key])
            if is_whole:
                trial.outcome(key).steps = applied.steps
                trial.outcome(key).was_rejected = bool(applied.refused_pods)
    for key in trial.dump.pods:
        pods = [] if key in cluster.objects else cluster.pods_of(key)
        if pods and (implied := implied_by_pods(key, pods)):
            cluster.restore([trial.placeable(implied)])
    cluster.settle()


def charge_live_quotas(trial: Trial) -> None:
    for key in trial.given.live:
        if key.kind == "ResourceQuota" and key in trial.cluster.objects:
            with trial.given.rejections_noted(key):
                if extra := trial.charge_unexplained_use(key):
                    used = ", ".join(f"{name}={amount}" for name, amount in extra.items())
                    words = (
                        f"Pods that were not given go on using {used} of {trial.given.title(key)}."
                    )
                    trial.given.notes.assumed[words][trial.given.title(key)] = None


def collect(trial: Trial) -> None:
    cluster, keys = trial.cluster, trial.given.everything
    trial.pods, trial.nodes = cluster.all_pods(), cluster.all(Node) if trial.has_nodes else []
    trial.quotas = [
        cluster.quota(key) for key in keys if key.kind == "ResourceQuota" and key in cluster.objects
    ]
    gone = [replace(p, status=replace(p.status, phase="Succeeded")) for p in trial.dump.terminating]
    for pod in [*trial.pods, *gone]:
        outcome = trial.outcome(pod.workload or pod.key)
        outcome.live = trial.dump.states.get(outcome.key, outcome.live)
        if not outcome.hook:
            outcome.pods.append(pod)


def try_rollouts(trial: Trial) -> None:
    rejected = {key for key, _ in trial.given.rejected}
    for key in trial.each("Trying rollouts", trial.outcomes):
        outcome = trial.outcomes[key]
        if outcome.hook:
            continue
        trial.examine(outcome)
        if key in rejected:
            outcome.why_untried = "its manifest is rejected"
        else:
            judge_rollout(trial, outcome)
