"""From objects to a finished trial, with all its notes."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from cfs_model.client.manifests.fields import Manifest
from cfs_model.rules.api.kinds import KINDS, Key
from cfs_model.rules.api.versions import Version
from cfs_model.tools.cli.progress import Progress
from cfs_model.tools.explain.failing_now import note_failing_now
from cfs_model.tools.explain.findings import note_failures, note_scope
from cfs_model.tools.explain.given import Given, sort_out
from cfs_model.tools.explain.quota_design import note_quota_design
from cfs_model.tools.explain.risks import note_risks
from cfs_model.tools.explain.run import run_trial
from cfs_model.tools.explain.scaling import note_autoscalers
from cfs_model.tools.explain.stress import Stress, try_stress
from cfs_model.tools.explain.trial import Trial
from cfs_model.tools.explain.unchecked import note_unchecked
from cfs_model.tools.explain.upgrades import OFTEN_SET_BY_HAND

MOST_NAMESPACES_TRIED = 3


@dataclass(frozen=True)
class Options:
    namespace: str | None = None
    version: str | None = None
    ignore: Sequence[str] = ()
    strict: bool = True
    at_peak: bool = False
    lose_node: bool = False
    verbose: bool = False


def judge(
    objects: Sequence[Manifest], version: Version, options: Options, progress: Progress
) -> tuple[Trial, list[Stress]]:
    """Where the input can be read in two ways, both are tried, to see whether that matters."""

    def attempt(namespace: str | None, kept: Container[str] = ()) -> tuple[Trial, list[Stress]]:
        given = Given(version, unknown_fields_fail="unknown-field" not in options.ignore)
        sort_out(given, objects, namespace, kept)
        given.live, given.manifests = (
            {key: table[key] for key in sorted(table, key=place_in_order)}
            for table in (given.live, given.manifests)
        )
        trial = run_trial(given, progress)
        examine(trial, options.at_peak)
        return trial, try_stress(trial, options.at_peak, options.lose_node)

    trial, stresses = attempt(options.namespace)
    given, namespaces = trial.given, other_namespaces(trial)
    if given.unknown_owners:
        other = attempt(options.namespace, OFTEN_SET_BY_HAND)[0]
        if words := difference(trial, other, options.ignore):
            for key in given.unknown_owners:
                given.note("field-owner", key, f"If it is kept, {words}")
    for namespace in namespaces:
        words = f"it may be meant for any of {len(namespaces)} others"
        if len(namespaces) <= MOST_NAMESPACES_TRIED:
            words = difference(trial, attempt(namespace)[0], options.ignore)
            words = words and f"in {namespace}, {words}"
        if words:
            for key in given.no_namespace:
                given.note("namespace", key, f"It was tried in default, but {words}")
            break
    return trial, stresses


def place_in_order(key: Key) -> tuple[int, Key]:
    """A fixed order, so that the order of the documents cannot matter."""
    return {"DaemonSet": 0, "Job": 2, "CronJob": 2, "Pod": 2}.get(key.kind, 1), key


def examine(trial: Trial, at_peak: bool) -> None:
    note_failures(trial)
    note_failing_now(trial)
    note_autoscalers(trial, at_peak)
    note_quota_design(trial)
    note_scope(trial)
    for outcome in trial.outcomes.values():
        note_unchecked(trial, outcome)
        if outcome.active:
            note_risks(trial, outcome)


def other_namespaces(trial: Trial) -> list[str]:
    """Where the objects that name no namespace might be meant to go."""
    named = {key.namespace for key in trial.given.everything if key.kind in KINDS}
    return sorted(named - {"", "default"}) if trial.given.no_namespace else []


def difference(trial: Trial, other: Trial, ignore: Container[str]) -> str:
    """How the other trial ends, if one of the two fails and the other does not."""
    mine, theirs = (
        [f for f in each.given.notes.findings() if f.blocking and f.id not in ignore]
        for each in (trial, other)
    )
    if bool(mine) == bool(theirs):
        return ""
    if not theirs:
        return "nothing fails"
    return f"{theirs[0].objects[0]} fails with {theirs[0].id}: {' '.join(theirs[0].details[:1])}"
