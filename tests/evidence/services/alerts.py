"""`make replay-alerts`: the runbook's alert rules, on Prometheus's own rule engine.

Each recorded run becomes a pod whose counters grow at that run's rates. An alert must fire exactly
if `diagnose` calls the limit likely from the same counters, with and without throttled seconds.
Every pod is scraped twice, as happens when two jobs collect one kubelet.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from cfs_model import diagnose
from tests.evidence.services.accuracy import services
from tests.support import ROOT

FIRING = 'count by (pod) (count by (pod, alertname) (ALERTS{alertstate="firing"})) > bool 0'


def rules():
    page = (ROOT / "book" / "slow.md").read_text("utf-8")
    return re.search(r"```yaml\n(groups:.*?)```", page, re.DOTALL)[1]


def case(with_seconds):
    series, firing = [], []
    runs = [run for each in services().values() for same in each.values() for run in same]
    for number, run in enumerate(run for run in runs if run.limit):
        percent, seconds = run.dashboard["throttled"], run.dashboard["throttled_seconds"]
        rates = {"periods": 10, "throttled_periods": percent / 10}
        rates |= {"throttled_seconds": seconds} if with_seconds else {}
        labels = f'namespace="shop", pod="web-{number}", container="app"'
        series += [
            {
                "series": f'container_cpu_cfs_{name}_total{{{labels}, job="{job}"}}',
                "values": f"0+{60 * rate:f}x30",
            }
            for name, rate in rates.items()
            for job in ("kubelet", "cadvisor")
        ]
        found = diagnose(throttled=percent, throttled_seconds=seconds if with_seconds else None)
        if found.causes["container"] == "likely":
            firing.append({"labels": f'{{pod="web-{number}"}}', "value": 1})
    print(f"{len(firing)} of {number + 1} pods should have an alert.")
    check = {"expr": FIRING, "eval_time": "25m", "exp_samples": firing}
    return {"interval": "1m", "input_series": series, "promql_expr_test": [check]}


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.yml").write_text(rules())
        tests = {"rule_files": ["rules.yml"], "tests": [case(True), case(False)]}
        Path(folder, "tests.yml").write_text(json.dumps(tests))
        return subprocess.run(["promtool", "test", "rules", "tests.yml"], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main())
