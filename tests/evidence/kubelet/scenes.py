"""What is on the node when each chapter's commands begin. Chapters go by their numbers."""

import json

from book._ext.cfs_bundle import write_bundle
from cfs_model.course import make
from tests.evidence.kubelet.disk import IMAGE, NODE
from tests.evidence.kubelet.machine import Machine, Shape, wait_for
from tests.evidence.kubelet.memory import evict_one, take
from tests.evidence.kubelet.pods import set_up, statuses
from tests.evidence.servers import Json

SHAPE = Shape(3, 3, {"cgroupDriver": "systemd", "kubeReserved": {"cpu": "200m", "memory": "2Gi"}})
NAMESPACE = "shop"
# All that is changed in the book's text. The pods, on the other hand, take the book's names.
PLACEHOLDERS = {
    r"\bmy-node\b": NODE,
    r"\bmy-namespace\b": NAMESPACE,
    r'(image"?[=:] ?"?)(busybox|nginx)\b': rf"\g<1>{IMAGE}",
}
SPIN = {"command": ["sh", "-c", "while :; do :; done"]}


def box(name: str, *amounts: str | None, **more: object) -> Json:
    return make.container(name, *amounts) | {"image": IMAGE, **more}


def pod(name: str, *containers: Json, **spec: object) -> Json:
    return make.manifest("Pod", name, spec={"containers": list(containers), **spec})


def deployment(name: str, replicas: int, *containers: Json) -> Json:
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": list(containers)}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return make.manifest("Deployment", name, spec=spec)


def kept(obj: Json) -> Json:
    return obj | {"metadata": obj["metadata"] | {"labels": {"keep": "yes"}}}


# Busy under a limit from the start, so that a query over five minutes has five minutes of data.
WATCHED = {
    "12": kept(pod("my-pod", box("my-container", "100m", "200m", "64Mi", **SPIN))),
    "14": kept(pod("web-1", box("web", "100m", "200m", "64Mi", **SPIN))),
    "slow": kept(pod("orders-1", box("app", "100m", "200m", "64Mi", **SPIN))),
}
USUAL = [pod("web", box("web", "500m", "500m"))]
POD_LEVEL = {"requests": {"cpu": "500m"}, "limits": {"cpu": "1"}}
WEB = deployment("web", 1, box("web", "500m", "1"))
SCENES = {
    "01": [
        pod("shop", box("app", None, "500m"), box("proxy", "100m")),
        pod("db", box("db", None, "500m", None, "128Mi")),
        pod("batch", box("batch")),
    ],
    "04": [],
    "05": [],
    "07": [pod("my-pending-pod", box("app", "64")), pod("whole", box("app"), resources=POD_LEVEL)],
    "08": [make.limit_range(max="1"), pod("web", box("web"))],
    "09": [deployment("web", 2, box("web", "500m", "1500m"))],
    "10": [make.priority_class("critical", 1000), make.quota("team", {"cpu": "10"})]
    + [pod("batch", box("batch", "2"))],
    "11": [pod("web", box("web", "100m", None, "64Mi", "64Mi")), pod("batch", box("batch"))],
    "12": [pod("web", box("web", "100m", "500m")), pod("whole", box("app"), resources=POD_LEVEL)],
    "13": [WEB],
    "14": [WEB],
    "15": [make.limit_range(max="1"), make.quota("team", {"requests.cpu": "2"})],
    "16": [*USUAL],
    "17": [*USUAL],
    "18": [make.quota("team", {"requests.cpu": "1"}), WEB],
    "commands": [*USUAL, deployment("api", 1, box("api", "500m"))]
    + [make.quota("team", {"requests.cpu": "2"})],
    "slow": [
        pod("my-pod", box("my-container", "100m", "200m", "64Mi", **SPIN)),
        pod("agent", box("agent", "100m", "300m", securityContext={"privileged": True})),
        deployment("orders", 0, box("app", "100m", "200m")),
    ],
}


def number(chapter: str) -> str:
    return chapter.partition("_")[0]


def scene(chapter: str) -> list[Json]:
    return SCENES.get(number(chapter), USUAL)


def stage(m: Machine, chapter: str) -> None:
    set_up(m, scene(chapter))
    (m.work / "app.yaml").write_text(json.dumps(WEB))
    (m.work / "new.yaml").write_text(json.dumps(deployment("api", 1, box("api", "1200m"))))
    if number(chapter) == "16":
        write_bundle(m.work / "cfs-model.pyz")
    if number(chapter) == "10":
        set_up(m, [pod("web", box("web", "2"), priorityClassName="critical")])
    if number(chapter) == "11":
        take(m, "web/web", 100)
        wait_for("a restart", lambda: statuses(m.all("Pod")["web"])[0]["restartCount"])
        evict_one(m, "batch/batch")
