"""Whose counters a reading holds, as far as the commands and labels around it say."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from cfs_model.client.text import one_line

Place = dict[str, str]  # such as the pod, the container and the folder
PROMPT = re.compile(r"[\w.-]@([\w.-]+)(?:[: ]([^\s\]$#]+))?")
EXEC = re.compile(r"\b(?:exec|debug|rsh|ssh|nsenter)\s+(.*?)(?:\s--(?:\s|$)|\b(?:cat|grep|sh)\s|$)")
OPTION = re.compile(r"(?<!\S)(?:-([cnt])|--(container|namespace|context|target))[= ]\s*([^-\s]\S*)")
MEANINGS = {"c": "container", "n": "namespace"}
LABEL = re.compile(
    r"\b(?:pod|container)\b[\s:=/]+([\w./-]+)[\s\]:=#-]*$|\b([a-z][a-z0-9]*(?:-[a-z0-9]+)+)\b",
    re.IGNORECASE,
)
ONE_WORD = re.compile(r"\W*([a-z]{2,}[0-9]*)\W*", re.IGNORECASE)
MOMENT = re.compile(
    r"(reading|read|sample|snapshot|run|take|t|time|before|after|first|second|third|last|start|end"
    r"|earlier|later|then|now|old|new|output|cpu-stat)([-0-9].*)?|.*-(minutes?|seconds?|up)",
    re.IGNORECASE,
)


def place_of_command(command: str) -> Place:
    """
    >>> place_of_command("$ kubectl -n shop exec -it pod/web -- cat cpu.stat")
    {'pod': 'web', 'container': '(default)', 'namespace': 'shop', 'context': '(default)'}
    """
    place = {}
    if target := EXEC.search(command):
        own = command[: target.end(1)]
        plain = OPTION.sub(lambda o: o[3] if o[1] == "t" else "", target[1]).split()
        names = [word.strip("'\"") for word in plain if not word.startswith("-")]
        place["pod"] = re.sub("^(pods?|po)/", "", names[0]) if names else "(unnamed)"
        place |= dict.fromkeys(["container", "namespace", "context"], "(default)")
        for letter, word, value in OPTION.findall(own):
            if letter != "t" and (word, value) != ("namespace", "default"):
                place[word or MEANINGS[letter]] = value
        place["namespace"] = re.sub("^default$", "(default)", place["namespace"])
    elif prompt := PROMPT.search(command):
        place["pod"] = prompt[1]
        if prompt[2]:
            place["prompt"] = prompt[2]
    for directory in re.findall(r"\bcd ([^\s;&'\"]+)", command):
        place["directory"] = directory
    return place


def place_of_label(label: str) -> Place:
    """A heading or a prefix, if it names a pod and not a moment.

    >>> place_of_label("== api-0 =="), place_of_label("reading-2, a minute later")
    ({'label': 'api-0'}, {})
    """
    match = LABEL.search(label) or ONE_WORD.fullmatch(label)
    name = match[match.lastindex or 0] if match else ""
    return {"label": name} if name and not MOMENT.fullmatch(name) else {}


def folder_of(path: str) -> str:
    """The cgroup that holds a file, without the root that all cgroups share."""
    folder = posixpath.normpath(posixpath.dirname(path))
    return re.sub(r"^(/sys/fs/cgroup|cgroup$|\.$)(/cpu(,cpuacct)?$)?", "", folder) or "/"


def is_about_several(command: str) -> bool:
    """A loop over pods or folders, or a wildcard, prints several cgroups without naming them."""
    loop = re.search(r"\bfor (\w+) in\b", command)
    target = EXEC.search(command)
    places = [target[1] if target else "", *re.findall(r"\S+/cpu\.stat|\bcd \S+", command)]
    in_loop = loop and re.search(rf"\$\{{?{loop[1]}\b", " ".join(places))
    return bool(in_loop or re.search(r"[*?}][^\s/]*/(\S*/)?cpu\.stat|\bxargs\b|-exec\b", command))


def check_one_cgroup(places: Iterable[Place]) -> None:
    seen: dict[str, dict[str, None]] = defaultdict(dict)
    for place in places:
        for aspect, name in place.items():
            seen[aspect][name] = None
    for names in seen.values():
        if len(names) > 1:
            first, second, *_ = (one_line(name)[-80:] for name in names)
            raise ValueError(
                f"these lines seem to come from different cgroups ({first} and {second}), whose "
                "difference would mean nothing; give one cgroup at a time"
            )
