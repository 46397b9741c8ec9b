"""What an incident is. The model decides which of its fixes works."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import yaml

from cfs_model.course.exercises.drills.problem import Dice

WRONG_FIXES = 3


class Exhibit(NamedTuple):
    """One thing that the engineer sees."""

    title: str
    text: str


def as_yaml(title: str, value: object) -> Exhibit:
    return Exhibit(title, yaml.safe_dump(value, sort_keys=False, default_flow_style=None).strip())


class Situation(Protocol):
    """A frozen dataclass of settings, which can be run through the model."""

    def works(self) -> bool: ...
    def story(self) -> str: ...
    def exhibits(self) -> list[Exhibit]: ...


S = TypeVar("S", bound=Situation)
Changes = Mapping[str, Mapping[str, Any]]  # by the words for a fix, the settings that it changes


@dataclass(frozen=True)
class Incident:
    story: str
    exhibits: Sequence[Exhibit]
    fixes: Sequence[str]
    fix: int  # the place of the one that works
    why: str


def incident_of(dice: Dice, broken: S, changes: Changes, why: str) -> Incident:
    """It offers one change that works, among some that do not."""
    assert not broken.works(), "an incident must begin with a fault"
    tried = {words: replace(broken, **change) for words, change in changes.items()}  # type: ignore[type-var]
    helps = {words: after.works() for words, after in tried.items() if after != broken}
    right = dice.pick(*(words for words in helps if helps[words]))
    wrong = dice.shuffled([words for words in helps if not helps[words]])[:WRONG_FIXES]
    fixes = dice.shuffled([right, *wrong])
    return Incident(broken.story(), broken.exhibits(), fixes, fixes.index(right), why)


class IncidentKind(NamedTuple):
    cause: str  # in the words that the learner chooses from
    chapter: str  # the notebook that teaches it
    draw: Callable[[Dice], Incident]

    @property
    def name(self) -> str:
        """Saved work and seeds depend on it, so it never changes."""
        return self.draw.__name__
