"""What each box holds before the reader has entered anything."""

from cfs_model.tools.size.history import History

# From a public report: https://github.com/k0sproject/k0s/issues/4954
CPU_STAT = """\
usage_usec 8099091679
nr_periods 7607
nr_throttled 4174
throttled_usec 3322148518
"""

MANIFESTS = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 3
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - name: app
        image: api
        resources:
          requests: {cpu: 250m, memory: 256Mi}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec:
  limits: [{type: Container, default: {cpu: 500m}}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {limits.cpu: 1500m}
"""

NEW_YEAR_2026 = 1_767_225_600


def usage() -> str:
    """Two generated days of one pod."""
    history = History.generate("daily", days=2)
    rows = list(zip(history.times, history.samples(), strict=True))[::2]
    return "time,web-1\n" + "".join(f"{NEW_YEAR_2026 + s:.0f},{m:.0f}m\n" for s, m in rows)
