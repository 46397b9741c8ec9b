"""A real control plane on the loopback address, and a small client for it.

It needs etcd, kube-apiserver, kube-controller-manager, kube-scheduler and openssl on the path.
There is no kubelet, so only the controllers that the cases need are started, and the admission
plugins that would taint new Nodes or demand service accounts are off.
"""

import http.client
import itertools
import json
import os
import secrets
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from cfs_model.course import make

Json = dict[str, Any]
HOST = "127.0.0.1"
PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "openssl")
CONTROLLERS = ("resourcequota", "deployment", "replicaset", "statefulset", "daemonset", "job")
WORKLOADS = ("StatefulSet", "DaemonSet", "Job")  # those that own their pods directly
PATHS = {
    "Namespace": "/api/v1/namespaces",
    "Deployment": "/apis/apps/v1/namespaces/{}/deployments",
    "ReplicaSet": "/apis/apps/v1/namespaces/{}/replicasets",
    "StatefulSet": "/apis/apps/v1/namespaces/{}/statefulsets",
    "DaemonSet": "/apis/apps/v1/namespaces/{}/daemonsets",
    "Job": "/apis/batch/v1/namespaces/{}/jobs",
    "Pod": "/api/v1/namespaces/{}/pods",
    "ResourceQuota": "/api/v1/namespaces/{}/resourcequotas",
    "LimitRange": "/api/v1/namespaces/{}/limitranges",
    "Node": "/api/v1/nodes",
    "PriorityClass": "/apis/scheduling.k8s.io/v1/priorityclasses",
    "RuntimeClass": "/apis/node.k8s.io/v1/runtimeclasses",
    "HorizontalPodAutoscaler": "/apis/autoscaling/v2/namespaces/{}/horizontalpodautoscalers",
    "Service": "/api/v1/namespaces/{}/services",
    "APIService": "/apis/apiregistration.k8s.io/v1/apiservices",
    "Event": "/api/v1/namespaces/{}/events",
}


def wait_for(what: str, done: Callable[[], Any], seconds: float = 60, pause: float = 0.01) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := done()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
    return result


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Server:
    """A client of the API server. Works in one namespace, which `empty` replaces."""

    patch = "application/merge-patch+json"

    def __init__(self, port: int, token: str, work: Path) -> None:
        context = ssl.create_default_context(cafile=work / "tls.crt")
        self.connection = http.client.HTTPSConnection(HOST, port, context=context, timeout=60)
        self.port, self.token, self.work = port, token, work
        self.scheduler_log = work / "kube-scheduler.log"
        self.controller_log = work / "kube-controller-manager.log"
        self.serial = itertools.count()
        self.namespace = "default"

    def send(self, method: str, path: str, body: Json | None = None) -> tuple[bool, Json]:
        media = self.patch if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": media}
        self.connection.request(method, path, json.dumps(body).encode() if body else None, headers)
        response = self.connection.getresponse()
        text = response.read()
        return response.status < 300, json.loads(text) if text.startswith(b"{") else {}

    def must(self, method: str, path: str, body: Json | None = None) -> Json:
        ok, answer = self.send(method, path, body)
        if not ok:
            raise RuntimeError(f"{method} {path}: {answer.get('message')}")
        return answer

    def ready(self) -> bool:
        try:
            time.sleep(0.25)  # eager polling slows the start on a busy machine
            return self.send("GET", "/readyz")[0]
        except OSError:
            self.connection.close()
            return False

    def path(self, kind: str, name: str = "") -> str:
        return PATHS[kind].format(self.namespace) + (name and f"/{name}")

    def all(self, kind: str) -> dict[str, Json]:
        return {o["metadata"]["name"]: o for o in self.must("GET", self.path(kind))["items"]}

    def wait_for_class(self, name: str, known: bool) -> None:
        """Admission reads PriorityClasses from a cache: probe it with a dry run."""
        path = PATHS["Pod"].format("kube-public") + "?dryRun=All"
        probe = make.pod("probe", priorityClassName=name)
        wait_for(f"PriorityClass {name}", lambda: self.send("POST", path, probe)[0] == known)

    @contextmanager
    def empty(self) -> Iterator[None]:
        """Give a case a fresh namespace, and remove everything it made afterwards."""
        self.namespace = f"case-{next(self.serial)}"
        self.must("POST", PATHS["Namespace"], {"metadata": {"name": self.namespace}})
        try:
            yield
        finally:
            self.clear()

    def clear(self) -> None:
        owners = (*WORKLOADS, "Deployment", "ReplicaSet")
        for kind in (*owners, "ResourceQuota", "LimitRange", "Pod", "Node"):
            # By default a Job would wait for the garbage collector, which is not running.
            path = self.path(kind) + "?propagationPolicy=Background"
            while left := self.must("DELETE", path)["items"]:
                for meta in (o["metadata"] for o in left if "finalizers" in o["metadata"]):
                    release = {"metadata": {"finalizers": None}}
                    self.send("PATCH", self.path(kind, meta["name"]), release)
        for name in self.all("PriorityClass"):
            if not name.startswith("system-"):
                self.must("DELETE", self.path("PriorityClass", name))
                self.wait_for_class(name, known=False)


@contextmanager
def control_plane(controllers: tuple[str, ...] = CONTROLLERS) -> Iterator[Server]:
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="control-plane-")))
        env = {"PATH": os.environ["PATH"], "HOME": str(work)}  # no proxy, no ambient kubeconfig

        def start(command: str) -> None:
            argv = command.split()
            log = stack.enter_context((work / f"{argv[0]}.log").open("w"))
            process = subprocess.Popen(argv, cwd=work, env=env, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)  # the data is thrown away: nothing to shut down gently

        for command in (
            f"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=recorder"
            f" -addext subjectAltName=IP:{HOST} -keyout tls.key -out tls.crt",
            "openssl genrsa -out accounts.key 2048",
        ):
            subprocess.run(command.split(), cwd=work, env=env, check=True, capture_output=True)
        port, etcd_port, peer_port = free_ports(3)
        etcd, peer = f"http://{HOST}:{etcd_port}", f"http://{HOST}:{peer_port}"
        token = secrets.token_hex(16)
        server = {"server": f"https://{HOST}:{port}", "certificate-authority": "tls.crt"}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": server}],
            "users": [{"name": "local", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        }
        scheduler = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": "kubeconfig", "qps": 1000, "burst": 1000},
            "leaderElection": {"leaderElect": False},
            "podMaxBackoffSeconds": 1,
        }
        (work / "tokens.csv").write_text(f"{token},recorder,recorder,system:masters\n")
        (work / "kubeconfig").write_text(json.dumps(kubeconfig))
        (work / "scheduler.json").write_text(json.dumps(scheduler))
        client = Server(port, token, work)
        try:
            start(f"""etcd --data-dir=etcd --unsafe-no-fsync
                --listen-client-urls={etcd} --advertise-client-urls={etcd}
                --listen-peer-urls={peer} --initial-advertise-peer-urls={peer}
                --initial-cluster=default={peer}""")
            start(f"""kube-apiserver --etcd-servers={etcd}
                --bind-address={HOST} --secure-port={port}
                --advertise-address={HOST} --endpoint-reconciler-type=none --allow-privileged=true
                --tls-cert-file=tls.crt --tls-private-key-file=tls.key
                --token-auth-file=tokens.csv --anonymous-auth=false --authorization-mode=RBAC
                --service-account-key-file=accounts.key
                --service-account-signing-key-file=accounts.key
                --service-account-issuer=https://{HOST} --service-cluster-ip-range=10.0.0.0/24
                --disable-admission-plugins=ServiceAccount,TaintNodesByCondition""")
            wait_for("kube-apiserver", client.ready, seconds=180)
            start(f"""kube-controller-manager --kubeconfig=kubeconfig --secure-port=0
                --leader-elect=false --kube-api-qps=1000 --kube-api-burst=1000
                --controllers={",".join(f"{name}-controller" for name in controllers)}
                --vmodule=event=3""")  # logs every event, even those dropped as repeats
            start("""kube-scheduler --config=scheduler.json --secure-port=0
                --vmodule=schedule_one=10""")  # logs every node's score
        except (TimeoutError, RuntimeError):
            for log in sorted(work.glob("*.log")):
                print(f"--- {log.name}\n{log.read_text()[-1500:]}", file=sys.stderr)
            raise
        yield client
