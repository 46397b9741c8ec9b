"""The predictions that have no scene. Their choices are here, so that no notebook holds answers."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from cfs_model.course.figures.scenes.scene import Guess


class Question(NamedTuple):
    page: str
    id: str  # in its page
    guess: Guess

    @property
    def key(self) -> str:
        """Under which the learner's guess is kept."""
        return f"guess/{self.page}/{self.id}"


@cache
def questions() -> dict[str, Question]:
    """By names like "19.3", which is the third in chapter 19."""
    text = files(__package__).joinpath("predictions.toml").read_text("utf-8")
    return {
        f"{int(page[:2])}.{number}": Question(page, f"guess-{number}", Guess(**guess))
        for page, guesses in tomllib.loads(text).items()
        for number, guess in guesses.items()
    }


def question_named(name: str) -> Question:
    if name not in questions():
        raise ValueError(f"there is no prediction {name!r}; choose from {', '.join(questions())}")
    return questions()[name]
