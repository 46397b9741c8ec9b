"""A trial: the input, the model cluster that it is tried on, and what has come of it so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cfs_model.client.answers import Quota
from cfs_model.client.connection import Connection
from cfs_model.client.manifests.fields import Fields
from cfs_model.client.manifests.omissions import omissions
from cfs_model.client.wording import Rejection
from cfs_model.rules.api.kinds import Key
from cfs_model.rules.api.node import Node
from cfs_model.rules.api.pod import Pod
from cfs_model.rules.api.quantity import Amounts
from cfs_model.rules.api.workload import ReplicaSetSpec, Workload
from cfs_model.rules.cluster.store import Object
from cfs_model.tools.cli.progress import Progress
from cfs_model.tools.explain.autoscalers import Autoscaler
from cfs_model.tools.explain.dump import Dump, unexplained_use
from cfs_model.tools.explain.given import Given
from cfs_model.tools.explain.no_nodes import fitting_anywhere
from cfs_model.tools.explain.outcome import Outcome

Applicable = TypeVar("Applicable", bound=Object)


@dataclass
class Trial:
    """`run_trial` takes one through its stages. These methods are what the stages share."""

    given: Given
    cluster: Connection
    has_nodes: bool
    progress: Progress
    dump: Dump = field(default_factory=Dump)
    outcomes: dict[Key, Outcome] = field(default_factory=dict)
    autoscalers: dict[Key, Autoscaler] = field(default_factory=dict)  # by what they scale
    live_daemons: set[Key] = field(default_factory=set)
    # The cluster as the manifests leave it:
    pods: list[Pod] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    quotas: list[Quota] = field(default_factory=list)

    def each(self, what: str, keys: Iterable[Key]) -> Iterator[Key]:
        listed = list(keys)
        for done, key in enumerate(listed):
            self.progress(what, done, len(listed))
            yield key

    def read(self, obj: Fields, key: Key, is_tried: bool = True) -> Object:
        """What the model leaves out of a pod that has its node already can change nothing."""
        read = self.cluster.read(obj, key)
        for words, cause in omissions(obj, key.kind, self.cluster.objects):
            if cause and is_tried and (self.has_nodes or cause != "placement"):
                self.given.note(cause, key, words)
            elif self.has_nodes:
                self.given.notes.outside["preferences in the placement of"][
                    self.given.title(key)
                ] = None
        return self.placeable(read)

    def placeable(self, obj: Object) -> Object:
        return obj if self.has_nodes else fitting_anywhere(obj, self.live_daemons)

    def outcome(self, key: Key) -> Outcome:
        if key not in self.outcomes:
            self.outcomes[key] = Outcome(key, self.given.title(key))
        return self.outcomes[key]

    def create(self, key: Key, read: Object) -> None:
        obj = self.within_autoscaler(read)
        applied = (
            self.cluster.update(obj)
            if isinstance(obj, Workload)
            else self.cluster.put(obj, self.given.manifests[key])
        )
        outcome, refusal = self.outcome(key), applied.steps[-1].refusal
        outcome.steps = applied.steps
        if refusal and not applied.accepted:
            outcome.refused = (Rejection.of(refusal, key.name),)

    def within_autoscaler(self, obj: Applicable) -> Applicable:
        """An HPA at once brings the replicas within its bounds, unless they are 0."""
        scaler = self.autoscalers.get(obj.key)
        if not (scaler and isinstance(obj, Workload) and can_scale(obj)):
            return obj
        replicas = min(max(obj.spec.replicas, scaler.least), scaler.most)
        self.cluster.check_size(obj.key, replicas)
        return replace(obj, spec=replace(obj.spec, replicas=replicas))

    def charge_unexplained_use(self, key: Key) -> Amounts:
        """A dumped quota may be used by pods that were not given. They go on using it."""
        pods = [*self.cluster.all(Pod, key.namespace), *self.dump.terminating]
        extra = unexplained_use(self.cluster.objects[key], self.given.live[key], pods)
        self.cluster.charge(key, extra)
        return extra

    def examine(self, outcome: Outcome) -> None:
        workload = self.cluster.objects.get(outcome.key)
        if isinstance(workload, Workload):
            outcome.desired, outcome.refused = self.cluster.desired_and_refused(workload)
        waiting = [pod for pod in outcome.active if not pod.status.node]
        if waiting:
            outcome.pending = self.cluster.why_pending(waiting[0]).filtering.rstrip(".")

    def state_of(self, key: Key) -> Outcome:
        """A workload or a pod as it is now, in the middle of an experiment."""
        alone = [self.cluster.objects[key]] if key in self.cluster.objects else []
        pods = alone if key.kind == "Pod" else self.cluster.pods_of(key)
        outcome = Outcome(key, self.given.title(key), steps=self.outcomes[key].steps, pods=pods)
        self.examine(outcome)
        return outcome

    def scale(self, key: Key, replicas: int) -> None:
        workload = self.cluster.objects[key]
        self.cluster.check_size(key, replicas)
        self.cluster.put_workload(workload.with_spec(replace(workload.spec, replicas=replicas)))


def can_scale(workload: Workload[Any]) -> bool:
    return isinstance(workload.spec, ReplicaSetSpec) and workload.spec.replicas > 0
