"""The names that `cfs_model` offers."""

from cfs_model.client.autoscaling import autoscale, hpa_replicas
from cfs_model.client.cgroups import Cgroup
from cfs_model.client.cluster import Cluster
from cfs_model.client.loads import Busy, Periodic, Traffic
from cfs_model.client.manifests.loading import load, loads
from cfs_model.client.manifests.syntax import ManifestError
from cfs_model.client.simulation import simulate
from cfs_model.client.start_up import start_up
from cfs_model.client.turns import Task, take_turns
from cfs_model.rules.api.quantity import Quantity
from cfs_model.tools.diagnose.diagnosis import diagnose
from cfs_model.tools.diagnose.readings import read_cpu_stat
from cfs_model.tools.explain.report import explain
from cfs_model.tools.measure.own_cgroup import own_cgroup
from cfs_model.tools.measure.run import measure
from cfs_model.tools.size.for_latency import size_for_latency
from cfs_model.tools.size.from_usage import size_from_usage
from cfs_model.tools.size.history import History
from cfs_model.tools.size.recommenders import right_size

__all__ = [
    "Busy",
    "Cgroup",
    "Cluster",
    "History",
    "ManifestError",
    "Periodic",
    "Quantity",
    "Task",
    "Traffic",
    "autoscale",
    "diagnose",
    "explain",
    "hpa_replicas",
    "load",
    "loads",
    "measure",
    "own_cgroup",
    "read_cpu_stat",
    "right_size",
    "simulate",
    "size_for_latency",
    "size_from_usage",
    "start_up",
    "take_turns",
]
