"""A report on a set of manifests: what Kubernetes would make of their CPU and memory."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.manifests.loading import check_pod_count
from cfs_model.client.manifests.schema import suggestion
from cfs_model.client.manifests.versions import choose_version
from cfs_model.tools.cli.progress import Progress, silent
from cfs_model.tools.explain.causes import CAUSES, Finding
from cfs_model.tools.explain.data import Data, as_data
from cfs_model.tools.explain.judge import Options, judge
from cfs_model.tools.explain.reading import read_objects
from cfs_model.tools.explain.text import as_text


@dataclass(frozen=True)
class Report:
    """It prints as the report. `ok` is true if the command would exit with 0.

    `verdict` is "fine", "wrong" or "not checked", and `data` is what `--json` prints.
    """

    findings: tuple[Finding, ...]
    text: str
    verdict: str
    status: int  # the command's exit status
    data: Data = field(repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether it passes. Unless `strict` is off, that means that everything was checked."""
        return self.status == 0

    def __str__(self) -> str:
        return self.text


def explain(
    objects: Iterable[Manifest] | str,
    namespace: str = "default",
    version: str | None = None,
    **options: Any,
) -> Report:
    """Check manifests, or explain an error message. `objects` is a list of dicts, or a text.

    A dump is what runs now, and the manifests are applied to it. Objects that name no namespace
    go into `namespace`. `version` is that of Kubernetes: by default the Nodes' version, or else
    the same as for `Cluster`. The `options` are the command's: `ignore` is a list of ids, and
    `strict`, `at_peak`, `lose_node` and `verbose` are true or false.
    """
    if not isinstance(namespace, str):
        advice = ": give all the objects in one list" if isinstance(namespace, dict) else ""
        raise ValueError(f"namespace must be a text, not {type(namespace).__name__}{advice}")
    chosen = Options(None if namespace == "default" else namespace, version, **options)
    if isinstance(objects, str):
        return report_on(*read_objects(objects, "the text"), chosen)
    listed = list(objects) if isinstance(objects, Iterable) else [None]
    if not all(isinstance(obj, dict) for obj in listed):
        raise ValueError("objects must be a list of dicts, as load and loads return")
    return report_on(listed, [], chosen)


def report_on(
    objects: list[Manifest],
    cautions: list[str],
    options: Options,
    progress: Progress = silent,
) -> Report:
    for id in sorted({*options.ignore} - {*CAUSES}):
        raise ValueError(
            f"there is no finding with the id {id!r} to ignore{suggestion(id, (*CAUSES,))}"
        )
    check_pod_count(objects)
    version, about_version = choose_version(options.version, objects)
    with without_garbage_collection():
        trial, stresses = judge(objects, version, options, progress)
        notes = trial.given.notes
        if not (trial.given.everything or notes.seen or notes.outside or cautions):
            cautions = ["It has nothing to check"]
        for caution in cautions:
            notes.add("incomplete-input", "the input", caution)
        everything = notes.findings()
        found = [finding for finding in everything if finding.id not in options.ignore]
        ignored = list(dict.fromkeys(f.id for f in everything if f.id in options.ignore))
        levels = {finding.level for finding in found}
        verdict = (
            "wrong" if "fail" in levels else "not checked" if "not checked" in levels else "fine"
        )
        text = as_text(trial, found, ignored, stresses, about_version, options.verbose)
        data = as_data(trial, found, ignored, stresses, verdict)
    status = {"fine": 0, "wrong": 1, "not checked": 3 if options.strict else 0}[verdict]
    return Report(tuple(f for f in found if f.level != "not checked"), text, verdict, status, data)


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """A trial keeps nearly all that it builds, so ever longer searches for garbage find none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
