"""Every piece of YAML that the book shows is valid, unless its first line is "# Rejected…"."""

import re

import pytest
import yaml

from cfs_model import explain
from cfs_model.client.manifests.schema import SchemaCheck
from cfs_model.rules.api.versions import DEFAULT_VERSION
from tests.evidence.kubelet.book import prose
from tests.support import CHAPTERS, ROOT

# A fragment has no kind. It must be a valid part of one of these.
PARTS = """Container PodSpec PodTemplateSpec DeploymentSpec StatefulSetSpec JobSpec NodeSpec
    ResourceQuotaSpec LimitRangeSpec HorizontalPodAutoscalerSpec Pod Deployment Node ResourceQuota
    LimitRange HorizontalPodAutoscaler""".split()  # noqa: SIM905
INVALID = {"unknown-field", "invalid", "request-above-limit", "empty-value"}
BLOCKS = [
    pytest.param(block, id=f"{path.stem}-{number}")
    for path in [*CHAPTERS, *sorted(ROOT.glob("book/*.md"))]
    if path.stem not in ("classroom", "slow")  # their YAML is for Helm charts and Prometheus
    for number, block in enumerate(re.findall(r"^```yaml\n(.*?)^```", prose(path), re.M | re.S))
]


def faults_as(fragment, part):
    check = SchemaCheck(DEFAULT_VERSION)
    check.check_fields(fragment, part, "")
    return [fault for fault in check.faults if fault.rule != "required"]


def is_valid(document):
    if "kind" in document:
        return not INVALID & {finding.id for finding in explain([document]).findings}
    return any(not faults_as(document, part) for part in PARTS)


@pytest.mark.parametrize("block", BLOCKS)
def test_the_yaml_is_valid(block):
    documents = [each for each in yaml.safe_load_all(block) if isinstance(each, dict)]
    assert all(map(is_valid, documents)) != block.startswith("# Rejected")
