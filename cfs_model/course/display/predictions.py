"""Showing a prediction's choices: a widget under a kernel, and a list in the book."""

from html import escape

from cfs_model.course.display.present import present
from cfs_model.course.figures.experiments.static import as_attribute
from cfs_model.course.figures.predictions import Question, question_named


def predict(name: str) -> None:
    """Take a guess at one of the course's predictions, such as "1.2", the second in chapter 1."""
    question = question_named(name)
    start = {"key": question.key, "question": vars(question.guess)}
    text = "\n".join(f"- {choice}" for choice in question.guess.choices)
    present("prediction", start, text, lambda _: markup(question), keys=[question.key])


def markup(question: Question) -> str:
    """book/scripts/guesses.js turns the list into buttons."""
    items = "".join(f"<li>{escape(choice)}</li>" for choice in question.guess.choices)
    data = as_attribute(vars(question.guess))
    return (
        f'<div class="prediction" id="{question.id}" data-question="{data}"><ul>{items}</ul></div>'
    )
