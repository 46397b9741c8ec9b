"""A node fails, and its pods take the place of less important ones. bins.js draws it."""

from collections.abc import Collection, Mapping

from cfs_model.course import make
from cfs_model.course.figures.controls import Choice
from cfs_model.course.figures.scenes.placing import NODES, SIZE, room_for
from cfs_model.course.figures.scenes.scene import Data, Goal, Grid, Guess, Scene, Switch, listed

WORKLOADS = {  # the replicas, the CPU request and the priority. They are invented
    "pay": (2, 1000, 1000),
    "web": (2, 1500, 100),
    "job": (6, 1000, 10),
}
Places = Mapping[str, str]  # each pod's node, or "" if it is Pending


def workload_of(pod: str) -> str:
    return pod.partition("-")[0]


def simulated(lost: str, priorities: bool) -> tuple[Places, Places, list[str]]:
    """Before and after, and the preempted pods. A replacement keeps the old pod's name here."""
    cluster = make.cluster(*(make.node(name, SIZE // 1000) for name in NODES))
    for name, (replicas, request, priority) in WORKLOADS.items():
        cluster.apply(make.priority_class(name, priority * priorities))
        cluster.apply(make.deployment(name, replicas, f"{request}m", priorityClassName=name))
    before = {pod.name: pod.node or "" for pod in cluster.pods()}
    cluster.delete("Node", lost)
    victims = [
        pod.name for pod in cluster.pods() if pod.status == "Preempted" and pod.name in before
    ]
    replaced = [*(name for name in before if before[name] == lost), *victims]
    active = [pod for pod in cluster.pods() if pod.status != "Preempted"]
    new = [pod for pod in active if pod.name not in before or pod.name in replaced]
    after = dict(before)
    for name in replaced:
        new.remove(
            replacement := next(pod for pod in new if workload_of(pod.name) == workload_of(name))
        )
        after[name] = replacement.node or ""
    return before, after, victims


def step(sentence: str, places: Places, lost: str = "", marked: Collection[str] = ()) -> Data:
    rows, pods, filled = [*NODES, ""], [], dict.fromkeys([*NODES, ""], 0)
    for name, node in places.items():
        state = "victim" if name in marked else ""
        pods.append({"name": name, "row": rows.index(node), "from": filled[node], "state": state})
        filled[node] += WORKLOADS[workload_of(name)][1]
    notes = [
        {"note": "failed", "refusal": "failed"}
        if node == lost
        else {"note": room_for(SIZE - filled[node])}
        for node in NODES
    ]
    return {"pods": pods, "rows": [*notes, {"note": ""}], "sentence": sentence}


def failure(lost: str, priorities: bool) -> Data:
    before, after, victims = simulated(lost, priorities)
    homeless = [name for name in before if before[name] == lost]
    waiting = {name: "" if name in homeless else node for name, node in before.items()}
    steps = [
        step("All ten pods are running.", before),
        step(f"The node {lost} fails, and {listed(homeless)} need another node.", waiting, lost),
    ]
    if victims:
        steps.append(step(f"The scheduler preempts {listed(victims)}.", waiting, lost, victims))
    pending = [name for name in after if not after[name]]
    preempted = f"preempts {listed(victims)}" if victims else "preempts no pod"
    sentence = (
        f"After {lost} fails, the scheduler {preempted}. In the end, {listed(pending)} are Pending."
    )
    steps.append(step(sentence, after, lost))
    about = {
        name: {"request": request, "use": 0, "priority": priority * priorities}
        for name in before
        for _, request, priority in [WORKLOADS[workload_of(name)]]
    }
    short = sorted(set(map(workload_of, pending)))
    return {
        "steps": steps,
        "about": about,
        "short": short,
        "victims": victims,
        "sentence": sentence,
    }


def lost_node() -> Scene:
    grid = Grid(
        failure,
        lost=Choice("The node that fails", NODES),
        priorities=Switch("PriorityClasses", default=True),
    )
    choices = ["Some of the pods from node-1, whatever their priority", "Only pods of job"]
    goals = [
        Goal(
            "no-priorities",
            "Make a pod of web or pay stay Pending.",
            grid.where(lambda s: s.short != ["job"]),
        )
    ]
    shared = {"size": SIZE, "rows": [*NODES, "Pending"], "bins": [0, 1, 2], "hasNoUsage": True}
    guess = Guess(choices[grid.at()["short"] == ["job"]], choices)
    return grid.scene("bins", guess=guess, goals=goals, shared=shared)


STORIES = {"lost-node": lost_node}
