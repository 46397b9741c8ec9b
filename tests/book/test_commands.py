"""Every command that the book gives for a real cluster has been run on one, or is known not to be.

After editing one, run `make replay-kubelet CASES=commands ONLY='05_*'` for its chapter, and copy
.replay/kubelet/commands.jsonl to tests/recordings/kubelet.
"""

import pytest

from tests.evidence.kubelet.book import book_commands, read_chapter, stored_commands
from tests.evidence.kubelet.expectations import IN_THE_BOOK, NOT_RUN, expected
from tests.evidence.kubelet.scenes import number
from tests.support import ROOT

BOOK = book_commands(ROOT / "notebooks")
COMMANDS = [(name, command) for name, chapter in BOOK.items() for command in chapter.commands]


@pytest.mark.parametrize("chapter", BOOK)
def test_every_command_was_run_and_showed_what_the_text_expects(chapter):
    lines = [line for line in stored_commands() if line["chapter"] == chapter and line["in_book"]]
    lines = [line for line in lines if line["command"] not in NOT_RUN]
    wanted = [command for command in BOOK[chapter].commands if command not in NOT_RUN]
    assert sorted(line["command"] for line in lines) == sorted(wanted), __doc__
    for line in lines:
        assert expected(chapter, line["command"]).holds(line["status"], line["output"]), line


def test_no_excuse_or_expectation_outlives_its_command():
    assert not NOT_RUN.keys() - {command for _, command in COMMANDS}
    used = {(number(name), expected(name, command)) for name, command in COMMANDS}
    assert not {(n, shows) for n, entries in IN_THE_BOOK.items() for shows in entries} - used


def test_commands_are_found_as_a_reader_would_copy_them():
    commands = ["kubectl get a \\\n  -o b", "kubectl exec a -- sh -c '\n  b'", "cat c"]
    queries = ["rate(container_a{}[5m])\n  / 2", "container_b{}"]
    text = "Try `kubectl get pod a -o b`, not `kubectl top`.\n\n```bash\n# note\n{}\n```\n\n"
    text += "```text\n{}\n```\n\n```yaml\na: 1\n```\n\nSave it as `a.yaml`."
    chapter = read_chapter(text.format("\n".join(commands), "\n\n".join(queries)))
    assert chapter.commands == [*commands, *queries, "kubectl get pod a -o b"]
    assert chapter.files == {"a.yaml": "a: 1\n"}
