"""A design for any platform, worked out from its description as a learner would. Never ship it."""

import re

from cfs_model import loads
from cfs_model.course import make

VALUES = {"critical": 1000, "standard": 100, "batch": 10}
ROW = re.compile(r"^(shop|search|data) +(\w+) +(\w+) +(?:\d+ to )?(\d+) +(\d+)m +(\d|-)", re.M)


def design(platform, checkout, values=VALUES, quota=lambda needed: needed, request=lambda m: m):
    """`checkout` is its request. The other arguments spoil the design."""
    objects, requests, needed = loads(platform.manifest), {}, {}
    for team, name, kind, most, needs, surge in ROW.findall(str(platform)):
        requests[name] = request(checkout if name == "checkout" else int(needs))
        needed[team, kind] = (int(most) + int(surge.replace("-", "0"))) * requests[name]
    for obj in objects:
        [app] = obj["spec"]["template"]["spec"]["containers"]
        app["resources"] = {"requests": {"cpu": f"{requests[obj['metadata']['name']]}m"}}
    objects += [make.priority_class(name, value) for name, value in values.items()]
    for (team, kind), millicores in needed.items():
        objects.append(
            make.within(team, make.quota(kind, {"cpu": f"{quota(millicores)}m"}, [kind]))
        )
    for team in "shop", "search", "data":
        kinds = [kind for owner, kind in needed if owner == team]
        objects.append(make.within(team, make.quota("others", {"pods": 0}, kinds, "NotIn")))
    use = re.search(r"limit, it must be at least (\d+m)", str(platform))[1]
    return [
        *objects,
        make.within("search", make.limit_range(defaultRequest=f"{requests['indexer']}m")),
        make.within(
            "data", make.limit_range(defaultRequest=f"{requests['reports']}m", default=use)
        ),
    ]


def checkout_request(platform):
    """The smallest request, in steps of 50m, that meets the latency target."""
    from cfs_model.course.exercises.platform.goals import latency

    needs = int(re.search(r"checkout .* (\d+)m ", str(platform))[1])
    return next(
        request
        for request in range(needs, 3000, 50)
        if latency(platform._site, design(platform, request), platform.target_ms).met
    )


def solution(platform):
    return design(platform, checkout_request(platform))
