"""How a chapter's prose spells each of the glossary's terms, and when the word means the term.

A term that is not listed here matches its own name and plural. A doubtful word is left alone,
because a missing link costs less than a link to the wrong meaning.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

EVERY_CHAPTER = range(100)
FIRST_CHAPTER = [1]  # for words so common that a link in every chapter would distract
NEVER = "(?!)"


@dataclass(frozen=True)
class Sense:
    """The patterns are regular expressions. Only a spelling with a capital minds its case."""

    spelling: str
    chapters: Container[int] = EVERY_CHAPTER  # where the word usually has this sense
    cue: str = NEVER  # what a sentence must mention, in any other chapter
    unless: str = NEVER  # what puts a sentence in doubt, in every chapter

    def pattern(self) -> re.Pattern[str]:
        """Whole words, which are no part of `limits.cpu` or "limit-only"."""
        flags = re.IGNORECASE if self.spelling.islower() else re.NOFLAG
        spelling = self.spelling.replace(" ", r"\s")
        return re.compile(rf"(?<![\w./-])(?:{spelling})(?![\w/-]|\.\w)", flags)

    def fits(self, sentence: str, chapter: int) -> bool:
        def mentions(words: str) -> bool:
            return bool(re.search(rf"\b(?:{words})", sentence, re.IGNORECASE))

        return (chapter in self.chapters or mentions(self.cue)) and not mentions(self.unless)


OF_CPU_TIME = r"kernel|period|cgroup|throttl|thread|unspent|CPU time|cpu\.max|\d+\sms"
OF_A_TEAM = "namespace|ResourceQuota|LimitRange|team|policy|admi|rollout|scheduler|exceeded quota"
OF_SAVED_QUOTA = r"unspent|unused quota|saved quota|save up|kernel setting|cpu\.max\.burst"
OF_TURNS = "kernel|Linux|thread|task|CFS|EEVDF|virtual"
OF_PLACING = "Kubernetes|node|pod|Pending|request|admi|priorit"

SENSES = {
    "Admission": [Sense("admission|admitted", unless="kubelet|OutOfcpu")],
    "Admission policy": [Sense("admission polic(?:y|ies)")],
    "Allocated": [Sense("allocated", [7, 18], cue="node|scheduler", unless="least allocated")],
    "Burstable": [Sense("Burstable")],
    "Bursty traffic": [Sense("bursty(?: traffic)?|bursts|(?<=a )burst", unless=OF_SAVED_QUOTA)],
    "Catch-all quota": [Sense("catch-all(?: quotas?)?", [10], cue="quota")],
    "cgroup": [Sense("cgroups?|control groups?")],
    "Cluster": [Sense("clusters?", FIRST_CHAPTER)],
    "Container": [Sense("containers?", FIRST_CHAPTER)],
    "Cordon": [Sense("cordon(?:s|ed)?")],
    "CPU burst": [Sense(r"cpu burst|cpu\.max\.burst"), Sense("burst", (), cue=OF_SAVED_QUOTA)],
    "CPU utilization": [Sense("(?:cpu )?utilization", [14, 18], cue="HPA")],
    "Demand": [Sense("demand(?! limits)", [14, 18], unless="on demand")],
    "JIT compiler": [Sense("JIT(?: compil(?:er|ation))?")],
    "Stop the world": [Sense("stops? the world")],
    "Deployment": [Sense("Deployments?")],
    "Downward API": [Sense("downward api")],
    "Eviction": [
        Sense("(?:node-pressure )?evict(?:s|ed|ions?)?", unless="preempt|victim|drain|cache")
    ],
    "Exclusive CPUs": [Sense("[Ee]xclusive CPUs?")],
    "Fragmentation": [Sense("fragmentation", unless="memory")],
    "Garbage collector": [Sense("garbage collect(?:ors?|ions?)")],
    "Global interpreter lock": [Sense("global interpreter lock"), Sense("GIL")],
    "Guaranteed": [Sense("Guaranteed")],
    "HPA": [Sense("HPAs?|Horizontal Pod Autoscaler")],
    "Kernel": [Sense("kernel", FIRST_CHAPTER, unless="notebook|Jupyter")],
    "Latency": [Sense("latency|latencies")],
    "Limit": [Sense("(?<!hard )(?<!rate )(?<!time )(?<!model.s )limits?(?! of the model)")],
    "Manifest": [Sense("manifests?", FIRST_CHAPTER)],
    "Namespace": [Sense("namespaces?", unless="Linux|cgroup namespace")],
    "Node": [Sense("nodes?", FIRST_CHAPTER)],
    "OOM score": [Sense("OOM scores?")],
    "Overcommit": [Sense("overcommit(?:s|ted|ment)?")],
    "Pending": [Sense("Pending", unless="resize")],
    "Percentile": [Sense("percentiles?|p50|p9[059]")],
    "Period": [Sense("periods?(?! of time)", [2, 5, 6, 12, 16], OF_CPU_TIME, "grace|quiet period")],
    "Pod": [Sense("pods?", FIRST_CHAPTER)],
    "Preemption": [Sense("preempt(?:s|ed|ion)?", [7, 10], "priorit", OF_TURNS)],
    "Priority": [Sense("priority|priorities", range(7, 16), unless="thread|task|nice")],
    "PriorityClass": [Sense("PriorityClass(?:es)?|[Pp]riority class(?:es)?")],
    "PSI (CPU pressure)": [
        Sense("PSI"),
        Sense(r"cpu\.pressure|cpu pressure"),
        Sense("pressure", [12], unless="memory|disk|under pressure"),
    ],
    "QoS class": [Sense("QoS(?: class(?:es)?)?|[Qq]uality-of-service class")],
    "Quota (of the kernel)": [Sense("quotas?", [*range(2, 7), 16], OF_CPU_TIME, OF_A_TEAM)],
    "Request": [Sense("requests?", unless="HTTP|pull request|requests (?:a|per) second")],
    "Resize": [Sense("resiz(?:e|es|ed|ing)", unless="window|browser")],
    "ResourceQuota": [
        Sense("ResourceQuotas?"),
        Sense("quotas?", [9, 10, 15, 18], OF_A_TEAM, OF_CPU_TIME),
    ],
    "Runtime (of a language)": [Sense("runtimes?", [6, 17], unless="virtual|container runtime")],
    "Scheduler (of Kubernetes)": [Sense("scheduler", range(7, 12), OF_PLACING, OF_TURNS)],
    "Scheduler (of the kernel)": [Sense("scheduler", [3], OF_TURNS, OF_PLACING)],
    "Scope": [Sense("scope[sd]?", (), cue="quota")],
    "Shares": [Sense(r"cpu\.shares|(?:(?<=\d )|(?<=into )|(?<=v1.s ))shares")],
    "Shortfall": [Sense("shortfall", [14])],
    "Sidecar": [Sense("sidecars?", [7], cue="init container|restartPolicy")],
    "Stabilization window": [Sense("stabili[sz]ation windows?")],
    "startupProbe": [Sense("start-?up probes?|startupprobe")],
    "Starve": [Sense("starv(?:e|es|ed|ing|ation)")],
    "Tail latency": [Sense("tail latenc(?:y|ies)")],
    "Taint": [Sense("taint(?:s|ed)?|tolerations?")],
    "Task": [Sense("tasks?", [3, 5, 6, 17], unless="your task")],
    "Thread": [Sense("(?<!hardware )threads?", unless="forum|issue")],
    "Throttling": [Sense("throttl(?:e|es|ed|ing)")],
    "Tick": [Sense("ticks?", [16])],
    "Time slice": [Sense("time slices?"), Sense("slices?", [3])],
    "Tolerance": [Sense("tolerance", [14, 18])],
    "Used and Hard": [
        Sense("Used and Hard|(?<=\\w )(?:Used|Hard)", [9, 10], cue="ResourceQuota"),
        Sense("hard limits?", [9, 10], cue="ResourceQuota"),
    ],
    "VPA": [Sense("VPAs?|Vertical Pod Autoscaler")],
    "Waste": [Sense("waste", [14])],
    "Weight": [Sense("weights?", unless="sample|VPA|recent|scor|day")],
}


def senses_of(term: str) -> list[Sense]:
    """A first capital is only the glossary's, unless the term has another, like ReplicaSet."""
    spelling = term.lower() if term[1:].islower() else term
    return SENSES.get(term, [Sense(spelling.replace(".", r"\.") + "s?")])
